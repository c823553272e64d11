"""The cells that take a student's answers in a notebook.

A notebook saves its cells' source, and nothing typed into an output, so each box
and quiz question becomes its wording and a cell for the answer.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from booktools.questions import Item, Prompt, parse_prompts
from companion.teaching.answers import Box, format_precision

CHECKING_INSTRUCTIONS = """\
> **Your answers.** Each question has a cell with `check_answer`. Type your number, \
or the letter of your choice, between its empty quotes, and run the cell to have it \
marked. Answers are saved with the notebook."""
CHECKER_CODE = """\
# Run this cell for check_answer, which marks your answers.
from companion.teaching.checking import AnswerChecker
check_answer = AnswerChecker({keys!r})"""


def escape_markdown(text: str) -> str:
    """Return Markdown that renders as the plain `text`."""
    # JupyterLab removes maths before it parses Markdown, so "$" needs two backslashes.
    return re.sub(r"[\\`*_\[\]<>&~|]", r"\\\g<0>", text).replace("$", r"\\$")


def format_prompt(prompt: Prompt) -> str:
    """Return the wording of `prompt` as Markdown."""
    if isinstance(prompt, Box):
        return f"**{escape_markdown(prompt.label)}** ({format_precision(prompt)})"
    heading = f"{prompt.caption} {escape_markdown(prompt.text)}".strip()
    options = [
        f"({letter}) {escape_markdown(option.text)}"
        for letter, option in prompt.options_by_letter.items()
    ]
    return "\n\n".join([f"**{heading}**", *options])


def create_writing_cell() -> NotebookNode:
    """Return a Markdown cell for an answer that the notebook does not mark."""
    cell: NotebookNode = new_markdown_cell(
        "**Your answer:** *double-click here to type it*", metadata={"tags": ["answer"]}
    )
    return cell


class AnswerCells:
    """Converts the key cells of one page, which must be given in page order."""

    def __init__(self, items: Iterable[Item], is_marked: bool) -> None:
        self.is_marked = is_marked
        self.prompts = {
            item.caption + label.removeprefix(item.label): prompt
            for item in items
            for label, prompt in item.prompts.items()
        }
        self.captions = iter(self.prompts)

    def create_setup_cells(self) -> list[NotebookNode]:
        """Return the cells that explain and define ``check_answer``, if it is used."""
        if not (self.is_marked and self.prompts):
            return []
        keys = {caption: asdict(prompt) for caption, prompt in self.prompts.items()}
        code = CHECKER_CODE.format(keys=json.dumps(keys, ensure_ascii=False))
        metadata = {
            "tags": ["answer-key"],
            "editable": False,
            "jupyter": {"source_hidden": True},
        }
        return [
            new_markdown_cell(CHECKING_INSTRUCTIONS),
            new_code_cell(code, metadata=metadata),
        ]

    def convert_key_cell(self, cell: NotebookNode) -> list[NotebookNode]:
        """Return the wording and an answer cell for each prompt that `cell` shows."""
        cells = []
        for prompt in [p for output in cell.outputs for p in parse_prompts(output)]:
            code = f'check_answer("{next(self.captions)}", "")'
            cells += [
                new_markdown_cell(format_prompt(prompt)),
                new_code_cell(code, metadata={"tags": ["answer"]})
                if self.is_marked
                else create_writing_cell(),
            ]
        return cells
