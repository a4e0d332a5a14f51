"""What came back at one SNR, in constant memory and in a form that adds up across machines."""

import math
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, Self

PERCENTILES = (50, 90, 99, 100)

_STEP = 1.02  # from one latency bucket to the next, so that a percentile is within 1% of the true one


@dataclass
class Tally:
    """Times are seconds since the epoch. `latencies` counts replies by bucket; `errors` counts by cause."""

    right: int = 0
    symbols: int = 0
    started: float = math.inf
    ended: float = -math.inf
    errors: Counter[str] = field(default_factory=Counter)
    latencies: Counter[int] = field(default_factory=Counter)

    def add_reply(self, due: float, ended: float, right: bool, symbols: int) -> None:
        self._span(due, ended)
        self.right += right
        self.symbols += symbols
        self.latencies[round(math.log(max(ended - due, 1e-6) * 1e3, _STEP))] += 1

    def add_error(self, due: float, ended: float, cause: str) -> None:
        self._span(due, ended)
        self.errors[cause] += 1

    def merge(self, other: "Tally") -> None:
        self._span(other.started, other.ended)
        self.right += other.right
        self.symbols += other.symbols
        self.errors += other.errors
        self.latencies += other.latencies

    def latency_ms(self, percentile: float) -> float | None:
        """The latency that this share of the replies did not exceed."""
        buckets = sorted(self.latencies)
        rank = self.latencies.total() * percentile / 100
        counts = accumulate(self.latencies[bucket] for bucket in buckets)
        return next((round(_STEP**b, 2) for b, count in zip(buckets, counts, strict=True) if count >= rank), None)

    def to_dict(self) -> dict[str, Any]:
        """The figures, and under `tally` all that `from_dict` needs."""
        replies = self.latencies.total()
        return {
            "messages": replies + self.errors.total(),
            "accuracy": round(self.right / replies, 4) if replies else None,
            "symbols": round(self.symbols / replies, 2) if replies else None,
            "throughput": round(replies / max(self.ended - self.started, 1e-6), 1),
            **{"max_ms" if p == 100 else f"p{p}_ms": self.latency_ms(p) for p in PERCENTILES},
            "errors": self.errors.total(),
            "error_causes": dict(self.errors),
            "tally": {
                "right": self.right,
                "symbols": self.symbols,
                "started": self.started,
                "ended": self.ended,
                "latencies": dict(sorted(self.latencies.items())),
            },
        }

    @classmethod
    def from_dict(cls, point: dict[str, Any]) -> Self:
        raw = point["tally"]
        errors = Counter({cause: int(count) for cause, count in point["error_causes"].items()})
        latencies = Counter({int(bucket): int(count) for bucket, count in raw["latencies"].items()})
        return cls(
            int(raw["right"]), int(raw["symbols"]), float(raw["started"]), float(raw["ended"]), errors, latencies
        )

    def _span(self, started: float, ended: float) -> None:
        self.started, self.ended = min(self.started, started), max(self.ended, ended)
