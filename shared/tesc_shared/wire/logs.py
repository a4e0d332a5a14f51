"""Logs carry message ids, and never users' text."""

import logging
import traceback
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from tesc_shared.batching import map_groups
from tesc_shared.errors import BadInput, TescError

Item = TypeVar("Item")
Out = TypeVar("Out")

log = logging.getLogger("tesc")


class _Formatter(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        """Where it was raised and its class. Its message may quote the input, so that is left out."""
        return "".join(traceback.format_tb(ei[2])) + ei[0].__name__


class _NoExceptionText(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        if record.exc_info and record.name != log.name:  # gRPC and asyncio repeat the exception in the message
            record.msg, record.args = f"unexpected error in {record.name}", None
        return True


def configure(service: str, level: str) -> None:
    """Send this process's logs to standard error."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(f"%(asctime)s {service} %(levelname)s %(message)s"))
    handler.addFilter(_NoExceptionText())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    log.setLevel(level.upper())


def outcomes(verb: str, ids: Iterable[str], results: Iterable[object]) -> None:
    """One line for a batch's successes, and one for each distinct error in it."""
    failed: dict[tuple[int, str], list[str]] = {}
    done = []
    for id_, result in zip(ids, results, strict=True):
        if isinstance(result, TescError):
            level = logging.INFO if isinstance(result, BadInput) else logging.WARNING
            failed.setdefault((level, str(result)), []).append(id_)
        else:
            done.append(id_)
    if done:
        log.info("%s %s", verb, " ".join(done))
    for (level, message), group in failed.items():
        log.log(level, "failed %s: %s", " ".join(group), message)


def unexpected(error: BaseException) -> TescError:
    """Log a bug, and give the error that its caller gets."""
    log.error("unexpected error", exc_info=error)
    return TescError(f"This message hit a bug in TESC ({type(error).__name__}). The service's log says where.")


def isolated(work: Callable[[list[Item]], Sequence[Out]], items: Sequence[Item | TescError]) -> list[Out | TescError]:
    """`work` on a batch. A bug that one item sets off is logged, and fails that item alone."""

    def attempt(_: None, part: list[Item]) -> Sequence[Out]:
        try:
            return work(part)
        except TescError:
            raise
        except Exception as error:
            raise (unexpected(error) if len(part) == 1 else TescError()) from None

    return map_groups(items, lambda _: None, attempt)
