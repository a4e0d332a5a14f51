"""Apply the clause and modifier rules to the parsed sentences of one text."""

from collections.abc import Callable, Collection, Iterable

from tesc_shared.triplets import Source, Triplet
from tesc_transmitter.extraction.clauses import clause_drafts
from tesc_transmitter.extraction.parser import Parse
from tesc_transmitter.extraction.pieces import piece_drafts
from tesc_transmitter.extraction.pronouns import Referents
from tesc_transmitter.extraction.repair import repair
from tesc_transmitter.extraction.tree import Tree
from tesc_transmitter.extraction.wording import Draft, word_triplet

SIMPLE_WORDS = 8
"""A sentence of one statement and at most this many words is not cut up. "The server room" counts as one."""


def text_triplets(
    parses: Iterable[Parse],
    sources: Collection[str],
    find_clauses: Callable[[Tree], list[Draft]] = clause_drafts,
) -> list[Triplet]:
    """The triplets of a text, sentence by sentence; within each, clauses and then pieces."""
    triplets: list[Triplet] = []
    referents = Referents()
    for number, parse in enumerate(parses):
        tree = Tree(repair(parse))
        names = referents.resolve(tree)
        clauses = find_clauses(tree) if "clause" in sources else []
        drafts: list[tuple[Source, Draft]] = [("clause", draft) for draft in clauses]
        if "modifier" in sources and not _is_simple(tree, clauses):
            stated = {tree.content(draft.indices) for draft in clauses}
            drafts += [("modifier", draft) for draft in piece_drafts(tree) if tree.content(draft.indices) not in stated]
        if not drafts and not any(tree.weight):  # nothing but articles
            drafts = [("clause" if "clause" in sources else "modifier", Draft(range(len(tree.tokens)), [], []))]
        for source, draft in drafts:
            triplets += (word_triplet(tree, draft, source, number, one) for one in _readings(draft, names))
    return triplets


def _is_simple(tree: Tree, clauses: list[Draft]) -> bool:
    """Whether the sentence is one short statement, which its clause triplets hold whole."""
    if len({tuple(draft.relation) for draft in clauses}) != 1 or not clauses[0].subject or "," in tree.lower:
        return False
    contents = [tree.content(draft.indices) for draft in clauses]
    whole = len(frozenset().union(*contents)) + len(clauses) - 1 >= sum(tree.weight)  # all but each "and"
    return whole and all(sum(tree.deps[i] != "compound" for i in content) <= SIMPLE_WORDS for content in contents)


def _readings(draft: Draft, names: dict[int, list[str]]) -> list[dict[int, str]]:
    """One reading for each person that a "they" in the subject stands for."""
    if not names:
        return [{}]
    joined = {i: " and ".join(group) for i, group in names.items()}
    they = next((i for i in names if i in draft.subject), None)
    return [joined] if they is None else [joined | {they: name} for name in names[they]]
