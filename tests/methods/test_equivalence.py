from math import inf

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from companion import equivalence_test, log_scale, write_up

X = [0.3, -0.2, 0.1, 0.4, -0.1, 0, 0.2, -0.3, 0.1, 0.2]


def test_pvalue_is_larger_one_sided_pvalue():
    result = equivalence_test(X, -0.25, 0.25)
    assert result.pvalue == approx(0.0150586, abs=5e-8)  # R
    text = write_up(result)
    assert "90% CI" in text and "5% level, this was shown" in text


@settings(derandomize=True, deadline=None)
@given(st.floats(-0.5, 0.5), st.floats(0.01, 1), st.sampled_from([0.01, 0.05, 0.3]))
def test_significant_iff_interval_is_inside_bounds(low, span, alpha):
    result = equivalence_test(X, low, low + span, alpha=alpha)
    is_inside = low < result.interval.low and result.interval.high < low + span
    assert (result.pvalue < alpha) == is_inside == ("not" not in write_up(result))


@pytest.mark.parametrize(
    ("bounds", "alpha", "message"),
    [
        ((1, -1), 0.05, "low must be below"),
        ((-1, 1), 0.95, "alpha must be below"),
        ((-inf, inf), 0.05, "nothing to test"),
        ((inf, inf), 0.05, "low must be a finite"),
        ((np.nan, 1), 0.05, "low must be a finite"),
    ],
)
def test_invalid_bounds_or_alpha_raise(bounds, alpha, message):
    with pytest.raises(ValueError, match=message):
        equivalence_test(X, *bounds, alpha=alpha)


@pytest.mark.parametrize(
    ("bounds", "margin", "alternative", "side"),
    [((-0.1, inf), -0.1, "greater", "above"), ((-inf, 0.25), 0.25, "less", "below")],
)
def test_infinite_bound_tests_noninferiority(bounds, margin, alternative, side):
    result = equivalence_test(X, *bounds, alpha=0.025)
    expected = stats.ttest_1samp(X, margin, alternative=alternative)
    assert result.pvalue == approx(expected.pvalue)
    assert result.interval == approx(tuple(expected.confidence_interval(0.975)))
    text = write_up(result)
    assert f"was shown to lie {side} the non-inferiority margin of {margin}" in text
    assert "one-sided 97.5% CI" in text and "At the 2.5% level" in text


@pytest.mark.parametrize("low", [0, -inf])
def test_open_lower_bound_on_the_log_scale(low):
    result = equivalence_test(log_scale(np.exp(X)), low, np.exp(0.25))
    assert result.is_noninferiority and result.interval.low == 0
    assert result.pvalue == approx(0.0150586, abs=5e-8)  # R
