import re
from functools import partial

import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import stats

from companion import (
    bootstrap,
    estimate_mean,
    from_summary,
    grid_posterior,
    likelihood_test,
    paired,
    sample_posterior,
    sign_flip_test,
    sign_test,
    signed_rank_test,
    t_test,
    write_up,
)

# Student's extra hours of sleep, and a patient with one night missing.
SLEEP = pd.DataFrame(
    {
        "new": [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4, None],
        "old": [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0, 1.0],
    },
    index=list("abcdefghijk"),
)
PAIRS = paired(SLEEP["new"], SLEEP["old"])
TESTS = [t_test, sign_test, sign_flip_test, likelihood_test]
grid = partial(grid_posterior, prior=stats.norm(0, 10))
mcmc = partial(sample_posterior, mean_prior=stats.norm(0, 10), rng=1)


def test_paired_t_test_paragraph():
    # R: t = 4.0621, df = 9, p = 0.002833, 0.7001142 to 2.4598858
    assert write_up(t_test(PAIRS), name="sleep", unit="h") == (
        "In 10 pairs, the new values had a mean of 2.33 h (SD 2.00 h) and the old "
        "values 0.75 h (SD 1.79 h). We left out 1 incomplete pair (row label k). The "
        "mean difference in sleep (new minus old) was 1.58 h (95% CI 0.70 to 2.46 h; "
        "SD 1.23 h). At the 5% level, this was significantly above 0 h (two-sided "
        "paired t test, t(9) = 4.06, p = 0.003). The effect size was d_z = 1.28 "
        "(95% CI 0.41 to 2.12; Hedges' g = 1.17), and the correlation within pairs "
        "was r = 0.80."
    )


@pytest.mark.parametrize(
    ("method", "phrase"),
    [
        (partial(bootstrap, method="bca", rng=1), "BCa bootstrap with 10,000"),
        (sign_flip_test, "exact sign-flip test, p = 0.004"),
        (likelihood_test, "95% profile likelihood interval"),
        (
            grid,
            "normal distribution with mean 0 and SD 10 (central 95% -19.6 to 19.6 h)",
        ),
        (mcmc, "largest R-hat 1.00"),
        (mcmc, "standard deviation was uniform on the log scale"),
        (partial(mcmc, sd_prior=stats.t(3, scale=2)), "and scale 2, truncated at zero"),
    ],
)
def test_paragraph_has_method_specific_text(method, phrase):
    text = write_up(method(PAIRS), name="$a_b$ <sleep>", unit="h")
    assert phrase in text
    assert "a mean of 2.33 h (SD 2.00 h)" in text
    assert "difference in $a_b$ <sleep> (new minus old) was 1." in text
    assert ("credible" in text) == ("prior" in text)


def test_nonsignificant_paragraph_reports_compatible_values():
    text = write_up(t_test(PAIRS, null=1.35), unit="h")
    assert "did not differ significantly from 1.35 h" in text
    assert "compatible with a mean difference from 0.70 to 2.46 h." in text


@pytest.mark.parametrize("method", TESTS)
@pytest.mark.parametrize(("null", "side"), [(-1, "above -1 ("), (5, "below 5 (")])
def test_reported_direction_follows_data(method, null, side):
    assert f"was significantly {side}" in write_up(method(PAIRS, null))


def test_conclusion_uses_confidence_level_of_interval():
    text = write_up(t_test(PAIRS, confidence_level=0.999))
    assert "At the 0.1% level, this did not differ" in text


def test_one_sided_compatible_values_are_open_ended():
    text = write_up(t_test(PAIRS, alternative="less"))
    assert "one-sided 95% CI 2.29 or less" in text
    assert "was not significantly below 0" in text
    assert "compatible with a mean difference of 2.29 or less." in text


def test_name_defaults_to_column_name():
    text = write_up(t_test(SLEEP["new"].rename("gain (h)")), unit="h")
    assert text.startswith("The mean gain was 2.33 h")
    assert "n = 10, after leaving out 1 missing value" in text
    assert "The mean was 2.00 (" in write_up(t_test([1, 2, 3]), unit=None)
    assert "The mean 2020 was" in write_up(t_test([1, 2, 3]), name=2020)


def test_constant_data_paragraph_omits_sd():
    assert "The mean was 0.1 (n = 6)." in write_up(sign_flip_test([0.1] * 6))


def test_write_up_rejects_raw_data():
    with pytest.raises(ValueError, match=r"write_up\(t_test\(x\)\)"):
        write_up([1, 2, 3])


@pytest.mark.parametrize("method", [sign_test, signed_rank_test])
def test_rank_tests_describe_conditions_by_median_and_iqr(method):
    # R's quantile: 0.875, 1.75, 4.15 and -0.175, 0.35, 1.7
    text = write_up(method(PAIRS), unit="h")
    assert text.startswith(
        "In 10 pairs, the new values had a median of 1.75 h (IQR 0.88 to 4.15 h) and "
        "the old values 0.35 h (IQR -0.18 to 1.70 h)."
    )
    assert "SD" not in text
    assert re.search(r"IQR\D+2 to 4\b", write_up(method([1, 2, 3, 4, 50])))


def test_sign_test_counts_the_untied_values():
    text = write_up(sign_test(PAIRS), unit="h")
    assert "9 differences that did not equal 0 h, 9 lay above it" in text


def test_difference_of_percentages_is_in_points():
    text = write_up(t_test(PAIRS), unit="%")
    assert "a mean of 2.33% (SD 2.00%)" in text
    assert "1.58 percentage points (95% CI 0.70 to 2.46 percentage points" in text
    assert "points" not in write_up(t_test(SLEEP["new"]), unit="%")


@pytest.mark.parametrize(
    ("n", "mean", "sd", "expected"),
    [
        (40, 5.9, 1.2, "5.9 (95% CI 5.5 to 6.3; SD 1.2;"),
        (1000, 5.9, 0.5, "5.9 (95% CI 5.87 to 5.93; SD 0.5;"),
        (130, 98.25, 0.73, "98.25 (95% CI 98.12 to 98.38; SD 0.73;"),
        (3, 5.9, 120, "5.9 (95% CI -292.2 to 304.0; SD 120;"),
        (10, 1.0, 4.2, "1 (95% CI -2.0 to 4.0; SD 4.2;"),
        (40, 5.9, 11 / 9, "5.9 (95% CI 5.5 to 6.3; SD 1.2;"),
        (40, 120, 15, "120 (95% CI 115 to 125; SD 15;"),
        (40, 59 / 9, 11 / 9, "6.556 (95% CI 6.165 to 6.946; SD 1.222;"),
    ],
)
def test_published_numbers_gain_no_digits(n, mean, sd, expected):
    assert expected in write_up(estimate_mean(from_summary(n=n, mean=mean, sd=sd)))


@pytest.mark.parametrize("method", [estimate_mean, sign_test, signed_rank_test])
@settings(derandomize=True, deadline=None, max_examples=40)
@example(631, 30, 0.02)  # a limit very near zero
@example(752, 31, 0.02)  # a median very near zero
@given(st.integers(0, 1000), st.integers(7, 200), st.sampled_from([0.02, 1, 70]))
def test_each_sentence_has_one_precision(method, seed, n, scale):
    first, second = (
        stats.norm.rvs([[3], [2]], [[1], [4]], (2, n), random_state=seed) * scale
    )
    for sentence in write_up(method(paired(first, second))).split(". ")[:2]:
        numbers = re.findall(r"\d+\.?(\d*)", re.sub(r"95%|\d+ pairs", "", sentence))
        assert len(numbers) >= 3 and len(set(map(len, numbers))) == 1, sentence


def test_iqr_uses_decimals_of_median_unless_too_coarse():
    text = write_up(sign_test([1.01, 1.22, 1.27, 1.31, 1.49, 1.63, 1.79, 1.93]))
    assert "median was 1.40 (" in text and "(IQR) was 1.26 to 1.67." in text
    assert "(IQR) was 3.75 to 4.25." in write_up(sign_test([3, 3, 4, 4, 4, 4, 5, 5]))
