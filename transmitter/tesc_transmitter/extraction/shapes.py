"""Triplets for what is not a plain statement: questions, and phrases with no verb."""

from tesc_transmitter.extraction.tree import ARTICLES, FINITE_TAGS, NEGATORS, PREPOSITIONS, Tree
from tesc_transmitter.extraction.wording import Draft


def question_draft(tree: Tree, tokens: list[int]) -> Draft:
    """A question keeps its order: what is asked for, the first verbs, the rest."""
    tags = tree.tags
    verbs = [n for n, i in enumerate(tokens) if tags[i] in FINITE_TAGS] or [
        n for n, i in enumerate(tokens) if tree.is_verb(i)
    ]
    if not verbs:
        return Draft(tokens, [], [])
    end = verbs[0] + 1
    while end < len(tokens) and (tree.lower[tokens[end]] in NEGATORS or tree.heads[tokens[end - 1]] == tokens[end]):
        if tags[tokens[end]][0] not in "VR":
            break
        end += 1
    return Draft(tokens[: verbs[0]], tokens[verbs[0] : end], tokens[end:])


def fragment_draft(tree: Tree, head: int, tokens: list[int]) -> Draft:
    """A phrase with no verb: "a tedious film", "a tale of two cities", "too slow"."""
    if not tree.is_noun(head):
        return Draft([], [], tokens)
    link = next((i for i in tokens[:-1] if i > head and tree.deps[i] in PREPOSITIONS), None)
    if link is not None:
        return Draft([i for i in tokens if i < link], [link], [i for i in tokens if i > link])
    name = [i for i in tokens if i == head or (tree.heads[i] == head and tree.deps[i] == "compound")]
    rest = [i for i in tokens if i not in name and tree.lower[i] not in ARTICLES]
    roles = {tree.deps[i] for i in rest if tree.heads[i] == head and tree.weight[i]}
    if roles == {"amod"} and all(i < name[0] for i in rest if tree.weight[i]):
        return Draft(name, [copula(tree, head)], rest)
    return Draft(tokens, [], [])


def copula(tree: Tree, noun: int) -> str:
    """The "is" that a modifier or an apposition implies."""
    return "are" if tree.tags[noun] in ("NNS", "NNPS") else "is"
