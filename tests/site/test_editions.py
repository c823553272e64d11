"""The edition without solutions takes every answer, and reveals no key."""

import copy
import json
import re

import nbformat
import pytest
from playwright.sync_api import expect
from sphinx.errors import SphinxError

from booktools.build import check_no_solutions
from booktools.grading.marks import mark_submissions
from booktools.grading.submissions import collect_submissions
from booktools.questions import load_outlines
from tests.support.answer_box import submit_answer
from tests.support.browser import open_isolated_tab
from tests.support.live_page import (
    get_chapter_url,
    open_live_page,
    serve_directory,
    wait_until_ready,
)
from tests.support.site import CHAPTERS, PAGES, each_chapter, read_page

UNMARKED_ATTRIBUTES = {
    *("class", "role", "type", "value", "autocomplete", "spellcheck", "aria-pressed"),
    *("data-question", "data-decimals", "data-within", "data-lm-suppress-shortcuts"),
}


@pytest.fixture(scope="module")
def public_text(site):
    """The text of every page, excluding solutions."""
    pages = [copy.copy(read_page(site, name)) for name in PAGES]
    for solution in [
        each for page in pages for each in page.select("details.solution")
    ]:
        solution.decompose()
    return " ".join(page.text for page in pages)


def get_header_links(site, name):
    return {tag["href"] for tag in read_page(site, name).select(".bd-header-article a")}


def test_no_repository_buttons_without_repository_url(site_without_solutions):
    assert get_header_links(site_without_solutions, CHAPTERS[0]) == {
        "01-probability.ipynb"
    }


@each_chapter
def test_edition_without_solutions_leaks_no_solution_text(
    site, site_without_solutions, public_text, name
):
    full, stripped = read_page(site, name), read_page(site_without_solutions, name)
    assert len(stripped.select(".exercise")) == len(full.select(".exercise"))
    assert not stripped.select(".solution")
    # The same numbers, wording, order and option ids, and no other attribute.
    selector = "form label, legend, fieldset button"
    assert [
        (tag.text, tag.get("value")) for tag in stripped.article.select(selector)
    ] == [(tag.text, tag.get("value")) for tag in full.article.select(selector)]
    cards = stripped.select(".companion-ask *, .companion-quiz *")
    assert {name for tag in cards for name in tag.attrs} <= UNMARKED_ATTRIBUTES

    # All the wording that only solutions and feedback have, in any file at all.
    solution_texts = {tag["data-why"] for tag in full.select("[data-why]")}
    for solution in full.select("details.solution"):
        solution_texts |= {text.strip() for p in solution("p") for text in p.strings}
    phrases = {
        phrase
        for text in solution_texts
        for phrase in re.findall(r"[a-z][a-z ]{45,}", text)
    }
    phrases = {phrase for phrase in phrases if phrase not in public_text}
    assert phrases
    for path in site_without_solutions.rglob("*"):
        is_other_page = path.suffix in (".html", ".ipynb") and path.stem not in name
        if path.is_file() and not is_other_page:
            content = path.read_bytes()
            assert [phrase for phrase in phrases if phrase.encode() in content] == [], (
                path
            )

    def count_key_markers(directory):
        cells = nbformat.read(directory / f"{name}.ipynb", as_version=4).cells
        sources = "\n".join(cell.source for cell in cells)
        markers = "is_correct", "check_answer", "<summary>Solution"
        return [sources.count(marker) for marker in markers]

    assert all(count_key_markers(site))
    assert count_key_markers(site_without_solutions) == [0, 0, 0]


def test_edition_without_solutions_mentions_no_answer_box(site, site_without_solutions):
    def find_answer_box_mentions(directory):
        files = {*directory.rglob("*.html"), *directory.rglob("*.ipynb")}
        files.remove(
            directory / "book/reference/api.html"
        )  # it describes how to make one
        return [p.name for p in files if "answer box" in p.read_text("utf8").lower()]

    assert find_answer_box_mentions(site)
    assert find_answer_box_mentions(site_without_solutions) == []


@pytest.mark.parametrize(
    "name", ["01-probability.html", "01-probability.ipynb", "review-1.html"]
)
def test_leak_check_finds_keys_without_their_solutions(site, tmp_path, name):
    text = (site / "book" / name).read_text("utf8")
    (tmp_path / name).write_text(re.sub("[Ss]olution", "", text), "utf8")
    with pytest.raises(SphinxError, match=name):
        check_no_solutions(tmp_path)


def test_option_ids_do_not_identify_the_key(site):
    """The right option's id takes every rank among the ids of its question."""
    ranks = {
        sorted(button["value"] for button in question("button")).index(
            question.select_one("[data-verdict=right]")["value"]
        )
        for name in CHAPTERS[:3]
        for question in read_page(site, name).select(".companion-quiz fieldset")
    }
    assert ranks >= {0, 1, 2}


def test_unmarked_answers_are_kept_exported_and_graded(
    browser, site, site_without_solutions, tmp_path
):
    marked_page = read_page(site, get_chapter_url("uphill")[1:].removesuffix(".html"))
    key = marked_page.select_one("fieldset [data-verdict=right]")
    with (
        serve_directory(site_without_solutions) as url,
        open_isolated_tab(browser, url) as tab,
    ):
        open_live_page(tab, get_chapter_url("uphill"))
        submitted, typed = (
            tab.locator(f'[data-exercise="{label}"] .companion-ask')
            for label in ("ex-d-from-t", "ex-ninety-nine")
        )
        option = tab.locator(f'fieldset [value="{key["value"]}"]')
        tab.get_by_label("Your name").fill("Student A")
        assert submit_answer(submitted, "4.2")[0] == "unmarked"
        typed.locator("input").fill("24.2")
        option.click()
        tab.locator(".live-writing[open] textarea").first.fill("Because")
        tab.reload()
        wait_until_ready(tab)
        expect(submitted.locator("input")).to_have_value("4.2")
        expect(typed.locator("input")).to_have_value("24.2")
        expect(option).to_have_attribute("aria-pressed", "true")
        expect(tab.locator(".live-solved")).to_have_text(
            re.compile(r"3 of \d+ exercises answered")
        )
        with tab.expect_download() as download:
            tab.get_by_role("button", name="Save work").click()
        download.value.save_as(tmp_path / download.value.suggested_filename)

    submissions, skipped = collect_submissions(tmp_path)
    (result,) = mark_submissions(submissions, load_outlines().values())
    assert (result.submission.name, skipped) == ("Student A", {})
    assert {label: mark.score for label, mark in result.marks.items()} == {
        key.parent["data-question"]: 1,
        "ex-d-from-t": 0,
        "ex-ninety-nine": 1,
    }


def test_outline_has_the_numbers_of_the_pages(site, site_without_solutions):
    outline = (site_without_solutions / "_static/live/outline.json").read_text("utf8")
    assert outline and not re.search(r'"(key|is_correct|explanation)"', outline)
    expected = {}
    for name in PAGES:
        page = read_page(site, name)
        for tag in page.select("[data-exercise], fieldset:has(.caption-number)"):
            label = tag.get("data-exercise") or tag["data-question"]
            expected[label] = tag.select_one(".caption-number").text.strip()
    items = [item for page in json.loads(outline) for item in page["items"]]
    assert [(item["label"], item["caption"]) for item in items] == [*expected.items()]
