"""Judge the options of each multiple-choice problem from its statement alone.

A solver takes the statement. It returns a pattern that only a true option matches,
or a function that says whether an option is true.
"""

import itertools
import math
import re
import statistics
from statistics import NormalDist

from tests.problems.numeric_solvers import compute_t_critical
from tests.problems.parsing import (
    find_case,
    parse_numbers,
    parse_output_row,
    parse_table,
)

SOLVERS = {}


def register_solver(generator_id):
    def add_solver(solver):
        SOLVERS[generator_id] = solver
        return solver

    return add_solver


@register_solver("identify-probability")
def solve_identify_probability(text):
    if match := re.search(r"% of the (\w+) \w+ are (\w+)\.", text):
        return rf"P\({match[2]} \| {match[1]}\)"
    return find_case(text, {"as well as": " and ", "or both": " or "})


@register_solver("independent-or-exclusive")
def solve_independent_or_exclusive(text):
    a, b, joint = parse_numbers(text)
    assert joint <= min(a, b) and a + b - joint <= 1
    if joint == 0:
        return "^Mutually"
    return "^Independent" if math.isclose(joint / b, a) else "^Neither"


@register_solver("normal-model-fit")
def solve_normal_model_fit(text):
    low, high, _, mean, median, sd = parse_numbers(text)
    assert abs(mean - median) < sd  # true of every distribution
    model = NormalDist(mean, sd)
    if model.cdf(low) > 0.1 and mean > median:
        return "to the right"
    if model.cdf(high) < 0.9 and mean < median:
        return "to the left"
    assert model.cdf(high) - model.cdf(low) > 0.997 and abs(mean - median) < 0.1 * sd
    return "may suit"


@register_solver("sampling-method")
def solve_sampling_method(text):
    cases = {
        "numbers all its": "simple random",
        "from each of": "stratified",
        "asks all the": "cluster",
        "the first": "convenience",
    }
    return find_case(text, cases)


@register_solver("source-of-error")
def solve_source_of_error(text):
    population_size, drawn, *replies = parse_numbers(text)
    assert drawn < population_size
    if "complete list" not in text:
        return "Selection"
    if replies:
        assert replies[0] < drawn / 2
        return "Non-response"
    assert drawn < 30
    return "Sampling error"


@register_solver("sd-or-se")
def solve_sd_or_se(text):
    n, _, sd = parse_numbers(text)

    def is_true(option):
        *sizes, claimed = parse_numbers(option)
        is_about_means = "Means" in option or "error" in option
        expected = sd / math.sqrt([n, *sizes][-1]) if is_about_means else sd
        return abs(claimed - expected) < 0.0051

    return is_true


@register_solver("central-limit-theorem")
def solve_central_limit_theorem(text):
    _, sd, n = parse_numbers(text)
    assert n >= 100
    cases = {"the means of": ("normal", sd / math.sqrt(n)), "values in": ("skewed", sd)}
    shape, spread = find_case(text, cases)
    return lambda option: (
        shape in option and abs(parse_numbers(option)[0] - spread) < 0.0051
    )


@register_solver("interpret-interval")
def solve_interpret_interval(text):
    level = int(re.search(r"(\d+)% interval", text)[1])
    return (
        f"About {level}% of intervals .* cover the population mean"
        f"|About {100 - level}% .* misses the population mean"
        "|plausible values for the population mean"
    )


@register_solver("interval-width")
def solve_interval_width(text):
    n, level, _, changed = parse_numbers(text)
    new_n, new_level = find_case(
        text, {"With a sample": (changed, level), "level instead": (n, changed)}
    )
    ratio = compute_t_critical(new_level, new_n - 1) / compute_t_critical(level, n - 1)
    ratio *= math.sqrt(n / new_n)
    ranges = {
        "half as": (0.45, 0.55),
        "Smaller": (0.65, 0.9),
        "Larger": (1.1, 1.6),
        "twice as": (1.8, 2.2),
    }
    return next(name for name, (low, high) in ranges.items() if low < ratio < high)


@register_solver("state-hypotheses")
def solve_state_hypotheses(text):
    null = parse_numbers(text)[1]
    symbol = find_case(text, {"changed": "≠", "risen": ">", "fallen": "<"})
    return f"μ = {null}; Hₐ: μ {symbol} {null}$"


@register_solver("read-t-test")
def solve_read_t_test(text):
    t, df, _ = parse_output_row(text, "test")
    (null,) = parse_output_row(text, "null")
    level = round(100 * (1 - parse_numbers(text)[-1]))
    assert f"{level}% interval" in text
    assert null not in parse_output_row(text, "interval")
    if abs(t) < compute_t_critical(level, df):
        return f"compatible with a population mean of {null}"
    return f"above {null}" if t > 0 else f"below {null}"


@register_solver("interpret-p-value")
def solve_interpret_p_value(text):
    percent = 100 * parse_numbers(text)[-1]
    return (
        f"^If H₀ were true, ({percent:.1f}% .* at least this extreme"
        f"|{100 - percent:.1f}% .* less extreme)"
    )


@register_solver("error-type")
def solve_error_type(text):
    _, null, alpha, p, mean = parse_numbers(text)
    assert 0 < p < 1 and p != alpha
    if p < alpha:
        return "Type I " if mean == null else "correct rejection"
    return "not to reject" if mean == null else "Type II "


@register_solver("read-qq-plot")
def solve_read_qq_plot(text):
    lines = [line for line in text.splitlines() if line.startswith("|")]
    points = sorted(
        (match.start(), height)
        for height, line in enumerate(reversed(lines))
        for match in re.finditer("o", line)
    )
    columns, heights = zip(*points, strict=True)
    middle = heights[3:-3]
    if max(b - a for a, b in itertools.pairwise(middle)) >= 5:
        return "bimodal"
    position = statistics.median(heights) / max(heights)
    if abs(position - 0.5) < 0.15:
        assert statistics.correlation(columns, heights) > 0.98
        return "close to normal"
    return "to the right" if position < 0.5 else "to the left"


@register_solver("doubtful-assumption")
def solve_doubtful_assumption(text):
    if "all from different" not in text:
        return "independent"
    if "at random" not in text:
        return "selection bias"
    n = parse_numbers(text)[0]
    cases = {"upper quartile": ("normal", n < 15), "no outliers": ("^None", n > 40)}
    pattern, is_size_consistent = find_case(text, cases)
    assert is_size_consistent
    return pattern


@register_solver("bootstrap-resample")
def solve_bootstrap_resample(text):
    n, *values = parse_numbers(text)

    def is_true(option):
        resample = parse_numbers(option)
        return len(resample) == n and set(resample) <= set(values)

    return is_true


@register_solver("practical-significance")
def solve_practical_significance(text):
    threshold = parse_numbers(text)[1]
    low, high = parse_output_row(text, "interval")
    assert not {low, high} & {0, threshold, -threshold}
    significance = "Not significant" if low < 0 < high else "Significant"
    if low > threshold:
        return f"^{significance}, and large enough"
    size = "too small" if -threshold < low and high < threshold else "possibly large"
    return f"^{significance}, .* {size}"


@register_solver("identify-design")
def solve_identify_design(text):
    (count,) = parse_numbers(text)
    cases = {
        "once in each condition": f"Paired, with {count} ",
        "two at a time": f"Paired, with {count // 2} ",
        "draws half": f"independent groups of {count // 2}$",
        "two equal groups": f"independent groups of {count // 2}$",
    }
    return find_case(text, cases)


@register_solver("design-flaw")
def solve_design_flaw(text):
    cases = {
        "an hour later": "order",
        "having been told": "expecting",
        "lowest scores": "Regression",
        "arrive first": "Groups",
    }
    return find_case(text, cases)


@register_solver("choose-remedy")
def solve_choose_remedy(text):
    cases = {"the total": "bootstrap", "as a factor": "log", "only to exceed": "median"}
    return find_case(text, cases)


@register_solver("unit-of-analysis")
def solve_unit_of_analysis(text):
    return "^" + re.search(r" in (\d+) \w+, each with", text)[1] + " values"


@register_solver("wald-conditions")
def solve_wald_conditions(text):
    n, count = parse_numbers(text)
    rarer = min(count, n - count)
    assert not 5 <= rarer < 20  # where textbooks' rules differ
    return "^No.*too few" if rarer < 5 else "^Yes.*many times"


@register_solver("equivalence-conclusion")
def solve_equivalence_conclusion(text):
    _, bound, level, low, high, alpha = parse_numbers(text)
    assert level == round(100 * (1 - 2 * alpha))
    assert bound not in (abs(low), abs(high))
    if low > -bound and high < bound:
        return "too small"
    return "large enough" if low > bound or high < -bound else "may or may not"


@register_solver("selected-result")
def solve_selected_result(text):
    _, m, alpha, p = parse_numbers(text)
    any_error = sum(alpha * (1 - alpha) ** i for i in range(m))
    verdict = "still" if m * p < alpha else "no longer"
    return f"is {any_error:.0%}|overstates|{verdict} significant"


@register_solver("check-summary")
def solve_check_summary(text):
    n, count, mean, minimum, maximum = parse_numbers(text)
    faults = {
        "missing value": minimum < 0,
        "decimal point": maximum > 3 * mean,
        "twice": count == 2 * n,
    }
    return "|".join(name for name in faults if faults[name]) or "no sign"


@register_solver("choose-test")
def solve_choose_test(text):
    is_binary = "whether" in text
    cases = {
        "before and after": "McNemar" if is_binary else "paired t",
        "national figure": "binomial" if is_binary else "one-sample t",
        "others who": "Fisher" if is_binary else "Welch",
    }
    return find_case(text, cases)


@register_solver("report-difference")
def solve_report_difference(text):
    first, second = re.search(r"(\w+) − (\w+)\.", text).groups()
    (mean,) = parse_output_row(text, "mean")
    low, high = parse_output_row(text, "interval")
    assert low * high > 0
    higher = first if mean > 0 else second
    return f"^On average.* {abs(mean):.1f} .* higher in the {higher} condition"


@register_solver("interpret-likelihood")
def solve_interpret_likelihood(text):
    n, count, p, likelihood = parse_numbers(text)
    expected = math.comb(n, count) * p**count * (1 - p) ** (n - count)
    assert abs(likelihood - expected) < 0.00051
    return f"^If θ is {p:.2f}, .* exactly this count|at other values"


@register_solver("likelihood-interval")
def solve_likelihood_interval(text):
    n, count = parse_numbers(text)[:2]

    def is_inside(p):
        successes = count * math.log(count / (n * p))
        failures = (n - count) * math.log((n - count) / (n - n * p))
        return 2 * (successes + failures) < NormalDist().inv_cdf(0.975) ** 2

    def is_true(option):
        low, high = parse_numbers(option)
        assert ("upper limit" in text) == (low > count / n)
        return is_inside(low) != is_inside(high)

    return is_true


@register_solver("credible-or-confidence")
def solve_credible_or_confidence(text):
    cases = {"credible": "μ is in this range", "confidence": "this method covers"}
    return find_case(text, cases)


@register_solver("prior-sensitivity")
def solve_prior_sensitivity(text):
    lows = [parse_numbers(interval)[0] for *_, interval in parse_table(text)[1:]]
    assert 0 not in lows
    positive_count = sum(low > 0 for low in lows)
    return {0: "in doubt", 3: "well supported"}.get(positive_count, "depends")


@register_solver("read-diagnostics")
def solve_read_diagnostics(text):
    rows = parse_table(text)[1:]
    is_fit = all(float(r_hat) < 1.01 and int(ess) >= 3000 for _, r_hat, ess in rows)
    return "seem fit" if is_fit else "disagree"


@register_solver("predictive-check")
def solve_predictive_check(text):
    _, total, count = parse_numbers(text)
    if 0.2 < count / total < 0.8:
        return "reproduces"
    assert not 0.01 < count / total < 0.99
    return "too short" if count < total / 2 else "too long"


@register_solver("compare-coverage")
def solve_compare_coverage(text):
    margin = 2 * math.sqrt(95 * 5 / 10_000)
    _, name = min(
        (float(width), name)
        for name, coverage, width in parse_table(text)[1:]
        if float(coverage) > 95 - margin
    )
    return f"Method {name}"


@register_solver("choose-interval")
def solve_choose_interval(text):
    cases = {
        "independent .* symmetric": "t interval from all",
        "independent .* skewed": "studentized",
        "from each of": "each cluster",
    }
    return find_case(text, cases)


@register_solver("study-type")
def solve_study_type(text):
    sampling, assignment = text.split(", and ", 1)
    strength = "Cause" if "at random" in assignment else "Association"
    return f"^{strength}.* {'all its' if 'at random' in sampling else 'took part'}"


@register_solver("error-bars")
def solve_error_bars(text):
    n, _, sd, low, high = parse_numbers(text)
    lengths = {
        "One standard deviation": sd,
        "One standard error": sd / math.sqrt(n),
        "confidence": compute_t_critical(95, n - 1) * sd / math.sqrt(n),
        "Two standard deviations": 2 * sd,
    }
    (name,) = (
        name for name in lengths if abs(lengths[name] - (high - low) / 2) < 0.051
    )
    return name


@register_solver("binomial-conditions")
def solve_binomial_conditions(text):
    individual_count, *_, n = parse_numbers(text)
    return "^Yes.* independent" if individual_count == n else "^No.* independent"


@register_solver("kind-of-interval")
def solve_kind_of_interval(text):
    cases = {
        "average": "the mean$",
        "the next": "prediction",
        "instrument": "agreement",
    }
    return find_case(text, cases)
