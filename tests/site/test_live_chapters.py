"""Every cell and every solution runs in the page, and shows what is recorded."""

import pytest
from bs4 import BeautifulSoup

from booktools.config import ROOT
from booktools.recording.notebooks import load_with_outputs
from booktools.recording.recorder import decode_png
from booktools.toc import list_notebook_pages
from tests.support.figures import (
    OTHER_RENDERER,
    RENDER_START_FRAME_ONLY,
    is_same_figure,
)
from tests.support.live_page import TIMEOUT_MS, open_live_page

RENDER_ALL_FRAMES = """\
from companion.teaching import frames
vars(frames)["render_svg"] = frames.render_svg.original"""
# By script, since scrolling to each cell and painting it takes longer than most runs.
RUN_CELL = """async ([index, timeout]) => {
  const cell = document.querySelector(`.live-cell-${index}`);
  const button = cell.querySelector(".live-run");
  cell.closest("details")?.setAttribute("open", "");
  cell.querySelector("details.hide")?.setAttribute("open", "");
  if (!button.checkVisibility()) throw new Error(`Cell ${index} shows no Run button.`);
  button.click();
  const signal = AbortSignal.timeout(timeout);
  while (button.ariaDisabled !== "false") {
    signal.throwIfAborted();
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  const outputs = cell.querySelectorAll(".live-output > :not(.live-download)");
  return [...outputs].map((output) => {
    if (output.src) return ["figure", output.src.split(",")[1]];
    if (output.matches(".text_html")) return ["html", output.innerHTML];
    return ["text", output.textContent];
  });
}"""


@pytest.fixture(scope="module", autouse=True)
def render_start_frame_only(shared_python):
    shared_python.run_code(RENDER_START_FRAME_ONLY)
    yield
    shared_python.run_code(RENDER_ALL_FRAMES)


def extract_words(html):
    """Return the words of `html`, and an explorable's readout at every setting."""
    soup = BeautifulSoup(html, "html.parser")
    for element in soup.select("style, script, svg"):
        element.extract()
    readouts = [each["data-readouts"] for each in soup.select("[data-readouts]")]
    return [*soup.get_text(" ").split(), *readouts]


def iterate_recorded_outputs(cell):
    for output in cell.outputs:
        data = output.get("data", {"text/plain": output.get("text")})
        if "text/html" in data:
            yield "html", extract_words(data["text/html"])
        elif "image/png" in data:
            yield "figure", data["image/png"]
        else:
            yield "text", data["text/plain"]


def iterate_live_outputs(tab, index):
    """Run the cell at `index`, and yield what it displays."""
    for kind, content in tab.evaluate(RUN_CELL, [index, TIMEOUT_MS]):
        yield kind, extract_words(content) if kind == "html" else content


def format_outputs(outputs):
    return str([kind if kind == "figure" else content for kind, content in outputs])


def outputs_match(one, other):
    if one[0] == other[0] == "figure":
        return is_same_figure(decode_png(one[1]), decode_png(other[1]), OTHER_RENDERER)
    return one == other


@pytest.mark.parametrize("source", list_notebook_pages(), ids=lambda path: path.stem)
def test_cell_outputs_match_recording(live_tab, source):
    cells = [
        (index, cell)
        for index, cell in enumerate(load_with_outputs(source).cells)
        if cell.cell_type == "code"
        and not {"answer-key", "remove-input"} & set(cell.metadata.get("tags", []))
    ]
    url = source.relative_to(ROOT).with_suffix(".html").as_posix()
    open_live_page(live_tab, url)
    mismatches = []
    # In reverse order, so that no cell depends on an earlier Run.
    for index, cell in reversed(cells):
        expected = list(iterate_recorded_outputs(cell))
        actual = list(iterate_live_outputs(live_tab, index))
        if len(expected) != len(actual) or not all(
            map(outputs_match, expected, actual)
        ):
            mismatches += [
                cell.source,
                format_outputs(expected),
                format_outputs(actual),
            ]
    assert not mismatches, "\n\n".join(mismatches)
