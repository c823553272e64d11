"""The kinds of cell, and a row of cells."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import Any

from ..inputs.non_numbers import CENSORED

THOUSANDS_SPACES = " '’\u00a0\u2009\u202f"
# Among labels, "None" or "-" may be a treatment, and "Na" is sodium.
MISSING_LABELS = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "NULL"}
_MISSING_NUMBER = re.compile(
    r"None|(?i:|n[./]?a\.?|#n/a|#null!|<na>|nan|null|missing|[.?–—]|-+)"
)
# Not a number, but a subject's entry all the same: 80 kg or <0.5, unlike a date.
MEASUREMENT = re.compile(
    rf"[-−~]?[\d.,]++(?![-/:]).*|{CENSORED.pattern}", re.IGNORECASE
)
# 3.25 and 7.48 both have the shape 1.11, so few shapes need a regular expression.
TO_SHAPE = str.maketrans("23456789", "11111111")


class Kind(IntEnum):
    """What a cell holds. Every kind above WORD is a number."""

    MISSING = 0
    WORD = 1
    WHOLE = 2
    IDENTIFIER = 3  # 007, or more digits than a float keeps
    POINT = 4  # 1.5 or 1,234.5
    COMMA = 5  # 1,5 or 1.234,5
    AMBIGUOUS_POINT = 6  # 1.234
    AMBIGUOUS_COMMA = 7  # 1,234


class Duration(str):
    """A workbook's time or duration, as text such as 08:00:00."""


def _compile_number(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}([{thousands}{THOUSANDS_SPACES}]\d{{3}})+"
    digits = rf"({whole})([{decimal}]\d*)?(?<!,)|[{decimal}]\d+"
    suffix = rf"([eE][-+]?\d+)?([{THOUSANDS_SPACES}]?%)?"
    return re.compile(rf"[-+−]?({digits}){suffix}", re.ASCII)


_WITH_POINT, _WITH_COMMA = _compile_number(".", ","), _compile_number(",", ".")


def classify_cell(cell: Any) -> Kind:
    """Classify stripped text, or a workbook's number."""
    if isinstance(cell, str):
        return classify_shape(cell.translate(TO_SHAPE))
    return Kind.POINT if isinstance(cell, float) else Kind.WHOLE


@lru_cache(maxsize=1024)
def classify_shape(shape: str) -> Kind:
    point, comma = _WITH_POINT.fullmatch(shape), _WITH_COMMA.fullmatch(shape)
    if not (point or comma):
        return Kind.MISSING if _MISSING_NUMBER.fullmatch(shape) else Kind.WORD
    if not (point and comma):
        return Kind.POINT if point else Kind.COMMA
    if "." in shape or "," in shape:
        return Kind.AMBIGUOUS_POINT if "." in shape else Kind.AMBIGUOUS_COMMA
    return Kind.IDENTIFIER if re.fullmatch(r"0\d+|[-+]?\d{16,}", shape) else Kind.WHOLE


@dataclass
class Row:
    """A non-blank row. `filled`, `words` and `numbers` are sets of column indices."""

    line: int
    cells: list[Any]
    follows_blank: bool

    def __post_init__(self) -> None:
        self.kinds = list(map(classify_cell, self.cells))
        self.filled = {i for i, cell in enumerate(self.cells) if cell != ""}
        self.words = {i for i in self.filled if self.kinds[i] == Kind.WORD}
        self.numbers = {i for i in self.filled if self.kinds[i] > Kind.WORD}

    @cached_property
    def label(self) -> str:
        """The first cell that is not empty."""
        return str(self.cells[min(self.filled)])

    @cached_property
    def pattern(self) -> str:
        """What the labels of a series share: S1 is like S2, and A is like B."""
        is_letter = len(self.label) == 1 and self.label.isalpha()
        return "A" if is_letter else re.sub(r"[-+−]?\d[\d.,]*", "0", self.label)


def find_numeric_columns(rows: list[Row]) -> set[int]:
    """Return the columns that have more numbers than words."""
    numbers = Counter(i for row in rows for i in row.numbers)
    words = Counter(i for row in rows for i in row.words)
    return {i for i in numbers if numbers[i] > words[i]}


def have_serial_labels(rows: list[Row]) -> bool:
    """Whether `rows` has at most half as many distinct label patterns as rows."""
    return len({row.pattern for row in rows}) <= len(rows) / 2
