import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tesc import Triplet
from tesc.training.classify.pretrained import DEFAULT_BASE, load_pretrained, model_folder
from tesc_shared.networks.int8 import load_for_inference
from tesc_shared.networks.quantize import pack
from tesc_shared.networks.transformer import MAX_TOKENS, Transformer
from tesc_shared.tasks.base import Passage
from tesc_shared.tasks.classify.filter import FilterSettings, WordFilter
from tesc_shared.tasks.classify.vocabulary import Vocabulary

WEIGHTS = {"film": 0.1, "is": 0.0, "long": 0.3, "awful": 5.0, "great": 4.0}
VOCABULARY = Vocabulary([*WEIGHTS, "[UNK]", "[CLS]", "[SEP]", ","])
FILTER = WordFilter(VOCABULARY, [*WEIGHTS.values(), 0, 0, 0, 0], FilterSettings(0.5, min_gain=1))


def phrases(longest):
    return st.lists(st.sampled_from(list(WEIGHTS)), min_size=1, max_size=longest).map(" ".join)


def triplet_lists(longest):
    triplet = st.builds(Triplet, phrases(2), phrases(1), phrases(longest), sentence=st.integers(0, 3))
    return st.lists(triplet, min_size=1, max_size=30)


def test_the_filter_keeps_what_bears_on_the_task_and_says_why():
    triplets = [Triplet("film", "is", "long"), Triplet("film", "is", "awful"), Triplet("Film", "is", "awful")]
    (selection,) = FILTER.select([Passage(triplets, None, 30)])
    assert selection.kept == (triplets[1],)
    assert [d.reason.split()[0] for d in selection.decisions] == ["adds", "“awful”", "duplicate"]
    assert FILTER.select([Passage(triplets, None, 30, budget=100)])[0].kept == tuple(triplets[:2])


@given(triplet_lists(6), st.integers(15, 200), st.floats(0, 2))
def test_the_filter_keeps_an_unedited_subset_within_its_budget(triplets, word_count, budget):
    (selection,) = FILTER.select([Passage(triplets, None, word_count, budget)])
    assert [decision.triplet for decision in selection.decisions] == triplets
    kept_words = sum(len(triplet.text.split()) for triplet in selection.kept)
    assert len(selection.kept) == 1 or 0 < kept_words <= budget * word_count + 1e-9


@given(triplet_lists(150))
def test_windows_hold_every_word_in_order(triplets):
    windows = VOCABULARY.windows(triplets)
    pieces = [VOCABULARY.pieces[id_] for window in windows for id_, _ in window]
    assert max(map(len, windows)) <= MAX_TOKENS
    assert [piece for piece in pieces if piece in WEIGHTS] == " ".join(t.text for t in triplets).split()


def test_our_transformer_is_bert_and_survives_8_bits():
    from transformers import AutoModel, AutoTokenizer

    texts = ["a quiet, unflinching film", "no", "it doesn't work at all"]
    base, folder = load_pretrained(), model_folder(DEFAULT_BASE)
    bert, tokenizer = AutoModel.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    ours = Transformer(len(base.vocabulary.pieces), **base.shape).eval()
    ours.load_state_dict(base.state)
    windows = [base.vocabulary.windows([Triplet("", "", text)])[0] for text in texts]
    with torch.no_grad():
        expected = torch.cat([bert(**tokenizer(text, return_tensors="pt")).last_hidden_state.mean(1) for text in texts])
        torch.testing.assert_close(ours(windows), expected, atol=1e-4, rtol=0)
        load_for_inference(ours, pack(ours.state_dict()))
        assert torch.cosine_similarity(ours(windows), expected).tolist() == pytest.approx([1, 1, 1], abs=0.02)
