"""Find the row of column names, below any titles."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import pairwise, takewhile

from .cells import MISSING_LABELS, Row, find_numeric_columns
from .errors import AmbiguousFileError, Choices
from .second_tables import check_rows_above, find_table_start, is_subject
from .source import Source

_UNIT = re.compile(r".{1,3}|.*[/()\[\]%°].*")


@dataclass
class Layout:
    """The names by column index, and the first rows of data."""

    names: dict[int, Hashable]
    sample: list[Row]
    line: int  # on which the table starts


def split_header(source: Source) -> Layout:
    """Split the head of `source` into column names and data."""
    rows, index = source.head, source.options.header
    if index is None and rows:
        columns = sorted(set().union(*(row.filled for row in rows)))
        return Layout({i: i for i in columns}, rows, rows[0].line)
    if len(rows) < 2 + (index if isinstance(index, int) else 0):
        raise ValueError("The file needs a row of column names with data below it.")
    rows = _add_row_name(rows, source)
    if index == "infer":
        index = _infer_header(rows, source)
    header, sample = rows[index], rows[index + 1 :]
    names: dict[int, Hashable] = {
        i: " ".join(str(header.cells[i]).split()) for i in sorted(header.filled)
    }
    if 0 not in names and any(0 in row.filled for row in sample):
        names = {0: "row"} | names
    return Layout(names, sample, header.line)


def _add_row_name(rows: list[Row], source: Source) -> list[Row]:
    """Shift the first row if it is one cell short, as R's write.table leaves it."""
    header, *data = rows
    is_short = all(len(row.cells) == len(header.cells) + 1 for row in data)
    if is_short and data[0].numbers and data[0].cells[-1] and source.has_row_names():
        return [Row(header.line, ["", *header.cells], False), *data]
    return rows


def _infer_header(rows: list[Row], source: Source) -> int:
    """Return the row that is as wide as the data, with words over their numbers."""
    end = max((i + 1 for i, row in enumerate(rows) if row.numbers), default=len(rows))
    rows = rows[: max(end, 2)]  # without footnotes
    body = rows[len(rows) // 2 :]  # without titles
    counts = Counter(i for row in body for i in row.filled)
    used = {i for i in counts if counts[i] >= len(body) / 2}
    numeric = find_numeric_columns(body)
    required = used - {0} or used  # the first column may lack a name
    full = [i for i, row in enumerate(rows[:-1]) if required <= row.filled]
    first = min(full, default=0)
    if not numeric - ({0} - rows[first].filled):  # any numbers only label the rows
        _check_text_header(rows[first], rows[first + 1 :])
        return first

    # Of the full rows, those with words over the numbers could be the header, and the
    # first with only numbers there is data.
    text_rows = [i for i in full if rows[i].words & numeric]
    plain = [i for i in full if rows[i].numbers & numeric and i not in text_rows]
    start = min(plain, default=len(rows) - 1)
    above = [i for i in text_rows if i < start]
    may_be_years = not above or _is_series_after_blank(rows[start], numeric)
    table_starts = [
        i for i in text_rows if find_table_start(rows[: i + 1], rows, numeric)
    ]
    if may_be_years and _is_year_header(rows[start], rows[start + 1 :], numeric):
        index = start
    elif table_starts:  # a blank line ends any titles, or details such as "Batch,2291"
        index = next((i for i in table_starts if i > start), table_starts[-1])
    elif above:
        index = above[0]
    else:
        index = _find_unusual_header(rows, start, full, numeric)
    header, below = rows[index], rows[index + 1 :]
    is_code = min(header.filled) not in numeric and "0" in header.pattern  # such as S1
    if is_code and header.pattern == below[0].pattern:
        raise _describe_missing_header(header, "has a label like those below it")
    check_rows_above(rows, index, source)
    return _check_extra_headers(rows, index, numeric, used, source)


def _is_series_after_blank(row: Row, numeric: set[int]) -> bool:
    """Whether `row` follows a blank line, and has numbers that rise by up to ten."""
    cells = [str(row.cells[i]) for i in sorted(row.numbers & numeric)]
    steps = [b - a for a, b in pairwise(int(cell) for cell in cells if cell.isdigit())]
    return row.follows_blank and bool(steps) and all(0 < step <= 10 for step in steps)


def _is_year_header(row: Row, below: list[Row], numeric: set[int]) -> bool:
    """Whether `row` has years in the `numeric` columns, and most rows `below` not."""

    def count_years(row: Row) -> int:
        cells = (str(row.cells[i]) for i in row.numbers & numeric)
        return sum(bool(re.fullmatch(r"(1[6-9]|20)\d\d", cell)) for cell in cells)

    year_count = sum(map(count_years, below))
    return (
        count_years(row) == len(numeric) and year_count < len(below) * len(numeric) / 2
    )


def _find_unusual_header(
    rows: list[Row], start: int, full: list[int], numeric: set[int]
) -> int:
    """Return a header that lacks a name or has one such as Na, or raise if none."""
    cells = [str(rows[0].cells[i]) for i in numeric & rows[0].filled]
    are_words = all(c.isalpha() and c not in MISSING_LABELS for c in cells)
    if start == 1 and 0 in full and are_words:
        return 0
    titles = list(takewhile(lambda row: not row.numbers, rows[:start]))
    last = len(titles) - 1
    if titles and last not in full and (len(titles[last].filled) > 1 or not full):
        return last  # the column without a name is reported later
    first = rows[min([len(titles), *full])]
    raise _describe_missing_header(
        first, "starts rows of numbers, with no column names"
    )


def _check_text_header(header: Row, data: list[Row]) -> None:
    """Raise if each name also occurs in its column, apart from its digits."""

    def list_patterns(row: Row) -> set[tuple[int, str]]:
        return {(i, re.sub(r"\d+", "0", str(row.cells[i]))) for i in row.filled}

    if list_patterns(header) <= set().union(*map(list_patterns, data)):
        raise _describe_missing_header(header, "looks like data, not column names")


def _describe_missing_header(row: Row, problem: str) -> AmbiguousFileError:
    skipped = {"skiprows": row.line - 1}
    return AmbiguousFileError(
        f"Line {row.line} {problem}.",
        {
            "The columns have no names": {"header": None}
            | (skipped if row.line > 1 else {}),
            f"Line {row.line} holds the names": skipped,
        },
    )


def _check_extra_headers(
    rows: list[Row], index: int, numeric: set[int], used: set[int], source: Source
) -> int:
    """Return the header's index, or raise if more rows of words follow it."""
    header = rows[index]

    def is_extra(row: Row) -> bool:
        is_worded = bool(row.words & numeric) and not row.numbers
        return is_worded and not is_subject(row, rows, numeric)

    extra = list(takewhile(is_extra, rows[index + 1 :]))
    if not extra:
        return index
    row = extra[0]
    entries = {row.cells[i] for i in row.words & numeric}
    has_label = min(used, default=0) in row.words - numeric
    if len(extra) == len(entries) == 1:
        if has_label and not _UNIT.fullmatch(*entries):
            return index  # as in "Ann,absent"
        is_one_column = len(used) == 1 and row is not rows[-1]
        if is_one_column and _is_title(header.label, row.label):
            return index + 1
    lines = [row.line for row in extra]
    choices: Choices = {
        "Such lines hold units or descriptions": source.suggest_skiprows(lines),
        f"The names are on line {lines[-1]}": {"skiprows": lines[-1] - 1},
        "Such lines are data": {"skiprows": header.line - 1},
    }
    raise AmbiguousFileError(
        f"Line {row.line} has words, such as {min(entries)!r:.40}, between the names "
        f"on line {header.line} and the numbers.",
        choices,
    )


def _is_title(upper: str, lower: str) -> bool:
    """Whether the upper of two lines over one column is long, or has a unit below."""
    is_long = len(upper.split()) > max(len(lower.split()), 2)
    has_unit = " " in upper and bool(re.fullmatch(r"[a-zµ]{1,2}|.*[)\]]", lower))
    return (is_long or has_unit) and lower[0].isalpha() and upper[-1] not in ")]"
