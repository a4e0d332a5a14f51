"""Learning the filter's prior: how far the model's output moves when a word is left out."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from tesc.training.classify.corpus import Example
from tesc.training.classify.inference import encode_all
from tesc.training.classify.recipe import Recipe
from tesc.training.loop import low_precision
from tesc_shared.tasks.base import Content
from tesc_shared.tasks.classify.filter import PIVOTS
from tesc_shared.tasks.classify.networks import DecoderNetwork, EncoderNetwork
from tesc_shared.tasks.classify.vocabulary import tidy_words

_WORDS_PER_TEXT = 4
_LONGEST_PROBE = 40
_OWN_WEIGHT_PENALTY = 2.0  # in probes: with fewer than this, a piece leans on those like it

# Negation, contrast and degree change what other words mean, which leaving one word out at a time underrates.
_CUES = "not no never nor neither without hardly barely although though despite too"
_CUE_WEIGHT = 3.0


def learn_prior(
    encoder: EncoderNetwork, decoder: DecoderNetwork, examples: Sequence[Example], recipe: Recipe
) -> Tensor:
    """One weight per word piece, scaled so that the average word of the training texts weighs 1."""
    vocabulary = encoder.vocabulary

    def logits(texts: Sequence[str], label: str) -> Tensor:
        with low_precision(decoder.calibration.device):
            symbols = encode_all(encoder, [Content.plain(text).triplets for text in texts], label)
        with torch.no_grad():
            raw = decoder.clean(symbols).cpu()
        return raw - raw.mean(1, keepdim=True)

    rng = random.Random(recipe.seed)
    texts = [tidy_words(example.text)[:_LONGEST_PROBE] for example in examples if example.triplets]
    texts = rng.sample(texts, min(len(texts), recipe.probes // _WORDS_PER_TEXT))
    probes = [
        (row, place)
        for row, text in enumerate(texts)
        for place in rng.sample(range(len(text)), min(len(text), _WORDS_PER_TEXT))
    ]
    whole = logits([" ".join(text) for text in texts], "reading texts")
    without = logits([" ".join(texts[row][:place] + texts[row][place + 1 :]) for row, place in probes], "probing words")
    shift = (whole[[row for row, _ in probes]] - without).norm(dim=1)
    shift *= torch.tensor([len(texts[row]) for row, _ in probes]).sqrt()  # any word matters more in a short text
    alone = logits([piece.removeprefix("##") for piece in vocabulary.pieces], "reading the vocabulary")
    features = torch.cat([encoder.semantic.token.weight.detach().cpu(), alone.norm(dim=1, keepdim=True)], 1)

    torch.manual_seed(recipe.seed)
    pieces = [vocabulary.word_ids(texts[row][place]) for row, place in probes]
    weights = _regress(features, pieces, shift / shift.mean().clamp_min(1e-9))
    cues = [ids[0] for cue in (*_CUES.split(), *PIVOTS) if len(ids := vocabulary.word_ids(cue)) == 1]
    weights[cues] = weights[cues].clamp_min(_CUE_WEIGHT)
    return weights


def _regress(features: Tensor, pieces: Sequence[Sequence[int]], shift: Tensor) -> Tensor:
    """Fit each probe's shift as the sum of its pieces' weights.

    A small network over the pieces' features carries what was seen to pieces that were not.
    """
    features = (features - features.mean(0)) / features.std(0).clamp_min(1e-6)
    seen, index = torch.tensor([id_ for ids in pieces for id_ in ids], dtype=torch.long).unique(return_inverse=True)
    probe = torch.repeat_interleave(torch.tensor([len(ids) for ids in pieces]))
    network = nn.Sequential(nn.Dropout(0.3), nn.Linear(features.shape[1], 32), nn.GELU(), nn.Linear(32, 1))
    direct = nn.Parameter(torch.zeros(()))  # the last feature's own say, which dropout would blur
    own = nn.Parameter(torch.zeros(len(features)))
    groups = [{"params": network.parameters(), "weight_decay": 1.0}, {"params": [direct, own], "lr": 0.02}]
    optimiser = torch.optim.AdamW(groups, lr=3e-3, weight_decay=0)

    def weights(rows: Tensor) -> Tensor:
        return nn.functional.softplus(network(features[rows])[:, 0] + direct * features[rows, -1] + own[rows])

    for _ in range(200):
        expected = torch.zeros(len(shift)).index_add(0, probe, weights(seen)[index]) + 1e-3
        misfit = (expected - shift * expected.log()).sum()  # Poisson: errors grow with the weight
        optimiser.zero_grad()
        ((misfit + _OWN_WEIGHT_PENALTY / 2 * own.square().sum()) / len(shift)).backward()
        optimiser.step()
    network.eval()
    return weights(torch.arange(len(features))).detach()
