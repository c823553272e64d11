"""Problems whose text and keys are hard on a file format."""

import pytest

from problems import OBJECTIVES, ChoiceProblem, Generator, NumericProblem, Option


def make_generator(generator_id, title):
    return Generator(generator_id, title, OBJECTIVES["standard-error"], False, None)


def make_numeric_problem(label, key, decimals, mistakes=None):
    return NumericProblem(
        statement="Find it.",
        label=label,
        key=key,
        decimals=decimals,
        mistakes=mistakes or {},
        hint="Divide.",
        solution="It is **that**.",
    )


@pytest.fixture(scope="session")
def bank():
    choice = ChoiceProblem(
        statement="A costs $5 & B $7; is p < 0.05 ]]> `a*b`?\n\n"
        "```text\nmean    \\1\n  t     2\n```\n\n| x | y |\n|---|---|\n| 1 | 2 |",
        options=[
            Option("1. *No*", "% of <b> is text."),
            Option("μ > 0", "Since √n & σ agree.", is_correct=True),
            Option("GROUP", "... no."),
        ],
        hint="Compare.",
        solution="= 5",
    )
    numeric = [
        make_numeric_problem("Limit (mm)", -1.23456, 2, {"SD < SE & so on.": 3.9}),
        make_numeric_problem("P-value", 0.0000312, 5),
        make_numeric_problem("Coverage (%)", 95.449, 1),
        make_numeric_problem("Count", 0, 0),
    ]
    return {
        make_generator("numeric", 'Limits & "p/q"'): numeric,
        make_generator("choice", "Choice"): [choice],
    }
