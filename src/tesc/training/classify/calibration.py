"""What is set on validation data once the networks are trained: confidence, and when to ask for more."""

import torch
from torch import Tensor, nn

from tesc.training.classify.recipe import Recipe
from tesc_shared.networks.channel import Channel
from tesc_shared.tasks.classify.networks import DecoderNetwork

_TRIALS = 30_000
_TOLERATED_LOSS = 0.001  # of the chance of a right answer, from noise


def calibrate(decoder: DecoderNetwork, symbols: Tensor, labels: Tensor, recipe: Recipe) -> None:
    """Fit the decoder's temperature, a function of channel quality, to validation messages' clean `symbols`."""
    torch.manual_seed(recipe.seed)
    rows = torch.arange(_TRIALS) % len(symbols)
    snr_db = torch.empty(_TRIALS, 1).uniform_(*recipe.snr_range_db)
    heard = [Channel(kind)(symbols[rows], snr_db) for kind in recipe.channels]
    decoder.requires_grad_(False)
    decoder.calibration = torch.zeros(3, requires_grad=True)
    optimiser = torch.optim.LBFGS([decoder.calibration], max_iter=25, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        misfit = torch.stack([nn.functional.cross_entropy(decoder(*pair), labels[rows]) for pair in heard]).mean()
        total = misfit + decoder.calibration.square().sum() / len(symbols)  # a few examples prove little
        total.backward()
        return total

    optimiser.step(loss)
    decoder.calibration = decoder.calibration.detach()


@torch.no_grad()
def enough_snr_db(decoder: DecoderNetwork, symbols: Tensor) -> float:
    """The lowest SNR at which noise no longer costs accuracy, as the calibrated decoder itself reckons it."""
    symbols = symbols[torch.arange(_TRIALS) % len(symbols)]
    chances = decoder.clean(symbols).softmax(1)
    for snr_db in range(-10, 30):
        chosen = decoder(*Channel("awgn", snr_db)(symbols)).argmax(1, keepdim=True)
        if (chances.amax(1, keepdim=True) - chances.gather(1, chosen)).mean() <= _TOLERATED_LOSS:
            break
    return float(snr_db)
