import pytest

from tesc_shared.errors import BadInput
from tesc_shared.tasks.qa.data import Example, is_right, load, load_splits

STORY = (
    "1 Ann went to the lab.\n2 Where is Ann? \tlab\t1\n3 Ann took a pen.\n4 Ann took a cup.\n"
    "5 What is Ann carrying?\tpen,cup\t3 4\n"
)


def read(tmp_path, text, **options):
    (tmp_path / "stories.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load(tmp_path / "stories.txt", **options)


def test_supporting_facts_are_positions_among_statements(tmp_path):
    sentences = ("Ann went to the lab.", "Ann took a pen.", "Ann took a cup.")
    assert read(tmp_path, STORY) == [
        Example(sentences[:1], "Where is Ann?", "lab", (0,), 0, 0),
        Example(sentences, "What is Ann carrying?", "pen,cup", (1, 2), 0, 0),
    ]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + STORY.replace("\n", "\r\n"),
        "My stories\n\n" + STORY.replace("\n", "\n\n"),
        STORY.replace("\t", "    "),
        STORY.replace("\t", ";"),
        STORY.replace(".\n", "\t\t\n"),
        STORY.replace(",cup", ",cup ").rstrip(),
    ],
)
def test_files_as_people_save_them(tmp_path, saved):
    assert read(tmp_path, saved) == read(tmp_path, STORY)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (STORY + "Ann left.\n", "line 6"),
        (STORY.replace("3 4", "3 9"), "line 5"),
        ("1 Ann left.\n2 Where is Ann?\n", "line 2"),
        ("no story", "no test questions"),
        (STORY.encode("utf-16"), "--encoding"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(BadInput, match=cause):
        read(tmp_path, text)


def test_validation_is_the_last_tenth_in_whole_stories(tmp_path):
    (tmp_path / "qa3_mine_train.txt").write_text(STORY * 20)
    splits = load_splits(tmp_path)
    assert {name: {e.story for e in examples} for name, examples in splits.items()} == {
        "train": set(range(18)),
        "validation": {18, 19},
    }
    assert splits["train"][0].task == 3


def test_no_answer_is_wrong():
    assert is_right("Pen, cup", "pen,cup")
    assert not is_right("cup,pen", "pen,cup")
    assert not is_right(None, "none")
