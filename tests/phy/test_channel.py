"""The channel against theory."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from tesc_channel_sim.stage import carry
from tesc_shared.frames import Header, Transmission
from tesc_shared.messages import CHANNEL_KINDS, ChannelSettings
from tesc_shared.networks.channel import Channel, unit_power
from tesc_shared.phy import fading, pilots
from tesc_shared.phy.channel import draw, propagate
from tesc_shared.phy.combining import combine
from tesc_shared.phy.seeds import row_seeds

FRAMES = 20_000
SEEDS = row_seeds(1, range(FRAMES))


def qpsk(shape, seed=0):
    rng = np.random.default_rng(seed)
    return ((rng.choice([-1, 1], shape) + 1j * rng.choice([-1, 1], shape)) / 2**0.5).astype(np.complex64)


def observe(data, channel, rounds=1):
    """What a decoder sees of each row of `data`, sent through the channel stage."""
    period = channel.pilot_period if channel.pilots else 0
    frames = [pilots.insert(row, channel.pilots, period) for row in data]
    arrivals = [
        carry(
            [
                Transmission(
                    Header("", "", "", "", round_, rounds, len(x), channel.pilots, period, ()), x, channel, seed
                )
                for x, seed in zip(frames, SEEDS, strict=False)
            ]
        )
        for round_ in range(1, rounds + 1)
    ]
    symbols, snr, _ = zip(*combine(list(zip(*arrivals, strict=True))), strict=True)
    return np.array(symbols), np.array(snr)


def bit_error_rate(data, heard):
    return np.mean([np.sign(data.real) != np.sign(heard.real), np.sign(data.imag) != np.sign(heard.imag)])


@pytest.mark.parametrize("kind", CHANNEL_KINDS)
@pytest.mark.parametrize("snr_db", [-10, 5, 20])
def test_noise_and_fade_power(kind, snr_db):
    x = qpsk((FRAMES, 8))
    y, h = map(np.array, propagate(list(x), ChannelSettings(kind, snr_db), SEEDS))
    noise = y - h * x
    assert np.mean(abs(h) ** 2) == pytest.approx(1, rel=0.03)
    assert -10 * np.log10(np.mean(abs(noise) ** 2)) == pytest.approx(snr_db, abs=0.05)
    faded = abs(h) ** 2 <= np.quantile(abs(h) ** 2, 0.1)  # a deep fade must not lower the noise with it
    assert -10 * np.log10(np.mean(abs(noise[faded]) ** 2)) == pytest.approx(snr_db, abs=0.15)


def test_noise_is_white_and_gaussian_even_for_neighbouring_seeds():
    noise = draw(ChannelSettings(), [8] * FRAMES, range(FRAMES))[1].reshape(FRAMES, 8)
    parts = np.concatenate([noise.real, noise.imag, np.roll(noise.real, 1, 0)], 1) * 2**0.5
    assert stats.kstest(parts[:, :16].ravel(), "norm").pvalue > 0.01
    assert abs(np.corrcoef(parts.T) - np.eye(24)).max() < 0.03


def rician_error_rate(eb_n0, k):
    angle = np.linspace(1e-6, np.pi / 2, 2000)
    s = (1 + k) * np.sin(angle) ** 2
    return np.trapezoid(s / (s + eb_n0) * np.exp(-k * eb_n0 / (s + eb_n0)), angle) / np.pi


EB_N0 = 10**0.5 / 2
RAYLEIGH = (1 - np.sqrt(EB_N0 / (1 + EB_N0))) / 2


@pytest.mark.parametrize(
    ("channel", "rounds", "expected"),
    [
        (ChannelSettings("awgn", 5), 1, special.erfc(EB_N0**0.5) / 2),
        (ChannelSettings("rayleigh", 5), 1, RAYLEIGH),
        (ChannelSettings("rayleigh", 5, coherence=3), 1, RAYLEIGH),
        (ChannelSettings("tdl", 5), 1, RAYLEIGH),
        (ChannelSettings("rician", 5, k_factor=0), 1, RAYLEIGH),
        (ChannelSettings("rician", 5, k_factor=4), 1, rician_error_rate(EB_N0, 4)),
        (ChannelSettings("rayleigh", 5), 2, RAYLEIGH**2 * (3 - 2 * RAYLEIGH)),  # two-branch maximum ratio
        (
            ChannelSettings("rayleigh", 5, pilots=2),
            1,
            (1 - (rho := 1 / (1 + 10**-0.5) / (1 + 10**-0.5 / 2)) ** 0.5 / (2 - rho) ** 0.5) / 2,
        ),
    ],
)
def test_uncoded_qpsk_matches_closed_forms(channel, rounds, expected):
    data = qpsk((FRAMES, 8))
    assert bit_error_rate(data, observe(data, channel, rounds)[0]) == pytest.approx(expected, rel=0.04)


def test_a_fade_lasts_one_message_or_its_coherence():
    whole = draw(ChannelSettings("rayleigh"), [6, 6], [1, 2])[0]
    blocks = draw(ChannelSettings("rayleigh", coherence=4), [10], [1])[0]
    assert np.flatnonzero(np.diff(whole)).tolist() == [5]
    assert np.flatnonzero(np.diff(blocks)).tolist() == [3, 7]
    assert draw(ChannelSettings("rayleigh"), [1], [1], 2)[0] != whole[0]


def test_tdl_has_the_stated_profile():
    from sionna.phy.channel.tr38901 import TDL

    reference = TDL("A", fading.TDL_DELAY_SPREAD_S, 3.5e9)
    delays, powers = np.asarray(reference.delays), np.asarray(reference.mean_powers)
    h = draw(ChannelSettings("tdl"), [101] * 4000, SEEDS[:4000])[0].reshape(4000, 101)
    assert np.array(fading.TDL_A_DELAYS) * fading.TDL_DELAY_SPREAD_S == pytest.approx(delays, rel=1e-5)
    for lag in (10, 40, 100):
        expected = powers @ np.exp(-2j * np.pi * lag * fading.TDL_SPACING_HZ * delays)
        assert np.mean(h[:, lag] * h[:, 0].conj()) == pytest.approx(expected, abs=0.04)


@given(st.sampled_from(CHANNEL_KINDS), st.lists(st.tuples(st.integers(1, 40), st.integers(0, 2**63 - 1)), min_size=1))
def test_a_seed_gives_the_same_noise_alone_or_in_a_batch(kind, messages):
    frames, seeds = [qpsk(length) for length, _ in messages], [seed for _, seed in messages]
    together, _ = propagate(frames, ChannelSettings(kind), seeds)
    for frame, seed, expected in zip(frames, seeds, together, strict=True):
        np.testing.assert_array_equal(propagate([frame], ChannelSettings(kind), [seed])[0][0], expected)


@given(
    st.integers(1, 60),
    st.integers(1, 5),
    st.sampled_from([0, 6, 12]),
    st.complex_numbers(min_magnitude=0.1, max_magnitude=9),
)
def test_pilots_reveal_any_gain(length, count, period, gain):
    data = qpsk(length)
    heard, h = pilots.estimate(np.complex64(gain) * pilots.insert(data, count, period), count, period)
    np.testing.assert_allclose(heard / h, data, atol=1e-4)


def test_the_torch_channel_has_the_same_noise_and_passes_gradients():
    torch.manual_seed(0)
    raw = torch.randn(FRAMES, 8, dtype=torch.complex64, requires_grad=True)
    x = unit_power(raw * torch.rand(FRAMES, 1).add(0.1))
    heard, snr = Channel("rayleigh", 5)(x)
    assert x.abs().square().mean(1).detach().numpy() == pytest.approx(1, rel=1e-4)
    assert snr.mean().item() == pytest.approx(10**0.5, rel=0.03)
    assert ((heard - x).abs().square() * snr).mean().item() == pytest.approx(1, rel=0.02)
    heard.real.sum().backward()
    assert raw.grad.abs().sum() > 0
