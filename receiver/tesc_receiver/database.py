"""The results' database: SQLite or PostgreSQL, and its versioned schema."""

import sqlite3
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError

from tesc_shared.errors import BadInput
from tesc_shared.paths import state_dir

VERSION = 1

_SCHEMA_LOCK = 0x7E5C
_WAIT_S = 10

_metadata = sa.MetaData()
schema = sa.Table("tesc_schema", _metadata, sa.Column("version", sa.Integer, nullable=False))
results = sa.Table(
    "tesc_results",
    _metadata,
    sa.Column("seq", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("time", sa.Double, nullable=False, index=True),  # seconds since 1970, UTC
    sa.Column("task", sa.Text, nullable=False),
    sa.Column("mode", sa.Text, nullable=False),
    sa.Column("bundle", sa.Text, nullable=False),
    sa.Column("channel", sa.Text, nullable=False),
    sa.Column("snr_db", sa.Double, nullable=False),
    sa.Column("symbols", sa.Integer, nullable=False),
    sa.Column("rounds", sa.Integer, nullable=False),
    sa.Column("answer", sa.Text),
    sa.Column("confidence", sa.Double, nullable=False),
    sa.Column("note", sa.Text),
    sa.Column("received", sa.JSON(none_as_null=True)),
    sa.Index("ix_tesc_results_task", "task", "seq"),
)


def connect(database: str | None) -> sa.Engine:
    """The engine for a SQLite file or URL or a PostgreSQL URL; by default, results.db in the state folder."""
    database = database or str(state_dir() / "results.db")
    wrong = BadInput("TESC_DATABASE must be a SQLite file or a URL like postgresql://user:password@host/name.")
    try:
        url = sa.make_url(database) if "://" in database else sa.URL.create("sqlite", database=database)
    except (ArgumentError, ValueError):
        raise wrong from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        return _postgresql(url)
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise wrong
    file = Path(str(url.database)).expanduser()
    file.parent.mkdir(parents=True, exist_ok=True)
    if not file.exists():
        file.touch(0o600)  # coded mode stores users' words
    url = sa.URL.create("sqlite", database=str(file))
    engine = sa.create_engine(url, hide_parameters=True, connect_args={"timeout": _WAIT_S})
    sa.event.listen(engine, "connect", _configure_sqlite)
    return engine


def prepare(engine: sa.Engine) -> None:
    """Make the tables if they are missing, and refuse those of another version."""
    with engine.begin() as db:
        # Replicas that start together take turns.
        sqlite = engine.name == "sqlite"
        db.exec_driver_sql("BEGIN IMMEDIATE" if sqlite else f"SELECT pg_advisory_xact_lock({_SCHEMA_LOCK})")
        schema.create(db, checkfirst=True)
        found = db.scalar(sa.select(schema.c.version))
        if found is None:
            results.create(db)
            db.execute(schema.insert().values(version=VERSION))
        elif found != VERSION:
            raise BadInput(
                f"The results in {engine.url} have schema version {found}, and this TESC reads {VERSION}. "
                "Upgrade TESC, or set TESC_DATABASE to another database."
            )


def _postgresql(url: sa.URL) -> sa.Engine:
    try:
        return sa.create_engine(
            url.set(drivername="postgresql+psycopg"),
            hide_parameters=True,
            pool_pre_ping=True,  # so that a restart of the database costs no message
            connect_args={"connect_timeout": _WAIT_S, "tcp_user_timeout": _WAIT_S * 1000},
        )
    except ImportError as error:
        raise BadInput("PostgreSQL needs its driver. Install it: pip install 'psycopg[binary]'.") from error


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA journal_mode = WAL")  # readers never hold up the writer
    connection.execute("PRAGMA synchronous = FULL")  # an answered message survives a power cut
