"""When a load test's messages are due, and at which SNR."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from tesc_shared.errors import BadInput, require_choice

PATTERNS = ("list", "mix", "ramp")

_GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly, and never fall in step with the cycle of texts


@dataclass(frozen=True)
class Plan:
    """The test lasts `duration_s` for each SNR, or else `messages` for each.

    With a `rate` in messages a second, calls start on time whatever has come back (an open loop). Without,
    `concurrency` callers each wait for their reply (a closed loop). A call carries `batch` messages.
    """

    snrs_db: Sequence[float]
    pattern: str = "list"
    duration_s: float = 10.0
    messages: int | None = None
    concurrency: int = 16
    rate: float | None = None
    batch: int = 1

    def __post_init__(self) -> None:
        require_choice("pattern", self.pattern, PATTERNS)
        most = {"duration_s": 1e7, "messages": 1e12, "concurrency": 10_000, "rate": 1e6, "batch": 1_024}
        for name, limit in most.items():
            if (value := getattr(self, name)) is not None and not 0 < value <= limit:
                raise BadInput(f"--{name.removesuffix('_s')} must be above 0 and at most {limit:,.0f}.")
        if self.pattern == "ramp" and len(self.snrs_db) < 2:
            raise BadInput("A ramp needs two SNRs or more, such as --snr 20:-10:-5.")

    def progress(self, number: int, due_s: float) -> float:
        """How much of the test lies before message `number`, due at `due_s`. From 1 on, it is not sent."""
        return (number / self.messages if self.messages else due_s / self.duration_s) / len(self.snrs_db)

    def snr(self, number: int, progress: float) -> tuple[float, float]:
        """The message's SNR, and the listed one under which it is reported."""
        snrs = self.snrs_db
        if self.pattern == "ramp":
            place = progress * (len(snrs) - 1)
            low = min(math.floor(place), len(snrs) - 2)
            return snrs[low] + (snrs[low + 1] - snrs[low]) * (place - low), snrs[round(place)]
        if self.pattern == "mix":
            step = int(number * _GOLDEN % 1 * len(snrs))
        else:
            step = number // self.messages if self.messages else int(progress * len(snrs))
        return snrs[step], snrs[step]
