import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tesc.evaluation import Message, statistics
from tesc.evaluation.cases import Case, deal, sample


def test_interval_is_students():
    values = [0.8, 0.82, 0.79, 0.85]
    low, high = stats.t.interval(0.95, 3, np.mean(values), stats.sem(values))
    assert statistics.half_width(values) == pytest.approx((high - low) / 2)
    assert statistics.half_width([0.8]) is None


def test_calibration_error_weighs_bins_by_their_size():
    confidence = np.array([1.0, 1.0, 1.0, 0.55])
    right = np.array([True, True, False, True])
    assert statistics.calibration_error(confidence, right) == pytest.approx(3 / 4 * 1 / 3 + 1 / 4 * 0.45)


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=1))
def test_auroc_counts_pairs(rows):
    confidence, right = map(np.array, zip(*rows, strict=True))
    pairs = [(a > b) + (a == b) / 2 for a in confidence[right] for b in confidence[~right]]
    assert statistics.auroc(confidence, right) == (pytest.approx(np.mean(pairs)) if pairs else None)


def test_header_guess_finds_a_leak_but_does_not_memorise():
    labels = ["a", "b"] * 100
    assert statistics.header_guess(labels, labels) == 1
    assert statistics.header_guess(range(200), labels) == 0.5


def _cases(groups, each):
    return [Case(Message(f"{group} {n}"), ("a",), str(group)) for group in range(groups) for n in range(each)]


@given(st.integers(1, 4), st.integers(1, 5), st.integers(1, 4))
def test_seeds_cover_the_set_once_with_equal_shares_of_each_group(groups, seeds, each):
    cases = _cases(groups, seeds * each)
    dealt = deal(cases, seeds, groups * each)
    assert sorted(row for rows in dealt for row in rows) == list(range(len(cases)))
    for rows in dealt:
        assert sorted(cases[row].group for row in rows) == [str(g) for g in range(groups) for _ in range(each)]


def test_a_sample_keeps_every_group():
    assert {case.group for case in sample(_cases(20, 50), 20)} == set(map(str, range(20)))
