"""A cell of the page, as the page's scripts describe it."""

import ast
from dataclasses import dataclass, field

from IPython.core.inputtransformer2 import TransformerManager


@dataclass(frozen=True)
class Cell:
    """A cell as the reader has it."""

    label: str
    title: str
    kind: str  # "chapter", "work" (an exercise) or "solution"
    code: str
    book: str  # the code as published
    figure: bool = False
    # The reader's code, if the page sent `book` as `code` so that it does not run.
    withheld_code: str = field(default="", compare=False)
    withheld_reason: str = field(default="", compare=False)  # "unread" or "stopped"

    @property
    def filename(self) -> str:
        return f"<{self.title}>"

    @property
    def is_edited(self) -> bool:
        return self.code != self.book

    @property
    def is_skipped(self) -> bool:
        """Whether the cells below run without this one."""
        return self.figure or self.kind == "solution" or not self.code.strip()


def parse_code(code: str, filename: str = "<cell>") -> ast.Module:
    """Parse `code`, which may use IPython's syntax, and keep its line numbers."""
    blank_line_count = code[: len(code) - len(code.lstrip())].count("\n")
    python = TransformerManager().transform_cell(code)  # drops leading blank lines
    return ast.parse("\n" * blank_line_count + python, filename)
