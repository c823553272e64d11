"""Render each page from its recording, with or without the solutions."""

import copy
import functools
import re
from html import escape
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_output
from sphinx.application import Sphinx
from sphinx.errors import SphinxError

from booktools.config import read_solutions_setting
from booktools.directives import find_directives
from booktools.questions import (
    WIDGET_MARKUP,
    Outline,
    Prompt,
    extract_outline,
    load_source,
    parse_prompts,
    remove_key,
)
from booktools.recording.notebooks import (
    RecordingError,
    get_code_cells,
    get_recording_path,
    get_tags,
    parse_notebook,
)
from booktools.sphinx_ext.exercises import check_exercises
from companion.teaching.answers import Box, render_box
from companion.teaching.output import render_card
from companion.teaching.quizzes import Question, render_quiz


def load_page(app: Sphinx, docname: str) -> NotebookNode:
    """Return the edition's notebook with its outputs. It is cached: do not mutate."""
    return _load_edition(app, docname)[0]


def load_outline(app: Sphinx, docname: str) -> Outline:
    """Return the page's outline, which has the keys in either edition."""
    return _load_edition(app, docname)[1]


@functools.cache
def _load_edition(app: Sphinx, docname: str) -> tuple[NotebookNode, Outline]:
    page = Path(app.env.doc2path(docname))
    check_exercises(page.read_text("utf8"), f"{docname}{page.suffix}")
    try:
        text, notebook = load_source(page)
    except RecordingError as error:
        raise SphinxError(error) from None
    outline = extract_outline(page, notebook)
    questions = {
        label: prompt
        for item in outline.items
        for label, prompt in item.prompts.items()
    }
    for cell in filter(is_answer_key, get_code_cells(notebook)):
        cell.metadata.tags = sorted({*get_tags(cell), "answer-key", "remove-input"})
        render_key_cell(cell, questions, is_marked=app.config.solutions)
    if not app.config.solutions:
        notebook = strip_solution_cells(notebook, text)
    return notebook, outline


def render_key_cell(
    cell: NotebookNode, questions: dict[str, Prompt], *, is_marked: bool
) -> None:
    """Render again the boxes and quizzes of `cell`, with the outline's `questions`.

    Unless `is_marked`, drop their keys, the cell's code and its other outputs.
    """
    outputs = []
    for output in cell.outputs:
        prompts = [
            questions[prompt.id] if isinstance(prompt, Question) else prompt
            for prompt in parse_prompts(output)
        ]
        if prompts:
            html = render_prompts(prompts if is_marked else [*map(remove_key, prompts)])
            outputs.append(new_output("display_data", {"text/html": html}))
        elif is_marked:
            outputs.append(output)
    cell.outputs = outputs
    if not is_marked:
        cell.source = "# Unmarked."  # MyST-NB skips an empty cell


def render_prompts(prompts: list[Prompt]) -> str:
    """Return the card for `prompts`, which are one box or a quiz's questions."""
    if isinstance(prompts[0], Box):
        return render_card("ask", render_box(prompts[0]))
    questions = [prompt for prompt in prompts if isinstance(prompt, Question)]
    return render_card("quiz", render_quiz(*questions))


def is_answer_key(cell: NotebookNode) -> bool:
    """Return whether a cell shows an answer box or a quiz, or is tagged as a key."""
    html = (output.get("data", {}).get("text/html", "") for output in cell.outputs)
    is_tagged = any(re.fullmatch(r"(?i)answer.?keys?", tag) for tag in get_tags(cell))
    return is_tagged or any(map(WIDGET_MARKUP.search, html))


def remove_solutions(text: str) -> str:
    """Blank the lines of every solution, so that the others keep their numbers."""
    lines, start = text.split("\n"), 0
    for directive in find_directives(text):
        if directive.name in ("solution", "solution-start"):
            start = directive.lines.start
        if directive.name in ("solution", "solution-end"):
            lines[start : directive.lines.stop] = [""] * (directive.lines.stop - start)
    return "\n".join(lines)


def strip_solution_cells(full: NotebookNode, text: str) -> NotebookNode:
    """Return the cells of `full`, parsed from `text`, that are in no solution."""
    notebook = parse_notebook(remove_solutions(text))
    full_cells = dict(zip(full.metadata.source_map, full.cells, strict=True))
    for index, line in enumerate(notebook.metadata.source_map):
        if notebook.cells[index].cell_type == "code":
            notebook.cells[index] = full_cells[line]
    return notebook


def describe_html_outputs(cell: NotebookNode) -> None:
    """Give an explorable its cell's alt text, as MyST-NB does for pictures only."""
    alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt")
    for output in cell.outputs:
        if html := output.get("data", {}).get("text/html"):
            if alt:
                label = f'role="img" aria-label="{escape(alt)}"'.replace("\\", r"\\")
                html = re.sub(r'role="img" aria-label="[^"]*"', label, html)
            # pandas leaves a header cell empty, which fails accessibility checks.
            output.data["text/html"] = html.replace("<th></th>", "<td></td>")


def read_page(app: Sphinx, docname: str, source: list[str]) -> None:
    """Replace `source` with the page as an executed notebook, for MyST-NB."""
    notebook = copy.deepcopy(load_page(app, docname))
    for cell in get_code_cells(notebook):
        describe_html_outputs(cell)
    recording = get_recording_path(Path(app.env.doc2path(docname)))
    if recording.exists():
        app.env.note_dependency(str(recording))
    source[0] = nbformat.writes(notebook)


def setup(app: Sphinx) -> None:
    """Connect the extension to Sphinx."""
    app.add_config_value("solutions", read_solutions_setting(), "env")
    app.connect("source-read", read_page)
