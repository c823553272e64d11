"""Convert a column of cells to numbers, if that is what it mostly holds."""

import re
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .cells import (
    THOUSANDS_SPACES,
    TO_SHAPE,
    Kind,
    Row,
    classify_cell,
    classify_shape,
    find_numeric_columns,
)
from .errors import AmbiguousFileError

_MARKS = {Kind.POINT: ".", Kind.COMMA: ","}


def find_decimal_marks(rows: list[Row]) -> set[str]:
    """Return the decimal marks that the numeric columns show beyond doubt."""
    numeric = find_numeric_columns(rows)
    kinds = {row.kinds[i] for row in rows for i in row.numbers & numeric}
    return {mark for kind, mark in _MARKS.items() if kind in kinds}


class CellColumn:
    """A column of text or workbook cells, held as distinct values and their codes."""

    def __init__(self, name: Hashable, column: "pd.Series[Any]") -> None:
        self.name, self.lines = name, column.index
        self.codes, distinct = pd.factorize(column)  # -1 where missing
        self.cells = np.append(np.asarray(distinct, object), "")
        self.is_text = np.array([isinstance(cell, str) for cell in self.cells])
        self.kinds = np.empty(len(self.cells), np.int8)
        shapes = _translate(self.cells[self.is_text], TO_SHAPE)
        self.kinds[self.is_text] = [*map(classify_shape, shapes)]
        self.kinds[~self.is_text] = [*map(classify_cell, self.cells[~self.is_text])]
        self.counts = np.bincount(self.kinds[self.codes], minlength=len(Kind))

    @property
    def is_numeric(self) -> bool:
        """Whether numbers outnumber words, and are not identifiers such as 007."""
        if self.counts[Kind.IDENTIFIER] and not self.counts[Kind.POINT :].any():
            return False
        word_count = self.counts[Kind.WORD]
        return bool(self.counts[Kind.WHOLE :].sum() > word_count or not word_count)

    @property
    def mark(self) -> str | None:
        """The decimal mark that most of its unambiguous numbers have."""
        if self.counts[Kind.COMMA] > self.counts[Kind.POINT]:
            return ","
        return "." if self.counts[Kind.POINT] else None

    @property
    def may_hold_lists(self) -> bool:
        """Whether an occasional 2,3 may be two choices among single ones such as 4."""
        numbers = map(str, self.cells[self.kinds > Kind.WORD])
        are_choices = (re.fullmatch(r"\d(,\d)?", c) and c[0] <= c[-1] for c in numbers)
        return self._has_few_commas and all(are_choices)

    @property
    def _has_few_commas(self) -> bool:
        return bool(self.counts[Kind.COMMA] <= self.counts[Kind.WHOLE])

    def infer_decimal(self, file_marks: set[str], sep: str | None) -> str:
        """Return its decimal mark, from its own numbers or else the file's."""
        mark = self.mark
        if mark == "," and "." in file_marks:  # then 2,3 may be a list
            mark = "." if self._has_few_commas or sep == "," else ","
        elif mark is None and sep in (",", None):
            mark = "."
        elif mark is None and (file_marks or sep == ";"):
            mark = "".join(file_marks)
        elif mark is None:  # 1.234 is a decimal beside 2, but may not be beside 987
            whole = abs(self._parse(self.kinds == Kind.WHOLE, "."))
            ambiguous = abs(self._parse(self.kinds == Kind.AMBIGUOUS_POINT, "."))
            limit = np.clip(2 * ambiguous.max(initial=0), 10, 100)
            mark = "." if (whole < limit).all() else ""
        self._check_thousands(mark)
        return "," if mark == "," else "."

    def _check_thousands(self, mark: str) -> None:
        """Raise for 1,234 unless `mark` is its comma, or 2,345.6 is in the column."""
        expected = {".": Kind.AMBIGUOUS_POINT, ",": Kind.AMBIGUOUS_COMMA}.get(mark)
        is_ambiguous = (self.kinds >= Kind.AMBIGUOUS_POINT) & (self.kinds != expected)
        decimal_kind, thousands = (
            (Kind.COMMA, ".") if mark == "," else (Kind.POINT, ",")
        )
        examples = self.cells[(self.kinds == decimal_kind) & self.is_text]
        if is_ambiguous.any() and thousands not in "".join(examples):
            position = is_ambiguous[self.codes].argmax()
            cell = self.cells[self.codes[position]]
            raise AmbiguousFileError(
                f"Line {self.lines[position]} has {cell!r} in column {self.name!r}, "
                f"which could mean {re.sub('[.,]', '', cell)} or a number with three "
                "decimals.",
                {
                    "The decimal mark is the point": {"decimal": "."},
                    "The decimal mark is the comma": {"decimal": ","},
                },
            )

    def convert(self, decimal: str) -> tuple[NDArray[np.float64], NDArray[Any]]:
        """Return the column as floats, and again with any stray words kept."""
        other_mark = Kind.POINT if decimal == "," else Kind.COMMA
        is_number = (self.kinds > Kind.WORD) & (self.kinds != other_mark)
        is_number |= ~self.is_text
        percent_count = "".join(self.cells[is_number & self.is_text]).count("%")
        if 0 < percent_count < is_number.sum():  # is 42% then 42, or 0.42?
            is_number &= ["%" not in str(cell) for cell in self.cells]
        values = np.full(len(self.cells), np.nan)
        values[is_number] = self._parse(is_number, decimal)
        is_stray = ~is_number & (self.kinds != Kind.MISSING)
        cells = np.where(is_stray, self.cells, values) if is_stray.any() else values
        return values[self.codes], cells[self.codes]

    def _parse(self, is_selected: NDArray[np.bool_], decimal: str) -> NDArray[Any]:
        ignored = ".,".replace(decimal, "") + THOUSANDS_SPACES + "%"
        table = str.maketrans("−" + decimal, "-.", ignored)
        cells, is_text = self.cells[is_selected], self.is_text[is_selected]
        cells[is_text] = _translate(cells[is_text], table)
        return cells.astype(float)


def _translate(cells: Iterable[str], table: dict[int, Any]) -> list[str]:
    """Translate every cell, as one long string because that is fast."""
    return "\0".join([*cells, ""]).translate(table).split("\0")[:-1]
