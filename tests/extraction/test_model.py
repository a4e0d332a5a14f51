"""Fetching the parser model, with the download replaced."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from tesc_shared.errors import Unavailable
from tesc_transmitter.extraction import model


@pytest.fixture
def downloads(monkeypatch, tmp_path):
    """The outcome of each download to come: None, or the error that it ends with."""
    outcomes = []

    async def download(scratch):
        folder = scratch / "package/site-packages/en_core_web_sm/en_core_web_sm-3.8.0"
        folder.mkdir(parents=True)
        await asyncio.sleep(0.05)
        if error := outcomes.pop(0):
            raise error
        (folder / "config.cfg").touch()

    monkeypatch.setenv("TESC_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(model, "_download", download)
    return outcomes


def test_callers_that_start_together_share_one_download(downloads):
    downloads.append(None)
    with ThreadPoolExecutor(3) as pool:
        folders = [pool.submit(model.default_model_folder) for _ in range(3)]
    assert all((folder.result() / "config.cfg").exists() for folder in folders)


def test_a_broken_download_is_explained_and_leaves_nothing(downloads):
    downloads += [ConnectionError("connection reset"), None]
    with pytest.raises(Unavailable, match=r"connection reset.*TESC_PARSER"):
        model.default_model_folder()
    assert (model.default_model_folder() / "config.cfg").exists()
