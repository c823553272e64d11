import numpy as np
import pandas as pd
import pytest
from pytest import approx

from companion import log_likelihood, log_scale, paired, sign_test, t_test, write_up

X = [1.4, 0.9, 2.6, 1.8, 1.1, 3.9, 1.3, 2.2]


def test_geometric_mean_test_matches_r():
    result = t_test(log_scale(X))  # R: t.test(log(x))
    actual = result.estimate, *result.interval, result.pvalue
    assert actual == approx((1.707772, 1.138979, 2.560615, 0.0167426), abs=5e-7)
    assert log_scale(log_scale(X)).values == approx(np.log(X))


def test_the_null_and_the_paragraph_are_in_the_original_units():
    result = t_test(log_scale([10.2, 11.1, 10.4, 10.9, 10.3, 10.7]), 10)
    text = write_up(result, name="time", unit="s")
    assert "geometric mean time was 10.595 s" in text
    assert "significantly above 10 s" in text


def test_pairs_become_ratios_without_a_unit():
    pairs = log_scale(paired([2, 6, 16, None], [1, 3, 2, 5]))
    assert t_test(pairs).estimate == approx(32 ** (1 / 3))
    text = write_up(t_test(pairs), unit="kg")
    assert "geometric mean of 5.77 kg" in text  # the cube root of 2 x 6 x 16
    assert "ratio (first divided by second) was 3.17 (" in text


def test_open_and_extreme_bounds_are_formatted():
    assert " or less" in write_up(t_test(log_scale(X), alternative="less"))
    assert "4.77e-20 to 4.19e+22" in write_up(t_test(log_scale([1, 2000])))  # R


def test_equal_ratios_tie():
    before = np.array([1.2, 2.3, 3.1, 830.7])
    pairs = log_scale(paired((before * 1.1).round(2), before))
    with pytest.raises(ValueError, match=r"every ratio is 1\.1,"):
        t_test(pairs)
    assert sign_test(log_scale([1e-12, 2e-12, 3e-12, 1]), 2e-12).n_tied == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: log_scale(pd.Series([1, 0, -2], name="pb")), "'pb' has 2 values at"),
        (lambda: log_scale(paired([1, 2], [1, -3])), "'second' has 1 value.*-3"),
        (lambda: t_test(log_scale(X), 0), "log scale, null must be above zero"),
        (lambda: paired(log_scale(X), log_scale(X)), "Pair the values first"),
        (lambda: log_likelihood(log_scale(X), 1, 1), "logs or for the values"),
    ],
)
def test_invalid_log_scale_input_raises(call, message):
    with pytest.raises(ValueError, match=message):
        call()
