"""Parse a MyST page into cells, classify them, and attach their recorded outputs."""

from pathlib import Path

import nbformat
from myst_nb.core.read import read_myst_markdown_notebook
from nbformat import NotebookNode

from booktools.config import BOOK, RECORDED
from booktools.directives import find_directives


class RecordingError(ValueError):
    """A page cannot be recorded, or its recording is out of date."""


def get_recording_path(page: Path) -> Path:
    """Return the path of the recording of `page`."""
    return RECORDED / page.relative_to(BOOK).with_suffix(".ipynb")


def parse_notebook(text: str) -> NotebookNode:
    """Split MyST text into cells; ``metadata.source_map`` has their first lines.

    A solution's code gets the tag "solution" and its label, ``metadata.exercise``.
    """
    notebook = read_myst_markdown_notebook(text, add_source_map=True)
    exercise_label = ""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            for directive in find_directives(cell.source):
                if directive.name == "solution-start":
                    exercise_label = directive.argument
                elif directive.name == "solution-end":
                    exercise_label = ""
        elif exercise_label:
            cell.metadata.update(
                tags=[*get_tags(cell), "solution"], exercise=exercise_label
            )
        elif "answer-key" in get_tags(cell):
            cell.metadata.tags.append("remove-input")
    return notebook


def get_tags(cell: NotebookNode) -> list[str]:
    """List a cell's tags."""
    return list(cell.metadata.get("tags", []))


def is_isolated(cell: NotebookNode) -> bool:
    """Return whether `cell` is a key or a solution, whose effects are undone."""
    return not {"answer-key", "solution", "isolated"}.isdisjoint(get_tags(cell))


def is_figure_cell(cell: NotebookNode) -> bool:
    """Return whether a code cell has ``mystnb.figure`` metadata."""
    return "figure" in cell.metadata.get("mystnb", {})


def get_code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """List a notebook's code cells."""
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def load_with_outputs(page: Path) -> NotebookNode:
    """Read a page and give its code cells their recorded outputs."""
    notebook = parse_notebook(page.read_text("utf8"))
    cells, path = get_code_cells(notebook), get_recording_path(page)
    recorded = nbformat.read(path, as_version=4).cells if path.exists() else []
    expected = [(cell.source, is_isolated(cell)) for cell in cells]
    actual = [(cell.source, is_isolated(cell)) for cell in recorded]
    if actual != expected:
        raise RecordingError(
            f"The code of {page.name} differs from its recording. "
            f"Run: make record CHAPTER={page.stem}"
        )
    for cell, recorded_cell in zip(cells, recorded, strict=True):
        cell.outputs, cell.execution_count = (
            recorded_cell.outputs,
            recorded_cell.execution_count,
        )
    return notebook
