import json

import pytest

from tesc.cli import main
from tesc.services import Services

TOKEN = "load-test-token"


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    with Services(state=tmp_path_factory.mktemp("load"), settings={"log_level": "error", "token": TOKEN}) as running:
        yield running


@pytest.fixture
def load(monkeypatch, capsys):
    monkeypatch.setenv("TESC_TOKEN", TOKEN)
    monkeypatch.delenv("TESC_DATA", raising=False)

    def load(*arguments):
        status = main(["load", "--json", *map(str, arguments)])
        out, err = capsys.readouterr()
        return err if status else [json.loads(line) for line in out.splitlines()]

    return load


def test_both_apis_give_the_same_seeded_figures(services, load, tmp_path):
    common = "--snr", "-40,20", "--messages", 60, "--seed", 1
    runs = [
        load(*common, "--address", services.addresses["transmitter"], "--plot", tmp_path / "load.png"),
        load(*common, "--rest", services.urls["transmitter"], "--rate", 300),
        load(*common, "--rest", services.urls["transmitter"], "--batch", 16),
    ]
    figures = [[(point["accuracy"], point["symbols"], point["errors"]) for point in run] for run in runs]
    assert figures[0] == figures[1] == figures[2]
    (noisy, _, errors), (clear, _, _) = figures[0]
    assert errors == 0
    assert noisy < 0.7 < 0.8 < clear
    assert (tmp_path / "load.png").read_bytes().startswith(b"\x89PNG")


def test_a_test_that_cannot_work_stops_at_once(services, load, monkeypatch):
    assert "does not answer as a transmitter" in load("--rest", services.urls["receiver"])
    monkeypatch.delenv("TESC_TOKEN")
    assert "token" in load("--rest", services.urls["transmitter"])
    assert "token" in load("--address", services.addresses["transmitter"])
