import pytest

from tesc.evaluation import Message
from tesc.evaluation.cases import Case
from tesc.evaluation.setup import Setup

_CASES = {
    "sentiment": [
        ("a warm , funny and beautifully acted film .", None, "positive"),
        ("one of the best movies of the year .", None, "positive"),
        ("the plot is dull and the acting is terrible .", None, "negative"),
        ("a boring , stupid mess .", None, "negative"),
    ],
    "qa": [
        ("Mary went to the garden. John moved to the office.", "Where is Mary?", "garden"),
        ("Sandra travelled to the kitchen. Sandra journeyed to the hallway.", "Where is Sandra?", "hallway"),
        ("Daniel went to the bedroom. John went to the bathroom.", "Is John in the bathroom?", "yes"),
        ("John moved to the office. Daniel went back to the kitchen.", "Where is John?", "office"),
    ],
}


@pytest.fixture(scope="session")
def cases():
    return {task: [Case(Message(t, q), (a,)) for t, q, a in rows] for task, rows in _CASES.items()}


@pytest.fixture(scope="session")
def setups(link):
    return {task: Setup(link, link.task(task)) for task in _CASES}
