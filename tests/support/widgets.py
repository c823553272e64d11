"""Find a page's sliders, answer boxes and quizzes, and their recorded text."""

import functools

from booktools.questions import load_source
from booktools.recording.notebooks import get_code_cells
from booktools.toc import list_notebook_pages

NOTEBOOK_PAGES = list_notebook_pages()
READ_EXPLORABLE = """(figure) => {
  const select = (selector) => [...figure.querySelectorAll(selector)];
  return {
    visibleFrames: select(".companion-frame").flatMap((frame, index) =>
      getComputedStyle(frame).display === "none" ? [] : index),
    valueTexts: select("input[type=range]").map((slider) => slider.ariaValueText),
    valueLabels: select("label b").map((label) => label.innerText),
    readout: figure.querySelector("[role=status]").textContent,
  };
}"""


@functools.cache
def list_recorded_bundles(source):
    cells = get_code_cells(load_source(source)[1]) if source in NOTEBOOK_PAGES else []
    return [output.get("data", {}) for cell in cells for output in cell.outputs]


def get_recorded_texts(source, kind):
    """Return the recorded text/plain output of each widget of type `kind`."""
    return [
        bundle["text/plain"]
        for bundle in list_recorded_bundles(source)
        if f"companion companion-{kind} " in bundle.get("text/html", "")
    ]


def find_widgets(tab, source, kind):
    """Return a locator for each widget of type `kind`; all recorded ones must exist."""
    widgets = tab.locator(f".cell_output .companion-{kind}").all()
    assert len(widgets) == len(get_recorded_texts(source, kind))
    return widgets
