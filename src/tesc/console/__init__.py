"""The browser console: static files, and one route for the Huffman+RS comparison."""

from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from starlette.exceptions import HTTPException

from tesc.console.comparison import add_comparison

STATIC = Path(__file__).parent / "static"

# Named here because a host's own table may call JavaScript plain text, and browsers then refuse modules.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-cache",  # after an upgrade, old and new modules must not mix
}


def mount(app: FastAPI) -> None:
    """Serve the console at `/` of the transmitter's gateway, which has its stage in `app.state.transmitter`."""
    files = {path.name: path for path in STATIC.iterdir() if path.suffix in _MEDIA_TYPES}

    @app.get("/console/static/{name}", include_in_schema=False)
    async def static_file(name: str) -> Response:
        if name not in files:
            raise HTTPException(404, "The console has no such file.")
        return FileResponse(files[name], media_type=_MEDIA_TYPES[files[name].suffix], headers=_HEADERS)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return await static_file("index.html")

    add_comparison(app, app.state.transmitter)
