"""Chapter 16: comparing intervals by simulation."""

import math

import numpy as np

from ..draws import draw_integer, draw_item
from ..formatting import Fixed, format_table
from ..models import ChoiceProblem, NumericProblem, Option, build_options
from ..registry import register

POPULATIONS = (
    "skewed waiting times",
    "incomes with a long upper tail",
    "measurements with occasional outliers",
    "counts with many zeros",
)


@register("coverage-error", "simulation-study")
def draw_coverage_error(rng: np.random.Generator) -> NumericProblem:
    """Monte Carlo standard error of a simulated coverage."""
    population, n = draw_item(rng, POPULATIONS), draw_integer(rng, 8, 40)
    run_count = 100 * draw_integer(rng, 4, 30)
    count = round(run_count * rng.uniform(0.86, 0.96))
    p = count / run_count
    key = 100 * math.sqrt(p * (1 - p) / run_count)
    return NumericProblem(
        statement=f"A simulation draws {run_count} samples of size {n} from an "
        f"invented population of {population}. A 95% interval covers the true mean in "
        f"{count} of them. Find the Monte Carlo standard error of the estimated "
        f"coverage, in percentage points.",
        label="Standard error (percentage points)",
        key=key,
        decimals=2,
        mistakes={
            "Divide by the number of samples, not the size of each.": (
                key * math.sqrt(run_count / n)
            ),
            "That is a 95% margin of error, not one standard error.": 1.96 * key,
        },
        hint="The estimated coverage is a sample proportion. What is one trial?",
        solution=f"The coverage is {count}/{run_count} = {p:.4f}. Its standard error "
        f"is √({p:.4f} × {1 - p:.4f}/{run_count}) = {key / 100:.4f}, or **{key:.2f}** "
        "percentage points.",
    )


@register("compare-coverage", "coverage", is_judgement=True)
def draw_compare_coverage(rng: np.random.Generator) -> ChoiceProblem:
    """The best interval in a simulation study."""
    population, n = draw_item(rng, POPULATIONS), draw_integer(rng, 10, 40)
    scale = rng.uniform(2, 9)
    # Coverage in per cent, relative width, and the verdict. The first is the best.
    methods = [
        (95, 1, "It has the stated coverage, and is the narrowest that does."),
        (95, 1.3, "It has the stated coverage, but another does so with less width."),
        (88, 0.8, "It is narrow only because it covers too seldom."),
        draw_item(
            rng,
            [
                (99, 1.5, "It covers more often than it needs to, at a cost in width."),
                (91, 1.1, "It covers too seldom, and is not even narrow."),
            ],
        ),
    ]
    rows, options = [], []
    for name, index in zip("PQRS", rng.permutation(4).tolist(), strict=True):
        coverage, width, verdict = methods[index]
        rows.append(
            [name, Fixed(coverage + rng.uniform(-0.3, 0.3), 1), Fixed(scale * width, 2)]
        )
        options.append(Option(f"Method {name}", verdict, is_correct=index == 0))
    best = next(option.text for option in options if option.is_correct)
    return ChoiceProblem(
        statement=f"Four methods for a 95% interval are tried on 10,000 samples of "
        f"size {n} from an invented population of {population}."
        + format_table(["Method", "Coverage (%)", "Mean width"], *rows)
        + "Which is the best 95% interval for this population?",
        options=options,
        hint="Check the coverage first, allowing for Monte Carlo error, and then the "
        "width.",
        solution="The Monte Carlo standard error of a coverage near 95% is about 0.2 "
        f"points, so one within 0.4 of 95 is on target. {best} is the narrowest of "
        "those.",
    )


@register("choose-interval", "choose-interval", is_judgement=True)
def draw_choose_interval(rng: np.random.Generator) -> ChoiceProblem:
    """An interval chosen before the data are seen."""
    variable, individuals, clusters = draw_item(
        rng,
        [
            ("weekly spending", "households", "villages"),
            ("recovery time", "patients", "hospitals"),
            ("lead content", "soil samples", "fields"),
        ],
    )
    n, index = draw_integer(rng, 20, 80), draw_integer(rng, 0, 2)
    independent = (
        f"{n} independent {individuals}. Earlier work shows that the values are"
    )
    design = [
        f"{independent} roughly symmetric, with no outliers",
        f"{independent} strongly skewed to the right",
        f"{n} {individuals} from each of {draw_integer(rng, 8, 20)} {clusters}. "
        f"Earlier work shows that the {clusters} differ a good deal from one another",
    ][index]
    return ChoiceProblem(
        statement=f"An invented study needs a 95% interval for the mean {variable}. It "
        f"will measure {design}. Which interval should its plan name?",
        options=build_options(
            {
                "A t interval from all the values": (
                    "This is hard to beat for independent, symmetric values. It "
                    "suffers under strong skew, and fails under clustering."
                ),
                "A studentized bootstrap of all the values": (
                    "This does better than t under strong skew, but gains nothing "
                    "without it, and fails under clustering."
                ),
                "A t interval from one mean for each cluster": (
                    "This is for values that are sampled in clusters."
                ),
                "The sign test's interval from all the values": (
                    "This is for the median, which skew separates from the mean. For "
                    "normal data it is needlessly wide."
                ),
            },
            index,
        ),
        hint="Ask first whether the values are independent, and then about their "
        "shape.",
        solution=[
            "The values are independent and symmetric, so the t interval has the right "
            "coverage and is about as narrow as any.",
            "Under strong skew the t interval covers too seldom. The studentized "
            "bootstrap comes closer to 95%, and still estimates the mean.",
            f"The {clusters} are clusters. Values within one are dependent, which "
            f"defeats every interval that pools them. Use one mean from each.",
        ][index],
    )
