import math

import mpmath
import pytest
from pytest import approx

from companion import compute_bayes_factor, from_summary, write_up

SLEEP = [1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4]


def integrate_log_bf10(t, n, scale):
    """Evaluate equation 1 of Rouder et al. (2009) by mpmath's quadrature."""
    t, df = mpmath.mpf(t), n - 1

    def integrand(log_g):
        g = mpmath.exp(log_g)
        inflation = 1 + n * g * scale**2
        fit = ((1 + t**2 / df) / (1 + t**2 / (inflation * df))) ** (mpmath.mpf(n) / 2)
        return (
            fit * mpmath.exp(-1 / (2 * g)) / mpmath.sqrt(2 * mpmath.pi * g * inflation)
        )

    with mpmath.workdps(25):
        nodes = range(-8, 80, 4)
        return float(mpmath.log(mpmath.quad(integrand, nodes, maxdegree=4)))


def test_sleep_matches_r_and_names_the_prior():
    result = compute_bayes_factor(SLEEP)
    assert result.bf10 == approx(17.25888, abs=5e-6)  # BayesFactor::ttestBF
    assert result.bf01 == approx(1 / 17.25888)
    text = write_up(result)
    assert "17.3 times as likely under the two-sided alternative" in text
    assert "Cauchy distribution centred on 0 with scale 0.707" in text


def test_evidence_for_the_null_is_reported_as_such():
    text = write_up(compute_bayes_factor(SLEEP, 1.5))
    assert "times as likely under the null hypothesis of a mean of 1.5" in text


@pytest.mark.parametrize(
    ("t", "n", "scale"),
    [
        (0, 2, 1),
        (1e6, 2, 1),
        (3, 5, 1e-3),
        (2, 10**9, 100),
        (60, 50, 0.1),
        (900, 10**5, 1),
    ],
)
def test_extreme_inputs_match_mpmath(t, n, scale):
    sample = from_summary(n=n, mean=t / math.sqrt(n), sd=1)
    actual = compute_bayes_factor(sample, prior_scale=scale).log_bf10
    assert actual == approx(integrate_log_bf10(t, n, scale), rel=1e-9, abs=1e-9)


@pytest.mark.filterwarnings("error")
def test_factor_beyond_float_range_prints_from_its_log():
    result = compute_bayes_factor(from_summary(n=10**6, mean=3, sd=1))
    assert (result.bf10, result.bf01) == (math.inf, 0)
    assert f"e+{int(result.log_bf10 / math.log(10))} times" in write_up(result)


@pytest.mark.parametrize("scale", [0, -1, math.inf, "medium"])
def test_invalid_prior_scale_is_refused(scale):
    with pytest.raises(ValueError, match="prior_scale must be"):
        compute_bayes_factor(SLEEP, prior_scale=scale)
