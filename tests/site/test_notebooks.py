"""The notebooks that the site offers."""

import json
import re
from itertools import pairwise, takewhile

import nbformat
import pytest
from bs4 import BeautifulSoup

from booktools.config import ROOT
from booktools.export.notebook import ISOLATION_CODE
from booktools.recording.notebooks import (
    get_code_cells,
    get_tags,
    is_figure_cell,
    is_isolated,
    load_with_outputs,
)
from tests.support.site import PAGES, each_chapter, read_page

each_page_with_exercises = pytest.mark.parametrize(
    "name",
    [
        name
        for name in PAGES
        if re.search(
            r"(?m)^`+\{(exercise|problem)\}", (ROOT / f"{name}.md").read_text("utf8")
        )
    ],
)


def read_download(site, name):
    button = read_page(site, name).select_one(".btn-download-notebook-button")
    notebook = nbformat.read((site / name).parent / button["href"], as_version=4)
    nbformat.validate(notebook)
    return notebook


def get_markdown(notebook):
    return "\n".join(c.source for c in notebook.cells if c.cell_type == "markdown")


def find_tagged_cells(notebook, tag):
    return [cell for cell in notebook.cells if tag in get_tags(cell)]


@each_chapter
def test_notebook_runs_chapter_cells_and_no_solution(site, name):
    notebook, chapter = (
        read_download(site, name),
        load_with_outputs(ROOT / f"{name}.md"),
    )
    expected = [
        (ISOLATION_CODE if is_figure_cell(cell) else "") + cell.source
        for cell in get_code_cells(chapter)
        if not is_isolated(cell)
    ]
    actual = [c.source for c in get_code_cells(notebook) if not get_tags(c)]
    assert [re.sub(r"^# Run this cell .*\n", "", code) for code in actual] == expected
    assert not any(cell.outputs for cell in get_code_cells(notebook))

    solutions = re.findall(
        r"(?s)<summary>Solution.*?</details>", get_markdown(notebook)
    )
    assert len(solutions) == len(read_page(site, name).select("details.solution"))
    for cell in find_tagged_cells(chapter, "solution"):
        printed = [o.get("text") or o.data["text/plain"] for o in cell.outputs]
        parts = [cell.source, *map(str.rstrip, printed)]
        assert any(all(part in solution for part in parts) for solution in solutions)


@each_chapter
def test_collapsed_cell_starts_with_description(site, name):
    for cell, after in pairwise(read_download(site, name).cells):
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            caption = re.match(r"\*\*(Figure \S+)\*\*", after.source)
            description = f"{caption[1]}.\n" if caption else ""
            assert cell.source.startswith(f"# Run this cell for {description}")


@each_page_with_exercises
def test_notebook_has_no_myst(site, name):
    myst = r"(?m)\{[\w:]+\}`|[`:]{3}\{|^:\w+:|\$\$ \(|\.md[)#]|^\(\S+\)=|\bfig-\w|<!--"
    assert re.findall(myst, get_markdown(read_download(site, name))) == []


@each_page_with_exercises
def test_download_numbering_matches_site(site, name):
    text, page = get_markdown(read_download(site, name)), read_page(site, name)
    assert text.startswith(f"# {page.select_one('article h1').text.rstrip('#')}\n")
    for pattern, selector in [
        (r"(?m)^### (Exercise \S+)", ".exercise .caption-number"),
        (r"(?m)^\*\*(Question \S+)", "legend .caption-number"),
        (r"(?m)^\*\*(Figure \S+)\*\*", "figure .caption-number"),
    ]:
        expected = [tag.text.strip() for tag in page.select(selector)]
        assert re.findall(pattern, text) == expected
    numbers = [re.search(r"[\d.]+", tag.text)[0] for tag in page.select(".eqno")]
    equations = dict(re.findall(r'(?s)<a id="(\S+)">.*?\\tag\{(\S+)\}', text))
    assert list(equations.values()) == numbers
    links = re.findall(r"\[\((\S+)\)\]\(#(\S+?)\)", text)
    assert len(links) == len(page.select('article p a[href^="#equation-"]'))
    assert all(equations[label] == number for number, label in links)
    for listing in page.select("section > .highlight-python pre"):
        assert listing.text.strip() in text


@each_page_with_exercises
def test_each_exercise_has_its_hints_and_cells_to_work_in(site, name):
    cells = read_download(site, name).cells
    starts = [
        i for i, cell in enumerate(cells) if cell.source.startswith("### Exercise")
    ]
    blocks = read_page(site, name).select("[data-exercise]")
    for start, block in zip(starts, blocks, strict=True):
        summaries = re.findall(
            r"<details>\n<summary>(.*)</summary>\n\n", cells[start].source
        )
        assert summaries == [tag.text for tag in block.select("details.hint > summary")]
        following = takewhile(
            lambda cell: not cell.source.startswith(("##", "<details>")),
            cells[start + 1 :],
        )
        tags = [tag for cell in following for tag in get_tags(cell)]
        assert "answer" in tags
        assert ("work" in tags) == bool(block.select(".exercise-work, .companion-ask"))


@each_page_with_exercises
def test_answer_cells_have_the_keys_of_the_page(site, name, monkeypatch):
    notebook, page = read_download(site, name), read_page(site, name)
    outputs, namespace = [], {}
    monkeypatch.setattr("IPython.display.display", outputs.append)
    for cell in find_tagged_cells(notebook, "answer-key"):
        exec(cell.source, namespace)
    cells = [c for c in find_tagged_cells(notebook, "answer") if c.cell_type == "code"]
    prompts = page.select("form[data-key], .companion-quiz fieldset")
    for cell, prompt in zip(cells, prompts, strict=True):
        key = (
            prompt.get("data-value") or prompt.select_one("[data-verdict=right] b").text
        )
        exec(cell.source.replace('""', repr(key)), namespace)
        card = BeautifulSoup(outputs.pop().formats["text/html"], "html.parser")
        feedback = card.select_one(".companion-feedback")
        if prompt.name == "form":
            assert json.loads(feedback["data-box"])["key"]["value"] == float(key)
        else:
            assert feedback["data-verdict"] == "right"


@each_chapter
def test_notebook_names_the_served_wheel(site, name):
    (wheel,) = site.glob("*.whl")
    assert f"%pip install ./{wheel.name}" in read_download(site, name).cells[1].source


def test_site_links_to_wheel(site):
    (wheel,) = site.glob("*.whl")
    link = read_page(site, "book/reference/running").select_one('a[href$=".whl"]')
    assert (site / "book/reference" / link["href"]).resolve() == wheel.resolve()
