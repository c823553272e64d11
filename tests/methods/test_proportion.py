"""Expected values are those of R's binom.test."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from companion import paired, paired_by, proportion_test, write_up


@pytest.mark.parametrize(
    ("yes", "n", "null", "p"),
    [(5, 20, 0.25, 1), (10, 20, 0.25, 0.0170356), (9, 10, 0.5, 0.0214844)],
)
def test_pvalue_from_count_matches_r(yes, n, null, p):
    assert proportion_test(yes, null, n=n).pvalue == approx(p, abs=5e-8)


@pytest.mark.parametrize(
    "x",
    [
        [True] * 9 + [False, None],
        [True] * 9 + [False, float("nan")],
        [1] * 9 + [0, np.nan],
        pd.Series(["Yes", " yes", "Y"] * 3 + ["NO", None]),
        pd.Series(["TRUE"] * 9 + ["FALSE", None], dtype="category"),
        pd.Series([True] * 9 + [False, None], dtype="boolean"),
    ],
)
def test_yes_no_encodings_give_same_result(x):
    result = proportion_test(x)
    assert (result.estimate, result.n, result.n_missing) == (0.9, 10, 1)
    assert result.interval == approx((0.554984, 0.997471), abs=5e-7)
    assert "We left out 1 missing value." in write_up(result)


@pytest.mark.parametrize("spelling", [(0, 1), (False, True), ("no", "yes")])
def test_pairs_get_mcnemars_test_and_both_proportions(spelling):
    answers = [(1, 1)] * 14 + [(1, 0)] * 11 + [(0, 1)] * 3 + [(0, 0)] * 12
    wide = pd.DataFrame(np.take(spelling, answers), columns=["after", "before"])
    long = wide.reset_index().melt("index")[::-1]
    roles = {"value": "value", "subject": "index", "condition": "variable"}
    for pairs in (
        paired(wide["after"], wide["before"]),
        paired_by(long, **roles, first="after", second="before"),
    ):
        result = proportion_test(pairs)
        assert result.pvalue == approx(0.0573730, abs=5e-8)
        assert (result.estimate, result.null) == (8 / 40, 0)
        assert (result.first_proportion, result.second_proportion) == (25 / 40, 17 / 40)
        assert "25 (62.5%) of the after values and 17 (42.5%)" in write_up(result)


def test_full_range_one_sided_interval_has_no_sample_size_note():
    result = proportion_test(0, n=5000, alternative="greater")
    assert "too few" not in repr(result) + write_up(result)


def test_paragraph_reports_disagreement_of_test_and_interval():
    result = proportion_test(10, 0.28, n=20)  # p = 0.043; 0.272 to 0.728
    assert result.pvalue < 0.05 and result.interval.low < 0.28
    assert "although the interval still includes 0.28" in write_up(result)


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (9, {}, "n by name"),
        (11, {"n": 10}, "from 0 to 10"),
        (0.9, {"n": 10}, "whole number"),
        ([1, 0], {"n": 10}, "x must be a single number"),
        ([1, 2, 1], {}, "needs outcomes"),
        (paired([3, 2], [2, 2]), {}, "needs outcomes"),
        (["pass", "fail", "pass"], {}, r"say which is yes: \.map"),
        (["yes", "no", "maybe"], {}, "'maybe' among yes and no, at position 2"),
        ([1, 0], {"null": 25}, "For 25%, write 0.25"),
        (paired([1, 0], [0, 0]), {"null": 0.5}, "can only test 0; got null=0.5"),
        ([None], {}, "No outcome is left"),
    ],
)
def test_invalid_proportion_input_raises(x, options, message):
    with pytest.raises(ValueError, match=message):
        proportion_test(x, **options)


def test_default_null_proportion_is_one_half():
    assert proportion_test(9, None, n=10).pvalue == approx(22 / 1024)


def test_paired_table_reports_the_difference_in_proportions():
    result = proportion_test([[36, 12], [2, 0]])
    assert (result.estimate, *result.interval) == approx(
        (0.2, 0.056930, 0.340428), abs=5e-7
    )
    assert result.pvalue == approx(2 * (1 + 14 + 91) / 2**14)


@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
def test_no_discordant_pair_gives_a_pvalue_of_one(alternative):
    result = proportion_test(paired([1, 0, 1], [1, 0, 1]), alternative=alternative)
    assert (result.estimate, result.pvalue) == (0, 1)
    assert result.interval.low < 0 < result.interval.high
    assert "No pair was discordant." in write_up(result)


def test_paired_one_sided_interval_is_open_to_the_limit():
    table = [[36, 12], [2, 0]]
    low, high = proportion_test(table, confidence_level=0.9).interval
    assert proportion_test(table, alternative="greater").interval == approx((low, 1))
    assert proportion_test(table, alternative="less").interval == approx((-1, high))


def test_nullable_comparison_keeps_missing_values_missing():
    table = pd.DataFrame({"a": [185, 170, None, 190], "b": [170, None, 181, 182.5]})
    is_tall = table.convert_dtypes() > 180
    single = proportion_test(is_tall["a"])
    assert (single.n_yes, single.n, single.n_missing) == (2, 3, 1)
    pairs = proportion_test(paired("a", "b", data=is_tall))
    assert (pairs.estimate, pairs.n, pairs.n_missing) == (0.5, 2, 2)
