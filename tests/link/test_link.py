import json
import math
import subprocess
import sys

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import tesc
from tesc_shared.batching import map_groups
from tesc_shared.filtering import redundant
from tesc_shared.limits import MAX_TEXT_CHARS

TEXT = "A wonderful, moving film."


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "no words"),
        (" ?! 🙂", {}, "no words"),
        (None, {}, "must be a string"),
        ("good \ud800", {}, "surrogate"),
        ("a" * (MAX_TEXT_CHARS + 1), {}, "the limit is"),
        (TEXT, {"task": "../sentiment"}, "Choose one of: .*sentiment"),
        (TEXT, {"channel": "fog"}, "Choose one of: awgn"),
        (TEXT, {"snr_db": math.nan}, "snr_db must be"),
        (TEXT, {"seed": -1}, "seed must be"),
        (TEXT, {"max_rounds": 0}, "max_rounds must be"),
        (TEXT, {"question": "Why?"}, "takes no question"),
        (TEXT, {"task": "qa"}, "needs a question"),
        (TEXT, {"task": "reading", "question": "Why?", "mode": "neural"}, "Choose one of: coded"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_bad_input_names_its_cause(link, text, options, cause):
    with pytest.raises(tesc.BadInput, match=cause):
        link.send(text, **options)


def test_a_bad_row_keeps_its_place_in_a_batch(link):
    good, bad, other = link.send_batch([TEXT, "...", "A dull mess."])
    assert (good.answer, other.answer) == ("positive", "negative")
    assert isinstance(bad, tesc.BadInput)


def test_rows_of_a_seeded_batch_have_their_own_repeatable_fades(link):
    first, again = (link.send_batch([TEXT] * 20, channel="rayleigh", snr_db=-10, seed=4) for _ in range(2))
    assert [r.confidence for r in first] == [r.confidence for r in again]
    assert len({r.confidence for r in first}) == 20


def test_the_receiver_asks_again_only_after_a_fade(link):
    results = link.send_batch([TEXT] * 200, channel="rayleigh", snr_db=5, seed=1, max_rounds=4)
    assert {1, 2} <= {r.rounds for r in results} <= {1, 2, 3, 4}
    assert all(r.symbols == 8 * r.rounds and r.answer == "positive" for r in results)
    assert link.send(TEXT, snr_db=20, max_rounds=4).rounds == 1


def test_a_result_reads_well_and_is_json(link):
    result = link.send(TEXT, trace=True, mode="coded", seed=1)
    body = json.loads(json.dumps(result.to_dict()))
    assert repr(result).startswith("positive (confidence")
    assert {"subject", "relation", "object", "source", "spans", "kept", "reason"} <= body["triplets"][0].keys()
    assert len(body["trace"][0]["sent"]) == body["symbols"]


def test_encoder_channel_and_decoder_are_torch_modules(link):
    encoder, decoder = link.task("sentiment").networks()
    torch.manual_seed(0)
    logits = decoder(*tesc.Channel("awgn", 15)(encoder([link.send(TEXT).kept])))
    logits[0, 0].backward()
    assert logits.argmax() == 1
    assert encoder.semantic.token.weight.grad.abs().sum() > 0


def test_help_loads_no_torch():
    code = (
        "import contextlib, sys, tesc.cli\n"
        "for name in tesc.cli.COMMANDS:\n"
        "    with contextlib.suppress(SystemExit): tesc.cli.main([name, '--help'])\n"
        "sys.exit(', '.join({'torch', 'spacy'} & sys.modules.keys()) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@given(st.lists(st.integers(0, 30)))
def test_a_failing_item_fails_alone(numbers):
    def double(_, group):
        if any(number % 7 == 0 for number in group):
            raise tesc.BadInput("seven")
        return [2 * number for number in group]

    results = map_groups(numbers, lambda number: number % 3, double)
    assert [None if isinstance(r, tesc.BadInput) else r for r in results] == [2 * n if n % 7 else None for n in numbers]


def test_duplicates_and_subsumed_triplets_are_redundant():
    triplets = [
        tesc.Triplet("film", "is", "good"),
        tesc.Triplet("film", "is", "good fun"),
        tesc.Triplet("film", "is not", "good"),
        tesc.Triplet("Film", "is", "good fun", sentence=1),
    ]
    assert {p: d.reason.split()[0] for p, d in redundant(triplets).items()} == {0: "subsumed", 3: "duplicate"}
    assert redundant(triplets, ordered=True).keys() == {0}
