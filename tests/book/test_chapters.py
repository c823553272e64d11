"""Static checks of every chapter. For one chapter: pytest tests/book -k 05-"""

import ast
import base64
import json
import re
from difflib import SequenceMatcher

import nbformat
import pytest
from bs4 import BeautifulSoup

from booktools.config import BOOK, RECORDED
from booktools.directives import find_directives, find_exercises
from booktools.recording.notebooks import (
    get_code_cells,
    get_recording_path,
    load_with_outputs,
)
from booktools.sphinx_ext.pages import remove_solutions
from booktools.toc import list_notebook_pages
from tests.support.prose import (
    PRINTED_NUMBER,
    extract_output_text,
    find_unsupported_decimals,
)
from tests.support.reading_time import estimate_reading_time

CHAPTERS = sorted(BOOK.glob("[0-9]*.md"))
CORE_CHAPTERS = CHAPTERS[:11]
each_chapter = pytest.mark.parametrize("page", CHAPTERS, ids=lambda page: page.stem)
each_lesson = pytest.mark.parametrize(
    "page",
    [BOOK / "python-primer.md", *CHAPTERS, BOOK / "projects.md"],
    ids=lambda page: page.stem,
)
each_notebook = pytest.mark.parametrize(
    "page", list_notebook_pages(), ids=lambda page: page.stem
)


@each_notebook
def test_recording_matches_code(page):
    cells = get_code_cells(load_with_outputs(page))
    # nbval would pass a cell that was never run, or that asks not to be compared.
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert not any("NBVAL_" in cell.source for cell in cells)
    for cell in nbformat.read(get_recording_path(page), 4).cells:
        assert cell.metadata in ({}, {"tags": ["isolated"]})


def test_every_recording_has_a_page():
    assert set(RECORDED.rglob("*.ipynb")) <= set(
        map(get_recording_path, list_notebook_pages())
    )


@each_lesson
def test_decimals_in_prose_come_from_the_code(page):
    if unsupported := find_unsupported_decimals(page):
        lines = [f"book/{page.name}:{line}: {number}" for line, number in unsupported]
        pytest.fail("Neither printed nor set:\n" + "\n".join(lines), pytrace=False)


@each_notebook
def test_figures_are_named_captioned_described_and_small(page):
    for cell in get_code_cells(load_with_outputs(page)):
        options = cell.metadata.get("mystnb", {})
        images = [out for out in cell.outputs if "image/png" in out.get("data", {})]
        if not images and "figure" not in options:
            continue
        where = f"in this cell:\n{cell.source}"
        # MyST-NB would give each of a cell's outputs the same caption.
        assert len(images) == len(cell.outputs) == 1, f"not one figure alone {where}"
        figure, alt = options.get("figure", {}), options.get("image", {}).get("alt")
        assert figure.get("name") and figure.get("caption"), f"no caption {where}"
        assert alt, f"no alt text {where}"
        similarity = SequenceMatcher(
            None, alt.split(), figure["caption"].split()
        ).ratio()
        assert similarity < 0.7, f"the alt text repeats the caption {where}"
        size = len(base64.b64decode(images[0].data["image/png"]))
        assert size < 150_000, f"the figure is too large {where}"


@each_chapter
def test_exercises_span_the_levels_and_have_solutions(page):
    text = page.read_text("utf8")
    exercises = [exercise.options for exercise in find_exercises(text)]
    assert 6 <= len(exercises) <= 12
    levels = {each["class"].split()[0] for each in exercises}
    assert levels == {"check", "apply", "explore"}
    solved = [d.argument for d in find_directives(text) if d.name == "solution-start"]
    assert solved == [each["label"] for each in exercises]


@each_chapter
def test_at_most_eight_terms_between_pauses(page):
    for segment in page.read_text("utf8").split("{admonition} A place to pause"):
        assert len(re.findall(r"\*\*\{term\}", segment)) <= 8


@each_lesson
def test_solution_contains_an_accepted_answer(page):
    """Signs are ignored, and a percentage may stand for a proportion."""
    cells = load_with_outputs(page).cells
    for index, cell in enumerate(cells):
        html = "".join(
            o.get("data", {}).get("text/html", "") for o in get_outputs(cell)
        )
        if box := BeautifulSoup(html, "html.parser").select_one("form[data-key]"):
            prose, code = [*cells[index + 1 :], cell][:2]
            text = prose.source.split("{solution-end}")[0]
            if "exercise" in code.metadata:
                text += " ".join(map(extract_output_text, code.outputs))
            numbers = [float(x.replace(",", "")) for x in PRINTED_NUMBER.findall(text)]
            low, high = sorted(map(abs, json.loads(box["data-key"])))
            candidates = [x for number in numbers for x in (number, number / 100)]
            assert any(low <= x <= high for x in candidates), text


def get_outputs(cell):
    return cell.get("outputs", [])


@each_lesson
def test_edition_without_solutions_does_not_mention_them(page):
    text = remove_solutions(page.read_text("utf8"))
    lines = text.split("\n")
    for directive in find_directives(text):
        if (directive.name, directive.argument) == ("only", "solutions"):
            for index in directive.lines:
                lines[index] = ""
    text = "\n".join(lines)
    assert re.findall(r"(?i)answer box|\b(?:open|see) the solution", text) == []


def find_linked_terms(text, prefix=""):
    targets = re.findall(prefix + r"\{term\}`(?:[^`<]*<)?([^`<>]+)>?`", text)
    return {" ".join(target.split()).lower() for target in targets}


def test_every_glossary_term_is_linked_from_a_chapter():
    glossary = (BOOK / "reference" / "glossary.md").read_text("utf8")
    bodies = [d.body for d in find_directives(glossary) if d.name == "glossary"]
    terms = {term for body in bodies for term in re.findall(r"(?m)^[^\s:].*", body)}
    linked = find_linked_terms("".join(page.read_text("utf8") for page in CHAPTERS))
    assert terms
    assert sorted(term for term in terms if term.strip().lower() not in linked) == []


def test_r_to_python_imports_every_name_that_it_recommends():
    page = BOOK / "reference" / "r-to-python.md"
    imports = get_code_cells(load_with_outputs(page))[0].source.split("\nsleep =")[0]
    namespace = {}
    exec(imports, namespace)
    names = set(re.findall(r"[<~]companion\.(\w+)[>`]", page.read_text("utf8")))
    assert "paired" in names
    assert names - namespace.keys() == set()


@each_notebook
def test_every_exercise_has_a_hint_and_code_has_a_starter(page):
    for exercise in find_exercises(page.read_text("utf8")):
        label = exercise.options["label"]
        hints = [d.body for d in find_directives(exercise.body) if d.name == "hint"]
        assert hints, label
        if "no-code" not in exercise.options["class"]:
            assert len(hints) == 2, label
            starter = re.search(r"(?s)```python\n(.*?)```", hints[1])[1]
            assert "______" in starter, label
            ast.parse(starter)


@each_chapter
def test_reading_takes_at_most_90_minutes_or_has_pauses(page):
    if page in CORE_CHAPTERS:
        assert estimate_reading_time(page).minutes <= 90
    else:
        assert "{admonition} A place to pause" in page.read_text("utf8")


def test_no_term_is_linked_before_the_chapter_that_teaches_it():
    taught = set()
    for page in CHAPTERS:
        text = page.read_text("utf8")
        taught |= find_linked_terms(text, prefix=r"\*\*")
        assert find_linked_terms(text) - taught == set(), page.name


@pytest.mark.parametrize("page", CORE_CHAPTERS, ids=lambda page: page.stem)
def test_core_chapter_runs_no_likelihood_or_bayesian_method(page):
    code = "\n".join(cell.source for cell in get_code_cells(load_with_outputs(page)))
    assert re.findall(r"\w*(?:likelihood|posterior|bayes_factor)\w*\(", code) == []
