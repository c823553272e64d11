import numpy as np
import pytest
from pytest import approx
from scipy import stats

from companion import power, sample_size_for_power, sample_size_for_precision


@pytest.mark.parametrize("n", [2, 30, 10**9])
def test_power_ranges_from_alpha_to_one(n):
    assert power(n, 0, 1, alpha=0.01) == approx(0.01)
    assert power(n, 1e200, 1) == 1
    assert power(n, -0.5, 1, alternative="greater") < 0.05


def test_power_matches_simulated_rejection_rate():
    samples = np.random.default_rng(1).normal(1, 2, size=(40_000, 12))
    rejected = stats.ttest_1samp(samples, 0, axis=1).pvalue < 0.05
    assert power(12, effect=1, sd=2) == approx(rejected.mean(), abs=0.008)


@pytest.mark.parametrize("level", [0.8, 0.95, 0.999])
@pytest.mark.parametrize("margin", [0.01, 1, 3])
def test_sample_size_for_precision_is_minimal(margin, level):
    def half_width(n):
        return stats.t.interval(level, n - 1, scale=3 / np.sqrt(n))[1]

    n = sample_size_for_precision(margin, 3, confidence_level=level)
    assert half_width(n) <= margin < half_width(n - 1)


def test_minimum_sample_size_is_two():
    assert sample_size_for_power(100, 1) == sample_size_for_precision(100, 1) == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: power(1, 1, 1), "n must be a whole number from 2"),
        (lambda: power(10, 1, 0), "sd must be above zero"),
        (lambda: power(10, 1, 1, alpha=5), "For 5%, write 0.05"),
        (lambda: sample_size_for_power(1, 1, power=80), "For 80%, write 0.8"),
        (lambda: sample_size_for_power(0, 1), "No sample size"),
        (lambda: sample_size_for_power(1, 1, alternative="less"), "No sample size"),
        (lambda: sample_size_for_power(1e-9, 1), "more than 1,000,000,000"),
        (lambda: sample_size_for_precision(-1, 1), "margin must be above zero"),
    ],
)
def test_invalid_planning_input_raises(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
def test_power_of_an_array_matches_each_size(alternative):
    sizes = np.array([[2, 3, 20], [300, 5000, 10**9]])
    options = {"effect": 0.3, "sd": 1, "alpha": 1e-4, "alternative": alternative}
    expected = [[power(n, **options) for n in row] for row in sizes]
    assert power(sizes, **options) == approx(np.array(expected), rel=1e-12)
    assert type(expected[0][0]) is float
    assert power(range(2, 4), **options).tolist() == approx(expected[0][:2])


@pytest.mark.parametrize(
    "sizes", [[10, 1], [10, 2.5], [10, np.nan], ["10"], [True], None, range(2, 10**12)]
)
def test_invalid_sizes_are_refused(sizes):
    with pytest.raises(ValueError, match=r"^n must"):
        power(sizes, 1, 1)


@pytest.mark.parametrize("alpha", [2e-4, 0.05, 0.4])
@pytest.mark.parametrize("effect", [0, 1e-9, 0.01, 0.09, -1, 9])
def test_two_sided_power_is_the_sum_of_its_tails(effect, alpha):
    for n in 2, 3, 10, 800, 99_999:
        tails = [
            power(n, effect, 1, alpha=alpha / 2, alternative=side)
            for side in ("less", "greater")
        ]
        assert power(n, effect, 1, alpha=alpha) == approx(sum(tails), abs=1e-9)
