"""The REST app that every service starts from: guards, errors that never echo input, health and metrics."""

from collections.abc import Awaitable, Callable, Sequence
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from tesc_shared.errors import BadInput, TescError, Unavailable
from tesc_shared.wire import errors, logs
from tesc_shared.wire.guard import Guard, refusal
from tesc_shared.wire.metrics import Metrics
from tesc_shared.wire.settings import Settings

HealthCheck = Callable[[], Awaitable[object]]

_PROBLEMS_SHOWN = 3


class Error(BaseModel):
    """Why a call, or one message of a batch, failed."""

    error: str = Field(description="The cause and the remedy")
    code: str = Field(examples=["bad_input"])
    retryable: bool = Field(description="Whether the same call may succeed later")


def make_app(service: str, summary: str, settings: Settings, metrics: Metrics, check: HealthCheck) -> FastAPI:
    """An app with `/healthz`, which is 200 unless `check` raises, and `/metrics`. Routes may raise TescError."""
    app = FastAPI(
        title=f"TESC {service}",
        summary=summary,
        version=version("tesc"),
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        responses={
            "4XX": {"model": Error, "description": "The call is wrong"},
            503: {"model": Error, "description": "A service, its store or a bundle is unavailable"},
        },
    )
    app.add_middleware(Guard, settings=settings)
    for raised in (TescError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(raised, _respond)
    if settings.token:
        schema = app.openapi

        def with_token() -> dict[str, Any]:
            document = schema()
            document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
            return {**document, "security": [{"token": []}]}

        app.openapi = with_token  # type: ignore[method-assign]

    @app.get("/healthz", tags=["operation"])
    async def health() -> dict[str, str]:
        """200 when this service and all that lies behind it work; otherwise 503 and the cause."""
        try:
            await check()
        except BadInput as error:  # about the probe, not about this call
            raise errors.Misconfigured(str(error)) from None
        return {"status": "ok"}

    @app.get("/metrics", tags=["operation"], response_class=Response)
    async def prometheus_metrics() -> Response:
        """Metrics in Prometheus' text format."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return app


def invalid(problems: Sequence[Any]) -> BadInput:
    """Pydantic's findings, without the values and unknown names that it would quote."""
    lines = []
    for problem in problems[:_PROBLEMS_SHOWN]:
        path, message = [str(part) for part in problem["loc"]], problem["msg"]
        if problem["type"] == "json_invalid":
            return BadInput("The body is not valid JSON. Check its quotes and commas.")
        if problem["type"] == "extra_forbidden":
            path, message = path[:-1], "has an unknown field (/docs lists the known ones)"
        lines.append(f"{'.'.join(path) or 'message'}: {message}.")
    return BadInput(" ".join(dict.fromkeys(lines)))


async def _respond(_: Request, raised: Exception) -> Response:
    if isinstance(raised, HTTPException):
        response = refusal(raised.status_code, raised.detail)
        response.headers.update(raised.headers or {})
        return response
    if isinstance(raised, RequestValidationError):
        raised = invalid(raised.errors())
    error = raised if isinstance(raised, TescError) else logs.unexpected(raised)
    headers = {"Retry-After": "1"} if isinstance(error, Unavailable) else None
    return JSONResponse(errors.to_json(error), errors.kind_of(error).http_status, headers)
