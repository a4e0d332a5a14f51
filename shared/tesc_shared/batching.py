"""Run a batch in groups of like messages, so that one bad message never fails its neighbours."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from tesc_shared.errors import TescError

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)
Out = TypeVar("Out")


def positions_by_key(keys: Sequence[Key]) -> dict[Key, list[int]]:
    """The positions at which each key occurs."""
    positions = defaultdict(list)
    for position, key in enumerate(keys):
        positions[key].append(position)
    return positions


def map_groups(
    items: Sequence[Item | TescError],
    key: Callable[[Item], Key],
    work: Callable[[Key, list[Item]], Sequence[Out]],
) -> list[Out | TescError]:
    """`work` on each group of items with equal `key`, in the items' order. Errors pass through.

    An item for which `key` or `work` raises a TescError gets that error as its result.
    """
    results: list[Any] = list(items)
    groups = defaultdict(list)
    for position, item in enumerate(items):
        if not isinstance(item, TescError):
            try:
                groups[key(item)].append(position)
            except TescError as error:
                results[position] = error
    pending = list(groups.items())
    while pending:
        group, positions = pending.pop()
        try:
            outputs = work(group, [results[position] for position in positions])
        except TescError as error:
            if len(positions) == 1:
                results[positions[0]] = error
            else:  # halve the group until the culprit stands alone
                middle = len(positions) // 2
                pending += [(group, positions[:middle]), (group, positions[middle:])]
        else:
            for position, output in zip(positions, outputs, strict=True):
                results[position] = output
    return results


def unwrap(results: Sequence[Out | TescError]) -> list[Out]:
    """The results, or the first error among them raised."""
    values = []
    for result in results:
        if isinstance(result, TescError):
            raise result
        values.append(result)
    return values
