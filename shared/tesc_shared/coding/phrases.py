"""A message as the source coder sees it: phrases of subwords."""

from typing import NamedTuple

from tesc_shared.coding.predictor import Kind
from tesc_shared.coding.subwords import Subwords
from tesc_shared.tasks.base import Content


class Phrase(NamedTuple):
    """A question, text or triplet. `pieces` are the tokens' bytes; a triplet's later fields begin at `cuts`."""

    kind: Kind
    tokens: list[int]
    pieces: list[bytes]
    cuts: tuple[int, int] = (0, 0)

    @property
    def cased(self) -> bool:
        return any(piece != piece.lower() for piece in self.pieces)


def is_plain(content: Content) -> bool:
    """Whether the content has the form of `Content.plain`."""
    return len(content.triplets) == 1 and not any(content.triplets[0][:2])


def phrases(content: Content, subwords: Subwords) -> list[Phrase]:
    """The question first, if there is one, since the triplets that were kept for it repeat its words."""
    found = [] if content.question is None else [Phrase(Kind.QUESTION, *subwords.split(content.question))]
    kind = Kind.TEXT if is_plain(content) else Kind.TRIPLET
    for triplet in content.triplets:
        (a, a_pieces), (b, b_pieces), (c, c_pieces) = map(subwords.split, triplet[:3])
        found.append(Phrase(kind, a + b + c, a_pieces + b_pieces + c_pieces, (len(a), len(a) + len(b))))
    return found
