"""The transmitter's REST API."""

from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from pydantic import ValidationError
from pydantic_core import to_json

from tesc_shared.batching import unwrap
from tesc_shared.errors import TescError
from tesc_shared.wire import errors, rest
from tesc_shared.wire.frames import read_each
from tesc_shared.wire.messages import Submission, check_batch_size, check_key
from tesc_transmitter import schemas
from tesc_transmitter.pipeline import Pipeline
from tesc_transmitter.worker_proxy import WorkerProxy

_JSON = "application/json"
_KEY = "Idempotency-Key"
_KEY_HEADER = {
    "parameters": [
        {"name": _KEY, "in": "header", "schema": {"type": "string"}, "description": "In place of `idempotency_key`"}
    ]
}


def add_routes(app: FastAPI, pipeline: Pipeline, worker: WorkerProxy) -> None:
    """Replies are built by hand: checking them against their models would cost more than all the rest."""

    @app.post("/v1/messages", response_model=schemas.Result, tags=["link"], openapi_extra=_KEY_HEADER)
    async def send(message: schemas.Message, request: Request) -> Response:
        """Send one message over the link, and get the receiver's answer with the triplets that explain it."""
        [result] = unwrap(await pipeline.send([message.submission(request.headers.get(_KEY))]))
        return Response(to_json(result.to_dict()), media_type=_JSON)

    @app.post("/v1/messages/batch", response_model=schemas.Results, tags=["link"], openapi_extra=_KEY_HEADER)
    async def send_batch(batch: schemas.Batch, request: Request) -> Response:
        """Send several messages. One that fails has its error in its place, and harms no other."""
        check_batch_size(len(batch.messages))
        key = request.headers.get(_KEY)
        check_key(key)
        outcomes = await pipeline.send(read_each(lambda row: _read(*row, key), enumerate(batch.messages)))
        results = [errors.to_json(o) if isinstance(o, TescError) else o.to_dict() for o in outcomes]
        return Response(to_json({"results": results}), media_type=_JSON)

    @app.get("/v1/tasks", response_model=schemas.TaskList, tags=["link"])
    async def get_tasks() -> dict[str, Any]:
        """The tasks that the knowledge base offers now."""
        return {"tasks": await worker.tasks()}

    @app.get("/v1/results", tags=["link"])
    async def recent_results(limit: Annotated[int, Query(ge=1, le=100)] = 20) -> Response:
        """The receiver's newest results, fetched over the return path. Its own API has filters and pages."""
        return Response(f'{{"results":{await pipeline.recent(limit)}}}', media_type=_JSON)


def _read(row: int, body: object, batch_key: str | None) -> Submission:
    try:
        request, key = schemas.Message.model_validate(body).submission()
    except ValidationError as error:
        raise rest.invalid(error.errors()) from None
    # Equal rows of one batch are still separate messages, each with its own noise.
    return Submission(request, key or (batch_key and f"{batch_key}\n{row}"))
