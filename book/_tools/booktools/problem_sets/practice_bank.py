"""Build the JSON files that the Practice page fetches."""

import json
import re
from collections.abc import Collection

from booktools.problem_sets.rendering import (
    format_key,
    render_card_body,
    render_markdown,
)
from booktools.problem_sets.reviews import list_pinned_problems
from booktools.problem_sets.selection import generate_distinct_variants
from booktools.toc import list_notebook_pages
from companion.teaching.output import render_card
from problems import GENERATORS, PUBLIC_SEED, Generator, NumericProblem, Problem

VARIANT_COUNT = 100
CARD_SLOT = "<slot></slot>"


def mask_numbers(problem: Problem) -> str:
    """Return the statement and key of `problem`, without their digits."""
    return re.sub(r"\d+", "", problem.statement + format_key(problem))


def reveals_key(variant: Problem, pinned: Problem) -> bool:
    """Return whether a student could copy the key of `pinned` from `variant`.

    Numeric keys must be equal; choices must match apart from their digits.
    """
    if isinstance(variant, NumericProblem):
        return format_key(variant) == format_key(pinned)
    return variant.statement == pinned.statement or (
        mask_numbers(variant) == mask_numbers(pinned)
    )


def serialize_variants(generator: Generator, excluded: Collection[Problem]) -> str:
    """Return the public variants that reveal no key of `excluded`, as JSON."""
    variants = generate_distinct_variants(generator, PUBLIC_SEED, VARIANT_COUNT)
    records = []
    for index, problem in variants.items():
        if not any(reveals_key(problem, pinned) for pinned in excluded):
            kind, body = render_card_body(problem)
            records.append(
                {
                    "index": index,
                    "statement": render_markdown(problem.statement),
                    "hint": render_markdown(problem.hint),
                    "solution": render_markdown(problem.solution),
                    "cardKind": kind,
                    "cardBody": body,
                }
            )
    return json.dumps(records, ensure_ascii=False)


def build_practice_files() -> dict[str, str]:
    """Return, by name, a file for each generator and one with the empty cards."""
    pinned = [p for page in list_notebook_pages() for p in list_pinned_problems(page)]
    cards = {kind: render_card(kind, CARD_SLOT) for kind in ("ask", "quiz")}
    return {"empty-cards.json": json.dumps(cards)} | {
        f"{generator.id}.json": serialize_variants(
            generator, [each.problem for each in pinned if each.generator == generator]
        )
        for generator in GENERATORS.values()
    }
