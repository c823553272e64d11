import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from companion import estimate_proportion, paired, write_up

TABLE = [[36, 12], [2, 0]]
AFTER = pd.Series([1] * 48 + [0] * 2, name="after")
BEFORE = pd.Series([1] * 36 + [0] * 12 + [1] * 2, name="before")
YES_NO = {1: "yes", 0: "no"}


def test_estimate_proportion_has_wilson_interval_and_no_pvalue():
    result = estimate_proportion(9, n=10)
    assert result.interval == approx((0.595850, 0.982124), abs=5e-7)  # R's prop.test
    assert not hasattr(result, "pvalue")
    assert write_up(result) == (
        "The outcome was yes in 9 of 10 cases, a proportion of 0.900 "
        "(95% Wilson CI 0.596 to 0.982)."
    )


def test_wilson_interval_reaches_zero_and_one_exactly():
    assert estimate_proportion(0, n=7).interval.low == 0
    assert estimate_proportion(7, n=7).interval.high == 1


@pytest.mark.parametrize(
    "data",
    [
        TABLE,
        np.array(TABLE),
        paired(AFTER.to_numpy(), BEFORE),
        pd.crosstab(AFTER, BEFORE),
        pd.crosstab(AFTER == 1, BEFORE == 1),
        pd.crosstab(AFTER.map(YES_NO), BEFORE.map(YES_NO)),
        pd.DataFrame([[12, 36], [0, 2]], ["Yes", "No"], ["No", "Yes"]),
    ],
)
def test_every_form_of_pairs_gives_first_minus_second(data):
    result = estimate_proportion(data)
    assert (result.n, result.estimate) == (50, 0.2)
    assert result.interval == approx((0.056930, 0.340428), abs=5e-7)  # Newcombe 1998
    assert (result.first_proportion, result.second_proportion) == (0.96, 0.76)


def test_crosstab_keeps_names_and_may_lack_a_column():
    result = estimate_proportion(pd.crosstab(AFTER, 0 * BEFORE))
    assert (result.n, result.estimate) == (50, 0.96)
    assert "(after minus before) was 0.960" in write_up(result)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([0, 1, 7, 40, 10**9]), min_size=4, max_size=4).filter(any)
)
def test_transposing_a_table_negates_the_interval(cells):
    table = np.reshape(np.array(cells, np.int64), (2, 2))
    result = estimate_proportion(table)
    low, high = result.interval
    assert -1 <= low <= result.estimate <= high <= 1 and low < high
    assert estimate_proportion(table.T).interval == approx((-high, -low))
    assert "percentage points" in write_up(result)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([[1, 2], [3, -1]], "Each cell of a 2 x 2 table must be a whole number"),
        ([[1, 2], [3, 0.5]], "Each cell of a 2 x 2 table must be a whole number"),
        ([[True, False], [True, True]], "must be a single number"),
        ([[0, 0], [0, 0]], "no pairs"),
        (pd.DataFrame(TABLE), r"must be yes and no, not \[0, 1\]"),
        (pd.crosstab(AFTER + 1, BEFORE + 1), r"must be yes and no, not \[1, 2\]"),
        (pd.DataFrame({"a": [1, 0], "b": [1, 1]}), "must be yes and no"),
        ([[1, 2, 3], [4, 5, 6]], "one-dimensional"),
    ],
)
def test_invalid_tables_are_refused(table, message):
    with pytest.raises(ValueError, match=message):
        estimate_proportion(table)
