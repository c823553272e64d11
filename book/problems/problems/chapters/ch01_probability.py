"""Chapter 1: probability from data."""

import statistics

import numpy as np

from ..draws import draw_integer, draw_item, draw_number, draw_sign
from ..formatting import Fixed, format_table, format_values
from ..models import ChoiceProblem, NumericProblem, build_options, require
from ..registry import register
from ..settings import describe_sample, draw_population, draw_values

# Individuals, and two properties that each may have.
TWO_EVENTS = (
    ("patients", "vaccinated", "retired"),
    ("parcels", "late", "international"),
    ("students", "employed", "postgraduate"),
    ("trees", "diseased", "evergreen"),
)


@register("median", "quartiles")
def draw_median(rng: np.random.Generator) -> NumericProblem:
    """Median of a small sample."""
    setting, values = draw_values(rng, 6, 11)
    n, ordered = len(values), sorted(values)
    key = statistics.median(values)
    middle = slice((n - 1) // 2, n // 2 + 1)
    step = (
        f"With {n} values, the median is the middle one"
        if n % 2
        else f"With {n} values, the median is halfway between the middle two, "
        f"{format_values(ordered[middle], ' and ')}"
    )
    return NumericProblem(
        statement=f"{describe_sample(setting, n)} The values, in {setting.unit}, are "
        f"{format_values(values)}. Find the median.",
        label=f"Median ({setting.unit})",
        key=key,
        decimals=1,
        mistakes={
            "Sort the values before taking the middle.": statistics.mean(
                values[middle]
            ),
            "That is the mean, not the median.": statistics.mean(values),
        },
        hint="Put the values in order first.",
        solution=f"In order: {format_values(ordered)}. {step}: **{key:.1f}**.",
    )


@register("outlier-limit", "quartiles")
def draw_outlier_limit(rng: np.random.Generator) -> NumericProblem:
    """Outlier limit of a box plot, from a five-number summary."""
    setting, mean, sd = draw_population(rng)
    summary = [
        round(mean + sd * (z + rng.uniform(-0.25, 0.25)))
        for z in (-2.4, -0.7, 0, 0.7, 2.4)
    ]
    require(len(set(summary)) == 5)
    _, q1, median, q3, _ = summary
    side, edge, sign, symbol = draw_item(
        rng, [("Above", q3, 1, "+"), ("Below", q1, -1, "−")]
    )
    iqr = q3 - q1
    key = edge + sign * 1.5 * iqr
    names = ["Minimum", "Lower quartile", "Median", "Upper quartile", "Maximum"]
    rows = zip(names, summary, strict=True)
    return NumericProblem(
        statement=describe_sample(setting, draw_integer(rng, 40, 120))
        + format_table(["Summary", f"Value ({setting.unit})"], *rows)
        + "A box plot marks a value as an outlier if it lies more than 1.5 "
        f"interquartile ranges outside the box. {side} what value would it do so?",
        label=f"Limit for outliers ({setting.unit})",
        key=key,
        decimals=1,
        mistakes={
            "Start from the quartile, not the median.": median + sign * 1.5 * iqr,
            "Go 1.5 interquartile ranges, not one.": edge + sign * iqr,
        },
        hint="The box runs from the lower quartile to the upper quartile.",
        solution=f"IQR = {q3} − {q1} = {iqr}. The limit is {edge} {symbol} 1.5 × {iqr} "
        f"= **{key:.1f}**.",
    )


@register("table-probability", "table-probabilities")
def draw_table_probability(rng: np.random.Generator) -> NumericProblem:
    """Marginal, joint or conditional probability from a table."""
    individuals, a, b = draw_item(rng, TWO_EVENTS)
    both, a_only, b_only, neither = (draw_integer(rng, 8, 90) for _ in range(4))
    total = both + a_only + b_only + neither
    # The individuals chosen from, the event, and the fraction's two parts.
    cases = [
        (f"these {individuals}", a, both + a_only, total),
        (f"these {individuals}", f"both {a} and {b}", both, total),
        (f"the {b} {individuals}", a, both, both + b_only),
        (f"the {a} {individuals}", b, both, both + a_only),
    ]
    names = [f"P({a})", f"P({a} and {b})", f"P({a} | {b})", f"P({b} | {a})"]
    index = draw_integer(rng, 0, 3)
    group, event, count, group_size = cases[index]
    return NumericProblem(
        statement=f"An invented survey classifies some {individuals} in two ways."
        + format_table(
            ["Group", b.capitalize(), f"Not {b}"],
            [a.capitalize(), both, a_only],
            [f"Not {a}", b_only, neither],
        )
        + f"One of {group} is chosen at random. What is the probability that the "
        f"one chosen is {event}?",
        label="Probability",
        key=count / group_size,
        decimals=3,
        mistakes={
            f"That is {names[i]}. Check which group the choice is made from, and "
            "which of its members count.": case[2] / case[3]
            for i, case in enumerate(cases)
            if i != index
        },
        hint="The denominator is the size of the group that the choice is made from.",
        solution=f"The choice is among {group_size} {individuals}, of which {count} "
        f"are {event}. So {names[index]} = {count}/{group_size} = "
        f"**{count / group_size:.3f}**.",
    )


@register("identify-probability", "table-probabilities", is_judgement=True)
def draw_identify_probability(rng: np.random.Generator) -> ChoiceProblem:
    """Which probability a sentence reports."""
    individuals, a, b = draw_item(rng, TWO_EVENTS)
    index = draw_integer(rng, 0, 3)
    percent = draw_integer(rng, 12, 68)
    finding = [
        f"{percent}% of the {b} {individuals} are {a}",
        f"{percent}% of the {a} {individuals} are {b}",
        f"{percent}% of the {individuals} are {a} as well as {b}",
        f"{percent}% of the {individuals} are {a}, {b} or both",
    ][index]
    options = build_options(
        {
            f"P({a} | {b})": f"This is a proportion of the {b} {individuals} only.",
            f"P({b} | {a})": f"This is a proportion of the {a} {individuals} only.",
            f"P({a} and {b})": (
                f"This is the proportion of all the {individuals} that have both "
                f"properties."
            ),
            f"P({a} or {b})": (
                f"This is the proportion of all the {individuals} that have at least "
                f"one of the properties."
            ),
        },
        index,
    )
    return ChoiceProblem(
        statement=f"An invented survey of {10 * draw_integer(rng, 20, 95)} "
        f"{individuals} finds that {finding}. Which probability does this estimate?",
        options=options,
        hint='Ask "per cent of what?" A condition, after the bar, narrows that group.',
        solution=f"It estimates {options[index].text}. {options[index].explanation}",
    )


@register("at-least-one", "probability-rules")
def draw_at_least_one(rng: np.random.Generator) -> NumericProblem:
    """Probability of at least one of several independent events."""
    items, event = draw_item(
        rng,
        [
            ("sensors", "fails within a year"),
            ("seeds", "fails to germinate"),
            ("blood samples", "has to be taken again"),
            ("parcels", "arrives late"),
        ],
    )
    n, p = draw_integer(rng, 3, 15), draw_number(rng, 0.015, 0.16, 3)
    none = (1 - p) ** n
    return NumericProblem(
        statement=f"In an invented example, each of {n} {items} {event} with "
        f"probability {p}, independently of the others. What is the probability that "
        f"at least one {event}?",
        label="Probability",
        key=1 - none,
        decimals=3,
        mistakes={
            "That is the probability of none. Take its complement.": none,
            "Probabilities add only for mutually exclusive events.": n * p,
            "That is the probability of exactly one.": n * p * none / (1 - p),
        },
        hint='The complement of "at least one" is "none".',
        solution=f"By the multiplication rule, P(none) = (1 − {p})^{n} = {none:.4f}. "
        f"Its complement is 1 − {none:.4f} = **{1 - none:.3f}**.",
    )


@register("addition-rule", "probability-rules")
def draw_addition_rule(rng: np.random.Generator) -> NumericProblem:
    """Probability of either of two overlapping events."""
    individuals, a, b = draw_item(rng, TWO_EVENTS)
    p_a, p_b = draw_integer(rng, 15, 48), draw_integer(rng, 15, 48)
    both = draw_integer(rng, 4, min(p_a, p_b) - 3)
    either = p_a + p_b - both
    return NumericProblem(
        statement=f"In an invented population of {individuals}, {p_a}% are {a}, "
        f"{p_b}% are {b} and {both}% are both. What percentage are neither?",
        label="Neither (%)",
        key=100 - either,
        decimals=0,
        mistakes={
            "That is the percentage with at least one of the properties.": either,
            "Those with both properties have been removed twice.": 100 - p_a - p_b,
            'That is the complement of "both", not of "at least one".': 100 - both,
        },
        hint="First find the percentage with at least one of the two properties.",
        solution=f"By the addition rule, {p_a} + {p_b} − {both} = {either}% have at "
        f"least one of the properties. That leaves 100 − {either} = "
        f"**{100 - either}**%.",
    )


@register("independent-or-exclusive", "probability-rules", is_judgement=True)
def draw_independent_or_exclusive(rng: np.random.Generator) -> ChoiceProblem:
    """Independent events and mutually exclusive events."""
    individuals, a, b = draw_item(rng, TWO_EVENTS)
    p_a, p_b = draw_number(rng, 0.2, 0.5, 1), draw_number(rng, 0.12, 0.48, 2)
    index = draw_integer(rng, 0, 2)
    product = p_a * p_b
    dependent = product * (1 + draw_sign(rng) * rng.uniform(0.4, 0.8))
    joint = Fixed([product, 0, dependent][index], 3)
    verdict = [
        "The joint probability equals this product, so the events are independent",
        "The joint probability is 0 instead, so the events are mutually exclusive, "
        "and not independent",
        f"The joint probability, {joint}, is neither this product nor 0, so the events "
        "are neither independent nor mutually exclusive",
    ][index]
    return ChoiceProblem(
        statement=f"For one member of an invented population of {individuals}, chosen "
        f"at random, P({a}) = {p_a}, P({b}) = {p_b} and P({a} and {b}) = {joint}. "
        "How are the two events related?",
        options=build_options(
            {
                "Independent, but not mutually exclusive": (
                    "This holds when the joint probability is the product of the two "
                    "marginal probabilities."
                ),
                "Mutually exclusive, but not independent": (
                    "This holds when the joint probability is 0."
                ),
                "Neither independent nor mutually exclusive": (
                    "This holds when the joint probability is neither 0 nor the "
                    "product of the other two."
                ),
                "Both independent and mutually exclusive": (
                    "Two possible events cannot be both: if they are mutually "
                    "exclusive, one rules out the other."
                ),
            },
            index,
        ),
        hint="What would the joint probability be in each case?",
        solution=f"{p_a} × {p_b} = {product:.3f}. {verdict}.",
    )


@register("predictive-value", "bayes-theorem")
def draw_predictive_value(rng: np.random.Generator) -> NumericProblem:
    """Probability of a condition, given a positive test."""
    individuals, condition = draw_item(
        rng,
        [
            ("cattle", "infected"),
            ("welds", "cracked"),
            ("card payments", "fraudulent"),
            ("blood donors", "anaemic"),
        ],
    )
    rate = draw_integer(rng, 1, 12)
    sensitivity, specificity = draw_integer(rng, 78, 99), draw_integer(rng, 82, 98)
    true_count = rate * sensitivity
    false_count = (100 - rate) * (100 - specificity)
    key = true_count / (true_count + false_count)
    return NumericProblem(
        statement=f"In an invented population of {individuals}, {rate}% are "
        f"{condition}. A screening test has sensitivity {sensitivity}% and specificity "
        f"{specificity}%. One of the {individuals}, chosen at random, tests "
        f"positive. What is the probability that this one is {condition}?",
        label="Probability",
        key=key,
        decimals=3,
        mistakes={
            f"That is P(positive | {condition}), the reverse.": sensitivity / 100,
            "That is the joint probability. Divide by P(positive).": true_count / 1e4,
            "That is the probability that the positive result is false.": 1 - key,
        },
        hint=f"Imagine 10,000 {individuals}, and count the true and false positives.",
        solution=f"Of 10,000 {individuals}, {100 * rate} are {condition}, and "
        f"{sensitivity}% of those, {true_count}, test positive. Of the other "
        f"{100 * (100 - rate)}, {100 - specificity}% test positive, which is "
        f"{false_count}. The probability is {true_count}/({true_count} + "
        f"{false_count}) = **{key:.3f}**.",
    )
