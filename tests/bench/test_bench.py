import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tesc.bench.report import Report
from tesc.bench.texts import Texts, word_count
from tesc_shared.errors import BadInput

# DistilBERT is a download, so the run below meets the error that a machine without a network would.
WITHOUT_DISTILBERT = """
import sys
from tesc.bench import references
from tesc.cli import bench, main
references.DISTILBERT = sys.argv[1]
bench._QUICK_SCALE = 0.01
raise SystemExit(main(sys.argv[2:]))
"""


@given(st.lists(st.integers(1, 30), max_size=6))
def test_no_text_is_handed_out_twice(counts):
    texts = Texts([f"The {'very ' * n}splendid picture number{'x' * n} shines brightly." for n in range(20)])
    messages = [message for count in counts for message in texts.short("classify", count)]
    assert len(set(messages)) == sum(counts)


@pytest.mark.parametrize("kind", ["classify", "qa", "reading"])
def test_long_texts_have_their_length(kind):
    assert word_count(Texts().long(kind, 2)) == pytest.approx(2_000, rel=0.05)


def test_too_little_text_is_refused():
    with pytest.raises(BadInput, match="too few"):
        Texts(["Splendid film."]).short("classify", 5)


def test_a_missed_goal_is_shown_as_missed():
    report = Report("generated")
    for name, measured in {"met": 0.05, "missed": 0.2, "unknown": None}.items():
        report.goal("t", name, measured, 0.1)
    assert list(report.markdown())[-2:] == ["| t | met | 0.05 | 0.1 | yes |", "| t | missed | 0.2 | 0.1 | **no** |"]


def test_the_parts_run(tmp_path):
    arguments = [
        str(tmp_path / "absent"),
        "bench",
        "--quick",
        "--json",
        "--task",
        "sentiment",
        "--part",
        "cost",
        "memory",
    ]
    done = subprocess.run([sys.executable, "-c", WITHOUT_DISTILBERT, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    rows = {row[""]: row for row in report["tables"]["A sentence"]}
    assert {"Parse alone", "DeepSC", "sentiment, Python", "sentiment, gRPC", "sentiment, REST batches"} <= set(rows)
    assert rows["Parse alone"]["CPU ÷ the parse's"] == 1
    assert report["notes"][0].startswith("DistilBERT was left out")
    assert any("Memory" in goal["Goal"] and goal["Measured"] > 100 for goal in report["tables"]["Goals"])
