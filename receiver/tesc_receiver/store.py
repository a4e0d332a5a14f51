"""The result store. It holds only what the receiver learned over the link."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import SQLAlchemyError

from tesc_receiver import database
from tesc_receiver.database import results
from tesc_shared.errors import Unavailable
from tesc_shared.frames import Arrival, Reply
from tesc_shared.triplets import Triplet

Condition = sa.ColumnElement[bool]

_DELETE_ROWS = 5_000  # at a time, so that new results get their turn


class Store:
    """Every method blocks, and any thread may call it. A failing database raises Unavailable."""

    def __init__(self, location: str | None = None) -> None:
        self._engine = database.connect(location)
        dialect: Any = sqlite if self._engine.name == "sqlite" else postgresql
        self._insert = dialect.insert(results).on_conflict_do_nothing(index_elements=["id"]).returning(results.c.id)
        self._refused: list[dict[str, Any]] = []
        with self._reporting():
            database.prepare(self._engine)

    def add(self, finished: Sequence[tuple[Arrival, Reply]]) -> list[Reply]:
        """Commit each message's last frame and reply. One that is here already gets its stored reply back."""
        now = datetime.now(UTC).timestamp()  # whole microseconds, as the API shows and takes them
        first = {arrival.header.id: (arrival, reply) for arrival, reply in reversed(finished)}
        # In one order everywhere, or two replicas with the same retries could deadlock.
        rows = [_row(*first[id_], now) for id_ in sorted(first)]
        replies = {id_: reply for id_, (_, reply) in first.items()}
        try:
            with self._transaction() as db:
                if known := first.keys() - set(db.scalars(self._insert, rows)):
                    stored = db.execute(sa.select(results).where(results.c.id.in_(known)))
                    replies.update((row.id, _reply(row)) for row in stored)
        except Unavailable:
            self._refused = rows
            raise
        self._refused = []
        return [replies[arrival.header.id] for arrival, _ in finished]

    def check(self) -> None:
        """Raise unless the database answers and, if its last write failed, takes as much again."""
        with self._transaction() as db:
            db.scalar(sa.select(database.schema.c.version))
            if rows := [{**row, "id": f"probe {row['id']}"} for row in self._refused]:
                db.execute(results.delete().where(results.c.id.in_(db.scalars(self._insert, rows).all())))
        self._refused = []

    def page(self, where: Sequence[Condition], limit: int) -> tuple[list[dict[str, Any]], int | None]:
        """The newest results that match, and the `seq` below which the next page lies, if there is one."""
        with self._transaction() as db:
            rows = db.execute(sa.select(results).where(*where).order_by(results.c.seq.desc()).limit(limit + 1)).all()
        return list(map(_public, rows[:limit])), rows[limit - 1].seq if len(rows) > limit else None

    def stats(self, where: Sequence[Condition]) -> list[dict[str, Any]]:
        """Counts and means for each task, mode, channel and SNR, the last rounded to 0.1 dB."""
        c = results.c
        tenths = sa.func.floor(c.snr_db * 10 + 0.5).label("tenths")
        rows = sa.select(c.task, c.mode, c.channel, tenths, c.answer, c.confidence, c.symbols, c.rounds)
        r = rows.where(*where).subquery().c
        keys = r.task, r.mode, r.channel
        query = sa.select(
            *keys,
            (sa.cast(r.tenths, sa.Double) / 10).label("snr_db"),
            sa.func.count().label("messages"),
            sa.func.count(r.answer).label("answered"),
            *(sa.cast(sa.func.avg(r[n]), sa.Double).label(f"mean_{n}") for n in ("confidence", "symbols", "rounds")),
        )
        with self._transaction() as db:
            return [row._asdict() for row in db.execute(query.group_by(*keys, r.tenths).order_by(*keys, r.tenths))]

    def delete(self, where: Sequence[Condition]) -> int:
        """Delete the results that match, and count them."""
        some = sa.select(results.c.seq).where(*where).limit(_DELETE_ROWS)
        total = 0
        while True:
            with self._transaction() as db:
                total += (count := db.execute(results.delete().where(results.c.seq.in_(some))).rowcount)
            if count < _DELETE_ROWS:
                return total
            time.sleep(0.05)  # SQLite's waiting writer polls, and would never find the lock free

    @contextmanager
    def _transaction(self) -> Iterator[sa.Connection]:
        with self._reporting(), self._engine.begin() as db:
            yield db

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except SQLAlchemyError as error:
            cause = str(getattr(error, "orig", type(error).__name__)).partition("\n")[0]  # later lines quote rows
            raise Unavailable(
                f"The result store failed: {cause}. Check the receiver's disk and TESC_DATABASE, and try again."
            ) from None


def _row(arrival: Arrival, reply: Reply, now: float) -> dict[str, Any]:
    header, _, state = arrival
    return {
        "id": header.id,
        "time": now,
        "task": header.task,
        "mode": header.mode,
        "bundle": header.bundle,
        "channel": state.kind,
        "snr_db": state.snr_db,
        "symbols": header.symbols * header.round,  # every round has the same length
        "rounds": header.round,
        "answer": reply.answer and reply.answer.replace("\0", "\ufffd"),  # PostgreSQL's text cannot hold NUL
        "confidence": float(reply.confidence),
        "note": reply.note,
        "received": None if reply.received is None else [triplet.fields() for triplet in reply.received],
    }


def _reply(row: sa.Row[Any]) -> Reply:
    received = None if row.received is None else tuple(Triplet(**fields) for fields in row.received)
    return Reply(row.answer, row.confidence, row.note, received)


def _public(row: sa.Row[Any]) -> dict[str, Any]:
    fields = row._asdict()
    del fields["seq"]
    when = datetime.fromtimestamp(row.time, UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
    return {**fields, "time": when, "confidence": round(row.confidence, 4)}
