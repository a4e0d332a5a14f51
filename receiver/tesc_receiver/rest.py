"""The receiver's REST API. Its routes are plain functions, so the database is read off the event loop."""

from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Query
from pydantic import BaseModel, ConfigDict, Field

from tesc_receiver.database import results
from tesc_receiver.store import Condition, Store
from tesc_shared.errors import BadInput
from tesc_shared.wire.frames import MESSAGE_ID

_Name = Annotated[str | None, Field(pattern=r"^[a-z0-9_-]{1,64}$")]
_NOT_FOUND = "There is no result with that id. It was deleted, or its message was declined and never sent."


class Filters(BaseModel):
    """A result must match all that are given. A misspelt one is an error, never ignored."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    task: _Name = None
    mode: _Name = None
    channel: _Name = None
    snr_db: float | None = Field(None, description="Exactly this SNR")
    min_snr_db: float | None = None
    max_snr_db: float | None = None
    since: datetime | None = Field(None, description="At or after this time; UTC unless it has an offset")
    until: datetime | None = Field(None, description="Before this time")

    def conditions(self) -> list[Condition]:
        c = results.c
        since, until = (t and (t if t.tzinfo else t.replace(tzinfo=UTC)).timestamp() for t in (self.since, self.until))
        tests = (
            (c.task.__eq__, self.task),
            (c.mode.__eq__, self.mode),
            (c.channel.__eq__, self.channel),
            (c.snr_db.__eq__, self.snr_db),
            (c.snr_db.__ge__, self.min_snr_db),
            (c.snr_db.__le__, self.max_snr_db),
            (c.time.__ge__, since),
            (c.time.__lt__, until),
        )
        return [test(value) for test, value in tests if value is not None]


class Paging(Filters):
    limit: int = Field(50, ge=1, le=1000)
    cursor: int | None = Field(None, ge=0, lt=2**63, description="The `next` of the page before")


class Deletion(Filters):
    all: bool = Field(False, description="Needed to delete without a filter")


class Result(BaseModel):
    id: str
    time: str = Field(description="When it was stored, in UTC", json_schema_extra={"format": "date-time"})
    task: str
    mode: str
    bundle: str
    channel: str
    snr_db: float
    symbols: int
    rounds: int
    answer: str | None = Field(description="When null, `note` says why")
    confidence: float
    note: str | None
    received: list[dict[str, str]] | None = Field(description="In coded mode, the triplets that were read")


class Page(BaseModel):
    results: list[Result] = Field(description="Newest first")
    next: int | None = Field(description="The next page's `cursor`; null on the last")


class Group(BaseModel):
    task: str
    mode: str
    channel: str
    snr_db: float = Field(description="Rounded to 0.1 dB")
    messages: int
    answered: int
    mean_confidence: float
    mean_symbols: float
    mean_rounds: float


class Stats(BaseModel):
    messages: int
    groups: list[Group]


def add_routes(app: FastAPI, store: Store) -> None:
    """Reading and deleting results."""

    @app.get("/v1/results", response_model=Page, tags=["results"])
    def list_results(query: Annotated[Paging, Query()]) -> dict[str, Any]:
        """Results, newest first, a page at a time."""
        below = [] if query.cursor is None else [results.c.seq < query.cursor]
        rows, cursor = store.page(query.conditions() + below, query.limit)
        return {"results": rows, "next": cursor}

    @app.get("/v1/results/{id}", response_model=Result, tags=["results"])
    def get_result(id: str) -> dict[str, Any]:
        """The result of one message."""
        rows, _ = store.page(_with_id(id), 1)
        if not rows:
            raise HTTPException(404, _NOT_FOUND)
        return rows[0]

    @app.get("/v1/stats", response_model=Stats, tags=["results"])
    def get_stats(query: Annotated[Filters, Query()]) -> dict[str, Any]:
        """Counts and means by task, mode, channel and SNR. The receiver has no labels, and so no accuracy."""
        groups = store.stats(query.conditions())
        return {"messages": sum(group["messages"] for group in groups), "groups": groups}

    @app.delete("/v1/results/{id}", tags=["results"])
    def delete_result(id: str) -> dict[str, int]:
        """Delete one result."""
        if not store.delete(_with_id(id)):
            raise HTTPException(404, _NOT_FOUND)
        return {"deleted": 1}

    @app.delete("/v1/results", tags=["results"])
    def delete_results(query: Annotated[Deletion, Query()]) -> dict[str, int]:
        """Delete the results that match."""
        if not (where := query.conditions()) and not query.all:
            raise BadInput("This would delete every result. Give a filter, or all=true.")
        return {"deleted": store.delete(where)}


def _with_id(id_: str) -> list[Condition]:
    if not MESSAGE_ID.fullmatch(id_):
        raise HTTPException(404, _NOT_FOUND)
    return [results.c.id == id_]
