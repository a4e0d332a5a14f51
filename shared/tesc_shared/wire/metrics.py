"""A service's Prometheus metrics."""

from collections import Counter as Tally
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from tesc_shared.errors import TescError
from tesc_shared.frames import Header
from tesc_shared.wire.errors import kind_of

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
_SIZES = tuple(2**n for n in range(11))
_SYMBOLS = tuple(4**n for n in range(1, 11))
_SNRS_DB = (-20, -15, -10, -5, 0, 5, 10, 15, 20, 30)


class Metrics:
    """What `/metrics` shows. No label holds anything that a caller chose."""

    def __init__(self) -> None:
        self.registry = r = CollectorRegistry()
        ProcessCollector(registry=r)
        self.batch_size = Histogram("tesc_batch_size", "Messages per batch", ["queue"], registry=r, buckets=_SIZES)
        self.queue_depth = Gauge("tesc_queue_depth", "Unfinished work, in sentences", ["queue"], registry=r)
        self.seconds = Histogram("tesc_stage_seconds", "Time per batch", ["stage"], registry=r, buckets=_SECONDS)
        self._messages = Counter("tesc_messages", "Messages by outcome: ok or an error code", ["outcome"], registry=r)
        self._symbols = Histogram("tesc_frame_symbols", "Complex symbols per frame", registry=r, buckets=_SYMBOLS)
        self._snr_db = Histogram("tesc_frame_snr_db", "Nominal SNR per frame", registry=r, buckets=_SNRS_DB)

    def timed(self, stage: str) -> AbstractContextManager[Any]:
        """Time one batch's pass through a stage."""
        return self.seconds.labels(stage).time()

    def frame(self, header: Header, snr_db: float) -> None:
        """Count a frame that was sent, carried or received."""
        self._symbols.observe(header.symbols)
        self._snr_db.observe(snr_db)

    def outcomes(self, outcomes: Iterable[object]) -> None:
        """Count finished messages."""
        for code, count in Tally(kind_of(o).code if isinstance(o, TescError) else "ok" for o in outcomes).items():
            self._messages.labels(code).inc(count)
