"""The boxes, quizzes and explorable figures in the book's recordings."""

import ast
import gzip
import itertools
import json
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

ROOT = Path(__file__).parents[2]
CHAPTERS = sorted(page.stem for page in ROOT.glob("book/[0-9][0-9]-*.md"))
GUESSES = [0, 0.95, 95, *(float(f"{m}e{e}") for m in (1, 2, 5) for e in range(-3, 4))]


def read_cells(chapter):
    path = ROOT / "tests" / "recorded" / f"{chapter}.ipynb"
    return nbformat.read(path, as_version=4).cells


def find_widgets(chapter, kind):
    """List the HTML of a chapter's teaching aids of one kind."""
    outputs = [output for cell in read_cells(chapter) for output in cell.outputs]
    pages = [output.get("data", {}).get("text/html", "") for output in outputs]
    return [html for html in pages if f'class="companion companion-{kind} ' in html]


def find_answer_forms(chapter):
    return [
        BeautifulSoup(html, "html.parser").form for html in find_widgets(chapter, "ask")
    ]


@pytest.mark.parametrize(("kind", "min_count"), [("ask", 50), ("explore", 8)])
def test_book_has_minimum_widget_count(kind, min_count):
    assert sum(len(find_widgets(chapter, kind)) for chapter in CHAPTERS) >= min_count


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_chapter_has_a_quiz(chapter):
    assert find_widgets(chapter, "quiz")


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_answer_and_mistake_ranges_do_not_overlap(chapter):
    assert find_answer_forms(chapter)
    for box in find_answer_forms(chapter):
        ranges = [json.loads(box["data-key"]), *json.loads(box["data-mistakes"])]
        for lower, upper in itertools.pairwise(sorted(ranges)):
            assert lower[1] < upper[0], (lower, upper)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_no_tolerance_admits_an_obvious_guess(chapter):
    for box in find_answer_forms(chapter):
        low, high = json.loads(box["data-key"])
        answer = round(float(box["data-value"]), int(box["data-decimals"]))
        admitted = {x for guess in GUESSES for x in (guess, -guess) if low <= x <= high}
        assert admitted <= {answer}, box.strong.text


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_keys_are_computed_not_typed(chapter):
    keys = [
        node.args[1]
        for cell in read_cells(chapter)
        for node in ast.walk(ast.parse(cell.source))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "ask"
    ]
    assert keys
    for key in keys:
        assert not isinstance(getattr(key, "operand", key), ast.Constant)


def test_each_explorable_adds_under_150_kb_gzipped():
    for chapter in CHAPTERS:
        for html in find_widgets(chapter, "explore"):
            assert len(gzip.compress(html.encode())) < 150_000, chapter
