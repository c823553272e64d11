"""The grid posterior against published values, mpmath and closed forms."""

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from companion import datasets, grid_posterior, paired, t_test

SIX = [188, 215, 204, 231, 197, 222]
WIDE = stats.norm(0, 300)


def make_normal_scores(n, mean=0.0):
    """A sample with exactly this mean, and a mean squared deviation of 1."""
    z = stats.norm.ppf((np.arange(n) + 0.5) / n)
    return mean + z / z.std()


def get_mean_and_interval(result):
    return np.array([result.mean, *result.interval])


@pytest.mark.studies
class TestRangeShift:
    @pytest.fixture
    def shifts(self):
        return datasets.range_shifts()["shift"]

    def test_default_grid(self, shifts):
        result = grid_posterior(shifts, stats.norm(0, 30))
        assert result.mode == pytest.approx(38.08, abs=0.005)
        assert get_mean_and_interval(result) == pytest.approx(
            [37.961, 26.775, 48.893], abs=0.0005
        )

    def test_textbook_grid(self, shifts):
        grid = np.linspace(-100, 200, 30_001)
        result = grid_posterior(shifts, stats.norm(0, 30), grid=grid)
        assert result.mode == pytest.approx(38.08)
        assert 0.01 * result.density.max() == pytest.approx(7.292396e-04, rel=1e-6)
        assert result.interval == pytest.approx((26.775, 48.893), abs=0.0005)

    @pytest.mark.parametrize(
        ("sd", "mean"),
        [(1, 0.498), (3, 4.564), (5, 12.529), (10, 29.076), (100, 39.202)],
    )
    def test_prior_sensitivity(self, shifts, sd, mean):
        result = grid_posterior(shifts, stats.norm(0, sd))
        assert result.mean == pytest.approx(mean, abs=0.0005)


def make_normal_prior(mean, sd):
    return stats.norm(mean, sd), lambda m: mp.npdf(m, mean, sd)


def make_cauchy_prior(centre, scale):
    return stats.cauchy(centre, scale), lambda m: 1 / (scale**2 + (m - centre) ** 2)


def make_breakpoints(centre, smallest, largest):
    steps = np.geomspace(smallest, largest, 2 + int(np.log10(largest / smallest)))
    return [*(centre - steps), centre, *(centre + steps)]


# The sample size, the prior, its density for mpmath, and the quadrature breakpoints.
HARD_CASES = {
    "two values": (2, *make_normal_prior(0, 1e6), make_breakpoints(0, 1, 1e7)),
    "heavy tails on both": (2, *make_cauchy_prior(3, 10), make_breakpoints(0, 1, 1e12)),
    "a million values": (
        10**6,
        *make_normal_prior(1, 5),
        make_breakpoints(0, 1e-3, 1e-2),
    ),
    "far narrower prior": (
        31,
        *make_normal_prior(5, 1e-7),
        make_breakpoints(5, 1e-7, 1e-6),
    ),
    "prior wins from afar": (
        31,
        *make_normal_prior(1e6, 1),
        make_breakpoints(1e6, 1, 10),
    ),
    "far from both": (10**6, *make_normal_prior(1, 1e-3), np.linspace(0.56, 0.58, 5)),
    "two modes": (31, *make_normal_prior(13, 1), np.linspace(-3, 21, 13)),
    "two narrow modes": (
        10**4,
        *make_normal_prior(7, 0.03548),
        np.linspace(0.5, 4.5, 41),
    ),
    "spike and slab": (
        31,
        *make_cauchy_prior(1, 1e-5),
        [*make_breakpoints(1, 1e-5, 100), -0.5, 0.5],
    ),
    "distant small mode": (
        4,
        *make_cauchy_prior(1e4, 1),
        make_breakpoints(0, 1, 1e7) + make_breakpoints(1e4, 1, 1e3),
    ),
    "bounded": (10, stats.uniform(-0.1, 0.5), lambda m: 1, [-0.1, 0.4]),
    "piled on a bound": (
        10**5,
        stats.expon(3),
        lambda m: mp.exp(-m),
        3 + np.array([0, 1e-5, 1e-4, 1e-3, 1e-2]),
    ),
    "corner": (
        5,
        stats.laplace(1, 0.3),
        lambda m: mp.exp(-abs(m - 1) / 0.3),
        [-12, 0, 1, 12],
    ),
    "steps with a gap": (
        5,
        stats.rv_histogram(([1, 0, 3], [-1, 0, 1, 2])).freeze(),
        lambda m: 1 if m < 0 else 0 if m < 1 else 3,
        [-1, 0, 1, 2],
    ),
}


@pytest.mark.parametrize("case", HARD_CASES)
def test_hard_posteriors_match_mpmath(case):
    n, prior, density, breakpoints = HARD_CASES[case]
    result = grid_posterior(make_normal_scores(n), prior)

    def compute_density(m):
        return density(m) * (1 + m**2) ** (-mp.mpf(n) / 2)

    # mpmath's tolerance is absolute, so the curve is brought to a height of about 1.
    peak = compute_density(mp.mpf(result.mode))

    def integrate_density(weight=lambda m: 1, end=np.inf):
        ends = sorted({min(float(point), end) for point in breakpoints})
        return mp.quad(
            lambda m: weight(m) * compute_density(m) / peak, ends, maxdegree=5
        )

    total = integrate_density()
    error = integrate_density(lambda m: (m - result.mean) / result.posterior_sd) / total
    variance = (
        integrate_density(lambda m: ((m - result.mean) / result.posterior_sd) ** 2)
        / total
    )
    assert float(error) == pytest.approx(0, abs=1e-4)
    assert float(variance) == pytest.approx(1, abs=2e-4)
    tails = [float(integrate_density(end=end) / total) for end in result.interval]
    assert tails == pytest.approx([0.025, 0.975], abs=2e-5)
    mode_candidates = [
        *breakpoints,
        *(result.mode + result.posterior_sd * np.array([-1e-3, 1e-3])),
    ]
    assert all(
        compute_density(mp.mpf(m)) < 1.00001 * peak
        for m in mode_candidates
        if prior.pdf(m) > 0
    )


@pytest.mark.parametrize(
    "prior",
    [
        stats.beta(0.5, 0.5),
        stats.beta(0.1, 0.1, loc=0.1, scale=0.7),
        stats.gamma(0.1),
        stats.gamma(0.001, scale=1000),
        stats.dgamma(0.3),
    ],
)
def test_priors_with_poles_match_quadrature(prior):
    """The reference integrates over the prior's quantiles, which avoids the pole."""
    result = grid_posterior(make_normal_scores(6, mean=1), prior)

    def integrate_density(power, start=1e-12):
        def compute_density(level):
            m = prior.ppf(level)
            return m**power * (1 + (m - 1) ** 2) ** -3

        levels = np.linspace(start, 1 - 1e-12, 40_001)
        return integrate.simpson(compute_density(levels), x=levels)

    assert result.mean == pytest.approx(
        integrate_density(1) / integrate_density(0), abs=1e-4
    )
    above = integrate_density(0, prior.cdf(0.5)) / integrate_density(0)
    assert result.probability_above(0.5) == pytest.approx(above, abs=1e-4)


def test_newer_scipy_distributions_and_a_rare_narrow_component():
    parts = [stats.Normal(mu=1.5, sigma=0.001), stats.Normal(mu=37, sigma=100)]
    result = grid_posterior(
        make_normal_scores(5), stats.Mixture(parts, weights=[0.01, 0.99])
    )
    means = np.linspace(-60, 60, 240_001)
    prior = 0.01 * stats.norm.pdf(means, 1.5, 0.001) + 0.99 * stats.norm.pdf(
        means, 37, 100
    )
    expected = np.average(means, weights=prior * (1 + means**2) ** -2.5)
    assert result.mean == pytest.approx(expected, abs=1e-4)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(2, 200), st.sampled_from([0.5, 0.8, 0.95, 0.99]), st.integers(0, 99))
def test_a_flat_prior_gives_the_t_interval(n, level, seed):
    x = np.random.default_rng(seed).exponential(size=n)
    result = grid_posterior(x, stats.uniform(-1e8, 2e8), confidence_level=level)
    expected = stats.ttest_1samp(x, 0, alternative="greater")
    low, high = stats.ttest_1samp(x, 0).confidence_interval(level)
    assert result.interval == pytest.approx((low, high), abs=2e-4 * (high - low))
    assert result.probability_above(0) == pytest.approx(1 - expected.pvalue, abs=2e-5)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.integers(-250, 250),
    st.sampled_from([0, 1e3, -1e9, 1e11]),
    st.sampled_from([-1, 1]),
)
def test_posterior_is_equivariant_to_scale_offset_and_sign(exponent, offset, sign):
    scale = sign * 10.0**exponent
    prior = stats.norm(offset * scale, 300 * abs(scale))
    result = grid_posterior((np.array(SIX) + offset) * scale, prior)
    actual = np.sort(get_mean_and_interval(result) / scale - offset)
    assert actual == pytest.approx([192.314373, 209.332647, 226.103255], abs=1e-3)
    assert np.trapezoid(result.density, result.grid) == pytest.approx(1)


def test_a_posterior_too_narrow_for_floats_is_refused():
    x = 1e15 + np.arange(100_000) % 7
    with pytest.raises(ValueError, match="Subtract a baseline"):
        grid_posterior(x, stats.norm(1e15, 10))


def test_prior_underflow_near_the_sample_mean_raises():
    """SciPy gives laplace a log density of -inf beyond 745, or else the right one."""
    prior = stats.laplace()
    x = make_normal_scores(2000, mean=1e4)
    if np.isfinite(prior.logpdf(1e4)):
        assert grid_posterior(x, prior).mean == pytest.approx(1e4, abs=0.01)
    else:
        with pytest.raises(ValueError, match="too small for SciPy"):
            grid_posterior(x, prior)
    assert abs(grid_posterior(x[::100], prior).mean) < 0.01


def test_prior_underflow_that_affects_only_mean_raises():
    with pytest.raises(ValueError, match="too small for SciPy"):
        grid_posterior(1e200 * np.array([1, 5, 3, 9, 2]), stats.norm())


class TestUserGrid:
    def test_truncating_grid_raises(self):
        with pytest.raises(ValueError, match=r"cuts the posterior off.*89\.2%"):
            grid_posterior(SIX, WIDE, grid=np.linspace(-100, 200, 3001))

    def test_grid_that_omits_a_mode_raises(self):
        grid = np.linspace(-3, 3.5, 1000)
        with pytest.raises(ValueError, match="cuts the posterior off"):
            grid_posterior(make_normal_scores(31), stats.norm(13, 1), grid=grid)

    def test_grid_outside_prior_support_raises(self):
        with pytest.raises(ValueError, match="cuts the posterior off"):
            grid_posterior(SIX, stats.uniform(0, 300), grid=[-3, -2, -1])

    @pytest.mark.parametrize("grid", [np.arange(0, 400, 10), [-1e9, 0, 1e9]])
    def test_coarse_grid_raises(self, grid):
        with pytest.raises(ValueError, match="too coarse"):
            grid_posterior(SIX, WIDE, grid=grid)

    def test_uneven_and_unordered_points_are_weighted_by_their_spacing(self):
        grid = np.concatenate([np.arange(205, 400, 0.5), np.arange(0, 205, 0.02)])
        result = grid_posterior(SIX, WIDE, grid=grid)
        assert get_mean_and_interval(result) == pytest.approx(
            [209.333, 192.314, 226.103], abs=0.02
        )
        assert result.grid.tolist() == sorted(grid)

    @pytest.mark.parametrize(
        "grid", [range(10**12), range(10**30), np.broadcast_to(1.0, (2, 10**8))]
    )
    def test_oversized_grid_raises_before_allocation(self, grid):
        with pytest.raises(ValueError, match="limit is a million"):
            grid_posterior(SIX, WIDE, grid=grid)

    @pytest.mark.parametrize(
        "grid", [1000, np.array(5), [], [1, 1, 1], [0, 1, np.nan], "abc", np.eye(3)]
    )
    def test_malformed_grid_raises(self, grid):
        with pytest.raises(ValueError, match="one row of finite"):
            grid_posterior(SIX, WIDE, grid=grid)


@pytest.mark.parametrize(
    ("prior", "cause"),
    [
        ((0, 30), "continuous SciPy"),
        (stats.norm, "parameters"),
        (stats.poisson(200), "continuous"),
        (stats.norm([0, 1], 30), "single number"),
        (stats.multivariate_normal([0, 0]), "single number"),
        (stats.norm(0, -1), "positive scale"),
        (stats.norm(np.nan, 1), "finite parameters"),
    ],
)
def test_invalid_prior_raises(prior, cause):
    with pytest.raises(ValueError, match=cause):
        grid_posterior(SIX, prior)


def test_missing_values_and_pairs_are_accepted():
    result = grid_posterior([*SIX, None], WIDE)
    assert result.to_frame().loc[0, ["n", "n_missing"]].tolist() == [6, 1]
    assert result.prior is WIDE
    pairs = paired(SIX, [180, 210, 205, 220, 190, 221])
    assert grid_posterior(pairs, WIDE).mode == pytest.approx(
        t_test(pairs).estimate, abs=0.01
    )
    with pytest.raises(ValueError, match="no variation"):
        grid_posterior([3, 3, 3], WIDE)
    with pytest.raises(ValueError, match=r"write 0\.95"):
        grid_posterior(SIX, WIDE, confidence_level=95)
