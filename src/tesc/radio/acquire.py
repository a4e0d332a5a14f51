"""What a radio's receiver must find out from the pilots: where the frame starts, and how noisy it is."""

import numpy as np
from numpy.typing import NDArray
from scipy import signal, special

from tesc.radio.recording import Recording
from tesc_shared.errors import BadInput
from tesc_shared.frames import Arrival, ChannelState, Header, Symbols, check_frame
from tesc_shared.phy import pilots

FALSE_ALARM = 1e-3  # the chance that a recording of noise alone passes for a frame
MAX_SNR_DB = 40.0


def acquire(recording: Recording, snr_db: float | None = None) -> tuple[Arrival, int]:
    """The frame as the receiver takes it, and the sample at which it starts. `snr_db` overrides the estimate."""
    header, samples, nominal_snr_db = recording
    check_frame(header, np.zeros(header.symbols, np.complex64))
    if len(samples) < header.symbols:
        raise BadInput(f"The recording has {len(samples):,} samples, and the frame {header.symbols:,}. Record it all.")
    y = samples.astype(np.complex128)
    if not (np.isfinite(y).all() and y.any()):
        raise BadInput("The samples are all zero, or not all finite. Check that they are of the metadata's datatype.")
    start = _find_start(y, header) if len(y) > header.symbols else 0
    y = y[start : start + header.symbols]
    measured_db, h = nominal_snr_db, None
    if header.pilots:
        gain_power, noise_power = _powers(y, header)
        y /= np.sqrt(gain_power)  # the receiver expects E|h|² = 1
        if header.pilots > 1:  # one pilot cannot tell gain from noise
            measured_db = float(10 * np.log10(gain_power / max(noise_power, gain_power / 10 ** (MAX_SNR_DB / 10))))
    else:
        h = np.ones(header.symbols, np.complex64)
    frame = y.astype(np.complex64)
    check_frame(header, frame)
    state = ChannelState("recording", header.pilot_period or None, measured_db if snr_db is None else snr_db, h)
    return Arrival(header, frame, state), start


def _powers(frame: NDArray[np.complex128], header: Header) -> tuple[float, float]:
    """The mean power gain and the noise power. What a group's best gain does not explain is noise."""
    count = header.pilots
    heard = frame[pilots.positions(len(frame), count, header.pilot_period)]
    ratios = heard[: len(heard) // count * count].reshape(-1, count) / pilots.sequence(count)
    noise = float(ratios.var(axis=1, ddof=1).mean()) if count > 1 else 0.0
    gain = float(np.mean(np.abs(ratios.mean(axis=1)) ** 2))
    if not gain:
        raise BadInput("The pilots are missing from the recording. Check that it is the one the metadata describes.")
    return max(gain - noise / count, gain / 10), noise  # the noise in an estimate adds to its power


def _find_start(y: NDArray[np.complex128], header: Header) -> int:
    """The start at which the groups of pilots correlate best, whatever each group's gain.

    In noise alone a group's score is exponential with mean 1, which gives the sum's false-alarm rate.
    """
    count = header.pilots
    if count < 2:
        raise BadInput(
            f"The recording has {len(y):,} samples, and the frame {header.symbols:,}. Finding a frame takes pilots: "
            "encode it with the default --pilots, or cut the recording to the frame."
        )
    sequence: Symbols = pilots.sequence(count)
    energy = np.convolve(np.abs(y) ** 2, np.ones(count), "valid")
    matched = np.abs(np.correlate(y, sequence, "valid")) ** 2
    explained = matched / (count * np.maximum(energy, np.finfo(float).tiny))
    score = -(count - 1) * np.log1p(-np.minimum(explained, 1 - 10 ** (-MAX_SNR_DB / 10)))
    comb = pilots.positions(header.symbols - count + 1, 1, header.pilot_period)
    totals = signal.correlate(score, comb.astype(float), "valid")
    start = int(totals.argmax())
    if special.gammaincc(comb.sum(), totals[start]) * len(totals) > FALSE_ALARM:
        raise BadInput(
            "Found no frame: nothing in the recording is clearly its pilots. It needs one sample a symbol and no "
            "frequency offset. If it is only noisy, encode with more --pilots."
        )
    return start
