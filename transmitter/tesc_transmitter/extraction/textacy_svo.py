"""For the ablation: textacy's subject-verb-object triples in place of our clause rules."""

from collections.abc import Collection, Sequence

from tesc_shared.errors import Unavailable
from tesc_shared.triplets import Triplet
from tesc_transmitter.extraction.extractor import SOURCES, Extractor
from tesc_transmitter.extraction.rules import text_triplets
from tesc_transmitter.extraction.tree import AUXILIARIES, BE, Tree
from tesc_transmitter.extraction.wording import Draft


class TextacyExtractor(Extractor):
    """Clause triplets from textacy, modifier triplets from our dependency rules, on the same parse."""

    def __init__(self, model: str | None = None, *, sources: Collection[str] = SOURCES) -> None:
        try:
            from textacy.extract import subject_verb_object_triples
        except ImportError as error:
            raise Unavailable("textacy is not installed. Install it with: pip install 'tesc[textacy]'") from error
        super().__init__(model, sources=sources)
        self._triples = subject_verb_object_triples

    def extract(self, texts: Sequence[str]) -> list[list[Triplet]]:
        from spacy.tokens import Doc
        from spacy.vocab import Vocab

        vocab = Vocab()

        def find_clauses(tree: Tree) -> list[Draft]:
            pos = [_part_of_speech(tree, i) for i in range(len(tree.tokens))]
            doc = Doc(vocab, words=tree.lower, tags=tree.tags, pos=pos, heads=tree.heads, deps=tree.deps)
            return [Draft(*([token.i for token in field] for field in triple)) for triple in self._triples(doc)]

        return [text_triplets(parses, self.sources, find_clauses) for parses in self._parses(texts)]


def _part_of_speech(tree: Tree, i: int) -> str:
    """The coarse tags that textacy reads, which our pipeline does not spend time on."""
    if tree.is_verb(i):
        return "AUX" if tree.lower[i] in BE or tree.deps[i] in AUXILIARIES else "VERB"
    return "NOUN" if tree.is_noun(i) else "X"
