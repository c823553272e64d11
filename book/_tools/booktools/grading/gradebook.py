"""Write the gradebook: a row for each file, and a 1 or 0 under each answer's label."""

import csv
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from booktools.grading.marks import UNREADABLE, Result

# Also after a semicolon or tab, where Excel starts a new cell in some locales.
FORMULA_START = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[-=+@＝＋－＠])""")


def escape_formulas(text: str) -> str:
    """Put an apostrophe wherever a spreadsheet could start a formula in `text`."""
    return FORMULA_START.sub(r"\1'", text)


def write_gradebook(
    path: Path, results: Iterable[Result], labels: Collection[str]
) -> None:
    """Write `results` as CSV to `path`, with a column for each of `labels`."""
    # Without the BOM, Excel does not read the file as UTF-8.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["name", "file", "total", "out of", *labels, "notes"])
        for result in results:
            submission, marks = result.submission, result.marks
            notes = submission.notes + [
                f"has an answer to {label} that is not a number"
                for label, mark in marks.items()
                if mark.diagnosis == UNREADABLE
            ]
            writer.writerow(
                [
                    escape_formulas(submission.name),
                    escape_formulas(submission.file),
                    result.total,
                    len(labels),
                    *(marks[label].score if label in marks else 0 for label in labels),
                    escape_formulas("; ".join(notes)),
                ]
            )
