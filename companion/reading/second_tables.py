"""Detect a second table in a file, so that neither is dropped or merged."""

import re
from itertools import takewhile

import pandas as pd

from .cells import MEASUREMENT, Kind, Row, classify_cell, find_numeric_columns
from .errors import AmbiguousFileError
from .source import Source


def find_table_start(
    rows: list[Row], sample: list[Row], numeric: set[int]
) -> Row | None:
    """Return the row after a blank line, if it and the rest of `rows` open a table.

    They are any titles and then a row of words that is unlike the data in `sample`.
    """
    *above, row = rows
    if row.words != row.filled or is_subject(row, sample, numeric):
        return None
    titles = takewhile(
        lambda title: len(title.words) == len(title.filled) == 1, above[::-1]
    )
    block = [row, *titles] if len(row.filled) > 1 else [row]
    return next((each for each in block if each.follows_blank), None)


def is_subject(row: Row, rows: list[Row], numeric: set[int]) -> bool:
    """Whether a row without numbers has a label or an entry like those of data."""
    data = [other for other in rows if other.numbers]
    has_label = min(row.filled) not in numeric
    if has_label and row.pattern != "A" and row.pattern in {r.pattern for r in data}:
        return True
    neighbours = [r.label for r in data if abs(r.line - row.line) <= 2]
    if row.pattern == "A" and chr(ord(row.label) + 1) in neighbours:
        return True
    entries = {(i, other.cells[i]) for other in data for i in other.words}
    if any((i, row.cells[i]) in entries for i in row.words):
        return True
    return all(MEASUREMENT.fullmatch(row.cells[i]) for i in row.words & numeric)


def check_rows_below(
    table: pd.DataFrame, sample: list[Row], first_line: int, source: Source
) -> None:
    """Raise if a blank line and a row of words come between rows of numbers."""
    numeric = find_numeric_columns(sample[: len(sample) // 2 + 1])
    numeric -= {i for i in sample[0].numbers if sample[0].kinds[i] == Kind.IDENTIFIER}
    if not numeric or table[min(numeric)].dtype.kind in "if":
        return
    cells = table[min(numeric)].iloc[1:].dropna()
    words = [cell for cell in cells.unique() if classify_cell(cell) == Kind.WORD]
    for line in cells.index[cells.isin(words)][:1000].tolist():
        rows = source.get_rows(table.loc[:line].index[-3:].tolist())
        if start_row := find_table_start(rows, sample, numeric):
            raise _describe_second_table(first_line, start_row, rows[-1], source)


def check_rows_above(rows: list[Row], index: int, source: Source) -> None:
    """Raise if the lines above the header form a table of their own."""
    above, header, data = rows[:index], rows[index], rows[index + 1 :]
    start_row = next((row for row in rows[index:0:-1] if row.follows_blank), header)
    magnitudes = {_count_digits(row, i) for row in data[:10] for i in row.numbers}
    for position, row in enumerate(above):
        alike = [r for r in above[: position + 1] if len(r.filled) == len(row.filled)]
        if len(alike) < 2 or not row.numbers or row.label.endswith(":"):
            continue
        # One or two details, such as "Batch,2291", are unlike the data in size.
        is_series = len(alike) > 2 and bool(alike[-2].numbers & row.numbers)
        sizes = {_count_digits(row, i) + d for i in row.numbers for d in (-1, 0, 1)}
        is_like_data = row.filled == header.filled and bool(sizes & magnitudes)
        if is_series or is_like_data or alike[0].label == header.label:
            raise _describe_second_table(alike[0].line, start_row, header, source)


def _count_digits(row: Row, column: int) -> int:
    """Return the number of digits before the decimal mark."""
    return len(re.split(r"\D", str(row.cells[column]).lstrip("+-−0"))[0])


def _describe_second_table(
    first_line: int, start_row: Row, header: Row, source: Source
) -> AmbiguousFileError:
    return AmbiguousFileError(
        f"Line {header.line}, with {header.label!r:.40}, may start a second table.",
        {
            "You want the table above it": source.suggest_skipfooter(start_row.line),
            "You want the table that it starts": {"skiprows": header.line - 1},
            "It is a row of data": {"skiprows": first_line - 1, "skipfooter": 0},
        },
    )
