"""Chapter lists, distinct variants, and the problems on an exam paper."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from booktools.problem_sets.selection import (
    format_chapters,
    generate_distinct_variants,
    parse_chapters,
    sample_generators,
    select_generators,
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("4", [4]), ("1-3", [1, 2, 3]), ("9, 2 – 3,3", [2, 3, 9]), ("16", [16])],
)
def test_parse_chapters_accepts_ranges_and_lists(text, expected):
    assert parse_chapters(text) == expected


@pytest.mark.parametrize("text", ["", "0", "17", "5-1", "1-", "1,,2", "one", "1-99999"])
def test_parse_chapters_rejects_invalid_text(text):
    with pytest.raises(ValueError, match="--chapters must list chapters from 1 to 16"):
        parse_chapters(text)


@given(st.sets(st.integers(1, 16), min_size=1).map(sorted))
def test_format_chapters_round_trips(chapters):
    assert parse_chapters(format_chapters(chapters)) == chapters


def test_exhausted_generator_yields_each_statement_once(bank):
    generator, (problem, *_) = next(iter(bank.items()))
    generator = replace(
        generator, draw=lambda rng: replace(problem, statement=f"{rng.integers(20)}")
    )
    variants = generate_distinct_variants(generator, "seed", 100)
    statements = [variant.statement for variant in variants.values()]
    assert 1 < len(statements) == len(set(statements)) <= 20


@pytest.mark.parametrize("seed", range(10))
def test_sample_is_spread_over_chapters_objectives_and_kinds(seed):
    sample = sample_generators(select_generators(range(1, 6)), 12, random.Random(seed))
    assert sorted(Counter(each.chapter for each in sample).values()) == [2, 2, 2, 3, 3]
    assert len({each.objective for each in sample}) == 12
    assert 3 <= sum(each.is_judgement for each in sample) <= 6
