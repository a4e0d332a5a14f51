"""The settings of one training run."""

from dataclasses import dataclass

from tesc_shared.errors import BadInput, require_choice
from tesc_shared.messages import CHANNEL_KINDS, ChannelSettings
from tesc_shared.tasks.classify.filter import FilterSettings


@dataclass(frozen=True)
class Recipe:
    """Each step's messages cross every one of `channels`, at SNRs drawn evenly from `snr_range_db`.

    `minutes` bounds the optimisation: on a slow machine it takes fewer than `steps` steps. `probes` is how
    many words are left out, one at a time, to learn the filter's prior; or, in distillation, how many altered
    texts the teacher labels.
    """

    steps: int
    batch: int
    rate: float
    minutes: float
    probes: int
    filter: FilterSettings
    symbols: int = 8
    channels: tuple[str, ...] = ("awgn", "rayleigh")
    snr_range_db: tuple[float, float] = (-10.0, 20.0)
    seed: int = 0

    def __post_init__(self) -> None:
        for kind in self.channels:
            require_choice("channel", kind, CHANNEL_KINDS)
        low_db, high_db = (ChannelSettings(snr_db=snr_db).snr_db for snr_db in self.snr_range_db)
        if low_db > high_db:
            raise BadInput("The SNR range must run from low to high, such as -10 20.")
        if not 1 <= self.symbols <= 1024:
            raise BadInput("A message must have from 1 to 1,024 symbols.")
        if not (self.steps > 0 and self.minutes > 0 and 0 < self.filter.budget <= 100):
            raise BadInput("Steps, minutes and budget must be above zero, and the budget at most 100.")
        if not 0 <= self.seed < 2**32:
            raise BadInput("The seed must be from 0 to 4,294,967,295.")
