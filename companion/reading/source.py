"""What the reader needs of a text file or a sheet."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Set
from functools import cached_property
from typing import Any

import pandas as pd

from .cells import Row
from .options import Options

HEAD_ROWS, HEAD_CELLS = 120, 5_000


class Source(ABC):
    """Rows of cells, each known by the line on which it starts."""

    options: Options
    line_count: int
    sep: str | None = None  # a sheet has none
    formula_lines: Set[int] = frozenset()  # rows that formulas make from other rows

    @abstractmethod
    def iter_rows(self) -> Iterator[Row]:
        """Yield the rows that are neither blank nor skipped."""

    @abstractmethod
    def get_rows(self, lines: Iterable[int]) -> list[Row]:
        """Return the rows that start on `lines`."""

    @abstractmethod
    def read_columns(self, sample: list[Row], named: set[int]) -> pd.DataFrame:
        """Return the rows from the first of `sample` on, indexed by line.

        Cells are stripped. They are NaN if empty or, in the `named` columns, if in
        MISSING_LABELS.
        """

    @abstractmethod
    def check_lengths(self, values: "pd.Series[Any]", length: int) -> None:
        """Raise if a row that is NaN in `values` has fewer than `length` cells."""

    def has_row_names(self) -> bool:
        """Whether the rows may start with R's row names, which have no header."""
        return False

    def get_row_index(self, line: int) -> int:
        """Return the index by which a `skiprows` list names a row."""
        return line - 1

    @cached_property
    def head(self) -> list[Row]:
        """The first rows, from which the layout is inferred."""
        rows: list[Row] = []
        for row in self.iter_rows():
            rows.append(row)
            is_wide = len(rows) > 12 and len(rows) * len(row.cells) > HEAD_CELLS
            if is_wide or len(rows) == HEAD_ROWS:
                break
        return rows

    def suggest_skiprows(self, lines: Iterable[int]) -> dict[str, Any]:
        """Return the options that also leave out `lines`."""
        skipped = {*range(self.options.title_lines), *self.options.skiprows}
        options = {"skiprows": sorted(skipped | set(map(self.get_row_index, lines)))}
        header = self.options.header
        return options if header == "infer" else options | {"header": header}

    def suggest_skipfooter(self, line: int) -> dict[str, Any]:
        """Return the options that leave out `line` and all below it."""
        return {"skipfooter": self.line_count - line + 1}
