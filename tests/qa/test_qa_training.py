import json
import random

import pytest

import tesc
from tesc.cli import main
from tesc.training.qa.replay import ask, stated


def stories_of_a_band(stories):
    """Stories with a verb and a question that bAbI lacks."""
    chance = random.Random(0)
    for _ in range(stories):
        people = chance.sample(["Ann", "Tom", "Sue", "Max"], 2)
        things = chance.sample(["violin", "piano", "drum", "flute"], 2)
        asked = chance.randrange(2)
        yield from (f"{n + 1} {people[n]} plays the {things[n]}.\n" for n in range(2))
        yield f"3 What does {people[asked]} play?\t{things[asked]}\t{asked + 1}\n"


def train(tmp_path, text, *options):
    (tmp_path / "mine.txt").write_text(text)
    return main(["train", "qa", "--data", str(tmp_path / "mine.txt"), "--kb", str(tmp_path / "kb"), *options])


def test_training_on_the_users_own_stories(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("tesc.training.qa.run.cache_dir", lambda: tmp_path)
    assert not train(
        tmp_path, "".join(stories_of_a_band(60)), "--name", "band", "--steps", "150", "--batch", "32", "--json"
    )
    assert json.loads(capsys.readouterr().out)["accuracy_8bit"] == {"validation": 1.0}
    result = tesc.Link(tmp_path / "kb").send(
        "Lena plays the drum. Omar plays the piano.", task="band", question="What does Omar play?", snr_db=30, seed=1
    )
    assert result.answer == "piano"
    assert [triplet.subject for triplet in result.kept] == ["Omar"]


@pytest.mark.parametrize(
    ("story", "cause"),
    [
        ("1 Ann plays the drum.\n2 What does Ann play?\tdrum\n", "supporting facts"),
        ("1 Ann plays the drum.\n2 What is it?\tdrum\t1\n", "share a name"),
    ],
)
def test_stories_that_cannot_be_learned_from_are_refused(tmp_path, capsys, story, cause):
    assert train(tmp_path, story * 10)
    assert cause in capsys.readouterr().err


def test_replaying_a_story_answers_further_questions():
    facts = [
        stated("_ get _", "ann", "pen"),
        stated("_ at _", "bo", "lab"),
        stated("_ give _ to _", "ann", "pen", "bo"),
        stated("_ drop _", "bo", "pen"),
        stated("_ at _", "bo", "gym"),
    ]
    answers = {(case.question.pattern, *case.question.keys): (case.answer, case.support) for case in ask(facts)}
    assert answers["where be _", "pen"] == (("lab",), (3, 1))
    assert answers["be _ at _", "pen", "gym"][0] == ("no",)
    assert answers["how many do _ carry", "ann"][0] == ("none",)
    assert answers["where be _ before _", "bo", "gym"][0] == ("lab",)
