"""Estimate how long each chapter takes to read. Run this module for a table."""

import re
from typing import NamedTuple

from booktools.config import BOOK
from booktools.recording.notebooks import parse_notebook

WORDS_PER_MINUTE = 100
OPTIONAL_SECTION = re.compile(
    r"^(#{2,3}) [^\n]*\(optional\)$.*?(?=^(?:##|\1) |\Z)", re.DOTALL | re.MULTILINE
)


class ReadingTime(NamedTuple):
    word_count: int
    minutes: float


def estimate_reading_time(page):
    """Allow for the prose, and a minute for each cell and displayed equation.

    Exercises and optional sections are excluded.
    """
    lesson = page.read_text("utf8").split("\n## Exercises\n")[0]
    cells = parse_notebook(OPTIONAL_SECTION.sub("", lesson)).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    prose, equation_count = re.subn(r"(?s)\$\$.*?\$\$", "", prose)
    cell_count = sum(cell.cell_type == "code" for cell in cells)
    word_count = len(prose.split())
    minutes = word_count / WORDS_PER_MINUTE + cell_count + equation_count
    return ReadingTime(word_count, minutes)


if __name__ == "__main__":
    for page in sorted(BOOK.glob("[0-9]*.md")):
        word_count, minutes = estimate_reading_time(page)
        print(f"{page.stem:25} {word_count:5} words {minutes:4.0f} minutes")
