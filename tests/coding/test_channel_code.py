import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sionna.phy.fec.crc import CRCEncoder
from sionna.phy.fec.ldpc import LDPC5GEncoder
from sionna.phy.fec.polar import Polar5GEncoder
from sionna.phy.mapping import Demapper, Mapper

from tesc_shared.coding import crc, qam
from tesc_shared.coding.channel_code import ChannelCode
from tesc_shared.coding.ldpc import LdpcCode
from tesc_shared.coding.polar import PolarCode
from tesc_shared.coding.rates import RATES, design_snr_db, layout, rate_for
from tesc_shared.errors import BadInput, TooLarge
from tesc_shared.messages import ChannelSettings
from tesc_shared.phy.channel import noise_power, propagate
from tesc_shared.phy.combining import Observation


def random_bits(*shape):
    return np.random.default_rng(shape).integers(0, 2, shape).astype(np.uint8)


def heard(word, channel, count):
    ys, hs = propagate([word.symbols] * count, channel, np.arange(count))
    snrs = [(np.abs(h) ** 2 / noise_power(channel.snr_db)).astype(np.float32) for h in hs]
    return [Observation(y / h, snr, word.code_size) for y, h, snr in zip(ys, hs, snrs, strict=True)]


def lost(bits, channel, count, ldpc_only=False):
    code = ChannelCode(ldpc_only)
    got = [code.decode(o) for o in heard(code.encode(bits, rate_for(channel)), channel, count)]
    assert all(np.array_equal(one, bits) for one in got if one is not None)
    return sum(one is None for one in got) / count


@pytest.mark.parametrize(("k", "n"), [(40, 56), (40, 110), (64, 140), (100, 700), (500, 1088)])
def test_polar_code_is_sionnas(k, n):
    """Shortening, puncturing and repetition, given the block that Sionna makes with its own CRC."""
    sionna = Polar5GEncoder(k - 11, n)
    bits = torch.from_numpy(random_bits(4, k - 11)).float()
    assert np.array_equal(PolarCode(k, n).encode(sionna.enc_crc(bits).byte().numpy()), sionna(bits).numpy())


def test_ldpc_code_is_sionnas():
    bits = random_bits(3, 400)
    expected = LDPC5GEncoder(400, 720, num_bits_per_symbol=4)(torch.from_numpy(bits).float())
    assert np.array_equal(LdpcCode(400, 720, 4).encode(bits), expected.numpy())


def test_crc_is_5gs_with_a_register_of_ones():
    bits = random_bits(60)
    inverted = np.concatenate([1 - bits[:24], bits[24:]])
    expected = CRCEncoder("CRC24C")(torch.from_numpy(inverted).float()[None])[0, -24:]
    assert np.array_equal(crc.attach(bits)[-24:], expected.numpy())
    assert crc.remainder(np.zeros(84, np.uint8))


@pytest.mark.parametrize("order", qam.ORDERS)
def test_qam_is_sionnas(order):
    bits = random_bits(50 * order)
    symbols = qam.modulate(bits, order)
    assert np.allclose(symbols, Mapper("qam", order)(torch.from_numpy(bits).float()), atol=1e-6)
    noisy = propagate([symbols], ChannelSettings(snr_db=10), [0])[0][0]
    expected = -Demapper("maxlog", "qam", order)(torch.from_numpy(noisy), torch.tensor(0.1))
    assert np.allclose(qam.demap(noisy, np.full(50, 10, np.float32), order), expected, atol=1e-3)


def test_capacity_matches_theory():
    capacity = dict(zip(qam.SNR_GRID_DB, qam.information(2)[0], strict=True))
    assert capacity[-20] == pytest.approx(np.log2(1.01), rel=0.01)
    assert capacity[0] == pytest.approx(0.972, abs=0.002)
    assert capacity[20] == pytest.approx(2)


@given(st.integers(0, 9000) | st.integers(0, 300), st.sampled_from(RATES), st.booleans())
def test_any_payload_crosses_a_clean_channel(length, rate, ldpc_only):
    code, bits = ChannelCode(ldpc_only), random_bits(length)
    word = code.encode(bits, rate)
    assert len(word.symbols) == code.symbols(length, rate)
    assert np.array_equal(code.decode(heard(word, ChannelSettings(snr_db=200), 1)[0]), bits)


@pytest.mark.parametrize("snr_db", [-5, 5, 10, 25])
@pytest.mark.parametrize(("length", "ldpc_only"), [(20, False), (180, False), (180, True), (1200, False)])
def test_frames_arrive_at_the_design_snr_and_not_far_below(snr_db, length, ldpc_only):
    bits, code = random_bits(length), ChannelCode(ldpc_only)
    assert lost(bits, ChannelSettings(snr_db=snr_db), 1500 if length < 1000 else 200, ldpc_only) <= 0.01
    word = code.encode(bits, rate_for(ChannelSettings(snr_db=snr_db)))
    assert (
        sum(
            code.decode(o) is None
            for o in heard(word, ChannelSettings(snr_db=snr_db - (10 if length == 20 else 4)), 20)
        )
        >= 10
    )


@pytest.mark.parametrize("settings", [{"kind": "rayleigh"}, {"kind": "rayleigh", "coherence": 1}, {"kind": "tdl"}])
def test_fading_loses_about_one_first_round_in_ten_at_most(settings):
    assert lost(random_bits(150), ChannelSettings(snr_db=12, **settings), 400) <= 0.12


def test_rate_follows_kind_snr_and_pilots():
    def snr(**settings):
        return design_snr_db(rate_for(ChannelSettings(**settings)))

    assert snr() == 10 > snr(pilots=8) > snr(pilots=1)
    assert snr() > snr(kind="rayleigh", coherence=1) > snr(kind="rician") > snr(kind="rayleigh")
    assert snr(kind="rayleigh") == pytest.approx(10 - 9.8, abs=1)  # the lowest tenth of an exponential
    assert snr(kind="rayleigh", seed=1) == snr(kind="rayleigh", seed=2)
    assert [rate_for(ChannelSettings(snr_db=snr_db)) for snr_db in (-200, 200)] == [RATES[0], RATES[-1]]


@pytest.mark.parametrize("length", [5, 200, 3000, 20_000])
def test_a_higher_rate_never_takes_more_symbols(length):
    symbols = [layout(length, rate).symbols for rate in RATES]
    assert symbols == sorted(symbols, reverse=True)


@pytest.mark.parametrize("length", [100, 2000])
@pytest.mark.parametrize("factor", [1e-9, 1e9])
def test_a_wrong_nominal_snr_does_no_harm(length, factor):
    code, channel = ChannelCode(), ChannelSettings(snr_db=8)
    observations = heard(code.encode(random_bits(length), rate_for(channel)), channel, 40)
    assert sum(code.decode(o._replace(snr=o.snr * factor)) is None for o in observations) <= 1


@pytest.mark.parametrize("ldpc_only", [False, True])
def test_noise_and_silence_are_never_a_payload(ldpc_only):
    code = ChannelCode(ldpc_only)
    noise = heard(code.encode(random_bits(16), 34), ChannelSettings(snr_db=-50), 3000)
    silence = noise[0]._replace(symbols=np.zeros_like(noise[0].symbols))
    assert all(code.decode(observation) is None for observation in [silence, *noise])


def test_a_payload_of_zeros_has_unit_energy():
    symbols = ChannelCode().encode(np.zeros(6000, np.uint8), 70).symbols
    assert np.mean(np.abs(symbols) ** 2) == pytest.approx(1, abs=0.08)


@pytest.mark.parametrize(
    "code_size", [(), (34,), (34, 100, 1), (-1, 100), (500, 100), (34, -1), (34, 10**18), (20, 100)]
)
def test_impossible_code_sizes_are_refused(code_size):
    observation = heard(ChannelCode().encode(random_bits(100), 34), ChannelSettings(), 1)[0]
    with pytest.raises(BadInput, match="code size"):
        ChannelCode().decode(observation._replace(code_size=code_size))


def test_a_frame_past_the_limit_is_refused():
    with pytest.raises(TooLarge, match="raise the SNR"):
        ChannelCode().encode(np.zeros(500_000, np.uint8), 0)
