"""The Review pages, and the Practice files that must not reveal their keys."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from sphinx.errors import SphinxError

from booktools.config import BOOK
from booktools.directives import find_directives, find_exercises
from booktools.problem_sets.practice_bank import reveals_key, serialize_variants
from booktools.problem_sets.rendering import format_key
from booktools.problem_sets.reviews import expand_review, list_pinned_problems
from problems import GENERATORS, PUBLIC_SEED, ChoiceProblem, generate_variant

LAST_CHAPTERS = {"review-1": 5, "review-2": 11, "review-3": 16}
KEYS_PATH = Path(__file__).with_name("review_keys.json")
each_review = pytest.mark.parametrize("name", LAST_CHAPTERS)


def describe_key(problem):
    """Return the key, with the index under which a choice is saved."""
    if isinstance(problem, ChoiceProblem):
        return f"{problem.correct_index}: {format_key(problem)}"
    return format_key(problem)


def test_pinned_keys_are_unchanged(tmp_path):
    actual = {
        pinned.label: describe_key(pinned.problem)
        for name in LAST_CHAPTERS
        for pinned in list_pinned_problems(BOOK / f"{name}.md")
    }
    path = tmp_path / KEYS_PATH.name
    path.write_text(json.dumps(actual, indent=2, ensure_ascii=False) + "\n", "utf8")
    assert actual == json.loads(KEYS_PATH.read_text("utf8")), (
        "Saved answers would be marked against another problem. Give each changed "
        f"problem a new :label:, run this test again, and copy {path} to {KEYS_PATH}."
    )


@each_review
def test_review_mixes_every_earlier_chapter(name):
    pinned = list_pinned_problems(BOOK / f"{name}.md")
    chapters = [each.generator.chapter for each in pinned]
    assert set(chapters) == set(range(1, LAST_CHAPTERS[name] + 1))
    assert chapters != sorted(chapters)
    assert 12 <= len(pinned) == len({each.label for each in pinned}) <= 16
    assert f"<1-{LAST_CHAPTERS[name]}>`" in (BOOK / f"{name}.md").read_text("utf8")


@each_review
def test_only_the_solution_names_the_chapter(name):
    page = BOOK / f"{name}.md"
    text, notebook = expand_review(page)
    pinned = list_pinned_problems(page)
    key_cells = [
        c for c in notebook.cells if "answer-key" in c.metadata.get("tags", [])
    ]
    solutions = [part.split("{solution-end}")[0] for part in text.split("-start}")[1:]]
    for each, exercise, cell, solution in zip(
        pinned, find_exercises(text), key_cells, solutions, strict=True
    ):
        assert (exercise.argument, exercise.options["label"]) == ("", each.label)
        assert "chapter" not in exercise.body.lower()
        assert [hint.name for hint in find_directives(exercise.body)] == ["hint"]
        assert f"]({each.generator.chapter:02}-" in solution
        html = cell.outputs[0].data["text/html"]
        if isinstance(each.problem, ChoiceProblem):
            assert f'data-question="{each.label}"' in html
            assert f'data-answers="{"abcde"[each.problem.correct_index]}"' in html
        else:
            assert f'data-value="{each.problem.box.key.value}"' in html


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "```{problem} typo\n:label: a\n:variant: 1\n```",
            "no generator has id 'typo'",
        ),
        ("```{problem} standard-error\n:label: a\n```", "whole number as :variant:"),
    ],
)
def test_invalid_directive_is_reported_with_its_line(tmp_path, source, expected):
    page = tmp_path / "review.md"
    page.write_text(f"# Review\n\n{source}\n", "utf8")
    with pytest.raises(SphinxError, match=f"review.md:3: .*{expected}"):
        list_pinned_problems(page)


@pytest.mark.parametrize("generator_id", ["standard-error", "sd-or-se"])
def test_practice_omits_a_pinned_variant(generator_id):
    generator = GENERATORS[generator_id]
    pinned = generate_variant(generator, PUBLIC_SEED, 3)
    records = json.loads(serialize_variants(generator, [pinned]))
    indices = {record["index"] for record in records}
    assert 3 not in indices and len(indices) > 50


def test_choice_with_the_same_story_reveals_the_key(bank):
    *_, (pinned,) = bank.values()
    other_numbers, other_story = (
        replace(pinned, statement=pinned.statement.replace(*change))
        for change in [("0.05", "0.1"), ("costs", "weighs")]
    )
    assert reveals_key(other_numbers, pinned)
    assert not reveals_key(other_story, pinned)
