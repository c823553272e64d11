"""Every method against R, on the simulated samples of tests/r/reference.R."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import companion

DIRECTORY = Path(__file__).parent
SAMPLES = pd.read_csv(DIRECTORY / "samples.csv")
SAMPLES["x"] = [np.array(text.split(), float) for text in SAMPLES["x"]]
ROWS = list(SAMPLES.itertuples())
PLANS = list(pd.read_csv(DIRECTORY / "plans.csv").itertuples())


every_sample = pytest.mark.parametrize(
    "reference", ROWS, ids=lambda reference: f"{reference.shape}-{reference.x.size}"
)


def approx_tuple(*expected):
    return approx(expected, rel=1e-8, abs=1e-11)


def test_the_samples_vary_in_size_shape_and_ties():
    assert len(ROWS) >= 200
    assert len({reference.x.size for reference in ROWS}) >= 30
    assert SAMPLES["shape"].nunique() >= 7
    assert sum((reference.x == reference.null).any() for reference in ROWS) >= 50


@every_sample
def test_deterministic_methods_match_r(reference):
    options = {
        "alternative": reference.alternative,
        "confidence_level": reference.level,
    }

    t = companion.t_test(reference.x, reference.null, **options)
    assert (t.statistic, *t.interval) == approx_tuple(
        reference.t, reference.t_low, reference.t_high
    )
    assert t.pvalue == approx(reference.t_p, rel=1e-8, abs=0)
    assert t.cohens_d_interval == approx((reference.d_low, reference.d_high), abs=1e-7)

    signs = companion.sign_test(reference.x, reference.null, **options)
    assert signs.pvalue == approx(reference.sign_p, rel=1e-8, abs=0)
    assert signs.proportion_interval == approx_tuple(
        reference.share_low, reference.share_high
    )
    assert signs.estimate == approx(reference.median)
    assert signs.interval == approx_tuple(reference.median_low, reference.median_high)

    ratio = companion.likelihood_test(
        reference.x,
        reference.null,
        method="asymptotic",
        confidence_level=reference.level,
    )
    assert ratio.log_likelihood == approx(reference.peak, rel=1e-8)
    assert ratio.pvalue == approx(reference.ratio_p, rel=1e-6, abs=0)
    assert ratio.interval == approx_tuple(reference.profile_low, reference.profile_high)

    exact = companion.likelihood_test(reference.x, reference.null, **options)
    assert (exact.pvalue, *exact.interval) == approx_tuple(
        reference.t_p, reference.t_low, reference.t_high
    )

    ranks = companion.signed_rank_test(reference.x, reference.null, **options)
    assert ranks.pvalue == approx(reference.rank_p, rel=1e-8, abs=0)
    assert (ranks.statistic, ranks.estimate) == approx_tuple(
        reference.v, reference.pseudomedian
    )
    assert ranks.interval == approx_tuple(reference.rank_low, reference.rank_high)

    proportion = companion.proportion_test(reference.x > 0, 0.3, **options)
    assert (proportion.pvalue, *proportion.interval) == approx_tuple(
        reference.yes_p, reference.yes_low, reference.yes_high
    )

    equivalence = companion.equivalence_test(reference.x, -1, 0.8)
    assert (equivalence.pvalue, equivalence.interval.low) == approx_tuple(
        reference.within_p, reference.within_low
    )

    if reference.alternative != "two-sided":
        bounds = (
            (reference.null, np.inf)
            if reference.alternative == "greater"
            else (-np.inf, reference.null)
        )
        margin = companion.equivalence_test(
            reference.x, *bounds, alpha=1 - reference.level
        )
        assert (margin.pvalue, *margin.interval) == approx_tuple(
            reference.t_p, reference.t_low, reference.t_high
        )

    prediction = companion.prediction_interval(
        reference.x, confidence_level=reference.level
    )
    assert prediction.interval == approx_tuple(reference.new_low, reference.new_high)


@every_sample
def test_summary_and_log_scale_match_r(reference):
    options = {
        "alternative": reference.alternative,
        "confidence_level": reference.level,
    }
    summary = companion.from_summary(
        n=reference.x.size, mean=reference.x.mean(), sd=reference.x.std(ddof=1)
    )
    t = companion.t_test(summary, reference.null, **options)
    assert (t.pvalue, *t.interval) == approx_tuple(
        reference.t_p, reference.t_low, reference.t_high
    )

    t = companion.t_test(
        companion.log_scale(np.exp(reference.x)), np.exp(reference.null), **options
    )
    assert (t.pvalue, *t.interval) == approx(
        (reference.t_p, *np.exp([reference.t_low, reference.t_high]))
    )


@every_sample
def test_sign_flip_test_matches_r(reference):
    result = companion.sign_flip_test(
        reference.x, reference.null, alternative=reference.alternative, rng=1
    )
    if result.exact:
        assert result.pvalue == approx(reference.flip_p, rel=1e-9, abs=0)
    else:
        assert reference.x.size > 40
        low, high = stats.binom(result.n_patterns, reference.flip_p).interval(0.9999)
        assert low <= result.n_extreme <= high


@every_sample
def test_bootstrap_matches_r(reference):
    for method in ("studentized", "percentile", "bca"):
        options = {"method": method, "n_resamples": 40_000, "rng": 1}
        if reference.x.size < 6:
            with pytest.raises(ValueError, match="too few"):
                companion.bootstrap(reference.x, **options)
            continue
        outer_low, inner_low, inner_high, outer_high = brackets = np.array(
            getattr(reference, method).split(), float
        )
        try:
            low, high = companion.bootstrap(reference.x, **options).interval
        except ValueError:
            assert np.ptp(brackets) > 1000  # R's is endless too
            continue
        tolerance = 1e-4  # R's ends were rounded
        assert outer_low - tolerance <= low <= inner_low + tolerance, method
        assert inner_high - tolerance <= high <= outer_high + tolerance, method


@every_sample
def test_cautious_bootstrap_spans_t_and_studentized_intervals(reference):
    if reference.x.size < 6:
        with pytest.raises(ValueError, match="too few"):
            companion.bootstrap(reference.x, method="cautious")
        return
    low, high = companion.bootstrap(
        reference.x, method="cautious", n_resamples=40_000, rng=1
    ).interval
    t_low, t_high = stats.ttest_1samp(reference.x, 0).confidence_interval()
    outer_low, _, _, outer_high = map(float, reference.studentized.split())
    assert min(t_low, outer_low) - 1e-4 <= low <= t_low + 1e-9
    assert t_high - 1e-9 <= high <= max(t_high, outer_high) + 1e-4


@every_sample
def test_grid_posterior_matches_r(reference):
    result = companion.grid_posterior(
        reference.x, stats.norm(0, 2), confidence_level=reference.level
    )
    expected = (reference.grid_mean, reference.grid_low, reference.grid_high)
    assert (result.mean, *result.interval) == approx(
        expected, abs=2e-3 * result.posterior_sd
    )
    logs = companion.log_scale(np.exp(reference.x))
    ratio = companion.grid_posterior(
        logs, stats.norm(0, 2), confidence_level=reference.level
    )
    assert np.log([ratio.estimate, *ratio.interval]) == approx(
        expected, abs=2e-3 * result.posterior_sd
    )


@pytest.fixture(scope="module")
def priors():
    """Return R's priors, with closed-form log densities in place of SciPy's.

    SciPy's argument checks would otherwise take most of the sampler's time.
    """
    mean_prior, sd_prior = stats.norm(0, 2), stats.halfnorm(scale=3)
    mean_peak, sd_peak = mean_prior.logpdf(0), sd_prior.logpdf(0)
    mean_prior.logpdf = lambda mean: mean_peak - (mean / 2) ** 2 / 2
    sd_prior.logpdf = lambda sd: np.where(sd < 0, -np.inf, sd_peak - (sd / 3) ** 2 / 2)
    return mean_prior, sd_prior


@every_sample
def test_sample_posterior_matches_r(reference, priors):
    result = companion.sample_posterior(reference.x, *priors, n_draws=100, rng=1)
    for name, expected in (("mean", reference.joint_mean), ("sd", reference.joint_sd)):
        error = result.diagnostics[name].mcse
        assert result.draws[name].mean() == approx(expected, abs=5 * error)


@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: str(plan.Index))
@pytest.mark.parametrize("sign", [1, -1])
def test_power_and_sample_size_match_r(plan, sign):
    one_sided = "greater" if sign > 0 else "less"
    options = {
        "effect": sign * plan.effect,
        "sd": 3,
        "alpha": plan.alpha,
        "alternative": "two-sided" if plan.alternative == "two.sided" else one_sided,
    }
    assert companion.power(plan.n, **options) == approx(plan.power, abs=1e-9)
    sample_size = companion.sample_size_for_power(power=plan.target_power, **options)
    assert sample_size == math.ceil(plan.required_n)
