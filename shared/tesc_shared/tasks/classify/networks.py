"""The paper's sentiment codec, for any number of classes. Both halves are ordinary torch modules."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from tesc_shared.networks.channel import soft_features, unit_power
from tesc_shared.networks.transformer import Tokens, Transformer
from tesc_shared.tasks.classify.vocabulary import Vocabulary
from tesc_shared.triplets import Triplet

_DECODER_WIDTH = 64


class EncoderNetwork(nn.Module):
    """Semantic encoder (a Transformer) and channel encoder (one linear layer)."""

    def __init__(self, vocabulary: Vocabulary, symbols: int, shape: dict[str, int]) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.semantic = Transformer(len(vocabulary.pieces), **shape)
        self.channel = nn.Linear(shape["width"], 2 * symbols)

    def forward(self, messages: Sequence[Sequence[Triplet]]) -> Tensor:
        """Each message's triplets in; complex (messages, symbols) at Es = 1 out."""
        return self.from_windows([self.vocabulary.windows(triplets) for triplets in messages])

    def from_windows(self, windows: Sequence[Sequence[Tokens]]) -> Tensor:
        """The same from word pieces. A long message has several windows, which are averaged by their length."""
        flat = [window for message in windows for window in message]
        coded = self.channel(self.semantic(flat)).float()
        if len(flat) > len(windows):
            shares = [len(window) / len(message[0]) for message in windows for window in message]
            owners = [owner for owner, message in enumerate(windows) for _ in message]
            weighted = coded * torch.tensor(shares, device=coded.device)[:, None]
            total = coded.new_zeros(len(windows), coded.shape[1])
            coded = total.index_add(0, torch.tensor(owners, device=coded.device), weighted)
        return unit_power(torch.view_as_complex(coded.view(len(windows), -1, 2)))


class DecoderNetwork(nn.Module):
    """Channel decoder and MLP classifier, with a temperature that follows the channel's quality."""

    calibration: Tensor

    def __init__(self, symbols: int, classes: int) -> None:
        super().__init__()
        self.channel = nn.Sequential(nn.Linear(3 * symbols, _DECODER_WIDTH), nn.GELU())
        self.classifier = nn.Sequential(
            nn.Linear(_DECODER_WIDTH, _DECODER_WIDTH), nn.GELU(), nn.Linear(_DECODER_WIDTH, classes)
        )
        self.register_buffer("calibration", torch.zeros(3))

    def forward(self, symbols: Tensor, snr: Tensor) -> Tensor:
        """Equalized symbols and their linear SNR, each (messages, symbols), in; logits (messages, classes) out."""
        features = soft_features(symbols, snr)
        powers = features[..., 2].mean(-1, keepdim=True) ** torch.arange(3, device=snr.device)
        return self.classifier(self.channel(features.flatten(1))) * (powers * self.calibration).sum(-1, True).exp()

    def clean(self, symbols: Tensor) -> Tensor:
        """The logits for symbols that met no noise."""
        return self(symbols, torch.full_like(symbols.real, 1e4))
