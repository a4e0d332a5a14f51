"""The first filter step, which every task shares: find duplicate and subsumed triplets."""

from collections import defaultdict
from collections.abc import Sequence

from tesc_shared.triplets import Decision, Triplet

_NEIGHBOURS = 8  # rivals looked at on each side, which keeps an endless sentence linear


def redundant(triplets: Sequence[Triplet], *, ordered: bool = False) -> dict[int, Decision]:
    """The decision to drop each triplet that adds nothing to another, by position.

    A duplicate has the same fields as an earlier one, in any letter case. A triplet is subsumed when
    another from its sentence and source has its subject and relation, and an object that begins with
    its own. With `ordered`, saying a thing again later is news (a story's events), so only repeats
    within one sentence count.
    """
    dropped = {}
    seen = set()
    alike = defaultdict(list)
    for position, triplet in enumerate(triplets):
        subject, relation, object_ = (field.casefold() for field in triplet[:3])
        key = (subject, relation, object_, triplet.sentence if ordered else 0)
        if key in seen:
            dropped[position] = Decision(triplet, False, "duplicate of an earlier triplet", redundant=True)
        else:
            seen.add(key)
            alike[subject, relation, triplet.sentence, triplet.source].append((position, object_))
    for group in alike.values():
        for place, (position, object_) in enumerate(group if len(group) > 1 else ()):
            for other, longer in group[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS + 1]:
                if other != position and (not object_ or longer.startswith(object_ + " ")):
                    reason = f"subsumed by {triplets[other]}"
                    dropped[position] = Decision(triplets[position], False, reason, redundant=True)
                    break
    return dropped
