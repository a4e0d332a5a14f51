import json
import random

import pytest
import torch

import tesc
from tesc.cli import main
from tesc.files.examples import Example as Row
from tesc.training.classify.reviews import ReviewWriter
from tesc.training.classify.tables import table_corpus
from tesc.training.loop import optimise

TOPICS = {
    "Billing": ["my invoice is wrong", "I was charged twice", "the refund never came", "the price went up"],
    "Delivery": ["the parcel is late", "the courier lost my box", "it went to another address", "tracking is stuck"],
    "Login": ["my password fails", "I cannot sign in", "the account is locked", "the reset link expired"],
}
OPENINGS = ["Hello,", "Hi there,", "Please help,", "Once again", "Since Monday", "Sadly", "It seems", "Today"]


def test_a_spreadsheet_becomes_a_task(tmp_path, capsys):
    rows = [f"{o} {text}.;{label}" for label, texts in TOPICS.items() for text in texts for o in OPENINGS]
    rows[0] = rows[0].lower()
    (tmp_path / "tickets.csv").write_text("\r\n".join(["Text;Label", *rows]), encoding="utf-8-sig")
    options = f"--data {tmp_path}/tickets.csv --kb {tmp_path}/kb --layers 1 --steps 90 --symbols 4 --json"
    assert main(["train", "classify", "--name", "tickets", *options.split()]) == 0
    assert json.loads(capsys.readouterr().out)["classes"].keys() == TOPICS.keys()
    link = tesc.Link(tmp_path / "kb")
    neural = link.send("You charged my card twice.", task="tickets", snr_db=15, seed=1)
    coded = link.send("My parcel is very late.", task="tickets", mode="coded", snr_db=15, seed=1)
    assert (neural.answer, neural.symbols, coded.answer) == ("Billing", 4, "Delivery")


def test_sentiment_trains_from_a_treebank_and_can_be_distilled(tmp_path, monkeypatch, capsys):
    trees = tmp_path / "sst2" / "trees"
    trees.mkdir(parents=True)
    grades = {"superb": 4, "lovely": 3, "dull": 1, "awful": 0}
    lines = [
        f"({grade} (2 (2 The) (2 {thing})) ({grade} (2 is) ({grade} {word})))"
        for word, grade in grades.items()
        for thing in ("film", "plot", "cast", "music", "ending")
    ]
    for split in ("train", "dev"):
        (trees / f"{split}.txt").write_text("\n".join(lines))
    for name in ("_VARIANTS", "_REVIEWS", "_LONG_REVIEWS"):
        monkeypatch.setattr(f"tesc.training.classify.sentiment.{name}", 4)
    monkeypatch.setattr("tesc.cli.train_sentiment_fast._ALTERED_TEXTS", 50)
    monkeypatch.setenv("TESC_KB", str(tmp_path / "kb"))
    for trainer, options in {"sentiment": ["--layers", "1"], "sentiment-fast": []}.items():
        monkeypatch.setattr(f"tesc.cli.train_{trainer.replace('-', '_')}.find_dataset", lambda *_: trees.parent)
        assert main(["train", trainer, "--steps", "40", "--json", *options]) == 0
        assert json.loads(capsys.readouterr().out)["accuracy_8bit"] >= 0.9
        assert tesc.Link().send("The film is awful.", task=trainer, seed=1).answer == "negative"


def test_repeated_texts_never_straddle_the_split(link):
    rows = [Row(case(f"text number {n}"), "ab"[n % 2]) for n in range(40) for case in (str.lower, str.upper)]
    corpus = table_corpus(rows, "rows", link.transmitter.extractor, 0)
    assert len(corpus.validation) == 8
    assert not {e.text.lower() for e in corpus.train} & {e.text.lower() for e in corpus.validation}


@pytest.mark.parametrize("labels", ["aaaa", "abcd"])
def test_labels_that_cannot_be_learned_are_refused(labels):
    with pytest.raises(tesc.BadInput, match="label-column"):
        table_corpus([Row(f"text {n}", label) for n, label in enumerate(labels)], "rows", None, 0)


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr("tesc.training.loop._SAVE_EVERY_S", 0)

    def train(checkpoint, stop_at=None):
        torch.manual_seed(0)
        model, visited = torch.nn.Linear(3, 1), []

        def loss_at(step):
            if step == stop_at:
                raise KeyboardInterrupt
            visited.append(step)
            return model(torch.randn(4, 3)).square().mean()

        optimise(model, loss_at, steps=20, rate=0.1, seed=1, label="", checkpoint=checkpoint)
        return model.weight, visited[0]

    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "run.pt", stop_at=12)
    resumed, first_step = train(tmp_path / "run.pt")
    assert first_step == 12
    assert torch.equal(resumed, train(None)[0])


def test_synthetic_reviews_are_whole_and_balanced():
    writer = ReviewWriter(random.Random(0))
    reviews = [writer.review() for _ in range(3000)]
    assert not any("{" in text for text, _ in reviews)
    assert sum(chance > 0.5 for _, chance in reviews) == pytest.approx(1500, abs=120)
