"""Chapter 8: when assumptions fail."""

import math

import numpy as np

from ..distributions import (
    MAX_TABLE_DF,
    compute_binomial_pmf,
    compute_t_critical,
    list_tail_counts,
)
from ..draws import draw_integer, draw_item, draw_number
from ..formatting import format_values
from ..models import ChoiceProblem, NumericProblem, build_options, require
from ..registry import register
from ..settings import BINARY_OUTCOMES, PAIRED_MEASUREMENTS, describe_pairs

# A positive, right-skewed variable, its unit, and what it is measured on.
SKEWED_VARIABLES = (
    ("daily water use", "cubic metres", "farms"),
    ("repair time", "hours", "machines"),
    ("length of stay", "days", "patients"),
    ("distance travelled", "km", "tagged birds"),
)

# Individuals, the clusters that hold them, what is measured, and a cluster's treatment.
CLUSTERS = (
    ("pupils", "classes", "reading score", "a new textbook"),
    ("fish", "tanks", "growth", "a new feed"),
    ("seedlings", "trays", "height", "a new compost"),
    ("hens", "sheds", "egg yield", "new lighting"),
)


@register("choose-remedy", "choose-remedy", is_judgement=True)
def draw_choose_remedy(rng: np.random.Generator) -> ChoiceProblem:
    """A method for skewed data."""
    variable, _, individuals = draw_item(rng, SKEWED_VARIABLES)
    n, index = draw_integer(rng, 40, 150), draw_integer(rng, 0, 2)
    goal = [
        "The aim is to estimate the total over the whole population, whose size is "
        "known.",
        "Their logarithms look normal, and the aim is a typical value, with its "
        "uncertainty as a factor.",
        f"The largest {draw_integer(rng, 3, 9)} are known only to exceed a recording "
        "limit. The aim is a typical value.",
    ][index]
    return ChoiceProblem(
        statement=f"An invented study records the {variable} for a random sample of "
        f"{n} {individuals}. The values are strongly skewed to the right. {goal} Which "
        "method suits best?",
        options=build_options(
            {
                "A bootstrap interval for the mean": (
                    "This keeps the ordinary mean, which a total needs, and follows "
                    "the skew. It needs every value."
                ),
                "A t interval on the log scale": (
                    "This estimates the geometric mean, and suits ratios. It needs "
                    "every value, and gives no total."
                ),
                "The sign test's interval for the median": (
                    "This needs only the order of the values, so it copes with "
                    "censoring. It gives no total."
                ),
                "The signed-rank test's interval": (
                    "This assumes a symmetric population."
                ),
            },
            index,
        ),
        hint="Decide which parameter is needed, and then what the data allow.",
        solution=[
            "A total is the population size times the ordinary mean, so the median and "
            "the geometric mean would understate it. Bootstrap the mean.",
            "A t interval suits the logarithms. Transformed back, it gives the "
            "geometric mean, multiplied or divided by a factor.",
            "No mean can be computed from censored values, on either scale. The median "
            "needs only to know that they are the largest.",
        ][index],
    )


@register("geometric-mean-interval", "log-scale")
def draw_geometric_mean_interval(rng: np.random.Generator) -> NumericProblem:
    """Confidence limit for a geometric mean."""
    variable, unit, individuals = draw_item(rng, SKEWED_VARIABLES)
    n = draw_integer(rng, 10, MAX_TABLE_DF)
    mean, sd = draw_number(rng, 1.5, 2.8, 2), draw_number(rng, 0.5, 1, 2)
    side, sign, symbol = draw_item(rng, [("lower", -1, "−"), ("upper", 1, "+")])
    t, se = compute_t_critical(95, n - 1), sd / math.sqrt(n)
    limit = mean + sign * t * se
    key = math.exp(limit)
    return NumericProblem(
        statement=f"An invented study records the {variable} ({unit}) for a random "
        f"sample of {n} {individuals}. The natural logarithms of the values look "
        f"normal, with mean {mean} and standard deviation {sd}. Find the {side} limit "
        "of a 95% confidence interval for the geometric mean, in the original units.",
        label=f"{side.capitalize()} limit ({unit})",
        key=key,
        decimals=1,
        table_keys=[math.exp(round(mean + sign * round(t, 3) * se, d)) for d in (2, 9)],
        mistakes={
            "That limit is still on the log scale. Take its exponential.": limit,
            "That is the geometric mean itself.": math.exp(mean),
            "These are natural logarithms: undo them with exp, not 10^x.": 10**limit,
        },
        hint="Make the whole interval on the log scale, and transform back last.",
        solution=f"With {n - 1} degrees of freedom, t\\* = {t:.3f}. On the log scale "
        f"the limit is {mean} {symbol} {t:.3f} × {sd}/√{n} = {limit:.4f}. In the "
        f"original units it is exp({limit:.4f}) = **{key:.1f}**.",
    )


@register("binomial-probability", "binomial")
def draw_binomial_probability(rng: np.random.Generator) -> NumericProblem:
    """Binomial probability of an exact count."""
    setting = draw_item(rng, BINARY_OUTCOMES)
    n, p = draw_integer(rng, 5, 14), draw_number(rng, setting.low, setting.high, 2)
    count = round(n * p) + draw_integer(rng, -2, 2)
    require(1 < count < n)
    key, order_count = compute_binomial_pmf(count, n, p), math.comb(n, count)
    return NumericProblem(
        statement=f"In a large invented population of {setting.individuals}, {p:.0%} "
        f"{setting.outcome}. In a random sample of {n}, what is the probability that "
        f"exactly {count} did so?",
        label="Probability",
        key=key,
        decimals=3,
        mistakes={
            "That is one order of the outcomes. Multiply by the number of orders.": (
                key / order_count
            ),
            "The other outcomes have probabilities too: include 1 − θ.": (
                order_count * p**count
            ),
        },
        hint="Find the probability of one order of the outcomes, and count the orders.",
        solution=f"There are ({n} choose {count}) = {order_count} orders, so the "
        f"probability is {order_count} × {p}^{count} × {1 - p:.2f}^{n - count} = "
        f"**{key:.3f}**.",
    )


@register("sign-test", "nonparametric-tests")
def draw_sign_test(rng: np.random.Generator) -> NumericProblem:
    """P-value of a sign test."""
    setting = draw_item(rng, PAIRED_MEASUREMENTS)
    n, k = draw_integer(rng, 7, 12), draw_integer(rng, 1, 3)
    require(2 * k + 2 < n)
    sign, largest = draw_item(rng, (-1, 1)), round(2 * setting.difference_sd)
    signs = [0] + [-sign] * k + [sign] * (n - k)
    differences = rng.permutation(signs) * rng.integers(1, largest + 1, n + 1)
    counts = list_tail_counts(k, n)
    key = 2 * sum(counts) / 2**n
    return NumericProblem(
        statement=f"{describe_pairs(setting, n + 1)} The differences are "
        f"{format_values(differences)}. Find the exact two-sided p-value of the sign "
        "test.",
        label="p-value",
        key=key,
        decimals=3,
        mistakes={
            "That is one tail. The test is two-sided.": key / 2,
            "Count the more extreme outcomes too.": 2 * counts[-1] / 2**n,
            "A difference of zero has no sign: leave it out of n.": (
                2 * sum(list_tail_counts(k, n + 1)) / 2 ** (n + 1)
            ),
        },
        hint="Under H₀, each non-zero difference is as likely to be + as −.",
        solution=f"Leave out the zero. Of the other {n}, the rarer sign has a count of "
        f"{k}. Of the 2^{n} = {2**n} patterns of signs, {format_values(counts, ' + ')} "
        f"= {sum(counts)} have that many of this sign or fewer. So p = 2 × "
        f"{sum(counts)}/{2**n} = **{key:.3f}**.",
    )


@register("signed-rank-statistic", "nonparametric-tests")
def draw_signed_rank_statistic(rng: np.random.Generator) -> NumericProblem:
    """Statistic of the Wilcoxon signed-rank test."""
    setting = draw_item(rng, PAIRED_MEASUREMENTS)
    n = draw_integer(rng, 6, 8)
    sizes = 1 + rng.permutation(max(10, round(2 * setting.difference_sd)))[:n]
    differences = (sizes * rng.choice([-1, 1, 1], n)).tolist()
    ordered = sorted(differences, key=abs)
    ranks = [rank for rank, value in enumerate(ordered, 1) if value > 0]
    require(2 <= len(ranks) < n)
    return NumericProblem(
        statement=f"{describe_pairs(setting, n)} The differences are "
        f"{format_values(differences)}. Find the Wilcoxon signed-rank statistic V, the "
        "sum of the ranks of the positive differences.",
        label="V",
        key=sum(ranks),
        decimals=0,
        mistakes={
            "That is the sum for the negative differences.": (
                n * (n + 1) / 2 - sum(ranks)
            ),
            "Rank by size, ignoring the signs.": sum(range(n - len(ranks) + 1, n + 1)),
            "Add the ranks, not the differences.": sum(d for d in differences if d > 0),
        },
        hint="Rank all the differences by their distance from zero, smallest first.",
        solution=f"In order of size, the differences are {format_values(ordered)}. The "
        f"ranks of the positive ones give V = {format_values(ranks, ' + ')} = "
        f"**{sum(ranks)}**.",
    )


@register("effective-sample-size", "dependence")
def draw_effective_sample_size(rng: np.random.Generator) -> NumericProblem:
    """Effective size of a clustered sample."""
    individuals, clusters, variable, _ = draw_item(rng, CLUSTERS)
    cluster_count, size = draw_integer(rng, 5, 20), draw_integer(rng, 8, 30)
    icc = draw_number(rng, 0.05, 0.45, 2)
    n, design_effect = cluster_count * size, 1 + (size - 1) * icc
    return NumericProblem(
        statement=f"An invented study measures the {variable} of {size} {individuals} "
        f"in each of {cluster_count} {clusters}. The intraclass correlation is {icc}. "
        f"How many independent {individuals} would estimate the mean as precisely?",
        label="Equivalent number of independent values",
        key=n / design_effect,
        decimals=1,
        mistakes={
            "That is the design effect. Divide the number of values by it.": (
                design_effect
            ),
            "That would need an intraclass correlation of 0.": n,
            "That would need an intraclass correlation of 1.": cluster_count,
        },
        hint="By what factor does clustering multiply the variance of the mean?",
        solution=f"The design effect is 1 + {size - 1} × {icc} = {design_effect:.2f}. "
        f"So the {n} values are worth {n}/{design_effect:.2f} = "
        f"**{n / design_effect:.1f}** independent ones.",
    )


@register("unit-of-analysis", "dependence", is_judgement=True)
def draw_unit_of_analysis(rng: np.random.Generator) -> ChoiceProblem:
    """Unit of analysis in a clustered study."""
    individuals, clusters, variable, treatment = draw_item(rng, CLUSTERS)
    cluster_count, size = draw_integer(rng, 6, 24), draw_integer(rng, 6, 24)
    require(cluster_count != size)
    repeats = draw_integer(rng, 2, 5)
    n = cluster_count * size
    return ChoiceProblem(
        statement=f"An invented study tries {treatment} in {cluster_count} {clusters}, "
        f"each with {size} {individuals}. The {variable} of each individual is "
        f"measured on {repeats} occasions. A t test will compare the mean with a "
        f"published standard. How many values should go into it?",
        options=build_options(
            {
                f"{cluster_count} values": (
                    f"One mean for each of the {clusters}, which are the independent "
                    f"units."
                ),
                f"{size} values": (
                    f"That is the size of one of the {clusters}, whose members share "
                    f"their surroundings."
                ),
                f"{repeats} values": (
                    f"One mean for each occasion would hide the variation between "
                    f"{clusters}."
                ),
                f"{n} values": (
                    f"{individuals.capitalize()} in the same group tend to be "
                    f"alike, so they are not independent."
                ),
                f"{n * repeats} values": (
                    "Measuring an individual again adds no independent unit."
                ),
            },
            0,
        ),
        hint="What is the largest unit whose values share something?",
        solution=f"Average the repeats, and then the {individuals} within each of the "
        f"{clusters}. That leaves {cluster_count} independent values. Using more would "
        "be pseudoreplication, and would make the standard error too small.",
    )
