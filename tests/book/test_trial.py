"""The simulation study's array code gives the answers that companion does."""

import ast
from functools import partial

import numpy as np
import pytest
from pytest import approx

import companion
from booktools.config import BOOK
from booktools.recording.notebooks import get_code_cells, parse_notebook

(PAGE,) = BOOK.glob("*-which-interval.md")
SETTINGS = {"rng", "repeats", "lognormal", "populations"}


def is_definition(statement):
    if isinstance(statement, ast.Assign):
        return ast.unparse(statement.targets[0]) in SETTINGS
    return isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef)


@pytest.fixture(scope="module")
def chapter():
    """The chapter's definitions, without the study's long runs."""
    namespace = {}
    for cell in get_code_cells(
        parse_notebook(PAGE.read_text("utf8").partition("## Choosing an interval")[0])
    ):
        for statement in filter(is_definition, ast.parse(cell.source).body):
            exec(ast.unparse(statement), namespace)
    return namespace


@pytest.mark.parametrize("population", ["Skewed", "Pairs", "Ratings"])
def test_intervals_match_companion(chapter, population):
    x = chapter["populations"][population](30)[:60]
    mean = x.mean(axis=1)
    by_formula = chapter["compute_formula_intervals"](x)
    for name, method in (
        ("t", companion.t_test),
        ("Likelihood", partial(companion.likelihood_test, method="asymptotic")),
    ):
        assert np.transpose(by_formula[name])[0] == approx(method(x[0]).interval)
    with np.errstate(all="ignore"):
        by_resampling = chapter["compute_bootstrap_intervals"](x)
    for name, actual in by_resampling.items():
        expected = [
            companion.bootstrap(row, method=name.lower(), rng=1).interval for row in x
        ]
        ratios = (actual - mean) / (np.transpose(expected) - mean)
        assert np.median(ratios, axis=1) == approx([1, 1], abs=0.05), name


@pytest.mark.parametrize("population", ["Outliers", "Pairs"])
def test_pvalues_match_companion(chapter, population):
    x = chapter["populations"][population](30)[:10]
    tests = {
        "t": companion.t_test,
        "Sign-flip": companion.sign_flip_test,
        "Signed-rank": companion.signed_rank_test,
        "Sign": companion.sign_test,
    }
    for name, actual in chapter["compute_pvalues"](x).items():
        expected = [tests[name](row).pvalue for row in x]
        # Four Monte Carlo standard errors of 999 patterns.
        assert np.minimum(actual, 1) == approx(expected, abs=0.064), name
