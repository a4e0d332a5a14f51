import csv
import io
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tesc.cli import main
from tesc.files.writer import spreadsheet_cell


@pytest.fixture
def run(link, monkeypatch, capsys):
    monkeypatch.setattr("tesc.link.Link", lambda: link)  # spares loading the models for each test

    def run(*arguments):
        return main(["run", *map(str, arguments)]), *capsys.readouterr()

    return run


def test_rows_keep_their_order_and_columns(run, tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("id,text,answer,,id\n7,=I loved it,a,b,c\n8,!!!,d,e,f\n-9,I hated it,@x,h,i\n")
    status, out, err = run(path)
    rows = list(csv.DictReader(io.StringIO(out)))
    assert status == 1
    assert "line 3: The text has no words" in err
    assert [list(row.values())[:5] for row in rows] == [
        ["7", "'=I loved it", "a", "b", "c"],
        ["8", "!!!", "d", "e", "f"],
        ["-9", "I hated it", "'@x", "h", "i"],
    ]
    assert list(rows[0])[:6] == ["id", "text", "input_answer", "column_4", "id_2", "answer"]
    assert [(bool(row["answer"]), bool(row["error"])) for row in rows] == [(True, False), (False, True), (True, False)]


def test_a_seeded_run_equals_a_seeded_batch(run, link, tmp_path, monkeypatch):
    monkeypatch.setattr("tesc.files.run._BATCH_ROWS", 3)
    texts = ["It was fine."] * 8
    (tmp_path / "in.txt").write_text("\n\n".join(texts))
    status, out, _ = run(tmp_path / "in.txt", "--json", "--seed", 4, "--snr", -8, "--channel", "rayleigh")
    rows = [json.loads(line) for line in out.splitlines()]
    expected = link.send_batch(texts, seed=4, snr_db=-8, channel="rayleigh")
    assert status == 0
    assert [row["line"] for row in rows] == list(range(1, 16, 2))
    assert [row["confidence"] for row in rows] == pytest.approx([r.confidence for r in expected], abs=1e-3)
    assert len({row["confidence"] for row in rows}) > 1


def test_excels_form_comes_back(run, tmp_path):
    (tmp_path / "in.csv").write_text("Text;Größe\nA fine film;1,5\n", encoding="utf-8-sig")
    assert run(tmp_path / "in.csv", "-o", tmp_path / "out.csv")[0] == 0
    assert (tmp_path / "out.csv").read_text(encoding="utf-8").startswith("\ufeffText;Größe;answer;")


def test_late_json_keys_survive_in_csv(run, tmp_path, monkeypatch):
    monkeypatch.setattr("tesc.files.lines._HEAD_LINES", 1)
    (tmp_path / "in.jsonl").write_text('{"text": "Good"}\n{"text": "Bad", "tags": [1]}\n')
    run(tmp_path / "in.jsonl", "-o", tmp_path / "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [row["other_fields"] for row in rows] == ["", '{"tags": [1]}']


def test_no_file_is_lost(run, tmp_path):
    path, alias, earlier = tmp_path / "in.csv", tmp_path / "alias.csv", tmp_path / "out.csv"
    path.write_text("text\nGood\n")
    alias.symlink_to(path)
    earlier.write_text("earlier results")
    assert "is the input" in run(path, "-o", alias)[2]
    assert "takes no question" in run(path, "-o", earlier, "--question", "Why?")[2]
    assert (path.read_text(), earlier.read_text()) == ("text\nGood\n", "earlier results")


def test_questions_from_standard_input():
    table = "story\tquestion\nMary went to the kitchen.\tWhere is Mary?\n"
    command = [sys.executable, "-m", "tesc", "run", "--task", "qa", "--json", "--snr", "30", "--seed", "1"]
    done = subprocess.run(command, input=table, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["answer"] == "kitchen"


@given(st.text("=+-@\t\r 1A(", min_size=1))
def test_no_cell_is_a_formula(text):
    cell = spreadsheet_cell(text)
    assert cell in (text, "'" + text)
    if cell.lstrip()[:1] in ("=", "+", "-", "@"):
        assert cell[1:].isdigit()
