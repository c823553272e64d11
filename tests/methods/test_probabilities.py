import numpy as np
import pandas as pd
import pytest
from pytest import approx

from companion import probability, proportion_test

FIRST, SECOND = np.indices((6, 6)).reshape(2, -1) + 1  # every throw of two dice


def test_two_dice_probabilities():
    assert probability(FIRST + SECOND == 7) == approx(1 / 6)
    assert probability(FIRST + SECOND == 8, given=FIRST > 4) == approx(2 / 12)
    assert probability(FIRST > 4, given=FIRST + SECOND == 8) == approx(2 / 5)


def test_nullable_booleans_without_missing_values():
    assert probability(pd.Series([1, 2, 3, 4], dtype="Int64") > 3) == 0.25


def test_a_missing_value_compared_with_a_threshold_is_not_counted():
    heights = pd.Series([172.5, None, 184.0, 190.0, 165.0]).convert_dtypes()
    ages = pd.Series([30, 40, None, 50, 60], heights.index).convert_dtypes()
    assert probability(heights > 180) == 2 / 4
    assert probability(heights > 180, given=ages > 20) == 1 / 3
    assert probability(np.ma.masked_equal([1, 2, 0], 2) > 0) == 1 / 2
    result = proportion_test(heights > 180)
    assert (result.estimate, result.n, result.n_missing) == (2 / 4, 4, 1)


@pytest.mark.parametrize(
    ("event", "given", "message"),
    [
        (FIRST, None, "True and False"),
        (FIRST > 3, SECOND, "given must be"),
        (FIRST > 3, FIRST > 6, "no rows"),
        ([], None, "no rows"),
        (pd.Series([True, False]), pd.Series([True, False]), "one table"),
        (FIRST > 3, [True, False], "same rows"),
        (pd.Series([True, False]), pd.Series([True, False], [1, 0]), "same rows"),
    ],
)
def test_invalid_event_or_given_raises(event, given, message):
    with pytest.raises(ValueError, match=message):
        probability(event, given=given)
