import copy
import functools
import io
import re
import shutil
import subprocess
import sys

import pytest
import yaml
from pypdf import PdfReader

from booktools.config import ROOT
from booktools.export.pdf import extract_article, render_contents
from booktools.export.printing import STYLE_SHEETS, print_page
from booktools.sphinx_ext.exercises import LEVELS
from tests.support.browser import wait_until_typeset
from tests.support.site import (
    BOOKTOOLS,
    PAGES,
    each_chapter,
    read_page,
    run_command,
    sample_pages,
)

PRINTED_PAGES = sample_pages(
    *("book/index", "book/04-z-to-t", "book/review-1", "book/11-your-own-data"),
    *("book/reference/formulas", "book/reference/glossary"),
)
get_article = functools.cache(extract_article)


@pytest.fixture(scope="module")
def pages(site, tmp_path_factory):
    """The text of each page of the PDF, which starts with the page's footer."""
    directory = tmp_path_factory.mktemp("pdf")
    (directory / "html").symlink_to(site)
    shutil.copy(ROOT / "_config.yml", directory)
    shutil.copytree(ROOT / "book/_static", directory / "book/_static")
    root, *names = PRINTED_PAGES
    toc = {"root": root, "parts": [{"chapters": [{"file": name} for name in names]}]}
    (directory / "_toc.yml").write_text(yaml.safe_dump(toc))
    run_command(*BOOKTOOLS, "export-pdf", directory, cwd=directory)
    return [page.extract_text() for page in PdfReader(directory / "book.pdf").pages]


def test_pdf_has_correct_toc_figures_maths_and_solutions(site, pages):
    listed = re.findall(r"(?m)^(.*?) (\d+)$", pages[1])
    assert len(listed) == len(PRINTED_PAGES)
    for title, number in listed:
        # An exercise's level is a float, whose text is extracted first.
        lines = pages[int(number) - 1].splitlines()
        footer, heading, *_ = (line for line in lines if line.lower() not in LEVELS)
        assert footer.replace(title, "").strip() == number
        assert heading.startswith(title[:12])

    text = "\n".join(pages)
    soups = [read_page(site, name) for name in PRINTED_PAGES]
    solutions = sum(len(soup.select("details.solution")) for soup in soups)
    assert len(re.findall(r"(?m)^Solution to exercise", text)) == solutions
    hints = sum(len(soup.select("details.hint")) for soup in soups)
    assert len(re.findall(r"(?m)^Hint (?:\d )?for exercise", text)) == hints
    for soup in soups:
        assert all(tag.text.strip() in text for tag in soup.select(".caption-number"))
    assert r"\frac" not in text
    assert len(re.findall(r"(?m)^Glossary$", text)) == 1  # no popped-up definitions

    # No key is beside its question, and no page parts an exercise from its box.
    assert "Answers:" not in text
    for page in pages:
        before_any_exercise = re.split(r"Exercise \d", page)[0]
        assert not re.search(r"(?m)^to \d decimal place", before_any_exercise)


def test_contents_of_the_whole_book_fit_on_one_page(site, page):
    contents = render_contents({name: get_article(site, name) for name in PAGES}, {})
    css = "".join(path.read_text("utf8") for path in STYLE_SHEETS)
    page.set_content(f"<!DOCTYPE html><style>{css}</style><nav>{contents}</nav>")
    (sheet,) = PdfReader(io.BytesIO(print_page(page))).pages
    assert len(sheet.extract_text().splitlines()) > len(PAGES)


def test_formula_sheet_fills_two_pages(pages):
    first, second = (p for p in pages if re.match(r"\d+Formulas and tables", p))
    assert "Which method when" in first
    assert all(text in second for text in (".9998", "63.657", "Bonferroni"))


def test_formula_page_prints_on_two_sheets_from_the_site(page):
    page.goto("/book/reference/formulas.html")
    wait_until_typeset(page)
    for paper in ("A4", "Letter"):
        _, second = PdfReader(io.BytesIO(page.pdf(format=paper))).pages
        assert "63.657" in second.extract_text()


@pytest.mark.parametrize("name", [name for name in PAGES if "reference" not in name])
def test_hints_then_answers_come_last_under_their_own_numbers(site, name):
    page, body = copy.copy(read_page(site, name)), get_article(site, name)
    assert not body.select(".exercise-block details, .answers ~ .hints")

    expected_hints, expected_solutions = [], []
    for block in page.select(".exercise-block"):
        number = block.select_one(".caption-number").text.split()[1]
        for hint in block.select("details.hint"):
            title = hint.summary.extract().text
            expected_hints.append(f"{title} for exercise {number}{hint.text}")
        solution = block.select_one("details.solution")
        letter = block.select_one("[data-answers]")
        start = f"({letter['data-answers']}) " if letter else solution.p.text
        expected_solutions.append((f"Solution to exercise {number}", start))
    assert [hint.text for hint in body.select(".hints > [open]")] == expected_hints
    for solution, (title, start) in zip(
        body.select(".answers > [open]"), expected_solutions, strict=True
    ):
        assert solution.summary.text == title
        assert solution.p.text.strip().startswith(start.strip())

    questions = page.select("fieldset:has(.caption-number)")
    for line, question in zip(body.select(".answers > p"), questions, strict=True):
        caption = question.select_one(".caption-number").text
        letter = question.select_one("[data-verdict=right] b").text
        assert line.text.startswith(f"{caption} ({letter}) ")


def test_internal_links_have_targets(site):
    bodies = [get_article(site, name) for name in PAGES]
    anchors = {f"#{tag['id']}" for body in bodies for tag in [body, *body(id=True)]}
    links = {tag["href"] for body in bodies for tag in body.select("a[href^='#']")}
    assert links - anchors == set()


@each_chapter
def test_printed_code_has_no_undefined_names(site, name):
    """Paper has no folded cells, so set such a name in a cell that is shown."""
    cells = get_article(site, name).select(".cell_input")
    code = "\n".join(cell.get_text() for cell in cells)
    ruff = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F821", "-"]
    process = subprocess.run(ruff, input=code, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr
