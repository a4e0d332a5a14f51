"""Coded mode against the full text, and retransmission on demand against fixed repetition."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tesc.evaluation.cases import sample
from tesc.evaluation.scheme import Message, Outcome, cross
from tesc.evaluation.setup import Setup
from tesc.evaluation.statistics import half_width
from tesc.evaluation.sweep import Plan, Sweep, Trial
from tesc.evaluation.triplet_scheme import FAILED, Tesc
from tesc.reproduce.study import CLEAN, Study
from tesc_shared.errors import TescError
from tesc_shared.messages import ChannelSettings
from tesc_shared.tasks.base import Codeword, Content

_AWGN = ChannelSettings("awgn", 5.0)
_RAYLEIGH = ChannelSettings("rayleigh", 5.0)
_ROUND_LIMITS = (2, 4, 8)


def coded_gain(study: Study, task: str) -> dict[str, Any]:
    """Coded mode at AWGN 5 dB, and the symbols that the same codes need for the full text."""
    cases = sample(study.cases(task), study.sizes.sample)
    sweep = Sweep(cases, Plan(study.sizes.seeds, -(-len(cases) // study.sizes.seeds)))
    scheme = study.scheme(task, "coded")
    codec = scheme.setup.task.codec
    full = codec.symbols([Content.plain(*cases[row].message) for row in sweep.rows.flat], codec.rate(_AWGN))
    return {
        "awgn": sweep.measure(scheme, _AWGN),
        "clean": sweep.measure(scheme, CLEAN)["accuracy"],
        "full_text_symbols": np.mean(full),
    }


class Repetition(Tesc):
    """Neural mode with every message sent a fixed number of times, each with a fresh fade, and combined."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.rounds = 1

    def send(self, messages: Sequence[Message], channel: ChannelSettings, seeds: Sequence[int]) -> list[Outcome]:
        outgoing = self.prepare(messages, replace(channel, pilots=0))  # `cross` adds the pilots
        words = {
            at: Codeword(sent.symbols, sent.code_size)
            for at, sent in enumerate(outgoing)
            if not isinstance(sent, TescError) and sent.symbols is not None
        }
        outcomes = [FAILED] * len(messages)
        if words:
            observations, counts = cross(list(words.values()), channel, [seeds[at] for at in words], self.rounds)
            for at, answer, count in zip(words, self.setup.task.decoder.decode(observations), counts, strict=True):
                outcomes[at] = Outcome(answer.text, answer.confidence, count, self.rounds)
        return outcomes


def retransmission(study: Study, task: str) -> dict[str, Any]:
    """Rayleigh 5 dB, neural mode. Every run gives a message the same fade and noise in its n-th round."""
    sweep = study.sweep(task)
    repetition = Repetition(study.setup(task))
    fixed: dict[int, Trial] = {}

    def repeated(rounds: int) -> Trial:
        if rounds not in fixed:
            repetition.rounds = rounds
            fixed[rounds] = sweep.run(repetition, _RAYLEIGH)
        return fixed[rounds]

    on_demand = []
    for limit in _ROUND_LIMITS:
        trial = sweep.run(Tesc(study.setup(task, max_rounds=limit)), _RAYLEIGH)
        # Fixed repetition reaches the same mean by giving a share of the messages, chosen blindly, one more round.
        share, fewer = math.modf(_symbols(trial) / _symbols(repeated(1)))
        rival = (1 - share) * repeated(int(fewer)).right.mean(1) + share * repeated(int(fewer) + 1).right.mean(1)
        lead = trial.right.mean(1) - rival
        paired = {"fixed_accuracy": rival.mean(), "lead": lead.mean(), "lead_ci": half_width(lead)}
        on_demand.append({"max_rounds": limit, **_summary(trial), **paired})
    return {
        "clean": sweep.run(repetition, CLEAN).right.mean(),
        "fixed": [{"rounds": rounds, **_summary(fixed[rounds])} for rounds in sorted(fixed)],
        "on_demand": on_demand,
    }


def _symbols(trial: Trial) -> float:
    return float(np.mean([outcome.symbols for outcome in trial.outcomes]))


def _summary(trial: Trial) -> dict[str, Any]:
    return {"accuracy": trial.right.mean(), "accuracy_ci": half_width(trial.right.mean(1)), "symbols": _symbols(trial)}
