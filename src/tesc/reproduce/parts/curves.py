"""Accuracy and symbols against SNR (the paper's Figs. 7 to 9), other channels, and the link with no signal."""

from typing import Any

from tesc.reproduce.study import CLEAN, Study
from tesc_shared.messages import ChannelSettings

CHANNELS = ("awgn", "rayleigh")
NO_SIGNAL = ChannelSettings("awgn", -50.0)

_COSTLY = ("deepsc", "huffman_rs", "ldpc", "coded")
_OTHER_CHANNELS = {
    "AWGN": ChannelSettings("awgn", 5.0),
    "Rician, K = 3": ChannelSettings("rician", 5.0),
    "Rayleigh, one fade a message": ChannelSettings("rayleigh", 5.0),
    "Rayleigh, a fade every 4 symbols": ChannelSettings("rayleigh", 5.0, coherence=4),
    "Rayleigh, gain estimated from 2 pilots": ChannelSettings("rayleigh", 5.0, pilots=2),
    "3GPP TDL-A": ChannelSettings("tdl", 5.0),
}


def curve(study: Study, task: str, name: str) -> dict[str, Any]:
    """One scheme on both channels, with Error_free's accuracy on the very same messages."""
    sweep = study.sweep(task, costly=name in _COSTLY)
    scheme = study.scheme(task, name)
    reference = sweep.measure(study.scheme(task, "error_free"), CLEAN, groups=task == "qa" and name == "error_free")
    points = [
        reference | {"channel": kind, "snr_db": snr_db}
        if name == "error_free"
        else sweep.measure(scheme, ChannelSettings(kind, snr_db), groups=task == "qa" and snr_db == 5)
        for kind in CHANNELS
        for snr_db in study.sizes.snrs_db
    ]
    if name == "error_free":
        points = [{key: value for key, value in p.items() if key != "groups" or p["snr_db"] == 5} for p in points]
    return {
        "test_set": len(sweep.cases),
        "error_free": reference["accuracy"],
        "points": [{"scheme": name, **point} for point in points],
    }


def other_channels(study: Study, task: str) -> dict[str, Any]:
    """TESC at 5 dB on each kind of channel."""
    sweep, scheme = study.sweep(task), study.scheme(task, "tesc")
    return {"channels": {title: sweep.measure(scheme, channel) for title, channel in _OTHER_CHANNELS.items()}}


def chance(study: Study, task: str) -> dict[str, Any]:
    """Both modes at -50 dB, where only the header gets through."""
    return {
        "neural": study.sweep(task).measure(study.scheme(task, "tesc"), NO_SIGNAL),
        "coded": study.sweep(task, costly=True).measure(study.scheme(task, "coded"), NO_SIGNAL),
    }
