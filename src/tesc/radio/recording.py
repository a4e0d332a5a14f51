"""Writing and reading SigMF recordings: one sample a symbol, and the clean header in the `tesc` namespace."""

import io
import json
import tarfile
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import jsonschema
import numpy as np
import sigmf
from sigmf.error import SigMFError
from sigmf.sigmffile import get_sigmf_filenames

from tesc_shared.errors import BadInput, TooLarge
from tesc_shared.frames import Header, Symbols
from tesc_shared.limits import MAX_ABS_SNR_DB, MAX_FRAME_SYMBOLS, MAX_PILOTS

MAX_SAMPLES = 20_000_000

_EXTENSION = {"name": "tesc", "version": "1.0.0", "optional": True}
_COUNT = {"type": "integer", "minimum": 0, "maximum": MAX_FRAME_SYMBOLS}
_NAME = {"type": "string", "maxLength": 100}
_FIELDS = {
    "tesc:id": _NAME,
    "tesc:task": _NAME,
    "tesc:mode": _NAME,
    "tesc:bundle": _NAME,
    "tesc:symbols": _COUNT | {"minimum": 1},
    "tesc:pilots": _COUNT | {"maximum": MAX_PILOTS},
    "tesc:pilot_period": _COUNT,
    "tesc:code_size": {"type": "array", "items": {"type": "integer"}, "maxItems": 16},
    "tesc:snr_db": {"type": "number", "minimum": -MAX_ABS_SNR_DB, "maximum": MAX_ABS_SNR_DB},
}


class Recording(NamedTuple):
    """`samples` (n,) hold the frame somewhere. `snr_db` is the SNR for which its rate was chosen."""

    header: Header
    samples: Symbols
    snr_db: float


def write_recording(path: Path, recording: Recording, sample_rate_hz: float, *, overwrite: bool = False) -> Path:
    """Write `path`.sigmf-meta and .sigmf-data, or one archive if it ends in .sigmf. Returns the file to decode."""
    names = get_sigmf_filenames(path)
    targets = [path] if path.suffix == ".sigmf" else [names["meta_fn"], names["data_fn"]]
    if not overwrite and (existing := [target for target in targets if target.exists()]):
        raise BadInput(f"{existing[0]} exists. Choose another name, or replace it with --force.")
    if not 1 <= sample_rate_hz <= 1e12:
        raise BadInput("The sample rate must be from 1 to 1e12 Hz.")
    values = recording.header._asdict() | {"snr_db": recording.snr_db}
    values["code_size"] = [int(size) for size in recording.header.code_size]
    file = sigmf.SigMFFile(
        global_info={
            sigmf.DATATYPE_KEY: "cf32_le",
            sigmf.SAMPLE_RATE_KEY: sample_rate_hz,
            sigmf.RECORDER_KEY: "tesc",
            sigmf.DESCRIPTION_KEY: "One TESC frame, one sample a symbol, at a mean symbol energy of 1.",
            sigmf.EXTENSIONS_KEY: [_EXTENSION],
            **{key: values[key.removeprefix("tesc:")] for key in _FIELDS},
        }
    )
    # No checksum: the samples are meant to be replaced by those that were received.
    file.set_data_file(data_buffer=io.BytesIO(recording.samples.astype("<c8").tobytes()), skip_checksum=True)
    file.add_capture(0)
    file.validate()
    file.tofile(targets[0], overwrite=True)
    return targets[0]


def read_recording(path: Path, samples_path: Path | None = None) -> Recording:
    """A recording by any of its names. `samples_path` is a raw file, of the same sample type, to read instead."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # remarks on other tools' metadata, which do not touch the frame
            file = _open(path, samples_path)
            file.validate()
        info = file.get_global_info()
        jsonschema.validate(info, {"properties": _FIELDS, "required": list(_FIELDS)})
        if file.data_file is None and file.data_buffer is None:
            raise BadInput("The recording has no .sigmf-data file. Put it beside the metadata, or use --samples.")
        if not file.is_complex_data or file.num_channels != 1:
            raise BadInput("The recording must hold one channel of complex samples, such as cf32_le.")
        if file.sample_count > MAX_SAMPLES:
            raise TooLarge(f"The recording has over {MAX_SAMPLES:,} samples. Cut it down to around the frame.")
        samples = np.asarray(file.read_samples(), np.complex64)
    except jsonschema.ValidationError as error:
        raise BadInput(
            f"The metadata of {path} is not that of a TESC recording: {error.message[:120]}. Use the .sigmf-meta "
            "that `tesc encode` wrote, and give the received samples with --samples."
        ) from error
    except (SigMFError, OSError, ValueError, KeyError, TypeError, AttributeError, tarfile.TarError) as error:
        raise BadInput(
            f"Cannot read {path} as a SigMF recording: {error}. It needs its .sigmf-meta file and whole samples."
        ) from error
    return Recording(_header(info), samples, float(info["tesc:snr_db"]))


def _open(path: Path, samples_path: Path | None) -> sigmf.SigMFFile:
    if samples_path is None or path.suffix == ".sigmf":
        file = sigmf.fromfile(path, skip_checksum=True)
    else:  # the recording's own samples may be gone
        file = sigmf.SigMFFile(json.loads(get_sigmf_filenames(path)["meta_fn"].read_bytes()))
    if samples_path is not None:
        file.set_data_file(samples_path, skip_checksum=True)
    return file


def _header(info: dict[str, Any]) -> Header:
    id_, task, mode, bundle, symbols, pilots, period, code_size, _ = (info[key] for key in _FIELDS)
    return Header(id_, task, mode, bundle, 1, 1, int(symbols), int(pilots), int(period), tuple(map(int, code_size)))
