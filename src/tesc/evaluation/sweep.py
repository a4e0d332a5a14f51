"""One scheme over one channel, measured over seeds."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tesc.evaluation import statistics
from tesc.evaluation.cases import Case, deal
from tesc.evaluation.scheme import Contender, Outcome
from tesc.evaluation.scoring import scorer
from tesc_shared.batching import positions_by_key
from tesc_shared.errors import BadInput
from tesc_shared.messages import ChannelSettings
from tesc_shared.phy.seeds import row_seeds

Point = dict[str, Any]

_BATCH = 2_048
_MOST_SEEDS = 10_000


class Plan(NamedTuple):
    """Seeds `first_seed` onwards each send every case, or `rows` of them (each seed other ones)."""

    seeds: int = 10
    rows: int | None = None
    first_seed: int = 0


class Trial(NamedTuple):
    """Every message that was sent, seed after seed. The arrays are (seeds, rows per seed)."""

    rows: NDArray[np.intp]
    outcomes: list[Outcome]
    right: NDArray[np.bool_]
    f1: NDArray[np.float64] | None


class Sweep:
    """Measures schemes on these cases. A row gets the same fades and noise under every scheme and SNR."""

    def __init__(self, cases: Sequence[Case], plan: Plan) -> None:
        if not 1 <= plan.seeds <= _MOST_SEEDS or (plan.rows is not None and plan.rows < 1):
            raise BadInput(f"Use 1 to {_MOST_SEEDS:,} seeds, and at least one row for each.")
        if not cases:
            raise BadInput("There is nothing to evaluate. Give at least one labelled message.")
        self.cases = cases
        self.progress: Callable[[int], object] | None = None
        dealt = deal(cases, plan.seeds, plan.rows)
        self.rows = np.array(dealt)
        self._messages = [cases[row].message for rows in dealt for row in rows]
        self._answers = [cases[row].answers for rows in dealt for row in rows]
        self._seeds = [seed for n, rows in enumerate(dealt) for seed in row_seeds(plan.first_seed + n, rows)]
        self._firsts = np.unique(self.rows, return_index=True)[1].tolist()
        self._guess = lru_cache(maxsize=4)(statistics.header_guess)

    def run(self, scheme: Contender, channel: ChannelSettings) -> Trial:
        """Send everything, and mark the answers."""
        outcomes: list[Outcome] = []
        for start in range(0, len(self._messages), _BATCH):
            messages = self._messages[start : start + _BATCH]
            outcomes += scheme.send(messages, channel, self._seeds[start : start + _BATCH])
            if self.progress:
                self.progress(len(messages))
        score, has_f1 = scorer(scheme.setup.task)
        marks = np.array(list(map(score, [outcome.answer for outcome in outcomes], self._answers)))
        right, f1 = marks.T.reshape(2, *self.rows.shape)
        return Trial(self.rows, outcomes, right.astype(bool), f1 if has_f1 else None)

    def measure(self, scheme: Contender, channel: ChannelSettings, *, groups: bool = False) -> Point:
        """The figures of one point of a curve. No answer counts as a wrong one."""
        _, outcomes, right, f1 = self.run(scheme, channel)
        answers, confidence, symbols, rounds, _, exact = zip(*outcomes, strict=True)
        answered = np.array([answer is not None for answer in answers])
        stated = np.array(confidence, float)[answered], right.ravel()[answered]
        firsts = [outcomes[position] for position in self._firsts]
        headers = tuple((first.symbols // max(first.rounds, 1), first.code_size) for first in firsts)
        point = {
            "channel": channel.kind,
            "snr_db": channel.snr_db,
            "accuracy": right.mean(),
            "accuracy_ci": statistics.half_width(right.mean(1)),
            **({} if f1 is None else {"f1": f1.mean(), "f1_ci": statistics.half_width(f1.mean(1))}),
            "symbols": np.mean(symbols),
            "rounds": np.mean(rounds),
            "answered": answered.mean(),
            "exact": None if set(exact) == {None} else exact.count(True) / len(exact),
            "ece": statistics.calibration_error(*stated),
            "auroc": statistics.auroc(*stated),
            "header_guess": self._guess(headers, tuple(self._answers[position][0] for position in self._firsts)),
            "seeds": len(right),
            "rows": right.shape[1],
        }
        if groups:
            by_group = positions_by_key([self.cases[row].group for row in self.rows.flat])
            point["groups"] = {group: right.ravel()[at].mean() for group, at in by_group.items()}
        return rounded(point)


def rounded(value: Any) -> Any:
    """A value with its floats, at any depth, at the precision that results are kept in."""
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(rounded, value))
    return round(float(value), 5) if isinstance(value, float) else value
