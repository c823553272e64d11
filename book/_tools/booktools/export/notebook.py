"""Convert a page to an .ipynb for plain Jupyter.

Solutions go into a notebook as they were recorded, not as code to run, so that they
neither read nor change a student's names. A figure cell undoes its assignments, as
it does in the page. Boxes and quizzes become cells; see answer_cells.py.
"""

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path

from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sphinx.application import Sphinx
from sphinx.directives.code import LiteralIncludeReader

from booktools.directives import Directive, find_directives, replace_directives
from booktools.export.answer_cells import AnswerCells, create_writing_cell
from booktools.questions import Outline
from booktools.recording.notebooks import get_tags, is_figure_cell
from booktools.sphinx_ext.exercises import NO_CODE, format_hint_title
from companion.teaching.answers import Box

ROLE = re.compile(r"\{(?P<name>[\w:]+)\}`(?:(?P<text>[^`<]+?)\s*<)?(?P<to>[^`<>]+)>?`")
# A labelled equation and its preceding paragraph, which is the link target.
EQUATION = re.compile(
    r"^((?:(?:.+\n)+\n)?\$\$\n[^$]+)\$\$ +\(([\w-]+)\)$", re.MULTILINE
)
LINK_WITHIN_BOOK = re.compile(r"\[([^\[\]]+)\]\((?!https?:|#eq-)[\w./#-]+\)")
TARGET = re.compile(r"^\([\w-]+\)=\n", re.MULTILINE)

# Placeholders for an exercise's cells to work in, and for the bounds of its solution.
WORK_MARKER = "<!-- work -->"
WRITING_MARKER = "<!-- writing -->"
SOLUTION_START = "<!-- solution -->"
SOLUTION_END = "<!-- end of solution -->"
CELL_BOUNDARY = re.compile(
    r"^(?=#{2,3} )"
    rf"|({WORK_MARKER}|{WRITING_MARKER}|{SOLUTION_START}.*?{SOLUTION_END})",
    re.DOTALL | re.MULTILINE,
)

# With no blank lines: JupyterLab estimates a folded cell's height from its line count.
ISOLATION_CODE = """\
from companion.teaching.isolation import isolate_cell
isolate_cell()  # the names that this cell sets are not kept
"""

SETUP_INSTRUCTIONS = """\
> **Before you start.** Choose **Run**, then **Run All Cells**, to make the figures \
and results appear. Or go down the page with Shift+Enter, which runs one cell \
at a time. If a double click turns text into its source, Shift+Enter turns it back.
>
> This notebook needs the book's package, `companion`. \
If the first cell cannot find it, download `{wheel}` from the page *Running the book* \
of the book's site, and put it in this notebook's folder. Run \
`%pip install ./{wheel}` in a new cell, then restart the kernel. \
The package that PyPI calls "companion" is an unrelated one."""


class MarkdownConverter:
    """Convert one page's MyST to plain Markdown, with the site's numbering."""

    def __init__(self, app: Sphinx, docname: str, outline: Outline) -> None:
        self.items = {item.label: item for item in outline.items}
        self.source_directory = Path(app.env.doc2path(docname)).parent
        self.config, self.tags = app.config, app.tags
        self.local_equations = {
            label
            for label, (page, _) in app.env.domaindata["math"]["objects"].items()
            if page == docname
        }
        self.chapter = app.env.toc_secnumbers.get(docname, {}).get("", ())
        self.labels = app.env.domaindata["std"]["labels"]
        self.numbers = {
            anchor: (kind, ".".join(map(str, number)))
            for kinds in app.env.toc_fignumbers.values()
            for kind, anchors in kinds.items()
            for anchor, number in anchors.items()
        }

    def __call__(self, text: str) -> str:
        text = replace_directives(TARGET.sub("", text), self.convert_directive)
        text = ROLE.sub(self.convert_role, LINK_WITHIN_BOOK.sub(r"\1", text))
        return EQUATION.sub(self.convert_equation, text).strip()

    def format_reference(self, label: str) -> str:
        """Return "Figure 3.1", "Exercise 3.2" or a section title for `label`."""
        if nodes.make_id(label) not in self.numbers:
            return str(self.labels[label][2]) if label in self.labels else label
        kind, number = self.numbers[nodes.make_id(label)]
        return f"{kind.title()} {number}"

    def get_equation_number(self, label: str) -> str:
        return self.numbers[nodes.make_id(f"equation-{label}")][1]

    def convert_equation(self, match: re.Match[str]) -> str:
        source, label = match.groups()
        number = self.get_equation_number(label)
        return f'<a id="{label}"></a>\n\n{source}\\tag{{{number}}}\n$$'

    def convert_role(self, match: re.Match[str]) -> str:
        if match["name"] == "eq":
            label = match["to"]
            number = f"({self.get_equation_number(label)})"
            return f"[{number}](#{label})" if label in self.local_equations else number
        if match["name"] in ("numref", "ref"):
            return match["text"] or self.format_reference(match["to"])
        return match["text"] or match["to"]

    def convert_directive(self, directive: Directive) -> str:
        name, argument, options = directive.name, directive.argument, directive.options
        body = directive.body.strip()
        if name == "exercise":
            return self.convert_exercise(directive)
        if name == "solution":
            return f"{SOLUTION_START}\n\n{self(body)}\n\n{SOLUTION_END}"
        if name == "solution-start":
            return SOLUTION_START
        if name == "solution-end":
            return SOLUTION_END
        if name == "only":
            return self(body) if self.tags.eval_condition(argument) else ""
        if name == "literalinclude":
            return f"```python\n{self.read_included_file(argument, options)}\n```"
        quoted = f"**{argument or name.title()}**\n\n{self(body)}"
        return re.sub(r"(?m)^", "> ", quoted)

    def convert_exercise(self, exercise: Directive) -> str:
        """Return the statement, its folded hints, and the markers of its cells."""
        level, *others = exercise.options["class"].split()
        label = nodes.make_id(exercise.options["label"])
        title = f"{self.format_reference(label)} ({level.title()}) {exercise.argument}"
        hints = [d for d in find_directives(exercise.body) if d.name == "hint"]

        def convert_child(directive: Directive) -> str:
            if directive.name != "hint":
                return self.convert_directive(directive)
            summary = format_hint_title(hints.index(directive) + 1, len(hints))
            return f"\n{format_disclosure(summary, self(directive.body))}\n"

        body = self(replace_directives(exercise.body, convert_child))
        # An exercise with an answer box gets a code cell, even with NO_CODE.
        prompts = self.items[label].prompts.values()
        has_box = any(isinstance(prompt, Box) for prompt in prompts)
        markers = WORK_MARKER if has_box or NO_CODE not in others else ""
        markers += "" if prompts else WRITING_MARKER
        return f"### {title.strip()}\n\n{body}\n{markers}"

    def read_included_file(self, path: str, options: dict[str, str]) -> str:
        reader = LiteralIncludeReader(
            str(self.source_directory / path), options, self.config
        )
        return reader.read()[0].rstrip()


def format_disclosure(summary: str, body: str) -> str:
    """Return the Markdown `body` in a closed ``details`` element."""
    return f"<details>\n<summary>{summary}</summary>\n\n{body}\n\n</details>"


def split_markdown_cells(text: str) -> Iterator[NotebookNode]:
    """Split `text` into cells at headings, work markers and solutions."""
    for part in filter(None, CELL_BOUNDARY.split(text)):
        if part == WORK_MARKER:
            yield new_code_cell(metadata={"tags": ["work"]})
        elif part == WRITING_MARKER:
            yield create_writing_cell()
        elif part.startswith(SOLUTION_START):
            body = part.removeprefix(SOLUTION_START).removesuffix(SOLUTION_END).strip()
            yield new_markdown_cell(format_disclosure("Solution", body))
        elif part.strip():
            yield new_markdown_cell(part.strip())


def format_solution_cell(cell: NotebookNode) -> str:
    """Write a solution's code and its recorded outputs as Markdown."""
    parts = [f"```python\n{cell.source}\n```"]
    for output in cell.outputs:
        data = output.get("data") or {"text/plain": output.text}
        if "image/png" in data:
            alt = escape(cell.metadata.mystnb.image.alt)
            parts.append(
                f'<img alt="{alt}" src="data:image/png;base64,{data["image/png"]}">'
            )
        else:
            parts.append(f"Output:\n\n```text\n{data['text/plain'].rstrip()}\n```")
    return "\n\n".join(parts)


def convert_notebook(
    source: NotebookNode, converter: MarkdownConverter, wheel_name: str
) -> NotebookNode:
    """Convert a page, without outputs, and with its solutions folded."""
    notebook: NotebookNode = new_notebook()
    notebook.metadata.kernelspec = source.metadata.kernelspec
    answer_cells = AnswerCells(converter.items.values(), converter.config.solutions)
    text = ""
    for cell in source.cells:
        if cell.cell_type == "markdown":
            text += f"\n\n{converter(cell.source)}"
            continue
        if "solution" in get_tags(cell):
            text += f"\n\n{format_solution_cell(cell)}"
        else:
            notebook.cells += split_markdown_cells(text)
            if "answer-key" in get_tags(cell):
                notebook.cells += answer_cells.convert_key_cell(cell)
            else:
                notebook.cells.append(convert_code_cell(cell, converter))
            text = ""
        if figure := cell.metadata.get("mystnb", {}).get("figure"):
            reference = converter.format_reference(figure["name"])
            text += f"\n\n**{reference}** {converter(figure['caption'])}"
    notebook.cells += split_markdown_cells(text)
    title = "".join(["# ", *(f"{number}. " for number in converter.chapter)])
    notebook.cells[0].source = notebook.cells[0].source.replace("# ", title, 1)
    notebook.cells[1:1] = [
        new_markdown_cell(SETUP_INSTRUCTIONS.format(wheel=wheel_name)),
        *answer_cells.create_setup_cells(),
    ]
    for number, cell in enumerate(notebook.cells, start=1):
        cell.id = f"cell-{number}"
    return notebook


def convert_code_cell(cell: NotebookNode, converter: MarkdownConverter) -> NotebookNode:
    """Copy a cell that the student runs, folded if the site does not show it."""
    source = (ISOLATION_CODE if is_figure_cell(cell) else "") + cell.source
    copy: NotebookNode = new_code_cell(source)
    if {"hide-input", "remove-input"} & set(get_tags(cell)):
        copy.metadata.jupyter = {"source_hidden": True}
        # A folded cell shows only its first line.
        figure = cell.metadata.get("mystnb", {}).get("figure")
        description = (
            converter.format_reference(figure["name"]) if figure else "its output"
        )
        copy.source = f"# Run this cell for {description}.\n{source}"
    return copy
