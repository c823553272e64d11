"""Solve each numeric problem from its statement alone, without NumPy or SciPy.

A solver takes the statement and an `ExactTables` or a `PrintedTables`.
"""

import itertools
import math
import re
import statistics
from collections import Counter
from fractions import Fraction
from functools import cache
from statistics import NormalDist

import mpmath

from tests.problems.parsing import find_case, parse_numbers, parse_table

SOLVERS = {}


def register_solver(generator_id, low, high):
    """Register a solver, and the range in which its answer is plausible."""

    def add_solver(solver):
        SOLVERS[generator_id] = (solver, low, high)
        return solver

    return add_solver


@cache
def compute_t_critical(level, df):
    def compute_excess(t):
        tails = mpmath.betainc(df / 2, 0.5, 0, df / (df + t * t), regularized=True)
        return tails - (1 - level / 100)

    return float(mpmath.findroot(compute_excess, (1.5, 5), solver="anderson"))


class ExactTables:
    def get_area(self, z):
        return NormalDist().cdf(z)

    def get_z(self, area):
        return NormalDist().inv_cdf(area)

    def get_t(self, level, df):
        return compute_t_critical(level, df)


class PrintedTables(ExactTables):
    """z to 2 decimals up to 3.49, areas to 4, and t* to 3 for df up to 30."""

    def get_area(self, z):
        assert abs(z) < 3.495
        return round(super().get_area(round(z, 2)), 4)

    def get_z(self, area):
        return round(super().get_z(area), 2)

    def get_t(self, level, df):
        assert df <= 30
        return round(super().get_t(level, df), 3)


def parse_side(text):
    return find_case(text, {"lower limit": -1, "upper limit": 1})


def parse_values(text):
    """Return the numbers that follow the sample size, checking that it counts them."""
    n, *values = parse_numbers(text)
    assert len(values) == n
    return values


def compute_binomial_probabilities(n, p):
    """Build the distribution of the count one trial at a time."""
    probabilities = [1]
    for _ in range(n):
        pairs = zip([*probabilities, 0], [0, *probabilities], strict=True)
        probabilities = [stay * (1 - p) + rise * p for stay, rise in pairs]
    return probabilities


def compute_sign_pvalue(plus_count, minus_count):
    n = plus_count + minus_count
    return sum(
        probability
        for k, probability in enumerate(compute_binomial_probabilities(n, 0.5))
        if abs(2 * k - n) >= abs(plus_count - minus_count)
    )


def find_smallest_n(is_enough):
    return next(filter(is_enough, itertools.count(1)))


@register_solver("median", 15, 850)
def solve_median(text, tables):
    values = sorted(parse_values(text))
    while len(values) > 2:
        values = values[1:-1]
    return sum(values) / len(values)


@register_solver("outlier-limit", 10, 900)
def solve_outlier_limit(text, tables):
    _, *summary, factor = parse_numbers(text)
    assert summary == sorted(summary)
    _, q1, _, q3, _ = summary
    reach = factor * (q3 - q1)
    return find_case(text, {"Above what": q3 + reach, "Below what": q1 - reach})


@register_solver("table-probability", 0.02, 0.95)
def solve_table_probability(text, tables):
    (_, *columns), *rows = parse_table(text)
    individuals = [
        {row.lower(), column.lower()}
        for row, *counts in rows
        for column, count in zip(columns, counts, strict=True)
        for _ in range(int(count))
    ]
    if condition := re.search(r"One of the (\w+) ", text):
        individuals = [each for each in individuals if condition[1] in each]
    event = set(re.search(r"one chosen is (?:both )?(.*)\?", text)[1].split(" and "))
    return statistics.fmean(event <= each for each in individuals)


@register_solver("at-least-one", 0.04, 0.95)
def solve_at_least_one(text, tables):
    return sum(compute_binomial_probabilities(*parse_numbers(text))[1:])


@register_solver("addition-rule", 5, 90)
def solve_addition_rule(text, tables):
    a, b, both = parse_numbers(text)
    assert both < min(a, b)
    return len(set(range(100)) - set(range(a)) - set(range(a - both, a - both + b)))


@register_solver("predictive-value", 0.03, 0.9)
def solve_predictive_value(text, tables):
    rate, sensitivity, specificity = parse_numbers(text)
    odds = Fraction(rate, 100 - rate) * Fraction(sensitivity, 100 - specificity)
    return odds / (1 + odds)


@register_solver("density-area", 0.05, 0.95)
def solve_density_area(text, tables):
    bars = [parse_numbers(" ".join(row)) for row in parse_table(text)[1:]]
    assert math.isclose(sum((b - a) * height for a, b, height in bars), 1)
    *_, low, high = parse_numbers(text)
    return sum(height * max(0, min(b, high) - max(a, low)) for a, b, height in bars)


@register_solver("sample-sd", 0.4, 45)
def solve_sample_sd(text, tables):
    return statistics.stdev(parse_values(text))


@register_solver("linear-transformation", 1, 15)
def solve_linear_transformation(text, tables):
    mean, sd, shift, scale = parse_numbers(text)
    return (shift + scale * NormalDist(mean, sd)).stdev


@register_solver("sd-of-sum", 3, 10)
def solve_sd_of_sum(text, tables):
    first, second = parse_numbers(text)
    return (NormalDist(0, first) + NormalDist(0, second)).stdev


def look_up_tail(text, z, tables):
    area = tables.get_area(z)
    return find_case(text, {" below ": area, " above ": 1 - area})


@register_solver("normal-probability", 0.01, 0.99)
def solve_normal_probability(text, tables):
    mean, sd, limit = parse_numbers(text)
    assert mean > 4 * sd
    return look_up_tail(text, NormalDist(mean, sd).zscore(limit), tables)


@register_solver("normal-percentile", 15, 850)
def solve_normal_percentile(text, tables):
    mean, sd, percent = parse_numbers(text)
    sign = find_case(text, {"below which": 1, "above which": -1})
    return mean + sign * tables.get_z(percent / 100) * sd


@register_solver("standard-error", 0.2, 8)
def solve_standard_error(text, tables):
    n, mean, sd = parse_numbers(text)
    return (sum([NormalDist(mean, sd)] * n, NormalDist(0, 0)) / n).stdev


@register_solver("sample-mean-probability", 0.01, 0.99)
def solve_sample_mean_probability(text, tables):
    mean, sd, n, limit = parse_numbers(text)
    total = NormalDist(n * mean, math.sqrt(n * sd**2))
    return look_up_tail(text, total.zscore(n * limit), tables)


@register_solver("t-interval", 15, 850)
def solve_t_interval(text, tables):
    n, mean, sd, level = parse_numbers(text)
    return mean + parse_side(text) * tables.get_t(level, n - 1) * math.sqrt(sd**2 / n)


@register_solver("sd-from-interval", 2, 21)
def solve_sd_from_interval(text, tables):
    n, level, low, high = parse_numbers(text)
    return (high - low) * math.sqrt(n) / (2 * tables.get_t(level, n - 1))


@register_solver("margin-of-error", 0.5, 45)
def solve_margin_of_error(text, tables):
    n, sd, level = parse_numbers(text)
    critical_values = {
        "population's standard deviation": tables.get_z((100 + level) / 200),
        "standard deviation of these values": tables.get_t(level, n - 1),
    }
    return find_case(text, critical_values) * math.sqrt(sd**2 / n)


@register_solver("t-statistic", -6, 6)
def solve_t_statistic(text, tables):
    n, mean, sd, null = parse_numbers(text)
    return math.sqrt(n) * (mean - null) / sd


@register_solver("z-test-p-value", 0.005, 0.5)
def solve_z_test_p_value(text, tables):
    n, mean, sd, null, _ = parse_numbers(text)
    below = tables.get_area(math.sqrt(n) * (mean - null) / sd)
    return find_case(text, {"<": below, ">": 1 - below, "≠": 2 * min(below, 1 - below)})


@register_solver("false-positives", 0.01, 0.96)
def solve_false_positives(text, tables):
    total, real_count, alpha, power = parse_numbers(text)
    odds_of_real = real_count / (total - real_count) * (power / 100) / alpha
    return 1 / (1 + odds_of_real)


@register_solver("cohens-d", -1.5, 1.5)
def solve_cohens_d(text, tables):
    _, mean, sd, null = parse_numbers(text)
    return NormalDist(null, sd).zscore(mean)


@register_solver("percentile-interval", 15, 850)
def solve_percentile_interval(text, tables):
    rows = {float(percent): float(value) for percent, value in parse_table(text)[1:]}
    assert list(rows.values()) == sorted(set(rows.values()))
    return rows[50 + parse_side(text) * parse_numbers(text)[-1] / 2]


@register_solver("paired-t-statistic", -15, 15)
def solve_paired_t_statistic(text, tables):
    (_, *names), *rows = parse_table(text)
    assert text.endswith(" − ".join(names).lower() + ".")
    assert len(rows) == parse_numbers(text)[0]
    d = [int(first) - int(second) for _, first, second in rows]
    n, total = len(d), sum(d)
    return total * math.sqrt((n - 1) / (n * sum(x * x for x in d) - total**2))


@register_solver("sd-of-differences", 1, 35)
def solve_sd_of_differences(text, tables):
    _, first, second, r = parse_numbers(text)
    # Deviations are vectors whose lengths are the SDs, at an angle whose cosine is r.
    angle = math.acos(r)
    return math.dist((first, 0), (second * math.cos(angle), second * math.sin(angle)))


@register_solver("geometric-mean-interval", 2, 35)
def solve_geometric_mean_interval(text, tables):
    n, mean, sd, level = parse_numbers(text)
    factor = math.exp(sd) ** (tables.get_t(level, n - 1) / math.sqrt(n))
    return math.exp(mean) * factor ** parse_side(text)


@register_solver("sign-test", 0.005, 0.6)
def solve_sign_test(text, tables):
    values = parse_values(text)
    return compute_sign_pvalue(sum(x > 0 for x in values), sum(x < 0 for x in values))


@register_solver("signed-rank-statistic", 3, 35)
def solve_signed_rank_statistic(text, tables):
    values = parse_values(text)
    assert max(Counter(map(abs, [0, *values])).values()) == 1  # no ties or zeros
    # V is also the number of positive Walsh averages.
    return sum(a + b > 0 for a, b in itertools.combinations_with_replacement(values, 2))


@register_solver("effective-sample-size", 5, 250)
def solve_effective_sample_size(text, tables):
    size, cluster_count, icc = parse_numbers(text)
    variance_of_mean = icc / cluster_count + (1 - icc) / (size * cluster_count)
    return 1 / variance_of_mean


@register_solver("proportion-z-test", -3.5, 3.5)
def solve_proportion_z_test(text, tables):
    n, count, null = parse_numbers(text)
    assert min(n * null, n * (1 - null)) >= 10
    return (count - n * null) / math.sqrt(n * null * (1 - null))


@register_solver("binomial-test", 0.005, 0.4)
def solve_binomial_test(text, tables):
    n, count, null, _ = parse_numbers(text)
    pmf = compute_binomial_probabilities(n, null)
    return sum(find_case(text, {"<": pmf[: count + 1], ">": pmf[count:]}))


@register_solver("wald-interval", 0.05, 0.95)
def solve_wald_interval(text, tables):
    n, count, level = parse_numbers(text)
    assert min(count, n - count) >= 15
    margin = tables.get_z((100 + level) / 200) * math.sqrt(count * (n - count) / n**3)
    return count / n + parse_side(text) * margin


@register_solver("mcnemar-test", 0.003, 0.6)
def solve_mcnemar_test(text, tables):
    _, lost, gained, _ = parse_numbers(text)
    return compute_sign_pvalue(gained, lost)


@register_solver("goodness-of-fit", 0.1, 50)
def solve_goodness_of_fit(text, tables):
    n, *cells = parse_numbers(text)
    counts, percents = cells[::2], cells[1::2]
    assert (sum(counts), sum(percents)) == (n, 100)
    assert n * min(percents) / 100 >= 5
    pairs = zip(counts, percents, strict=True)
    return sum(Fraction(100 * count**2, n * percent) for count, percent in pairs) - n


def check_printed_z(z, level):
    assert z == round(NormalDist().inv_cdf((100 + level) / 200), 3)


@register_solver("sample-size-for-mean", 15, 700)
def solve_sample_size_for_mean(text, tables):
    sd, margin, level, z = parse_numbers(text)
    check_printed_z(z, level)
    return find_smallest_n(lambda n: z * sd / math.sqrt(n) <= margin)


@register_solver("sample-size-for-proportion", 40, 4200)
def solve_sample_size_for_proportion(text, tables):
    percent, points, level, z = parse_numbers(text)
    check_printed_z(z, level)
    variance = percent * (100 - percent)
    return find_smallest_n(lambda n: z * math.sqrt(variance / n) <= points)


@register_solver("sample-size-for-power", 15, 350)
def solve_sample_size_for_power(text, tables):
    sd, power, effect, alpha = parse_numbers(text)
    needed = tables.get_z(1 - alpha / 2) + tables.get_z(power / 100)
    return find_smallest_n(lambda n: effect / (sd / math.sqrt(n)) > needed - 1e-9)


@register_solver("prediction-interval", 10, 900)
def solve_prediction_interval(text, tables):
    n, mean, sd, level = parse_numbers(text)
    error = NormalDist(0, sd) - NormalDist(0, sd / math.sqrt(n))
    return mean + parse_side(text) * tables.get_t(level, n - 1) * error.stdev


@register_solver("holm-correction", 1, 6)
def solve_holm_correction(text, tables):
    m, *pvalues, alpha = parse_numbers(text)
    assert len(pvalues) == m
    scaled = ((m - i) * p for i, p in enumerate(sorted(pvalues)))
    return sum(adjusted <= alpha for adjusted in itertools.accumulate(scaled, max))


@register_solver("complete-pairs", 10, 120)
def solve_complete_pairs(text, tables):
    n, first, second, both = parse_numbers(text)
    missing = {*range(first), *range(first - both, first - both + second)}
    return len(set(range(n)) - missing)


@register_solver("binomial-likelihood-ratio", 1, 30)
def solve_binomial_likelihood_ratio(text, tables):
    n, count, *candidates = parse_numbers(text)
    first, second = (compute_binomial_probabilities(n, p)[count] for p in candidates)
    return first / second


@register_solver("relative-likelihood", 0.03, 0.9)
def solve_relative_likelihood(text, tables):
    n, mean, sd, candidate = parse_numbers(text)
    # With a known SD, any sample that has this mean gives the same ratio.
    return (NormalDist(candidate, sd).pdf(mean) / NormalDist(mean, sd).pdf(mean)) ** n


@register_solver("profile-sd", 1, 50)
def solve_profile_sd(text, tables):
    n, *values, null = parse_numbers(text)
    assert len(values) == n
    return math.hypot(statistics.pstdev(values), statistics.fmean(values) - null)


@register_solver("likelihood-ratio-statistic", 0.1, 25)
def solve_likelihood_ratio_statistic(text, tables):
    _, _, peak, null, at_null, tested = parse_numbers(text)
    assert tested == null
    return -2 * math.log(math.exp(at_null) / math.exp(peak))


@register_solver("grid-posterior", 0.005, 0.97)
def solve_grid_posterior(text, tables):
    n, count, *_, target = parse_numbers(text)
    priors = {float(p): float(prior) for p, prior in parse_table(text)[1:]}
    assert len(priors) == 3 and min(priors.values()) > 0
    assert math.isclose(sum(priors.values()), 1)
    joint = {
        p: w * compute_binomial_probabilities(n, p)[count] for p, w in priors.items()
    }
    return joint[target] / sum(joint.values())


@register_solver("beta-posterior", 0.1, 0.9)
def solve_beta_posterior(text, tables):
    n, count, a, b = parse_numbers(text)
    shapes = (a + count, b + n - count)
    return mpmath.beta(shapes[0] + 1, shapes[1]) / mpmath.beta(*shapes)


@register_solver("normal-posterior", 15, 850)
def solve_normal_posterior(text, tables):
    _, mean, se, prior_mean, prior_sd = parse_numbers(text)
    return (mean * prior_sd**2 + prior_mean * se**2) / (prior_sd**2 + se**2)


@register_solver("bayes-factor-update", 0.05, 0.95)
def solve_bayes_factor_update(text, tables):
    _, factor, prior = parse_numbers(text)
    return prior * factor / (prior * factor + (100 - prior))


@register_solver("acceptance-probability", 0.04, 1)
def solve_acceptance_probability(text, tables):
    _, _, current, _, proposed = parse_numbers(text)
    return min(math.exp(proposed), math.exp(current)) / math.exp(current)


@register_solver("monte-carlo-error", 0.01, 0.4)
def solve_monte_carlo_error(text, tables):
    _, draw_count, _, sd, ess = parse_numbers(text)
    assert ess < draw_count
    return math.sqrt(sd**2 / ess)


@register_solver("coverage-error", 0.3, 2)
def solve_coverage_error(text, tables):
    run_count, _, _, count = parse_numbers(text)
    return 100 * math.sqrt(count * (run_count - count) / run_count**3)


@register_solver("binomial-probability", 0.01, 0.45)
def solve_binomial_probability(text, tables):
    percent, n, count = parse_numbers(text)
    return compute_binomial_probabilities(n, Fraction(percent, 100))[count]
