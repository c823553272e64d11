"""The sources' worked examples, against values from R 4.2."""

from decimal import Decimal

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from companion import (
    bootstrap,
    datasets,
    likelihood_test,
    log_likelihood,
    paired,
    probability,
    profile_log_likelihood,
    sign_flip_test,
    sign_test,
    t_test,
)

studies = pytest.mark.studies


def approx_to_digits(text):
    """Match numbers that round to the digits written."""
    expected = [
        approx(float(n), abs=0.5001 * 10.0 ** Decimal(n).as_tuple().exponent, rel=0)
        for n in text.split()
    ]
    return tuple(expected) if len(expected) > 1 else expected[0]


@pytest.fixture(scope="module")
def mens_heights():
    return datasets.mens_heights()


@pytest.fixture(scope="module")
def heights(mens_heights):
    return mens_heights["height"]


@pytest.fixture(scope="module")
def shifts():
    return datasets.range_shifts()["shift"]


@pytest.fixture(scope="module")
def rats():
    table = datasets.rats()
    return paired(table["after_help"], table["after_no_help"])


class TestProbability:
    @studies
    def test_height_quartiles_and_proportion(self, heights):
        assert len(heights) == 675
        quartiles = tuple(heights.quantile([0, 0.25, 0.5, 0.75, 1]))
        assert quartiles == approx_to_digits("139.7 169.2 174.5 179.1 192.3")
        assert (heights > 180).sum() == 136
        assert probability(heights > 180) == approx_to_digits("0.2014815")

    @studies
    def test_judged_category_count(self):
        rows = datasets.apparent_height().query("resonance == 'actual'")
        assert (rows["judged_category"] == "man").sum() == 635

    def test_die_and_coin_probabilities(self):
        assert probability(np.arange(1, 7) == 4) == approx(1 / 6)
        assert probability(np.arange(100) < 65) == 0.65

    @studies
    def test_conditional_probabilities(self, mens_heights):
        tall = mens_heights["height"] > 180
        assert probability(
            tall, given=mens_heights["listener"] == 7
        ) == approx_to_digits("0.0444444")
        assert probability(
            tall, given=mens_heights["listener"] == 12
        ) == approx_to_digits("0.6444444")

    @studies
    def test_joint_probabilities(self, mens_heights):
        twelve = mens_heights["listener"] == 12

        def compute_joint_probabilities(event):
            return (
                probability(event & twelve),
                probability(event, given=twelve) * probability(twelve),
                probability(event) * probability(twelve),
            )

        long, tall = mens_heights["duration"] > 250, mens_heights["height"] > 180
        assert compute_joint_probabilities(long) == approx_to_digits(
            "0.0281481 0.0281481 0.0281481"
        )
        assert compute_joint_probabilities(tall) == approx_to_digits(
            "0.0429630 0.0429630 0.0134321"
        )


class TestNormalModel:
    def test_a_die_and_a_z_score(self):
        assert t_test(range(1, 7)).estimate == approx(3.5)
        assert stats.norm.ppf(stats.norm(174, 8).cdf(140)) == approx_to_digits("-4.25")

    @studies
    def test_mean_and_spread(self, heights):
        result = t_test(heights)
        assert (result.estimate, result.sd) == approx_to_digits("173.7877037 7.7635789")
        assert (heights.var(ddof=0), result.sd**2) == approx_to_digits(
            "60.1838636 60.2731572"
        )

    @studies
    def test_shifting_and_scaling(self, heights):
        assert t_test(heights + 10).sd == approx_to_digits("7.7635789")
        assert t_test(heights / 100).sd == approx_to_digits("0.077635789")

    @studies
    def test_tail_areas(self, heights):
        model = stats.norm(heights.mean(), heights.std())
        assert probability(heights < 162.1) == approx_to_digits("0.0770370")
        assert (model.cdf(162.1), model.sf(162.1)) == approx_to_digits(
            "0.0661038 0.9338962"
        )

    @studies
    def test_the_height_of_women_aged_twenty(self):
        row = datasets.us_heights().query("age == 20 and gender == 'female'")
        assert row["height"].item() == approx_to_digits("163.1")


class TestLikelihood:
    def test_small_likelihoods_and_log_likelihood(self):
        assert stats.binom.pmf(20, 100, 0.9) == approx_to_digits("6.5163e-61")
        sd_with_peak_of_a_tenth = 10 / np.sqrt(2 * np.pi)
        total = log_likelihood(np.zeros(675), 0, sd_with_peak_of_a_tenth)
        assert total == approx_to_digits("-1554.2449")

    @studies
    def test_ten_height_subsample(self, heights):
        ten = t_test(heights[[503, 586, 70, 370, 306, 311, 413, 61, 613, 129]])
        assert (ten.estimate, ten.sd) == approx_to_digits("172.56 8.912189")
        peak_density = np.exp(log_likelihood([ten.estimate], ten.estimate, ten.sd))
        assert peak_density == approx_to_digits("0.0448")

    @studies
    def test_log_likelihood_is_quadratic_in_mean(self, heights):
        grid, sd = np.linspace(172.5, 175, 251), heights.std()
        curve = log_likelihood(heights, grid, sd)
        assert (curve.max(), grid[curve.argmax()]) == approx_to_digits(
            "-2340.65785 173.79"
        )
        peak = log_likelihood(heights, heights.mean(), sd)
        assert curve == approx(peak - 675 * (grid - heights.mean()) ** 2 / (2 * sd**2))

    @studies
    def test_means_of_other_speaker_categories(self):
        rows = datasets.apparent_height().query("resonance == 'actual'")
        means = tuple(
            likelihood_test(rows["height"][rows["category"] == category]).estimate
            for category in ("boy", "girl", "woman")
        )
        assert means == approx_to_digits("146.66025 144.09298 161.26819")


class TestT:
    def test_nine_degrees_of_freedom(self):
        x = np.arange(10.0)
        error = stats.sem(x)
        result = t_test(x, null=4.5 + 1.5 * error)
        assert (result.statistic, result.df) == approx((-1.5, 9))
        assert result.pvalue == approx_to_digits("0.1678507")
        assert (result.interval.high - 4.5) / error == approx_to_digits("2.2621572")

    def test_simulated_statistics_follow_t_and_not_z(self):
        samples = np.random.default_rng(1).normal(50, 20, size=(5000, 10))
        t = [t_test(x, 50).statistic for x in samples]
        assert stats.kstest(t, stats.t(9).cdf).pvalue > 0.01
        assert np.mean(np.abs(t) > 1.96) == approx(2 * stats.t.sf(1.96, 9), abs=0.012)


@studies
class TestRangeShifts:
    def test_descriptive_statistics(self, shifts):
        result = t_test(shifts)
        assert result.n == 31
        assert (result.estimate, result.sd) == approx_to_digits("39.3290323 30.6631178")
        assert result.cohens_d == approx_to_digits("1.2826169")
        assert result.cohens_d_interval == approx_to_digits("0.798886 1.754496")

    def test_t_interval_and_pvalue(self, shifts):
        result = t_test(shifts)
        assert result.standard_error == approx_to_digits("5.5072585")
        assert result.interval == approx_to_digits("28.0817098 50.5763547")
        assert (result.statistic, result.pvalue) == approx_to_digits(
            "7.1413085 6.056689e-08"
        )

    @pytest.mark.parametrize(
        ("method", "limits"),
        [("percentile", (28.82, 50.04)), ("studentized", (28.40, 50.97))],
    )
    def test_bootstrap_interval(self, shifts, method, limits):
        result = bootstrap(shifts, method=method, n_resamples=1_000_000, rng=1)
        assert result.standard_error == approx(5.41770, abs=0.012)
        assert result.interval == approx(limits, abs=0.06)

    def test_without_the_uk(self):
        result = t_test(datasets.range_shifts().query("region != 'UK'")["shift"])
        assert result.n == 15
        assert (result.estimate, result.statistic) == approx_to_digits(
            "48.6133333 4.945743"
        )
        assert result.pvalue == approx_to_digits("0.0002151454")
        assert result.interval == approx_to_digits("27.5315201 69.6951466")

    def test_sign_test_counts_and_pvalue(self, shifts):
        result = sign_test(shifts)
        assert (result.n_above, result.n_below, result.n_tied) == (28, 3, 0)
        assert result.pvalue == approx_to_digits("4.649162e-06")
        assert result.proportion_interval == approx_to_digits("0.7424609 0.9795801")

    def test_sign_test_with_null_of_fifty(self, shifts):
        result = sign_test(shifts, null=50)
        assert (result.n_above, result.pvalue) == (12, approx_to_digits("0.281"))

    def test_sign_flip_test_counts(self, shifts):
        result = sign_flip_test(shifts)
        assert (result.exact, result.n_extreme, result.n_patterns) == (True, 160, 2**31)

    def test_profile_log_likelihood_on_grid(self, shifts):
        grid = np.linspace(-100, 200, 30_001)
        curve = profile_log_likelihood(shifts, grid)
        assert (curve.max(), grid[curve.argmax()]) == approx_to_digits(
            "-149.59373 39.33"
        )
        assert profile_log_likelihood(shifts, 0) == approx_to_digits("-164.98880")
        inside = grid[curve > curve.max() - 1.92]
        assert (inside[0], inside[-1]) == approx_to_digits("28.38 50.28")

    def test_likelihood_ratio_test(self, shifts):
        result = likelihood_test(shifts, method="asymptotic")
        assert result.interval == approx_to_digits("28.372920 50.285145")
        assert result.statistic == approx_to_digits("30.79015")
        assert result.pvalue == approx_to_digits("2.874935e-08")
        assert result.log_likelihood == approx_to_digits("-149.59373")
        assert result.null_log_likelihood == approx_to_digits("-164.98880")


@studies
class TestRats:
    def test_paired_t_is_one_sample_t(self, rats):
        for result in (t_test(rats), t_test(rats.first - rats.second)):
            assert (result.estimate, result.statistic) == approx_to_digits(
                "0.2189474 2.4179645"
            )
            assert result.pvalue == approx_to_digits("0.02643284")
            assert result.interval == approx_to_digits("0.02870828 0.40918645")

    def test_sign_flip_test_counts(self, rats):
        result = sign_flip_test(rats)
        assert (result.n_extreme, result.n_patterns) == (15_136, 2**19)
        assert result.pvalue == approx_to_digits("0.02886963")

    def test_sign_test_counts_ties(self, rats):
        result = sign_test(rats)
        assert (result.n_above, result.n_below, result.n_tied) == (13, 3, 3)
        assert result.pvalue == approx_to_digits("0.02127075")


@studies
class TestOtherStudies:
    def test_listener_means_widen_interval_to_include_172(self, mens_heights):
        assert t_test(mens_heights["height"]).interval == approx_to_digits(
            "173.20 174.37"
        )
        listeners = mens_heights.groupby("listener")["height"].mean()
        assert t_test(listeners).interval == approx_to_digits("171.80 175.78")

    def test_marine_reserves_on_the_log_scale(self):
        result = t_test(np.log(datasets.marine_reserves()["biomass_ratio"]))
        assert (result.n, result.statistic) == (32, approx_to_digits("7.39681"))
        assert tuple(np.exp(result.interval)) == approx_to_digits("1.41484 1.84271")

    def test_body_temperature(self):
        result = t_test(datasets.body_temperature()["temperature"], null=98.6)
        assert (result.statistic, result.pvalue) == approx_to_digits("-0.56065 0.58024")

    def test_blackbirds(self):
        birds = datasets.blackbirds()
        result = t_test(paired(birds["log_after"], birds["log_before"]))
        assert (result.statistic, result.pvalue) == approx_to_digits("1.27141 0.22767")
