"""The learned baselines' networks.

Each has `transmit(tokens) -> (symbols, mask)` and `receive(symbols, snr, mask) -> logits`. Symbols are complex
(batch, n) at Es = 1 over those that the mask marks as sent; `snr` is linear, per symbol.
"""

import torch
from torch import Tensor, nn

from tesc.baselines.tokens import PAD
from tesc_shared.networks.channel import soft_features, unit_power

BLOCK_TOKENS = 64


class Codec(nn.Module):
    """A network whose units (a token, a sentence or a whole text) take `symbols` symbols each."""

    symbols: int

    def transmit(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        raise NotImplementedError

    def receive(self, symbols: Tensor, snr: Tensor, mask: Tensor) -> Tensor:
        raise NotImplementedError

    def _modulate(self, reals: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """`reals` is (batch, units, 2 * symbols) and `present` (batch, units)."""
        mask = present.repeat_interleave(self.symbols, 1)
        return unit_power(torch.view_as_complex(reals.float().reshape(len(reals), -1, 2)), mask), mask

    def _features(self, symbols: Tensor, snr: Tensor) -> Tensor:
        """(batch, units, 3 * symbols)."""
        return soft_features(symbols, snr).reshape(len(symbols), -1, 3 * self.symbols)


def _mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


def _transformer(width: int) -> nn.TransformerEncoder:
    layer = nn.TransformerEncoderLayer(width, 4, 2 * width, 0.05, batch_first=True, norm_first=True)
    return nn.TransformerEncoder(layer, 2, nn.LayerNorm(width), enable_nested_tensor=False)


class DeepScNetwork(Codec):
    """DeepSC (Xie et al. 2021) on blocks of up to BLOCK_TOKENS tokens. Logits are (batch, tokens, vocabulary).

    It is smaller than the original, and its decoder predicts all tokens at once instead of one by one.
    """

    def __init__(self, vocabulary: int, symbols: int = 8, width: int = 128) -> None:
        super().__init__()
        self.symbols = symbols
        self.embedding = nn.Embedding(vocabulary, width)
        self.positions = nn.Parameter(0.1 * torch.randn(2, BLOCK_TOKENS, width))
        self.encoder = _transformer(width)
        self.channel_encoder = _mlp(width, 2 * width, 2 * symbols)
        self.channel_decoder = _mlp(3 * symbols, 2 * width, width)
        self.decoder = _transformer(width)
        self.output = nn.Linear(width, vocabulary)

    def transmit(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        states = self.embedding(tokens) + self.positions[0, : tokens.shape[1]]
        states = self.encoder(states, src_key_padding_mask=tokens == PAD)
        return self._modulate(self.channel_encoder(states), tokens != PAD)

    def receive(self, symbols: Tensor, snr: Tensor, mask: Tensor) -> Tensor:
        states = self.channel_decoder(self._features(symbols, snr))
        states = states + self.positions[1, : states.shape[1]]
        return self.output(self.decoder(states, src_key_padding_mask=~mask[:, :: self.symbols]))


class BiLstmNetwork(Codec):
    """DeepJSCC for labels: a BiLSTM (after Farsad et al. 2018) turns a whole text into a few symbols."""

    def __init__(self, vocabulary: int, classes: int, symbols: int = 8, width: int = 128) -> None:
        super().__init__()
        self.symbols = symbols
        self.embedding = nn.Embedding(vocabulary, width, PAD)
        nn.init.normal_(self.embedding.weight, std=0.05)
        self.dropout = nn.Dropout(0.5)
        self.directions = nn.ModuleList(nn.LSTM(width, width, batch_first=True) for _ in range(2))
        self.channel_encoder = _mlp(2 * width, width, 2 * symbols)
        self.decoder = _mlp(3 * symbols, width, classes)

    def transmit(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        present = tokens != PAD
        # Each row reversed within its own length, so that neither direction reads padding before text.
        mirrored = (present.sum(1, keepdim=True) - 1 - torch.arange(tokens.shape[1], device=tokens.device)).clamp_min(0)
        pooled = [
            lstm(self.dropout(self.embedding(order)))[0].masked_fill(~present.unsqueeze(-1), -1).amax(1)
            for lstm, order in zip(self.directions, (tokens, tokens.gather(1, mirrored)), strict=True)
        ]
        return self._modulate(self.channel_encoder(self.dropout(torch.cat(pooled, -1))).unsqueeze(1), present[:, :1])

    def receive(self, symbols: Tensor, snr: Tensor, mask: Tensor) -> Tensor:
        return self.decoder(self._features(symbols, snr))[:, 0]


class MemoryNetwork(Codec):
    """DeepJSCC for questions: an end-to-end memory network (Sukhbaatar et al. 2015), cut after its embeddings.

    Tokens are (batch, units, words): the question, then the story's sentences from the last to the first.
    """

    MEMORIES = 50
    WORDS = 16
    HOPS = 3

    def __init__(self, vocabulary: int, classes: int, symbols: int = 4, width: int = 128) -> None:
        super().__init__()
        self.symbols = symbols
        self.embedding = nn.Embedding(vocabulary, width, PAD)
        self.word_positions = nn.Parameter(1 + 0.5 * torch.randn(self.WORDS, width))
        self.channel_encoder = nn.Sequential(nn.LayerNorm(width), _mlp(width, 2 * width, 2 * symbols))
        self.question = _mlp(3 * symbols, 2 * width, width)
        self.memories = _mlp(3 * symbols, 2 * width, (self.HOPS + 1) * width)
        self.ages = nn.Parameter(0.1 * torch.randn(2 * self.MEMORIES, self.HOPS + 1, width))
        self.updates = nn.ModuleList(_mlp(2 * width, width, width) for _ in range(self.HOPS))
        self.output = nn.Sequential(nn.LayerNorm(width), nn.Dropout(0.1), nn.Linear(width, classes))

    def transmit(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        # Each distinct sentence once: a batch of stories is mostly padding and repeats.
        distinct, places = tokens.flatten(0, 1).unique(dim=0, return_inverse=True)
        sentences = (self.embedding(distinct) * self.word_positions[: tokens.shape[2]]).sum(1)
        reals = nn.functional.embedding(places.view(tokens.shape[:2]), self.channel_encoder(sentences))
        return self._modulate(reals, tokens[:, :, 0] != PAD)

    def receive(self, symbols: Tensor, snr: Tensor, mask: Tensor) -> Tensor:
        features = self._features(symbols, snr)
        absent = ~mask[:, self.symbols :: self.symbols]
        gaps = torch.ones_like(absent, dtype=torch.long)
        if self.training:  # the original's random empty memories, which keep it from learning exact ages
            gaps += torch.rand(absent.shape, device=absent.device) < 0.15
        ages = nn.functional.embedding(gaps.cumsum(1) - 1, self.ages.flatten(1))
        memories = (self.memories(features[:, 1:]) + ages).unflatten(-1, self.ages.shape[1:]).unbind(2)
        state = self.question(features[:, 0])
        for hop, update in enumerate(self.updates):
            match = (memories[hop] * state.unsqueeze(1)).sum(-1) / state.shape[-1] ** 0.5
            read = (match.masked_fill(absent, -1e4).softmax(-1).unsqueeze(-1) * memories[hop + 1]).sum(1)
            state = state + read + update(torch.cat([state, read], -1))
        return self.output(state)


NETWORKS: dict[str, type[Codec]] = {"transformer": DeepScNetwork, "bilstm": BiLstmNetwork, "memory": MemoryNetwork}
