"""The checked options of read_table."""

from dataclasses import dataclass
from typing import Any

from pandas.api.types import is_integer, is_list_like

_SEPARATORS = (r"\s+", "\t", " ", *"!#$%&*,/:;=@^_|~")


@dataclass
class Options:
    """As in read_table, with `skiprows` split into `title_lines` and a list."""

    sep: str | None
    decimal: str | None
    header: Any
    skiprows: Any
    skipfooter: int | None
    na_values: Any
    include_hidden: bool | None
    title_lines: int = 0

    def __post_init__(self) -> None:
        if is_list_like(self.skiprows):
            self.skiprows = list(self.skiprows)
        elif _is_count(self.skiprows):
            self.title_lines, self.skiprows = self.skiprows, []
            self.header = 0 if self.header == "infer" else self.header
        elif self.skiprows is None:
            self.skiprows = []

        is_list = isinstance(self.skiprows, list) and all(map(_is_count, self.skiprows))
        self._require("skiprows", is_list, "a number of lines or a list of indices")
        self._require("sep", self.sep in (None, *_SEPARATORS), "one mark, such as ';'")
        self._require("decimal", self.decimal in (None, ".", ","), "'.' or ','")
        is_header = _is_count(self.header) or self.header in (None, "infer")
        self._require("header", is_header, "a row's index from 0, or None")
        is_footer = self.skipfooter is None or _is_count(self.skipfooter)
        self._require("skipfooter", is_footer, "a number of lines")
        is_flag = self.include_hidden in (None, True, False)
        self._require("include_hidden", is_flag, "True or False")

    def _require(self, name: str, is_valid: bool, expected: str) -> None:
        if not is_valid:
            value = getattr(self, name)
            raise ValueError(f"`{name}` must be {expected}, not {value!r:.60}.")


def _is_count(value: Any) -> bool:
    return is_integer(value) and bool(0 <= value < 2**31)
