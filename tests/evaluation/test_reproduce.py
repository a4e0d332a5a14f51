import json
import re
from importlib import resources
from pathlib import Path

import pytest
import torch

from tesc import BadInput
from tesc.reproduce.parts.costs import count_operations
from tesc.reproduce.report.claims import claims
from tesc.reproduce.report.markdown import literal
from tesc.reproduce.report.page import curves_json, page
from tesc.reproduce.report.results import Results
from tesc.reproduce.runner import Part, all_parts, choose, run_parts
from tesc.reproduce.study import QUICK, Sizes, Study
from tesc_shared.errors import Unavailable

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def results():
    return Results(DOCS / "results")


def test_the_committed_page_is_what_the_json_gives(results):
    text = page(results)
    assert (DOCS / "results.md").read_text(encoding="utf-8") == text
    assert set(results) == {part.name for part in all_parts()}
    assert all((DOCS / image).is_file() for image in re.findall(r"\((results/[\w-]+\.png)\)", text))


def test_the_console_shows_the_committed_curves(results):
    assert (resources.files("tesc") / "console/static/curves.json").read_text() == curves_json(results)


def test_a_verdict_follows_the_measurement(results):
    def verdict(ours):
        results.point("qa", "tesc", "rayleigh", 5)["accuracy"] = ours
        results.point("qa", "deepjscc", "rayleigh", 5)["accuracy"] = 0.8
        return next(line for line in claims(results).splitlines() if "+7.5% over DeepJSCC" in line)

    assert verdict(0.88).endswith("| +10.0% (88.0 against 80.0) | yes |")
    assert verdict(0.84).endswith("| +5.0% (84.0 against 80.0) | **no** |")


def test_any_one_part_may_be_missing(results):
    for name in list(results):
        part = results.pop(name)
        assert "## Method" in page(results)
        results[name] = part


def test_a_part_runs_again_only_when_its_inputs_change(tmp_path):
    data, out, runs = tmp_path / "sst2", tmp_path / "results", []
    data.mkdir()
    (data / "dev.tsv").touch()

    def run(text, sizes=QUICK):
        (data / "test.tsv").write_text(f"sentence\tlabel\n{text}\t1\n")
        run_parts(Study(tmp_path, sizes), [Part("probe", lambda _: runs.append(1) or {}, ("sentiment",))], out)
        return len(runs)

    assert [run("good"), run("good"), run("fine"), run("fine", Sizes())] == [1, 1, 2, 3]
    stored = json.loads((out / "probe.json").read_text())
    stored["inputs"]["bundles"]["sentiment"] = "0" * 16
    (out / "probe.json").write_text(json.dumps(stored))
    assert run("fine", Sizes()) == 4
    (out / "probe.json").write_text("{")
    assert run("fine", Sizes()) == 5


def test_a_part_without_its_data_is_skipped_and_the_rest_run(tmp_path, capsys):
    def absent(_):
        raise Unavailable("It needs data.")

    run_parts(Study(tmp_path, QUICK), [Part("first", absent, ()), Part("second", lambda _: {}, ())], tmp_path)
    assert set(Results(tmp_path)) == {"second"}
    assert "first: skipped. It needs data." in capsys.readouterr().err


def test_parts_are_chosen_by_pattern():
    assert [part.name for part in choose(["*-rounds"])] == ["sentiment-rounds", "qa-rounds"]
    with pytest.raises(BadInput, match="qa-rounds"):
        choose(["rounds"])


@torch.inference_mode()
def test_operations_are_counted_inside_fused_and_integer_kernels():
    lstm, x = torch.nn.LSTM(8, 16), torch.ones(5, 1, 8)
    assert count_operations(lambda: lstm(x)) == 2 * 5 * 4 * 16 * (8 + 16)
    layer = torch.nn.TransformerEncoderLayer(8, 2, 16, batch_first=True).eval()
    assert count_operations(lambda: layer(x.view(1, 5, 8))) == 2 * 5 * (4 * 8 * 8 + 2 * 8 * 16 + 2 * 5 * 8)
    a, b = torch.ones(3, 4, dtype=torch.int8), torch.ones(4, 5, dtype=torch.int8)
    assert count_operations(lambda: torch._int_mm(a, b)) == 2 * 3 * 4 * 5


def test_garbled_text_cannot_break_a_table():
    assert literal("a|b`c\n<b>") == "`a�b�c�<b>`"
