import csv
import io
import json

import pytest

from tesc import BadInput
from tesc.cli import main
from tesc.cli.eval import snr_values


@pytest.fixture(autouse=True)
def _loaded_link(link, monkeypatch):
    monkeypatch.setattr("tesc.evaluation.setup.evaluation_link", lambda: link)


@pytest.fixture
def reviews(tmp_path, cases):
    path = tmp_path / "reviews.csv"
    rows = [f"{case.message.text};{case.answers[0].title()}" for case in cases["sentiment"]]
    path.write_text("\n".join(["Review;Label", *rows, "...;Positive"]), encoding="utf-8-sig")
    return str(path)


def test_snr_lists_and_ranges():
    assert snr_values(["-10:0:5", "2.5,-1", "0"]) == [-10, -5, 0, 2.5, -1]
    assert snr_values(["0:0.3:0.1"]) == [0, 0.1, 0.2, 0.3]
    assert snr_values(["2:0:-1", "7:8"]) == [2, 1, 0, 7, 8]


@pytest.mark.parametrize("text", ["", "high", "0:5:0", "5:0:1", "0:inf:1", "0:nan", "1:2:3:4", "0:1:1e-9"])
def test_bad_snrs_are_refused(text):
    with pytest.raises(BadInput, match="--snr"):
        snr_values([text])


def test_json_has_a_line_per_scheme_and_snr(reviews, capsys):
    assert main(["eval", "--data", reviews, "--scheme", "tesc,huffman_rs", "--snr", "-5:25:30", "--json"]) == 0
    out, err = capsys.readouterr()
    points = [json.loads(line) for line in out.splitlines()]
    assert [(p["scheme"], p["snr_db"]) for p in points] == [(s, x) for s in ("tesc", "huffman_rs") for x in (-5, 25)]
    assert [(p["accuracy"], p["seeds"], p["rows"]) for p in points[1::2]] == [(1, 10, 4)] * 2
    assert "line 6" in err


def test_table_csv_and_plot(reviews, tmp_path, capsys):
    assert main(["eval", "--data", reviews, "--snr", "20", "--mode", "coded", "--csv"]) == 0
    (row,) = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert (row["scheme"], row["accuracy"], row["exact"]) == ("tesc", "1.0", "1.0")
    assert main(["eval", "--data", reviews, "--snr", "0", "20", "--plot", str(tmp_path / "curve.png")]) == 0
    assert "100.00" in capsys.readouterr().out.splitlines()[-1]
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("stories.txt", "1 Mary went to the garden.\n2 Where is Mary?\tgarden\t1\n"),
        ("stories.csv", "text,question,answer\nMary went to the garden.,Where is Mary?,Garden\n"),
    ],
)
def test_questions_from_stories_or_a_table(tmp_path, capsys, name, content):
    (tmp_path / name).write_text(content)
    assert main(["eval", "--task", "qa", "--data", str(tmp_path / name), "--snr", "20", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["accuracy"] == 1


def test_a_scheme_from_the_current_folder(reviews, tmp_path, monkeypatch, capsys):
    (tmp_path / "always.py").write_text(
        "import numpy as np\n"
        "from tesc.evaluation import Answer, Codeword, Scheme\n"
        "class Positive(Scheme):\n"
        "    def encode(self, messages, rate): return [Codeword(np.ones(3)) for _ in messages]\n"
        "    def decode(self, observations): return [Answer('positive', 0.9) for _ in observations]\n"
    )
    monkeypatch.chdir(tmp_path)
    assert main(["eval", "--data", reviews, "--scheme", "always:Positive", "--snr", "0", "--json"]) == 0
    point = json.loads(capsys.readouterr().out)
    assert (point["accuracy"], point["symbols"], point["ece"], point["auroc"]) == (0.5, 3, 0.4, 0.5)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--scheme", "morse"], "Unknown scheme"),
        (["--scheme", "absent_module:Scheme"], "Cannot load"),
        (["--scheme", "json:loads"], "subclass"),
        (["--seeds", "0"], "seeds"),
        (["--snr", "nan"], "snr_db"),
        (["--max-rounds", "0"], "max_rounds"),
        (["--plot", "curve.doc"], "--plot"),
        (["--task", "poetry"], "Unknown task"),
        (["--data", "absent.csv"], "does not exist"),
    ],
)
def test_bad_arguments_name_their_cause(reviews, capsys, arguments, cause):
    assert main(["eval", "--data", reviews, *arguments]) == 1
    assert cause in capsys.readouterr().err
