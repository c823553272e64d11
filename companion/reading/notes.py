"""Distinguish footnotes from a table's last data rows."""

import re

from .cells import MEASUREMENT, Row, find_numeric_columns, have_serial_labels
from .errors import AmbiguousFileError
from .source import Source

# As in "* Fasted", "Note: fasted" and "N = 6". A bare "*Dee" may be a subject.
_NOTE_MARK = re.compile(
    r"[*†‡¹²³]+( ?[a-z]|[^\W\d]* [^\W\d])|# |[^\W\d]+: ?([^\W\d]|$)|[Nn] ?= ?\d"
)


def count_notes(rows: list[Row], is_sheet: bool) -> int:
    """Return how many of the last `rows` are unmistakably notes."""
    for index in range(max(_find_end_of_numbers(rows), 1), len(rows)):
        continues = all(
            _is_note(row, rows[:index], is_sheet)
            or (row.label[0].isupper() and _count_prose_words(row, rows[:index]) > 1)
            for row in rows[index + 1 :]
        )
        if continues and _is_note(rows[index], rows[:index], is_sheet):
            return len(rows) - index
    return 0


def check_last_rows(rows: list[Row], source: Source) -> None:
    """Raise if one of the last `rows` could be either a note or a subject."""
    doubtful = _find_footer(rows) or _find_possible_note(rows)
    if doubtful:
        line = doubtful.line
        raise AmbiguousFileError(
            f"Line {line}, with {doubtful.label!r:.60}, is unlike the rows above it.",
            {
                "It is data": {"skipfooter": 0},
                "It starts a note or a summary": source.suggest_skipfooter(line),
            },
        )


def _find_end_of_numbers(rows: list[Row]) -> int:
    return max((i + 1 for i, row in enumerate(rows) if row.numbers), default=0)


def _is_note(row: Row, above: list[Row], is_sheet: bool) -> bool:
    """Whether `row` has a note's mark, or is prose that is set apart from `above`."""
    if _is_marked(row, above):
        return not _fits_table(row, above)
    if not _is_prose(row, above):
        return False
    if len(above[-1].filled) == len(above[-1].cells) == 1:  # a table of one column
        return row.follows_blank
    if not is_sheet and all(len(row.cells) != len(other.cells) for other in above):
        return True  # it lacks the table's separators
    return row.follows_blank and row.label[0].isupper()


def _fits_table(row: Row, above: list[Row]) -> bool:
    """Whether `row` fills several cells, and no more than the table has."""
    return len(row.filled) > 1 and len(row.cells) <= len(above[-1].cells)


def _is_marked(row: Row, above: list[Row]) -> bool:
    return bool(_NOTE_MARK.match(row.label) and not _NOTE_MARK.match(above[-1].label))


def _is_prose(row: Row, above: list[Row]) -> bool:
    """Whether `row` has at least two more words than its column's entries `above`."""
    column = min(row.filled)
    lengths = (len(r.cells[column].split()) for r in above if column in r.words)
    return _count_prose_words(row, above) >= max(lengths, default=1) + 2


def _count_prose_words(row: Row, above: list[Row]) -> int:
    """Count the words of a row, unless it has a subject's name or a row's cells."""
    text = " ".join(str(cell) for cell in row.cells)
    is_name = text.istitle() or re.match(r"\S*\d", row.label)
    return 0 if is_name or _fits_table(row, above) else len(text.split())


def _find_possible_note(rows: list[Row]) -> Row | None:
    """Return a last row that has a mark, prose, or words with no label before them."""
    end = _find_end_of_numbers(rows)
    for index in range(max(min(end, len(rows) - 1), 1), len(rows)):
        row, above = rows[index], rows[:index]
        if _is_marked(row, above) and (row is rows[-1] or len(row.filled) == 1):
            return row
        if row.numbers or not row.words or len(above[-1].cells) == 1:
            continue
        first_column = min(above[0].filled)
        is_labelled = all(first_column in other.words for other in above)
        if end and is_labelled and first_column not in row.filled:
            return row
        if row is rows[-1] and _is_prose(row, above):
            return row
    return None


def _find_footer(rows: list[Row]) -> Row | None:
    """Return the start of a block, such as "Humidity,40", after a blank line."""
    gaps = [index for index, row in enumerate(rows) if row.follows_blank and index]
    for index in gaps[-3:]:
        above, block = rows[:index], rows[index:]
        patterns = [row.pattern for row in block]
        if not block[0].words or {row.pattern for row in above} & set(patterns):
            continue
        numeric = find_numeric_columns(above)
        if numeric and not any(_has_values(row, numeric) for row in block):
            return block[0]
        are_details = len(set(patterns)) > len(block) / 2 and block[0].numbers
        if are_details and index == gaps[0] and have_serial_labels(above):
            return block[0]
    return None


def _has_values(row: Row, numeric: set[int]) -> bool:
    """Whether each `numeric` column has a number, or an entry such as <0.1."""
    entries = (str(row.cells[i]) for i in numeric - row.numbers)
    return numeric <= row.filled and all(map(MEASUREMENT.fullmatch, entries))
