import re

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from companion import likelihood_test, log_likelihood, profile_log_likelihood, write_up

X = np.array([168.0, 172, 179, 181.5])


@pytest.mark.parametrize(("method", "rate"), [("exact", 0.05), ("asymptotic", 0.15)])
def test_false_positive_rate_matches_coverage(method, rate):
    samples = np.random.default_rng(1).normal(size=(3000, 3))
    results = [likelihood_test(x, method=method) for x in samples]
    actual = np.mean([result.pvalue < 0.05 for result in results])
    assert actual == approx(1 - results[0].coverage, abs=0.012)
    assert actual == approx(rate, abs=0.012)


@pytest.mark.parametrize(
    ("options", "pvalue", "verdict"),
    [
        ({}, "0.090", "did not differ significantly"),
        ({"method": "asymptotic"}, "0.045", "was significantly above"),
    ],
)
def test_attributes_repr_and_paragraph_share_one_pvalue(options, pvalue, verdict):
    result = likelihood_test([1.2, 2.9, 0.1, 3.8, 0.2], **options)
    assert f"{result.pvalue:.3f}" == pvalue
    assert verdict in write_up(result)
    for text in repr(result), write_up(result):
        assert re.findall(r"p = (\d\.\d{3})", text) == [pvalue]


def test_unknown_method_lists_the_choices():
    with pytest.raises(ValueError, match="'exact', 'asymptotic'"):
        likelihood_test(X, method="wald")


def test_log_likelihood_sums_log_densities_and_broadcasts():
    means, sds = np.array([[160], [175], [190]]), np.array([2, 8])
    expected = stats.norm.logpdf(X[:, None, None], means, sds).sum(axis=0)
    assert log_likelihood(X, means, sds) == approx(expected)
    assert type(log_likelihood(X, 175, 8)) is float


@pytest.mark.parametrize("x", [[3.0], [3.0, 3.0]])
def test_log_likelihood_accepts_constant_sample(x):
    assert log_likelihood(x, 1, 2) == approx(stats.norm.logpdf(x, 1, 2).sum())


@pytest.mark.parametrize("mean", [0, 170, 175.125])
def test_profile_maximizes_over_sd(mean):
    _, best = stats.norm.fit(X, floc=mean)
    expected = stats.norm.logpdf(X, mean, best).sum()
    assert profile_log_likelihood(X, mean) == approx(expected)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_a_change_of_units_adds_a_constant(scale):
    change = -X.size * np.log(scale)
    scaled = log_likelihood(X * scale, 170 * scale, 8 * scale)
    assert scaled - change == approx(log_likelihood(X, 170, 8))
    scaled = profile_log_likelihood(X * scale, 170 * scale)
    assert scaled - change == approx(profile_log_likelihood(X, 170))


@pytest.mark.parametrize(
    ("mean", "sd", "message"),
    [(0, [0, 1], "above zero"), (np.nan, 1, "mean must"), (0, "1", "sd must")],
)
def test_invalid_mean_or_sd_raises(mean, sd, message):
    with pytest.raises(ValueError, match=message):
        log_likelihood(X, mean, sd)
