from fractions import Fraction
from math import comb, inf

import numpy as np
import pytest
from pytest import approx

from companion import paired, sign_flip_test, sign_test, signed_rank_test, write_up


@pytest.mark.parametrize("n", [6, 7, 8, 9, 20, 55, 400])
def test_the_medians_interval_is_the_narrowest_that_reaches_its_level(n):
    def coverage(rank):
        return 1 - Fraction(2 * sum(comb(n, k) for k in range(rank)), 2**n)

    low, high = sign_test(np.arange(1, n + 1)).interval
    assert high == n + 1 - low
    assert coverage(int(low)) >= 0.95 > coverage(int(low) + 1)


def test_five_values_cannot_give_a_two_sided_95_percent_interval():
    x = [3, 1, 4, 2, 5]
    result = sign_test(x)
    assert result.interval == (-inf, inf)
    assert "too few values" in repr(result)
    assert "too few values" in write_up(result)
    assert sign_test(x, confidence_level=0.9).interval == (1, 5)
    assert sign_test(x, alternative="greater").interval == (1, inf)


def test_differences_that_equal_the_null_apart_from_rounding_are_ties():
    pairs = paired([37.1, 36.7, 38.3, 37.2, 36.0], [37.0, 36.6, 38.2, 37.0, 36.2])
    result = sign_test(pairs, null=0.1)
    assert (result.n_above, result.n_below, result.n_tied) == (1, 1, 3)
    assert result.estimate == 0.1


def test_outlier_does_not_create_ties():
    assert sign_test([0.001, 0.002, 0.003, 1e30]).n_above == 4


def test_sign_test_accepts_constant_differences():
    before = np.arange(360, 368) / 10
    result = sign_test(paired(before + 0.1, before))
    assert result.pvalue == approx(2 / 2**8)
    assert "0.1 to 0.1, as so many values tie" in repr(result)


def test_all_ties_raise():
    with pytest.raises(ValueError, match="Every value equals the null value 2"):
        sign_test([2, 2, 2], null=2)


@pytest.mark.parametrize(
    ("x", "phrase"),
    [
        ([12, 14, 15, 19, 40000], "The median was 15 ("),
        ([1.5] * 5 + [12.5, 30, 8000.123], "was 1.50 (95% CI 1.50 to 8000.12"),
        ([1.26, 1.31, 1.42, 1.55, 1.77, 900.1234, -700.1234], "was 1.42 ("),
        ([-2, -1, 1, 1, 2] + [0] * 11, "compatible with only a median of 0."),
        ([2.5] * 15 + [12.5, 30, 8000], "was 2.5 (95% CI 2.5 to 2.5"),
    ],
)
def test_outlier_does_not_coarsen_median_rounding(x, phrase):
    assert phrase in write_up(sign_test(x))


def test_tied_sample_conclusion_compares_counts():
    text = write_up(sign_test([3] + [4] * 25 + [5] * 9, 4))
    assert "The median was 4 (" in text and "was significantly" not in text
    assert "values above 4 significantly outnumbered those below" in text


@pytest.mark.parametrize("method", [sign_test, sign_flip_test, signed_rank_test])
def test_a_proportion_as_the_null_of_zeros_and_ones_is_refused(method):
    x = [1] * 5 + [0] * 15
    with pytest.raises(ValueError, match=r"Use proportion_test\(x, 0.25\)"):
        method(x, 0.25)
    assert method(x, 0.5).pvalue == approx(0.04138947)  # R: binom.test(5, 20)


def test_sign_test_of_million_values_matches_normal_approximation():
    result = sign_test(np.arange(1_000_000), null=499_019.5)
    assert result.pvalue == approx(0.05, abs=2e-4)  # 1.96 standard errors off centre
