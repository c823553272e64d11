"""Checks of the built files that need no browser."""

import gzip
import re
from urllib.parse import unquote, urlparse

import pytest

from booktools.config import ROOT
from booktools.directives import find_exercises
from booktools.questions import load_source
from booktools.recording.notebooks import get_code_cells
from tests.support.site import CHAPTERS, PAGES, each_chapter, read_page
from tests.support.widgets import NOTEBOOK_PAGES, get_recorded_texts

each_notebook_page = pytest.mark.parametrize(
    "source", NOTEBOOK_PAGES, ids=lambda path: path.stem
)


def get_docname(path, root):
    return path.relative_to(root).with_suffix("").as_posix()


def test_no_link_or_anchor_is_broken(site):
    pages = {
        path.resolve(): read_page(site, get_docname(path, site))
        for path in site.rglob("*.html")
        if "_static" not in path.parts
    }
    ids = {path: {t["id"] for t in soup.select("[id]")} for path, soup in pages.items()}
    broken = []
    for path, soup in pages.items():
        for tag in soup.select("[href], [src]"):
            url = urlparse(tag.get("href") or tag.get("src") or "")
            if url.scheme:
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            valid_fragments = ids.get(target, set()) | {""}
            if not target.is_file() or unquote(url.fragment) not in valid_fragments:
                broken.append((path.name, url.geturl()))
    assert broken == []


@each_chapter
def test_compressed_chapter_is_under_one_megabyte(site, name):
    page = site / f"{name}.html"
    images = [
        page.parent / tag["src"] for tag in read_page(site, name).select("article img")
    ]
    assert sum(len(gzip.compress(p.read_bytes())) for p in [page, *images]) < 1_000_000


@each_chapter
def test_figures_and_exercises_are_numbered_by_chapter(site, name):
    soup, chapter = read_page(site, name), CHAPTERS.index(name) + 1
    assert soup.select_one("article h1").text.startswith(f"{chapter}. ")
    for kind, selector in [("Figure", "figure"), ("Exercise", ".exercise")]:
        actual = [
            t.select_one(".caption-number").text.strip() for t in soup.select(selector)
        ]
        assert actual
        assert actual == [f"{kind} {chapter}.{i + 1}" for i in range(len(actual))]
    for exercise in soup.select(".exercise"):
        assert exercise.select_one(".level").text.lower() in exercise["class"]


@each_notebook_page
def test_each_exercise_is_one_block_with_a_work_area(site, source):
    page = read_page(site, get_docname(source, ROOT))
    exercises = find_exercises(load_source(source)[0])
    for block, exercise in zip(page.select(".exercise-block"), exercises, strict=True):
        assert block["data-exercise"] == exercise.options["label"]
        assert len(block.select(".exercise, details.solution")) == 2
        needs_code = "no-code" not in exercise.options["class"]
        assert len(block.select(".exercise + .exercise-work")) == needs_code
    boxes = page.select(".exercise-block .companion-ask")
    assert len(boxes) == len(get_recorded_texts(source, "ask"))


def test_only_chapters_are_numbered(site):
    for name in set(PAGES) - set(CHAPTERS):
        assert not read_page(site, name).select("article h1 .section-number")


@each_notebook_page
def test_every_figure_has_its_alt_text(site, source):
    name, cells = get_docname(source, ROOT), get_code_cells(load_source(source)[1])
    expected = [c.metadata.mystnb.image.alt for c in cells if "mystnb" in c.metadata]
    images = read_page(site, name).select("figure :is(img, [role=img])")
    actual = [tag.get("alt") or tag["aria-label"] for tag in images]
    assert [text.split() for text in actual] == [text.split() for text in expected]


def test_chapter_number_in_link_text_matches_target(site):
    numbers = {name.split("/")[-1] + ".html": i + 1 for i, name in enumerate(CHAPTERS)}
    links = [
        (
            name,
            link.text,
            int(match[1]),
            numbers.get(urlparse(link["href"]).path.split("/")[-1]),
        )
        for name in PAGES
        for link in read_page(site, name).select("article a[href]")
        if (match := re.match(r"(?i)(?:chapter )?(\d+)(?: |$)", link.text))
    ]
    assert links
    assert [link for link in links if link[3] not in (None, link[2])] == []
