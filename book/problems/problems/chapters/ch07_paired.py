"""Chapter 7: paired measurements."""

import math
import statistics

import numpy as np

from ..draws import draw_integer, draw_item, draw_number, draw_sign
from ..formatting import Fixed, format_table, format_values
from ..models import ChoiceProblem, NumericProblem, build_options, require
from ..registry import register
from ..settings import PAIRED_MEASUREMENTS, describe_pairs


@register("identify-design", "paired-design", is_judgement=True)
def draw_identify_design(rng: np.random.Generator) -> ChoiceProblem:
    """Paired design or independent groups."""
    setting = draw_item(rng, PAIRED_MEASUREMENTS)
    n, individuals = draw_integer(rng, 8, 90), setting.individuals
    design, index, reason = draw_item(
        rng,
        [
            (
                f"Each of {n} {individuals} is measured once in each condition, on "
                "different days.",
                0,
                "Each individual gives one value in each condition",
            ),
            (
                f"It sorts {2 * n} {individuals} by age, and takes them two at a time. "
                "One of the two, at random, gets each condition.",
                0,
                "Each individual is matched with another of similar age",
            ),
            (
                f"It takes {2 * n} {individuals} of similar age, and draws half at "
                "random for one condition. The rest get the other.",
                2,
                "Nothing links an individual in one group to one in the other",
            ),
            (
                f"It splits {2 * n} {individuals} at random into two equal groups, one "
                "for each condition, and lists the results side by side in two "
                "columns.",
                2,
                "Sharing a row of a table does not link two individuals",
            ),
        ],
    )
    options = build_options(
        {
            f"Paired, with {n} differences": (
                "A design is paired when it links each value in one condition to one "
                "value in the other."
            ),
            f"Paired, with {2 * n} differences": (
                f"There are {2 * n} values in all, and a difference takes two."
            ),
            f"Two independent groups of {n}": (
                "Groups are independent when the design links no value in one to a "
                "value in the other."
            ),
            f"One pooled sample of {2 * n} values": (
                "Pooling the values would lose the comparison between the conditions."
            ),
        },
        index,
    )
    return ChoiceProblem(
        statement=f"An invented study compares {setting.variable} in two conditions, "
        f"{setting.first} and {setting.second}. {design} How should the data be "
        f"treated?",
        options=options,
        hint="Given a value from one condition, does the design name its partner?",
        solution=f"{reason}, so the data are {options[index].text.lower()}.",
    )


@register("paired-t-statistic", "paired-t")
def draw_paired_t_statistic(rng: np.random.Generator) -> NumericProblem:
    """Test statistic of a paired t test."""
    setting = draw_item(rng, PAIRED_MEASUREMENTS)
    n, spread = draw_integer(rng, 4, 6), setting.difference_sd
    second = [round(x) for x in rng.normal(setting.mean, setting.sd, n).tolist()]
    shifts = rng.normal(0.6 * draw_sign(rng) * spread, spread, n)
    differences = [round(x) for x in shifts.tolist()]
    differences[-1] -= sum(differences) % n  # for a whole-number mean
    first = [x + d for x, d in zip(second, differences, strict=True)]
    mean, sd = sum(differences) // n, statistics.stdev(differences)
    require(sd > 0.4 * spread and mean != 0)
    key = mean / (sd / math.sqrt(n))
    unpaired_variance = statistics.variance(first) + statistics.variance(second)
    return NumericProblem(
        statement=describe_pairs(setting, n)
        + format_table(
            ["Individual", setting.first.capitalize(), setting.second.capitalize()],
            *zip(range(1, n + 1), first, second, strict=True),
        )
        + "Find the test statistic for the null hypothesis that the conditions have "
        f"the same mean. Subtract in the order {setting.first} − {setting.second}.",
        label="Test statistic",
        key=key,
        decimals=2,
        table_keys=[mean / round(round(sd, 2) / math.sqrt(n), 2)],
        mistakes={
            "That treats the columns as independent groups. They are paired.": (
                mean / math.sqrt(unpaired_variance / n)
            ),
            "Divide by the standard error of the differences, not their SD.": mean / sd,
            "The subtraction is the wrong way round.": -key,
            "The SD of the differences needs n − 1, not n.": (
                key * math.sqrt(n / (n - 1))
            ),
        },
        hint="Each individual gives two values. Reduce them to one.",
        solution=f"The differences are {format_values(differences)}, with mean "
        f"{Fixed(mean, 0)} and standard deviation {sd:.3f}. So t = {Fixed(mean, 0)}/"
        f"({sd:.3f}/√{n}) = **{Fixed(key, 2)}**, with {n - 1} degrees of freedom.",
    )


@register("sd-of-differences", "pairing-precision")
def draw_sd_of_differences(rng: np.random.Generator) -> NumericProblem:
    """Standard deviation of paired differences, from the correlation."""
    setting = draw_item(rng, PAIRED_MEASUREMENTS)
    sd_1, sd_2 = (
        draw_number(rng, 0.8 * setting.sd, 1.2 * setting.sd, 1) for _ in range(2)
    )
    r = draw_number(rng, 0.4, 0.92, 2)
    variance = sd_1**2 + sd_2**2 - 2 * r * sd_1 * sd_2
    return NumericProblem(
        statement=f"{describe_pairs(setting, draw_integer(rng, 12, 40))} The two sets "
        f"of values have standard deviations {sd_1} and {sd_2}, and their correlation "
        f"is {r}. Find the standard deviation of the differences.",
        label=f"Standard deviation ({setting.unit})",
        key=math.sqrt(variance),
        decimals=2,
        mistakes={
            "That ignores the correlation.": math.hypot(sd_1, sd_2),
            "That is the variance. Take its square root.": variance,
            "Standard deviations do not subtract.": abs(sd_1 - sd_2),
        },
        hint="The variance of a difference is s₁² + s₂² − 2rs₁s₂.",
        solution=f"The variance is {sd_1}² + {sd_2}² − 2 × {r} × {sd_1} × {sd_2} = "
        f"{variance:.3f}, so the standard deviation is **{math.sqrt(variance):.2f}**. "
        f"With no correlation it would be {math.hypot(sd_1, sd_2):.2f}.",
    )


@register("design-flaw", "experimental-design", is_judgement=True)
def draw_design_flaw(rng: np.random.Generator) -> ChoiceProblem:
    """The flaw in an experiment's design."""
    individuals, product, task = draw_item(
        rng,
        [
            ("students", "a herbal drink", "a memory test"),
            ("archers", "a mint lozenge", "a shooting test"),
            ("drivers", "a vitamin tablet", "a hazard-spotting test"),
        ],
    )
    n, index = draw_integer(rng, 14, 120), draw_integer(rng, 0, 3)
    design = [
        f"Each of {n} {individuals} takes the test with a placebo, and an hour later "
        "with the product. They cannot tell which is which.",
        f"Each of {n} {individuals} takes the test with the product and with nothing, "
        "in random order, having been told that the product should help.",
        f"Of {5 * n} {individuals} who have taken the test weekly for years, the {n} "
        "with this week's lowest scores get the product before next week's test. They "
        "do not know whether it is a placebo.",
        f"Each of {n} {individuals} takes the test once. The researcher gives the "
        "product to those who arrive first, and an identical placebo to the rest.",
    ][index]
    return ChoiceProblem(
        statement=f"An invented study asks whether {product} improves scores in "
        f"{task}. {design} Scores are higher with the product. Which other explanation "
        f"does this design most invite?",
        options=build_options(
            {
                "An effect of order, such as practice": (
                    "Suspect this when everybody has the conditions in the same order, "
                    "and the task is new or tiring."
                ),
                "An effect of expecting to do better": (
                    "Suspect this when people know which condition they are in."
                ),
                "Regression to the mean": (
                    "Suspect this when people are chosen for extreme scores, and then "
                    "measured again."
                ),
                "Groups that differed from the start": (
                    "Suspect this when different people get each condition, and chance "
                    "does not decide who."
                ),
            },
            index,
        ),
        hint="Apart from the product, what differs between the scores being compared?",
        solution=[
            "The product always comes second, so it is confounded with practice. "
            "Counterbalance the order.",
            "They know when they have had the product, and expect it to help. Use a "
            "placebo, and blind them.",
            "The lowest scores are partly bad luck, which does not repeat, so they "
            "would rise anyway. After years of tests, one more adds little practice. "
            "Randomise the low scorers between the product and a control.",
            "Those who arrive first may be keener or more alert. Assign the conditions "
            "at random.",
        ][index],
    )
