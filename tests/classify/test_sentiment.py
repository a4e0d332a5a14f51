"""The shipped sentiment bundle on text as people type it."""

import numpy as np
import pytest

from tesc.files import read_examples
from tesc_shared.triplets import words


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("This movie is good.", "positive"),
        ("This movie is not good.", "negative"),
        ("I didn’t enjoy it at all.", "negative"),
        ("THE ACTING IS SUPERB!!!", "positive"),
        ("The effects are gorgeous, but the story is a tedious mess.", "negative"),
        ("Although it starts slowly, it ends up deeply moving.", "positive"),
        ("These boots kept my feet warm and dry all winter. Would buy again.", "positive"),
        ("Our starters never came and the bill was wrong.", "negative"),
    ],
)
def test_ordinary_text(link, text, answer):
    assert link.send(text, snr_db=10, seed=1).answer == answer


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("The soundtrack, which a famous band from Leeds recorded last summer, is not memorable.", "not"),
        ("The cast of this remake of the old French comedy works hard, but the jokes fall flat.", "but"),
        ("The second half of the film about the lighthouse keeper is far too long.", "too"),
    ],
)
def test_cues_survive_the_filter(link, text, cue):
    assert any(cue in words(triplet.text) for triplet in link.send(text).kept)


def test_opinions_are_kept_before_plain_facts(link):
    text = "Sandra picked up the ticket. Dan went to town. The film was wonderful, and the actors were charming."
    assert {"wonderful", "charming"} <= {triplet.object for triplet in link.send(text, budget=0.5).kept}


def test_typed_and_tokenised_text_give_the_same_symbols(link):
    typed, tokenised = (
        link.send(text, trace=True).trace[0].sent for text in ("It doesn’t work.", "it does n't work .")
    )
    np.testing.assert_allclose(typed, tokenised, atol=1e-5)


@pytest.mark.parametrize(
    ("ending", "answer"),
    [("Scene {} is wonderful, and I loved it.", "positive"), ("Scene {} is dreadful, and I hated it.", "negative")],
)
def test_the_end_of_a_long_review_counts(link, ending, answer):
    opening = [f"In scene {number} a man takes the train to the city." for number in range(50)]
    text = " ".join(opening + [ending.format(number) for number in range(50, 110)])
    result = link.send(text, seed=1)
    assert len(words(text)) > 1000
    assert (result.answer, result.symbols) == (answer, 8)


def test_validation_accuracy_and_the_filters_cut(link, data_dir):
    examples = read_examples(data_dir / "sst2" / "dev.tsv", labels=["negative", "positive"])

    def send(snr_db):
        results = link.send_batch([example.text for example in examples], snr_db=snr_db, seed=1)
        return results, np.mean([r.answer == e.label for r, e in zip(results, examples, strict=True)])

    results, accuracy = send(5)
    kept = [len(words(triplet.text)) for result in results for triplet in result.kept]
    assert accuracy > 0.86
    assert len(kept) <= 0.5 * sum(not d.redundant for result in results for d in result.triplets)
    assert sum(kept) <= 0.7 * sum(len(words(example.text)) for example in examples)
    assert np.mean(kept) <= 6
    assert send(-50)[1] == pytest.approx(0.5, abs=0.05)
