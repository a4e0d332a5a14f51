"""Where TESC keeps things on this machine."""

import os
from pathlib import Path

import platformdirs


def cache_dir() -> Path:
    """Downloads and checkpoints, all of which can be made again: `TESC_CACHE`, or the user's cache."""
    return Path(os.environ.get("TESC_CACHE") or platformdirs.user_cache_dir("tesc"))


def state_dir() -> Path:
    """What the user would miss (trained bundles, results, data): `TESC_STATE`, or the user's data folder."""
    return Path(os.environ.get("TESC_STATE") or platformdirs.user_data_dir("tesc"))
