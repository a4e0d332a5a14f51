"""The channel as a differentiable torch module, and the steps on either side of it."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from tesc_shared.messages import ChannelSettings
from tesc_shared.phy.channel import draw, noise_power
from tesc_shared.phy.combining import Observation


def unit_power(x: Tensor, mask: Tensor | None = None) -> Tensor:
    """Scale each message to Es = 1 over its own symbols. `x` is complex (batch, n); `mask` marks real ones."""
    mask = torch.ones_like(x.real) if mask is None else mask.to(x.real.dtype)
    energy = ((x.real.square() + x.imag.square()) * mask).sum(-1, keepdim=True)
    return x * mask * torch.rsqrt(energy / mask.sum(-1, keepdim=True) + 1e-12)


def equalized(x: Tensor, h: Tensor, unit_noise: Tensor, snr_db: Tensor) -> tuple[Tensor, Tensor]:
    """Send `x` over the given draws and undo the gain: the symbols and per-symbol SNR of an Observation.

    `x`, `h` and `unit_noise` are complex (batch, n); `snr_db` is (batch, 1) or a scalar.
    """
    n0 = noise_power(snr_db)
    return (h * x + n0.sqrt() * unit_noise) / h, h.abs().square() / n0


class Channel(nn.Module):
    """Fading and noise between an encoder and a decoder, with the gain known to the receiver.

    It draws as the channel service does, with a seed per row taken from torch's generator.
    """

    def __init__(self, kind: str = "awgn", snr_db: float = 10.0, coherence: int | None = None) -> None:
        super().__init__()
        self.settings = ChannelSettings(kind, snr_db, coherence=coherence)

    def draw(self, batch: int, length: int) -> tuple[Tensor, Tensor]:
        """Gains and unit-power noise, each complex (batch, length), on the CPU."""
        h, noise = draw(self.settings, [length] * batch, torch.randint(2**62, (batch,)).numpy())
        return torch.from_numpy(h).view(batch, length), torch.from_numpy(noise).view(batch, length)

    def forward(self, x: Tensor, snr_db: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Complex (batch, n) in; equalized symbols and their linear SNR out. `snr_db` may be (batch, 1)."""
        h, noise = self.draw(*x.shape)
        snr_db = torch.tensor(self.settings.snr_db) if snr_db is None else snr_db
        return equalized(x, h.to(x.device), noise.to(x.device), snr_db.to(x.device))


def soft_features(symbols: Tensor, snr: Tensor) -> Tensor:
    """A channel decoder's input, (..., n, 3): the MMSE estimate of each symbol and its reliability.

    All three fade to zero with the SNR, so a decoder sees nothing where nothing got through.
    """
    reliability = snr / (1 + snr)
    return torch.cat([torch.view_as_real(symbols * reliability), reliability.unsqueeze(-1)], -1)


def stack(observations: Sequence[Observation]) -> tuple[Tensor, Tensor]:
    """The symbols and SNRs of equally long observations, each (batch, n)."""
    symbols, snr, _ = zip(*observations, strict=True)
    return torch.from_numpy(np.array(symbols)), torch.from_numpy(np.array(snr))
