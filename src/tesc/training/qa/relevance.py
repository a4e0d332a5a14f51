"""Fitting the filter's weights: at each step of a search, the next supporting fact should score highest."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import torch
from tqdm import tqdm

from tesc.training.qa.cases import Case
from tesc_shared.tasks.qa.relevance import LONGEST_CHAIN, STOP, Relevance, Trail

_PENALTY = 0.05  # on squared weights, against a loss summed over all steps
_SMALLEST_WEIGHT = 0.03

_Choice = tuple[tuple[str, ...], tuple[str, ...]]  # contexts and features


def fit_relevance(cases: Sequence[Case], evidence: Mapping[str, list[str]], iterations: int = 120) -> Relevance:
    """The loss is convex, so the result needs no seed."""
    choices: dict[_Choice, int] = {}
    steps: Counter[tuple[int, ...]] = Counter()  # the right choice, and then all of them
    taken = set()
    gathering = frozenset(case.question.pattern for case in cases if len(case.support) > LONGEST_CHAIN)
    for case in tqdm(cases, desc="filter", unit="question", mininterval=2):
        for step, right, offered in _steps(case, evidence[case.question.pattern]):
            if case.question.pattern not in gathering:
                taken.add(step)
            numbers = sorted(choices.setdefault(choice, len(choices)) for choice in offered)
            steps[choices[right], *numbers] += 1
    names: dict[tuple[str, str], int] = {}
    bags = [
        [names.setdefault((c, f), len(names)) for c in contexts for f in features] for contexts, features in choices
    ]
    members, bag_of = _flatten(bags)
    offers, step_of = _flatten([step[1:] for step in steps])
    rights, counts = torch.tensor([step[0] for step in steps]), torch.tensor(list(steps.values()))

    weights = torch.zeros(len(names), dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=iterations, history_size=20, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        scores = weights.new_zeros(len(bags)).index_add(0, bag_of, weights.index_select(0, members))
        odds = (scores.index_select(0, offers) - scores[rights].index_select(0, step_of)).clamp_max(200).exp()
        total = (weights.new_zeros(len(steps)).index_add(0, step_of, odds).log() * counts).sum()
        total = total + _PENALTY * weights.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    table: dict[str, dict[str, float]] = defaultdict(dict)
    for (context, feature), weight in sorted(zip(names, weights.tolist(), strict=True)):
        if abs(weight) >= _SMALLEST_WEIGHT:
            table[context][feature] = round(weight, 2)
    return Relevance(dict(table), frozenset(taken), gathering)


def _steps(case: Case, usable: list[str]) -> Iterator[tuple[str, _Choice, list[_Choice]]]:
    trail = Trail(case.facts, case.question, usable)
    while True:
        contexts = tuple(trail.contexts())
        offered = {position: (contexts, tuple(features)) for position, features in trail.choices().items()}
        right = next((position for position in case.support if position in offered), STOP)
        if right in offered:
            yield trail.step(right), offered[right], list(offered.values())
        if right == STOP:
            return
        trail.pick(right)


def _flatten(groups: Sequence[Sequence[int]]) -> tuple[torch.Tensor, torch.Tensor]:
    """All members end to end, and the group of each."""
    members = torch.tensor([member for group in groups for member in group])
    return members, torch.repeat_interleave(torch.tensor([len(group) for group in groups]))
