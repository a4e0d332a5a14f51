import pytest

from tesc import BadInput, ChannelSettings
from tesc.baselines.networks import NETWORKS
from tesc.baselines.publish import publish
from tesc.baselines.store import SHIPPED, open_baseline, own_folder
from tesc.baselines.training import Schedule, fit
from tesc.cli import main
from tesc.evaluation.registry import scheme_class
from tesc.evaluation.sweep import Plan, Sweep


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("TESC_STATE", str(tmp_path))
    monkeypatch.setenv("TESC_CACHE", str(tmp_path))


@pytest.mark.parametrize(("name", "task"), [("deepjscc", "sentiment"), ("deepjscc", "qa"), ("deepsc", "sentiment")])
def test_a_baseline_learns_a_few_cases_and_replaces_the_shipped_one(setups, cases, name, task, monkeypatch):
    monkeypatch.setattr("tesc.baselines.training._DEFAULTS", dict.fromkeys(NETWORKS, (200, 16, 2e-3)))
    swapped = [case._replace(answers=other.answers) for case, other in zip(cases[task], cases[task][::-1], strict=True)]
    trained = fit(name, swapped, swapped, Schedule())
    assert trained.scores["accuracy_8bit"] > 0.9
    bundle = publish(own_folder(), name, task, trained, "four cases")
    scheme = scheme_class(name)(setups[task])
    assert scheme.bundle.digest == bundle.digest
    wanted = cases[task] if name == "deepsc" else swapped
    assert Sweep(wanted, Plan(2)).measure(scheme, ChannelSettings("awgn", 20))["accuracy"] == 1


def test_the_command_counts_characters(tmp_path):
    (tmp_path / "own.csv").write_text("text,label\nzzz z,positive\nbuzz,negative\n")
    assert main(["train", "baseline", "--scheme", "huffman_rs", "--data", str(tmp_path / "own.csv")]) == 0
    assert open_baseline("huffman_rs", "sentiment").config["counts"][ord("z")] == 6


def test_an_untrained_baseline_says_how_to_train_it():
    with pytest.raises(BadInput, match="tesc train baseline --scheme deepsc --task tickets"):
        open_baseline("deepsc", "tickets")


def test_the_shipped_weights_fit_their_allowance():
    assert 1e6 < sum(path.stat().st_size for path in SHIPPED.rglob("*") if path.is_file()) <= 15e6
