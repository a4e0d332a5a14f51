"""What the parts of a reproduction share: data, the link, and how much of the data to use."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import cast

from tesc.datasets import data_dir
from tesc.evaluation.cases import Case, sample
from tesc.evaluation.registry import scheme_class
from tesc.evaluation.scheme import Contender
from tesc.evaluation.setup import Setup, evaluation_link
from tesc.evaluation.sources import load_cases
from tesc.evaluation.sweep import Plan, Sweep
from tesc.link import Link
from tesc_shared.kb import KnowledgeBase
from tesc_shared.messages import ChannelSettings
from tesc_transmitter.extraction import Extractor

TASKS = ("sentiment", "qa")
CLEAN = ChannelSettings("awgn", 60.0)


@dataclass(frozen=True)
class Sizes:
    """`rows` and `costly_rows` are messages per seed, by task. Schemes that read text anew at each point are costly.

    `cases` caps the test sets themselves, and `sample` is the size for measurements made at one SNR.
    `timed` messages go into the costs, and `passages` into the reading task.
    """

    snrs_db: tuple[float, ...] = (-10.0, -5.0, 0.0, 5.0, 10.0, 15.0, 20.0)
    seeds: int = 10
    cases: int | None = None
    rows: dict[str, int] = field(default_factory=lambda: {"sentiment": 1_821, "qa": 2_000})
    costly_rows: dict[str, int] = field(default_factory=lambda: {"sentiment": 182, "qa": 100})
    sample: int = 2_000
    timed: int = 500
    passages: int = 300


QUICK = Sizes((-5.0, 5.0, 20.0), 2, 60, dict.fromkeys(TASKS, 60), dict.fromkeys(TASKS, 10), 40, 20, 6)


class Study:
    """Everything loads on first use, so that a run whose parts are all done loads nothing."""

    def __init__(self, data: Path | None, sizes: Sizes) -> None:
        self.data = data or data_dir()
        self.sizes = sizes
        self.kb = KnowledgeBase()
        self._cases: dict[str, list[Case]] = {}
        self._setups: dict[str, Setup] = {}

    @cached_property
    def link(self) -> Link:
        return evaluation_link()

    @property
    def extractor(self) -> Extractor:
        return cast(Extractor, self.link.transmitter.extractor)

    def cases(self, task: str) -> list[Case]:
        """The task's test set."""
        if task not in self._cases:
            self._cases[task] = sample(load_cases(self.kb.open(task).manifest, self.data), self.sizes.cases)
        return self._cases[task]

    def setup(self, task: str, mode: str | None = None, max_rounds: int = 1) -> Setup:
        if task not in self._setups:
            self._setups[task] = Setup(self.link, self.link.task(task))
        return replace(self._setups[task], mode=mode, max_rounds=max_rounds)

    def scheme(self, task: str, name: str) -> Contender:
        """A scheme by its name in the results, where `coded` is TESC in coded mode."""
        if name == "coded":
            return scheme_class("tesc")(self.setup(task, "coded"))
        return scheme_class(name)(self.setup(task))

    def sweep(self, task: str, *, costly: bool = False) -> Sweep:
        rows = self.sizes.costly_rows if costly else self.sizes.rows
        return Sweep(self.cases(task), Plan(self.sizes.seeds, rows[task]))
