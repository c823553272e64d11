"""The sampler against quadrature and simulation-based calibration."""

import numpy as np
import pytest
from scipy import signal, stats

from companion import datasets, grid_posterior, sample_posterior, t_test
from companion.mcmc import diagnose, metropolis, posterior

SIX = np.array([188, 215, 204, 231, 197, 222])
WIDE = stats.norm(0, 300)
PERCENTS = ["2.5%", "25%", "50%", "75%", "97.5%"]


def make_normal_scores(n):
    """A sample with a mean of 0 and a mean squared deviation of 1."""
    z = stats.norm.ppf((np.arange(n) + 0.5) / n)
    return z / z.std()


@pytest.fixture(scope="module")
def posterior_of_six():
    return sample_posterior(SIX, WIDE, rng=1)


@pytest.mark.studies
def test_range_shift_matches_quadrature():
    shifts = datasets.range_shifts()["shift"]
    table = sample_posterior(
        shifts, stats.norm(0, 30), stats.t(3, 0, 38.7), rng=1
    ).summary()
    assert list(table) == ["mean", "mcse", "sd", *PERCENTS, "ess", "r_hat"]
    assert (table["ess"] > 6000).all()
    assert (table["r_hat"] < 1.01).all()
    errors = table["mean"] - [37.950, 31.603, -156.70]
    assert (errors.abs() < 4 * table["mcse"]).all()
    assert table["sd"].iloc[:2].tolist() == pytest.approx([5.629, 4.213], rel=0.025)
    exact = [
        [26.723, 34.255, 37.994, 41.694, 48.926],
        [24.639, 28.621, 31.163, 34.097, 41.090],
    ]
    assert table[PERCENTS].to_numpy()[:2] == pytest.approx(np.array(exact), abs=0.35)


def make_edges(low, high, size=600):
    return np.linspace(low, high, size)


def make_sinh_edges(smallest, largest):
    limit = np.arcsinh(largest / smallest)
    return smallest * np.sinh(make_edges(-limit, limit, 1500))


# The sample's size, both priors, and cells that cover the mean and the log SD.
HALF_CAUCHY = stats.halfcauchy(0, 2)
HARD_CASES = {
    "two values": (
        2,
        stats.norm(0, 30),
        HALF_CAUCHY,
        make_sinh_edges(0.1, 200),
        make_edges(-3, 9),
    ),
    "a deep funnel": (
        2,
        stats.norm(0, 1e6),
        stats.uniform(0, 1e4),
        make_sinh_edges(0.1, 1e5),
        make_edges(-3, np.log(1e4)),
    ),
    "a million values": (
        10**6,
        stats.norm(5, 1),
        HALF_CAUCHY,
        make_edges(-0.01, 0.01),
        make_edges(-0.01, 0.01),
    ),
    "far from both": (
        10**6,
        stats.norm(1, 1e-3),
        HALF_CAUCHY,
        make_edges(0.56, 0.58),
        make_edges(0.13, 0.15),
    ),
    "prior wins from afar": (
        31,
        stats.norm(1e6, 1),
        HALF_CAUCHY,
        1e6 + make_edges(-6, 6),
        make_edges(13, 15),
    ),
    "two modes": (
        31,
        stats.norm(13, 1),
        HALF_CAUCHY,
        make_edges(-2, 18),
        make_edges(-1, 4),
    ),
    "two narrow modes": (
        10**4,
        stats.norm(7, 0.03548),
        HALF_CAUCHY,
        make_edges(0.5, 4.5, 2000),
        make_edges(0, 1.6, 1000),
    ),
    "modes far apart": (
        3,
        stats.t(4, 1000),
        HALF_CAUCHY,
        np.union1d(make_sinh_edges(0.1, 1e4), 1000 + make_sinh_edges(0.1, 1e4)),
        make_edges(-3, 11),
    ),
    "piled on a bound": (
        31,
        stats.uniform(3, 1),
        HALF_CAUCHY,
        make_edges(3, 4),
        make_edges(0, 3),
    ),
    "an infinite spike": (
        5,
        stats.gamma(0.5),
        HALF_CAUCHY,
        np.geomspace(1e-12, 20, 1000),
        make_edges(-2, 4),
    ),
    "the SD's prior in conflict": (
        31,
        stats.norm(2, 1),
        stats.lognorm(0.01, scale=100),
        make_edges(-4, 8),
        make_edges(4.5, 4.7),
    ),
}


@pytest.mark.parametrize("case", HARD_CASES)
def test_hard_posteriors_match_quadrature(case):
    n, mean_prior, sd_prior, mean_edges, log_sd_edges = HARD_CASES[case]
    means = (mean_edges[1:, None] + mean_edges[:-1, None]) / 2
    sds = np.exp((log_sd_edges[1:] + log_sd_edges[:-1]) / 2)
    logs = (
        mean_prior.logpdf(means)
        + np.log(np.diff(mean_edges))[:, None]
        + sd_prior.logpdf(sds)
        - (n - 1) * np.log(sds)
        - n * (1 + means**2) / (2 * sds**2)
    )
    masses = np.exp(logs - logs.max())
    masses /= masses.sum()

    draws = sample_posterior(make_normal_scores(n), mean_prior, sd_prior, rng=2).draws
    levels = [0.025, 0.1, 0.3, 0.5, 0.7, 0.9, 0.975]
    for actual, ends, marginal in [
        (draws["mean"], mean_edges, masses.sum(axis=1)),
        (np.log(draws["sd"]), log_sd_edges, masses.sum(axis=0)),
    ]:
        below = np.interp(np.quantile(actual, levels), ends[1:], marginal.cumsum())
        assert below == pytest.approx(levels, abs=0.015)


@pytest.mark.parametrize(
    "prior",
    [
        lambda: stats.gamma(0.1),
        lambda: stats.Mixture(  # which SciPy 1.14 lacks
            [stats.Normal(mu=-0.5, sigma=1e-4), stats.Normal(mu=37, sigma=100)],
            weights=[1e-4, 1 - 1e-4],
        ),
    ],
    ids=["infinite spike", "rare narrow spike"],
)
def test_spike_mass_matches_grid_posterior(prior):
    """Under a 1 / sigma prior the two methods have the same posterior."""
    x, prior = make_normal_scores(5) + 0.5, prior()
    draws = sample_posterior(x, prior, stats.loguniform(1e-3, 1e6), rng=1).draws["mean"]
    exact = grid_posterior(x, prior)
    for threshold in (-0.501, -0.499, 0.01, 0.5):
        assert np.mean(draws > threshold) == pytest.approx(
            exact.probability_above(threshold), abs=0.012
        )
    mass = exact.probability_above(-0.501) - exact.probability_above(-0.499)
    assert np.mean(abs(draws + 0.5) < 0.001) == pytest.approx(mass, rel=0.4)


def test_simulation_based_calibration():
    """Truths drawn from the priors must fall uniformly among the posterior draws."""
    rng = np.random.default_rng(3)
    mean_prior, sd_prior = stats.t(4, 1, 2), stats.lognorm(0.7)
    # Closed forms, up to a constant: SciPy's argument checks would dominate the time.
    mean_prior.logpdf = lambda mean: -2.5 * np.log1p(((mean - 1) / 2) ** 2 / 4)
    sd_prior.logpdf = lambda sd: -np.log(sd) - (np.log(sd) / 0.7) ** 2 / 2
    ranks = []
    for _ in range(80):
        mean, sd = mean_prior.rvs(random_state=rng), sd_prior.rvs(random_state=rng)
        x = rng.normal(mean, sd, size=3)
        draws = sample_posterior(x, mean_prior, sd_prior, n_draws=200, rng=rng).draws
        # The likelihood's rank would expose a sampler that ignored the data.
        fits = stats.norm.logpdf(x[:, None], draws["mean"][0], draws["sd"][0]).sum(0)
        fit = stats.norm.logpdf(x, mean, sd).sum()
        ranks.append(
            [
                np.mean(draws["mean"] < mean),
                np.mean(draws["sd"] < sd),
                np.mean(fits < fit),
            ]
        )
    for column in np.transpose(ranks):
        assert stats.kstest(column, "uniform").pvalue > 0.01


def test_log_density_is_prior_times_likelihood_on_the_log_sd_scale():
    fit = sample_posterior(SIX, WIDE, stats.t(3, scale=20), rng=1)
    mean, sd, actual = (draws[:, 7] for draws in fit.draws.values())
    prior = WIDE.pdf(mean) * 2 * stats.t.pdf(sd, 3, scale=20) * sd
    likelihood = stats.norm.pdf(SIX[:, None], mean, sd).prod(axis=0)
    assert actual == pytest.approx(np.log(prior * likelihood))


def test_proposal_beyond_float_range_is_rejected(monkeypatch):
    draw_points = metropolis.MixtureProposal.draw_points

    def draw_with_overflow(mixture, components, rng):
        points = draw_points(mixture, components, rng)
        points[1, :2] = 5000, -5000
        return points

    monkeypatch.setattr(metropolis.MixtureProposal, "draw_points", draw_with_overflow)
    sds = sample_posterior(SIX, WIDE, HALF_CAUCHY, rng=1).draws["sd"]
    assert 1 < sds.min() < sds.max() < 1000


def test_truncated_prior_has_half_t_quantiles():
    half = sample_posterior(SIX, WIDE, stats.t(3, scale=2), n_draws=100, rng=1).sd_prior
    assert half.ppf(0.95) == pytest.approx(2 * 3.182446)  # qt(.975, 3)


@pytest.mark.parametrize(
    "x", [[-0.9, 1.9, 2.0, 2.1, 4.4], [3.1, 4.4], [1, 1.01, 4], [5, 5, 5, 5, 9]]
)
def test_under_a_wide_prior_the_default_gives_the_t_interval(x):
    """It therefore covers as the t interval does, at any size."""
    fit = sample_posterior(x, stats.norm(0, 1000), rng=1)
    low, high = t_test(x).interval
    tails = 1 - fit.probability_above(low), fit.probability_above(high)
    assert tails == pytest.approx((0.025, 0.025), abs=0.005)


def test_grid_and_mcmc_posteriors_agree(posterior_of_six):
    grid = grid_posterior(SIX, WIDE)
    for get_value in (
        lambda fit: fit.estimate,
        lambda fit: fit.posterior_sd,
        lambda fit: fit.probability_above(205),
        lambda fit: fit.pdf(np.array([210.0]))[0],
    ):
        assert get_value(posterior_of_six) == pytest.approx(get_value(grid), rel=0.05)
    assert posterior_of_six.prior is grid.prior is posterior_of_six.mean_prior
    for fit in posterior_of_six, grid:
        assert "norm(0, 300)" in repr(fit) and "uniform in log SD" in repr(fit)


@pytest.mark.parametrize(
    ("scale", "offset"), [(1e-200, 0), (1e200, 0), (1, 1e13), (-1e-9, 1e9)]
)
def test_posterior_is_equivariant_to_scale_and_offset(posterior_of_six, scale, offset):
    prior = stats.norm(offset * scale, 300 * abs(scale))
    result = sample_posterior((SIX + offset) * scale, prior, rng=1)
    assert result.mean / scale - offset == pytest.approx(posterior_of_six.mean, abs=0.4)
    ends = sorted(np.array(result.interval) / scale - offset)
    assert ends == pytest.approx(posterior_of_six.interval, abs=1.2)
    actual = result.summary().loc["sd", ["mean", "mcse", "sd"]] / abs(scale)
    expected = posterior_of_six.summary().loc["sd", ["mean", "mcse", "sd"]]
    assert actual.tolist() == pytest.approx(expected.tolist(), rel=0.2)


def test_a_seed_gives_the_same_draws(posterior_of_six):
    again = sample_posterior(SIX, WIDE, rng=np.random.default_rng(1))
    assert np.array_equal(again.draws["mean"], posterior_of_six.draws["mean"])
    assert sample_posterior(SIX, WIDE, rng=2).mean != posterior_of_six.mean


def test_result_summarizes_its_draws(posterior_of_six):
    assert np.mean(
        posterior_of_six.draws["mean"] < posterior_of_six.interval.low
    ) == pytest.approx(0.025, abs=1e-3)
    assert 0.2 < posterior_of_six.acceptance_rate < 0.5
    assert {"estimate", "low", "high", "posterior_sd"} < set(
        posterior_of_six.to_frame()
    )
    assert "128 chains of 300" in repr(posterior_of_six)


def test_predictions_share_one_draw_within_each_data_set(posterior_of_six):
    replicates = posterior_of_six.predict(40_000, rng=1)
    assert replicates.shape == (40_000, 6)
    within = np.mean(posterior_of_six.draws["sd"] ** 2)
    assert replicates.var(axis=1, ddof=1).mean() == pytest.approx(within, rel=0.03)
    between = posterior_of_six.draws["mean"].var() + within / 6
    assert replicates.mean(axis=1).var() == pytest.approx(between, rel=0.05)
    with pytest.raises(ValueError, match="n_samples must be"):
        posterior_of_six.predict(10**12)


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda draws: draws[:, :, :1].repeat(draws.shape[2], axis=2),
        lambda draws: np.sort(draws, axis=2),
    ],
    ids=["stuck", "drifting"],
)
def test_unconverged_chains_are_retried_then_raise(monkeypatch, corrupt):
    thinning_factors, sample_chains = [], metropolis.sample_chains

    def sample_corrupted(log_density, starts, sizes, n_draws, thinning_factor, rng):
        thinning_factors.append(thinning_factor)
        draws, rate = sample_chains(log_density, starts, sizes, n_draws, 1, rng)
        return corrupt(draws), rate

    monkeypatch.setattr(metropolis, "sample_chains", sample_corrupted)
    with pytest.raises(ValueError, match="The chains did not converge, even when"):
        sample_posterior(SIX, WIDE, n_draws=100, rng=1)
    assert tuple(thinning_factors) == posterior.THINNING_FACTORS


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"mean_prior": 30}, "mean_prior must be"),
        ({"sd_prior": stats.halfnorm}, "sd_prior must be"),
        ({"sd_prior": stats.norm(-10, 1)}, "below zero"),
        ({"n_draws": 10**12}, "10,000"),
        ({"confidence_level": 95}, r"write 0\.95"),
        ({"rng": "seed"}, "rng must be"),
    ],
)
def test_invalid_options_raise(options, cause):
    with pytest.raises(ValueError, match=cause):
        sample_posterior(SIX, **{"mean_prior": WIDE, **options})


class TestDiagnose:
    @pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
    def test_autoregressive_chains_have_their_known_effective_size(self, scale):
        noise = np.random.default_rng(1).normal(size=(4, 10_000))
        actual = diagnose(scale * signal.lfilter([0.6], [1, -0.8], noise))
        ess = noise.size * (1 - 0.8) / (1 + 0.8)
        assert actual.ess == pytest.approx(ess, rel=0.1)
        assert actual.mcse / scale == pytest.approx(ess**-0.5, rel=0.1)
        assert actual.r_hat < 1.01

    def test_disagreeing_chains_have_high_r_hat(self):
        chains = np.random.default_rng(1).normal([[0], [0], [0], [3]], size=(4, 500))
        assert diagnose(chains).r_hat > 1.3

    @pytest.mark.parametrize(
        ("chains", "cause"),
        [
            (np.full((4, 500), 2.5), "4 of the 4 chains never moved"),
            ([[1, 1, 1, 1], [1, 2, 3, 4]], "1 of the 2 chains never moved"),
            (np.arange(100), "at least 2 chains"),
            ([[1, 2, 3, np.nan], [1, 2, 3, 4]], "missing or infinite"),
        ],
    )
    def test_invalid_chains_raise(self, chains, cause):
        with pytest.raises(ValueError, match=cause):
            diagnose(chains)
