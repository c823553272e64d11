"""Variants, redrawing, tolerances, and the map from objectives to the book."""

import copy
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from problems import (
    GENERATORS,
    OBJECTIVES,
    PUBLIC_SEED,
    NumericProblem,
    generate_variant,
)
from problems.formatting import Fixed
from problems.registry import register

BOOK = Path(__file__).parents[2] / "book"


def make_problem(**changes):
    problem = NumericProblem(
        statement="",
        label="Mean",
        key=2.5,
        decimals=2,
        mistakes={},
        hint="",
        solution="",
    )
    return replace(problem, **changes)


def make_generator(**changes):
    def draw_problem(rng):
        return make_problem(statement=str(rng.random()), **changes)

    return replace(GENERATORS["median"], draw=draw_problem)


def test_variant_depends_on_id_seed_and_index():
    generator = GENERATORS["t-interval"]
    problem = generate_variant(generator, 7, 3)
    assert generate_variant(generator, "7", 3) == problem
    assert generate_variant(generator, 8, 3) != problem
    assert generate_variant(generator, 7, 4) != problem
    assert generate_variant(replace(generator, id="other"), 7, 3) != problem


def test_private_seed_gives_no_public_statement():
    generator = GENERATORS["design-flaw"]  # few variants, so chance would repeat many
    public, private = (
        {generate_variant(generator, seed, index).statement for index in range(300)}
        for seed in (PUBLIC_SEED, 1)
    )
    assert public.isdisjoint(private)


@pytest.mark.parametrize(
    "changes",
    [
        {"mistakes": {"Near the key.": 2.515}},
        {"mistakes": {"One.": 4.0, "Near the other.": 4.015}},
        {"table_keys": [2.8]},
        {"key": 25, "decimals": 0, "table_keys": [26]},
    ],
)
def test_unmarkable_draw_is_rejected(changes):
    with pytest.raises(RuntimeError, match="'median' rejected 1000 draws"):
        generate_variant(make_generator(**changes), 1, 0)


def test_markable_draw_is_kept():
    generator = make_generator(mistakes={"Clear of the key.": 2.53})
    assert generate_variant(generator, 1, 0).key == 2.5


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, 0.01),
        ({"table_keys": [2.503]}, 0.01),
        ({"table_keys": [2.51, 2.476]}, 0.03),
        ({"key": 2.508, "table_keys": [2.515]}, 0.02),  # 2.515 may be typed as 2.52
        ({"decimals": 0}, None),
    ],
)
def test_tolerance_admits_table_keys(changes, expected):
    assert make_problem(**changes).within == expected


def test_duplicate_id_is_refused():
    with pytest.raises(ValueError, match="Duplicate generator_id 'median'"):
        register("median", "quartiles")(make_problem)


def test_fixed_number_prints_its_value():
    assert f"{Fixed(-2.4961, 2)} {Fixed(-0.004, 2)}" == "−2.50 0.00"
    assert str(copy.deepcopy(Fixed(3, 1))) == "3.0"


def test_judgement_generators_are_a_third():
    judgement_count = sum(g.is_judgement for g in GENERATORS.values())
    assert len(GENERATORS) >= 48
    assert 3 * judgement_count >= len(GENERATORS)


def test_every_chapter_has_three_to_five_objectives():
    counts = Counter(objective.chapter for objective in OBJECTIVES.values())
    assert list(counts) == [
        int(path.name[:2]) for path in sorted(BOOK.glob("[0-9]*.md"))
    ]
    assert set(counts.values()) <= {3, 4, 5}


@pytest.mark.parametrize("objective", OBJECTIVES.values(), ids=OBJECTIVES)
def test_objective_has_generator_and_existing_exercises(objective):
    assert objective in [generator.objective for generator in GENERATORS.values()]
    (path,) = BOOK.glob(f"{objective.chapter:02}-*.md")
    labels = re.findall(r"^:label: (ex-\S+)", path.read_text("utf-8"), re.MULTILINE)
    assert set(objective.exercises) <= set(labels)


@pytest.mark.parametrize("path", sorted(BOOK.glob("[0-9]*.md")), ids=lambda p: p.stem)
def test_chapter_lists_its_objectives(path):
    pattern = r"After this chapter you can\n(.*?)\n```"
    block = re.search(pattern, path.read_text("utf-8"), re.DOTALL)[1]
    expected = [o.text for o in OBJECTIVES.values() if o.chapter == int(path.name[:2])]
    assert re.findall(r"^- (.*)[;.]$", block, re.MULTILINE) == expected
