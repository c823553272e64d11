"""Chapter 9: proportions."""

import math

import numpy as np

from ..distributions import (
    CONFIDENCE_LEVELS,
    compute_binomial_pmf,
    compute_z_critical,
    list_table_z_values,
    list_tail_counts,
)
from ..draws import draw_integer, draw_item, draw_number, draw_sign
from ..formatting import Fixed, format_table, format_values
from ..models import ChoiceProblem, NumericProblem, build_options, require
from ..registry import register
from ..settings import BINARY_OUTCOMES, describe_count


@register("proportion-z-test", "proportion-test")
def draw_proportion_z_test(rng: np.random.Generator) -> NumericProblem:
    """Test statistic of a z test for a proportion."""
    setting = draw_item(rng, BINARY_OUTCOMES)
    n, null = draw_integer(rng, 80, 400), draw_number(rng, setting.low, setting.high, 2)
    se = math.sqrt(null * (1 - null) / n)
    count = round(n * (null + se * draw_sign(rng) * rng.uniform(1, 3.2)))
    p = count / n
    key = (p - null) / se
    return NumericProblem(
        statement=f"{describe_count(setting, count, n)} Find the z statistic for the "
        f"null hypothesis that the population proportion is {null}.",
        label="Test statistic",
        key=key,
        decimals=2,
        table_keys=[(round(p, 3) - null) / round(se, 4)],
        mistakes={
            "A test takes its standard error from the null value, not from θ̂.": (
                (p - null) / math.sqrt(p * (1 - p) / n)
            ),
            "Subtract the null value from θ̂, not the reverse.": -key,
            "The standard error needs n under its square root.": key / math.sqrt(n),
        },
        hint="Work out the standard error as if the null hypothesis were true.",
        solution=f"θ̂ = {count}/{n} = {p:.4f}. Under H₀, SE = √({null} × "
        f"{1 - null:.2f}/{n}) = {se:.5f}. So z = ({p:.4f} − {null})/{se:.5f} = "
        f"**{Fixed(key, 2)}**.",
    )


@register("binomial-test", "proportion-test")
def draw_binomial_test(rng: np.random.Generator) -> NumericProblem:
    """One-sided p-value of an exact binomial test."""
    setting = draw_item(rng, BINARY_OUTCOMES)
    n, null = draw_integer(rng, 6, 24), draw_number(rng, setting.low, setting.high, 2)
    distance = draw_integer(rng, 1, 2)
    symbol, count, tail = draw_item(
        rng,
        [
            ("<", distance, range(distance + 1)),
            (">", n - distance, range(n - distance, n + 1)),
        ],
    )
    terms = [compute_binomial_pmf(k, n, null) for k in tail]
    key, observed = sum(terms), compute_binomial_pmf(count, n, null)
    require(key < 0.35)
    return NumericProblem(
        statement=f"{describe_count(setting, count, n)} Find the exact p-value for "
        f"H₀: θ = {null} against Hₐ: θ {symbol} {null}, where θ is the population "
        "proportion.",
        label="p-value",
        key=key,
        decimals=3,
        mistakes={
            "Count the more extreme outcomes too.": observed,
            "Include the observed count in the tail.": key - observed,
            "Hₐ is one-sided, so do not double the tail.": 2 * key,
        },
        hint="Which counts would favour Hₐ at least as much as this one?",
        solution=f"Under H₀ the count is binomial, with P(k) = ({n} choose k) × "
        f"{null}^k × {1 - null:.2f}^({n} − k). Add this over "
        f"k = {format_values(tail)}: "
        f"{format_values((Fixed(term, 4) for term in terms), ' + ')} = **{key:.3f}**.",
    )


@register("wald-interval", "proportion-interval")
def draw_wald_interval(rng: np.random.Generator) -> NumericProblem:
    """Limit of a Wald interval for a proportion."""
    setting = draw_item(rng, BINARY_OUTCOMES)
    n, level = draw_integer(rng, 120, 900), draw_item(rng, CONFIDENCE_LEVELS)
    count = round(n * rng.uniform(setting.low, setting.high))
    side, sign, symbol = draw_item(rng, [("lower", -1, "−"), ("upper", 1, "+")])
    p, z = count / n, compute_z_critical(level)
    se = math.sqrt(p * (1 - p) / n)
    key = p + sign * z * se
    return NumericProblem(
        statement=f"{describe_count(setting, count, n)} Find the {side} limit of the "
        f"{level}% Wald interval for the population proportion.",
        label=f"{side.capitalize()} limit of the proportion",
        key=key,
        decimals=3,
        table_keys=[
            round(p, 3) + sign * value * se for value in list_table_z_values(z)
        ],
        mistakes={
            "Multiply the standard error by z*.": p + sign * se,
            "That is the other limit.": p - sign * z * se,
            "That is the margin of error. The limit is that far from θ̂.": z * se,
        },
        hint="The standard error of a sample proportion is √(θ̂(1 − θ̂)/n).",
        solution=f"θ̂ = {count}/{n} = {p:.4f}, and SE = √({p:.4f} × {1 - p:.4f}/{n}) = "
        f"{se:.4f}. The limit is {p:.4f} {symbol} {z:.3f} × {se:.4f} = **{key:.3f}**.",
    )


@register("wald-conditions", "proportion-interval", is_judgement=True)
def draw_wald_conditions(rng: np.random.Generator) -> ChoiceProblem:
    """When the Wald interval can be trusted."""
    setting = draw_item(rng, BINARY_OUTCOMES)
    # A count near 0 or n is implausible where the proportion can be one half.
    require(not setting.low < 0.5 < setting.high)
    n, index = draw_integer(rng, 90, 400), draw_integer(rng, 0, 1)
    rarer = [round(n * rng.uniform(0.3, 0.48)), draw_integer(rng, 1, 4)][index]
    count = rarer if setting.high < 0.5 else n - rarer
    return ChoiceProblem(
        statement=f"{describe_count(setting, count, n)} Is the Wald interval for the "
        "population proportion reliable here?",
        options=build_options(
            {
                "Yes, because both outcomes occur many times.": (
                    "The normal approximation needs plenty of each outcome."
                ),
                "No, because one outcome occurs too few times.": (
                    "With only a handful of either outcome, the Wald interval covers "
                    "too seldom."
                ),
                "Yes, because any sample of over 30 is enough.": (
                    "No sample size is enough by itself. It is the rarer outcome's "
                    "count that matters."
                ),
                "No, because yes-or-no values are not normal.": (
                    "The values need not be normal. Only the sample proportion must "
                    "be, roughly."
                ),
            },
            index,
        ),
        hint="Count each of the two outcomes.",
        solution=f"The two counts are {count} and {n - count}. "
        + [
            "Both are large, so the Wald interval will be close to the Wilson "
            "interval.",
            "One is very small, so use the Wilson or Clopper-Pearson interval.",
        ][index],
    )


@register("mcnemar-test", "paired-proportions")
def draw_mcnemar_test(rng: np.random.Generator) -> NumericProblem:
    """Exact p-value of McNemar's test."""
    individuals, question = draw_item(
        rng,
        [
            (
                "voters",
                "whether they support a new tram line, before and after a debate",
            ),
            ("patients", "whether they sleep well, before and after a treatment"),
            ("employees", "whether they cycle to work, before and after a campaign"),
        ],
    )
    n, k = draw_integer(rng, 8, 13), draw_integer(rng, 1, 3)
    require(2 * k + 2 < n)
    lost, gained = draw_item(rng, [(k, n - k), (n - k, k)])
    both, neither = draw_integer(rng, 10, 45), draw_integer(rng, 10, 45)
    counts = list_tail_counts(k, n)
    key = 2 * sum(counts) / 2**n
    return NumericProblem(
        statement=f"An invented study asks the same {individuals} {question}."
        + format_table(
            ["Answer", "Yes after", "No after"],
            ["Yes before", both, lost],
            ["No before", gained, neither],
        )
        + "Find the exact two-sided p-value for the null hypothesis that the "
        "proportion who say yes has not changed.",
        label="p-value",
        key=key,
        decimals=3,
        mistakes={
            "That is one tail. The test is two-sided.": key / 2,
            "Count the more extreme outcomes too.": 2 * counts[-1] / 2**n,
        },
        hint="Only those who changed their answer say anything about the direction.",
        solution=f"Use McNemar's test. There are {lost} + {gained} = {n} discordant "
        "pairs, each equally likely to go either way under H₀. Of the "
        f"2^{n} = {2**n} patterns, {format_values(counts, ' + ')} = {sum(counts)} have "
        f"{k} or fewer in a given direction. So p = 2 × {sum(counts)}/{2**n} = "
        f"**{key:.3f}**.",
    )


@register("goodness-of-fit", "goodness-of-fit")
def draw_goodness_of_fit(rng: np.random.Generator) -> NumericProblem:
    """Statistic of a chi-squared goodness-of-fit test."""
    individuals, variable, categories, percents = draw_item(
        rng,
        [
            ("flowers", "Colour", ("Red", "Pink", "White"), (25, 50, 25)),
            ("commuters", "Transport", ("Car", "Bus", "Bicycle"), (50, 30, 20)),
            ("shirts sold", "Size", ("Small", "Medium", "Large"), (20, 45, 35)),
        ],
    )
    n = 20 * draw_integer(rng, 3, 15)
    weights = percents * rng.uniform(0.8, 1.2, 3)
    observed = rng.multinomial(n, weights / weights.sum()).tolist()
    expected = [n * percent // 100 for percent in percents]
    cells = list(zip(observed, expected, strict=True))
    key = sum((o - e) ** 2 / e for o, e in cells)
    return NumericProblem(
        statement=f"An invented study compares a random sample of {n} {individuals} "
        "with the percentages that a model predicts."
        + format_table(
            [variable, "Count", "Model (%)"],
            *zip(categories, observed, percents, strict=True),
        )
        + "Find the chi-squared statistic for the goodness of fit.",
        label="Chi-squared statistic",
        key=key,
        decimals=2,
        table_keys=[sum(round((o - e) ** 2 / e, 2) for o, e in cells)],
        mistakes={
            "Divide by the expected counts, not the observed ones.": sum(
                (o - e) ** 2 / o for o, e in cells
            ),
            "Use counts, not percentages.": key * 100 / n,
        },
        hint="First turn the model's percentages into expected counts.",
        solution=f"The expected counts are {format_values(expected)}. So χ² = "
        + " + ".join(f"({o} − {e})²/{e}" for o, e in cells)
        + f" = **{key:.2f}**, with 2 degrees of freedom.",
    )


@register("binomial-conditions", "independent-trials", is_judgement=True)
def draw_binomial_conditions(rng: np.random.Generator) -> ChoiceProblem:
    """Whether a count of successes is binomial."""
    individuals, attempt, attempts, outcome = draw_item(
        rng,
        [
            ("goalkeepers", "penalty", "penalties", "saved"),
            ("pupils", "hard word", "hard words", "spelt correctly"),
            ("sniffer dogs", "hidden sample", "hidden samples", "found"),
        ],
    )
    group_count, size = draw_integer(rng, 5, 15), draw_integer(rng, 12, 60)
    n, index = group_count * size, draw_integer(rng, 0, 1)
    design = [
        f"{n} randomly chosen {individuals} on one {attempt} each",
        f"{group_count} randomly chosen {individuals} on {size} {attempts} each",
    ][index]
    return ChoiceProblem(
        statement=f"An invented study asks what proportion of {attempts} are {outcome} "
        f"by {individuals} in general, who vary in skill. It tests {design}, and "
        f"{round(n * rng.uniform(0.3, 0.45))} of the {n} are {outcome}. Is a binomial "
        f"interval with n = {n} valid?",
        options=build_options(
            {
                "Yes, because the trials are independent.": (
                    "This holds when each trial comes from a different, randomly "
                    "chosen individual."
                ),
                "No, because the trials are not independent.": (
                    "Trials from the same individual share that individual's skill."
                ),
                "Yes, because any count of successes is binomial.": (
                    "A count is binomial only if its trials are independent, with one "
                    "probability of success."
                ),
                "No, because θ is not one half.": (
                    "A binomial distribution can have any probability of success."
                ),
            },
            index,
        ),
        hint="Would the result of one trial help you to predict another?",
        solution=[
            "Each trial comes from a new individual, drawn at random, so the trials "
            "are independent. Each has the population's overall probability of "
            "success.",
            f"There are only {group_count} independent units, so the interval would be "
            f"too narrow. Find each one's proportion, and analyse those {group_count} "
            f"values.",
        ][index],
    )
