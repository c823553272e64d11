"""Hundreds of variants of every generator, checked against independent solvers."""

import re
from collections import Counter

import pytest
from markdown_it import MarkdownIt

from problems import GENERATORS, PUBLIC_SEED, NumericProblem, generate_variant
from tests.problems import choice_solvers, numeric_solvers
from tests.problems.parsing import NUMBER, parse_numbers

# Seed and index: the public site's first 100 variants, and 200 private seeds.
VARIANTS = [(PUBLIC_SEED, i) for i in range(100)] + [(seed, 0) for seed in range(200)]
MARKDOWN = MarkdownIt("commonmark").enable("table")
# Bad arithmetic, TeX, an unfilled field, float noise, and "a" or "1" that disagree.
MISPRINT = re.compile(
    r"\b(nan|inf)\b|np\.|[${}]|\d\.\d{8}|\de[+-]\d|\ba (8|1[18]\b)|(?<![\d.])1 "
    "(values|degrees)"
)


def generate_variants(generator_id):
    generator = GENERATORS[generator_id]
    return [generate_variant(generator, seed, index) for seed, index in VARIANTS]


def list_texts(problem):
    if isinstance(problem, NumericProblem):
        others = [problem.label, *problem.mistakes]
    else:
        others = [text for o in problem.options for text in (o.text, o.explanation)]
    return [problem.statement, problem.hint, problem.solution, *others]


def check_texts(problems, *, min_distinct):
    statements = {problem.statement for problem in problems}
    assert len(statements) >= min_distinct
    assert len({NUMBER.sub("", statement) for statement in statements}) >= 3  # settings
    for problem in problems:
        assert "invented" in problem.statement
        assert all(list_texts(problem))
        assert not MISPRINT.search("\n".join(list_texts(problem)))
    for problem in problems[:5]:
        for text in (problem.statement, problem.hint, problem.solution):
            html = MARKDOWN.render(text)
            # An unescaped t* would start emphasis, and a broken table leaves its rule.
            assert not re.search(r"<em>|\*\*|:--|\\", html)


def test_every_generator_has_a_solver():
    assert set(GENERATORS) == {*numeric_solvers.SOLVERS, *choice_solvers.SOLVERS}


@pytest.mark.parametrize("generator_id", numeric_solvers.SOLVERS)
def test_numeric_generator(generator_id):
    solve, low, high = numeric_solvers.SOLVERS[generator_id]
    problems = generate_variants(generator_id)
    for problem in problems:
        statement, key = problem.statement, problem.box.key
        expected = float(solve(statement, numeric_solvers.ExactTables()))
        assert problem.key == pytest.approx(expected, rel=1e-9), statement
        assert low <= expected <= high, statement

        from_tables = float(solve(statement, numeric_solvers.PrintedTables()))
        (shown,) = re.findall(r"\*\*(.+?)\*\*", problem.solution)
        for answer in (round(from_tables, problem.decimals), *parse_numbers(shown)):
            assert key.low <= answer <= key.high, statement

        assert len(key.mistakes) >= 2
        ranges = [(key.low, key.high), *((m.low, m.high) for m in key.mistakes)]
        for index, value in enumerate([expected, *problem.mistakes.values()]):
            typed = round(value, problem.decimals)
            matches = [i for i, (a, b) in enumerate(ranges) if a <= typed <= b]
            assert matches == [index], statement
    # 300 draws from 1,000 equally likely variants give about 260 distinct ones.
    check_texts(problems, min_distinct=260)


@pytest.mark.parametrize("generator_id", choice_solvers.SOLVERS)
def test_choice_generator(generator_id):
    problems = generate_variants(generator_id)
    clues = Counter()
    for problem in problems:
        rule = choice_solvers.SOLVERS[generator_id](problem.statement)
        is_true = rule if callable(rule) else re.compile(rule).search
        texts = [option.text for option in problem.options]
        true_indices = [index for index, text in enumerate(texts) if is_true(text)]
        assert true_indices == [problem.correct_index], (problem.statement, texts)
        assert 4 <= len(set(texts)) == len(texts) <= 5

        lengths = list(map(len, texts))
        length = lengths.pop(problem.correct_index)
        clues[f"index {problem.correct_index}"] += 1
        clues["longest"] += length > max(lengths)
        clues["shortest"] += length < min(lengths)
    assert max(clues.values()) < 0.45 * len(problems), clues
    assert len({p.options[p.correct_index].text for p in problems}) > 1
    check_texts(problems, min_distinct=170)
