import json

import numpy as np
import pytest
import sigmf
from hypothesis import given
from hypothesis import strategies as st

from tesc.cli import main
from tesc.radio.acquire import acquire
from tesc.radio.recording import Recording
from tesc_shared.errors import BadInput
from tesc_shared.frames import Header
from tesc_shared.phy import pilots
from tesc_shared.phy.combining import combine

TEXT = "The film is a wonderful delight."


def over_the_air(frame, gain, snr_db, before=0, after=0, seed=0):
    padded = np.pad(frame, (before, after))
    noise = np.random.default_rng(seed).normal(size=(len(padded), 2)) @ [1, 1j] * (10 ** (-snr_db / 10) / 2) ** 0.5
    return (gain * (padded + noise)).astype(np.complex64)


def frame_of(data, count, period=0):
    frame = pilots.insert(data.astype(np.complex64), count, period)
    return Header("id", "task", "neural", "digest", 1, 1, len(frame), count, period, ()), frame


@pytest.fixture
def cli(link, monkeypatch, capsys, tmp_path):
    monkeypatch.setattr("tesc.link.Link", lambda: link)
    monkeypatch.chdir(tmp_path)

    def cli(*arguments):
        status = main([*arguments, "--json"])
        out, err = capsys.readouterr()
        return err if status else json.loads(out)

    return cli


@given(st.floats(-5, 5), st.floats(0, 6.3), st.floats(5, 25), st.integers(0, 900), st.sampled_from([0, 96]))
def test_start_gain_and_noise_are_found(log_gain, phase, snr_db, before, period):
    data = np.exp(2j * np.pi * np.random.default_rng(1).random(500))
    header, frame = frame_of(data, 32, period)
    samples = over_the_air(frame, 10**log_gain * np.exp(1j * phase), snr_db, before, 200, seed=before)
    arrival, start = acquire(Recording(header, samples, 0.0))
    assert start == before
    assert arrival.state.snr_db == pytest.approx(snr_db, abs=3)
    assert np.mean(abs(combine([[arrival]])[0].symbols - data) ** 2) < 1.5 * 10 ** (-snr_db / 10)


@pytest.mark.parametrize("period", [0, 64])
def test_noise_alone_is_no_frame(period):
    header, frame = frame_of(np.ones(100), 32, period)
    for seed in range(20):
        with pytest.raises(BadInput, match="no frame"):
            acquire(Recording(header, over_the_air(0 * frame, 1, 0, 3000, seed=seed), 0.0))


@pytest.mark.parametrize("mode", ["neural", "coded"])
def test_a_rewritten_data_file_decodes(cli, link, tmp_path, mode):
    sent = cli("encode", TEXT, "-o", "msg", "--mode", mode)
    recording = sigmf.fromfile(tmp_path / "msg")
    recording.validate()
    assert len(recording) == sent["symbols"]
    assert "wonderful" not in (tmp_path / "msg.sigmf-meta").read_text()
    expected = link.send(TEXT, mode=mode, snr_db=30, seed=1).answer
    assert cli("decode", "msg")["answer"] == expected == "positive"

    frame = np.array(recording.read_samples())
    del recording
    over_the_air(frame, -0.003 + 0.001j, 14, 123, 77).tofile(tmp_path / "msg.sigmf-data")
    heard = cli("decode", "msg.sigmf-meta")
    assert (heard["answer"], heard["start"]) == (expected, 123)
    assert bool(heard["received"]) == (mode == "coded")
    (tmp_path / "msg.sigmf-data").rename(tmp_path / "rx.cf32")
    assert cli("decode", "msg", "--samples", "rx.cf32") == heard
    assert "no .sigmf-data" in cli("decode", "msg")


@pytest.mark.parametrize("options", [["-o", "a.sigmf"], ["-o", "a", "--pilots", "0"], ["-o", "a", "--channel", "tdl"]])
def test_other_layouts(cli, options):
    assert cli("decode", cli("encode", TEXT, *options)["recording"])["answer"] == "positive"


def test_bad_recordings_are_refused(cli, tmp_path):
    count = cli("encode", TEXT, "-o", "msg")["symbols"]
    assert "--force" in cli("encode", TEXT, "-o", "msg")
    assert "Cannot read" in cli("decode", "absent")
    for samples, cause in [([1] * 5, "Record it all"), ([np.nan] * count, "finite"), ([], "Cannot read")]:
        np.array(samples, np.complex64).tofile(tmp_path / "rx")
        assert cause in cli("decode", "msg", "--samples", "rx")
    meta = tmp_path / "msg.sigmf-meta"
    original = json.loads(meta.read_text())
    for key, value, cause in [("bundle", "0" * 16, "another bundle"), ("pilots", "x", "not that of a TESC")]:
        meta.write_text(json.dumps(original | {"global": original["global"] | {f"tesc:{key}": value}}))
        assert cause in cli("decode", "msg")
