"""The sentiment task's training texts: the treebank's phrases, a teacher's opinions, and synthetic reviews."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import torch
from tqdm import tqdm

from tesc.datasets.trees import Tree, read_trees
from tesc.training.classify.corpus import Corpus, Example, with_triplets
from tesc.training.classify.pretrained import Pretrained, model_folder
from tesc.training.classify.reviews import Labelled, ReviewWriter, overall
from tesc.training.loop import best_device, low_precision
from tesc_shared.triplets import words

if TYPE_CHECKING:
    from tesc_transmitter.stage import TripletSource

TEACHER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
LABELS = ["negative", "positive"]

_CHANCE_POSITIVE = (0.01, 0.1, 0.5, 0.9, 0.99)  # for the treebank's five grades
_TEACHER_TEMPERATURE = 1.7  # it is nearly always 99% sure, and right less often
_VARIANTS, _REVIEWS, _LONG_REVIEWS = 40_000, 14_000, 3_000
_CREDITS = [
    "Stanford Sentiment Treebank: Socher et al., 2013",
    f"Teacher: {TEACHER} (Apache-2.0)",
    "Synthetic reviews: model-written and model-labelled",
]


def sentiment_texts(sst2: Path, base: Pretrained, seed: int) -> dict[str, list[Labelled]]:
    """The training texts by kind, all from the treebank's training split or synthetic."""
    rng = random.Random(seed)
    trees = list(read_trees(sst2 / "trees" / "train.txt"))
    grades = {tree.text(phrase).lower(): phrase.label for tree in trees for phrase in tree.phrases[:-1]}
    phrases = [(text, _CHANCE_POSITIVE[grade]) for text, grade in grades.items() if grade != 2 or rng.random() < 0.15]
    variants = _variants(trees, grades, base, rng, _VARIANTS)
    taught = _ask_teacher([tree.text() for tree in trees] + variants)
    sentences = [(t.text(), 0.7 * _CHANCE_POSITIVE[t.label] + 0.3 * p) for t, p in zip(trees, taught, strict=False)]
    writer = ReviewWriter(rng)
    return {
        "sentences": sentences,
        "phrases": [(text, chance) for text, chance in phrases if words(text)],
        "variants": list(zip(variants, taught[len(trees) :], strict=True)),
        "reviews": list(dict(writer.review() for _ in range(_REVIEWS)).items()),
    }


def sentiment_corpus(sst2: Path, texts: dict[str, list[Labelled]], extractor: "TripletSource", seed: int) -> Corpus:
    """Parse what is long enough to need it, and add long reviews joined from the parsed sentences."""
    rng = random.Random(seed)
    to_parse, plain = [], []
    for kind, labelled in texts.items():
        for text, chance in labelled:
            natural = kind == "sentences" or (kind == "reviews" and rng.random() < 0.15)
            example = Example(text, (round(1 - chance, 3), round(chance, 3)), natural=natural)
            if kind in ("sentences", "reviews") or (len(words(text)) >= 5 and rng.random() < 0.6):
                to_parse.append(example)
            else:
                plain.append(example)
    parsed = with_triplets(to_parse, extractor)
    sentences = parsed[: len(texts["sentences"])]
    joined = [_long_review(sentences, rng) for _ in range(_LONG_REVIEWS)]
    dev = [tree for tree in read_trees(sst2 / "trees" / "dev.txt") if tree.label != 2]
    validation = with_triplets([Example(t.text(), (t.label < 2, t.label > 2)) for t in dev], extractor)
    origin = {"data": "SST training split", "texts": {kind: len(items) for kind, items in texts.items()}}
    return Corpus(LABELS, parsed + plain + joined, validation, origin, _CREDITS)


def _long_review(sentences: Sequence[Example], rng: random.Random) -> Example:
    """Several sentences that mostly agree, so that the encoder learns to weigh one against another."""
    label, count = rng.randrange(2), rng.choice([2, 3, 4, 6, 10])
    parts: list[Example] = []
    while len(parts) < count:
        if (sentence := rng.choice(sentences)).label == label or rng.random() < 0.3:
            parts.append(sentence)
    chance = overall([part.target[1] for part in parts])
    triplets = [t._replace(sentence=number) for number, part in enumerate(parts) for t in part.triplets]
    return Example(" ".join(part.text for part in parts), (1 - chance, chance), triplets, natural=False)


def _variants(
    trees: Sequence[Tree], grades: dict[str, int], base: Pretrained, rng: random.Random, count: int
) -> list[str]:
    """New texts for the teacher to label, which is how what it knows beyond the treebank gets across.

    In each, opinion words give way to near neighbours of theirs, or a phrase to one from another sentence.
    """
    whole_words = {piece: number for number, piece in enumerate(base.vocabulary.pieces) if piece.isalpha()}
    names = list(whole_words)
    vectors = torch.nn.functional.normalize(base.state["token.weight"][list(whole_words.values())])
    opinionated = [number for number, name in enumerate(names) if grades.get(name, 2) != 2]
    nearest = (vectors[opinionated] @ vectors.T).topk(25).indices.tolist()
    neighbours = {names[row[0]]: [names[number] for number in row[1:]] for row in nearest}
    spans = [[word.lower() for word in t.words[p.start : p.end]] for t in trees for p in t.phrases]
    by_first_word = defaultdict(list)
    for span in spans:
        if 2 <= len(span) <= 10:
            by_first_word[span[0]].append(span)

    variants: dict[str, None] = {}
    for _ in range(50 * count):
        tree = rng.choice(trees)
        outer = rng.choice([p for p in tree.phrases if 4 <= p.end - p.start <= 22] or tree.phrases)
        tokens = [word.lower() for word in tree.words[outer.start : outer.end]]
        inner = rng.choice([p for p in tree.phrases if outer.start <= p.start and p.end <= outer.end])
        start, end = inner.start - outer.start, inner.end - outer.start
        if 2 <= end - start < len(tokens) and tokens[start] in by_first_word:
            tokens[start:end] = rng.choice(by_first_word[tokens[start]])  # a like first word: a like kind of phrase
        tokens = [rng.choice(neighbours[w]) if w in neighbours and rng.random() < 0.5 else w for w in tokens]
        if (text := " ".join(tokens)) not in grades and any(word in neighbours for word in tokens):
            variants[text] = None
        if len(variants) == count:
            break
    return list(variants)


@torch.inference_mode()
def _ask_teacher(texts: Sequence[str]) -> list[float]:
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    folder, device = model_folder(TEACHER), best_device()
    tokenizer = AutoTokenizer.from_pretrained(folder)
    teacher = AutoModelForSequenceClassification.from_pretrained(folder).to(device)
    order = sorted(range(len(texts)), key=[len(ids) for ids in tokenizer(list(texts)).input_ids].__getitem__)
    chances = torch.zeros(len(texts))
    with low_precision(device):
        for start in tqdm(range(0, len(order), 64), desc="asking the teacher", unit="batch", mininterval=2):
            rows = order[start : start + 64]
            batch = tokenizer([texts[row] for row in rows], padding=True, return_tensors="pt").to(device)
            logits = teacher(batch.input_ids, batch.attention_mask).logits.float()
            chances[rows] = (logits / _TEACHER_TEMPERATURE).softmax(1)[:, 1].cpu()
    return chances.tolist()
