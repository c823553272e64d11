"""A workbook's sheet as a Source."""

import datetime
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Any
from unicodedata import normalize

import pandas as pd

from ..strings import format_list
from . import files
from .cells import MISSING_LABELS, Duration, Row
from .errors import AmbiguousFileError
from .options import Options
from .sheet_formats import StoredSheet, load_xls, load_xlsx
from .source import Source

_FORMAT_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*\]')


def read_sheet(
    path: Path, file_format: str, sheet: str | int | None, options: Options
) -> "Sheet":
    """Return the `sheet` that is named, or else the only visible one with data."""
    load = load_xlsx if file_format == "xlsx" else load_xls

    def is_selected(index: int, name: str, is_visible: bool) -> bool:
        return is_visible if sheet is None else sheet in (index, name)

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, not values
            names, sheets = load(path, is_selected)
    except (files.FileTooLargeError, MemoryError):
        raise
    except Exception as error:  # a corrupt file raises many exception types
        raise ValueError(
            f"Cannot read {path.name} as a workbook ({error}). Save the table as xlsx "
            "or CSV, without a password."
        ) from None
    if not sheets:
        raise ValueError(
            f"There is no sheet {sheet!r}. Set `sheet` to one of "
            f"{format_list([repr(name) for name in names])}."
        )
    filled = [name for name in sheets if sheets[name].cells] or list(sheets)[:1]
    if len(filled) > 1:
        choices = {f"The table is on {name!r}": {"sheet": name} for name in filled}
        raise AmbiguousFileError("Several sheets hold data.", choices)
    return Sheet(sheets[filled[0]], options)


class Sheet(Source):
    """The cells of a sheet as it shows them: text, numbers and durations."""

    def __init__(self, stored: StoredSheet, options: Options) -> None:
        self.options, self.formula_lines = options, stored.formula_lines
        self.rows: dict[int, dict[int, Any]] = {}
        for line, cells in stored.cells.items():
            shown = {i: _convert_cell(*cells[i], options.decimal) for i in cells}
            if filled := {i: cell for i, cell in shown.items() if cell != ""}:
                self.rows[line] = filled
        self._fill_merged_ranges(stored.merged_ranges)

        self.line_count = max([0, *self.rows, *stored.uncalculated_cells])
        end = self.line_count - (options.skipfooter or 0)
        skipped = {index + 1 for index in options.skiprows}
        if options.include_hidden is False:
            skipped |= stored.hidden_lines
        lines = sorted({*self.rows, *stored.uncalculated_cells} - skipped)
        self.lines = [line for line in lines if options.title_lines < line <= end]
        self._check_lines(stored)

    def _fill_merged_ranges(self, ranges: list[tuple[range, range]]) -> None:
        """Copy each range's value across it, but make no new row, column or header."""
        column_counts = Counter(i for cells in self.rows.values() for i in cells)
        for lines, columns in ranges:
            cells = self.rows.get(lines.start, {})
            if columns.start not in cells:
                continue
            is_title = len(cells) == 1
            used = [i for i in columns[: 1 if is_title else None] if column_counts[i]]
            for line, i in product(lines, used):
                if line in self.rows:
                    self.rows[line][i] = cells[columns.start]

    def _check_lines(self, stored: StoredSheet) -> None:
        """Raise for a hidden row, or a formula that has no result."""
        hidden = [line for line in self.lines if line in stored.hidden_lines]
        if hidden and self.options.include_hidden is None:
            raise AmbiguousFileError(
                "The sheet hides or filters out rows with data: "
                f"{format_list(hidden)}.",
                {
                    "They belong to the data": {"include_hidden": True},
                    "They are meant to be left out": {"include_hidden": False},
                },
            )
        for line in self.lines:
            if address := stored.uncalculated_cells.get(line):
                raise ValueError(
                    f"Cell {address} has a formula with no stored value. Open the file "
                    "in a spreadsheet program and save it, which calculates the value."
                )

    def iter_rows(self) -> Iterator[Row]:
        return map(self._get_row, self.lines)

    def get_rows(self, lines: Iterable[int]) -> list[Row]:
        return [self._get_row(line) for line in lines]

    def _get_row(self, line: int) -> Row:
        cells = self.rows[line]
        padded = [cells.get(i, "") for i in range(max(cells) + 1)]
        return Row(line, padded, line > 1 and line - 1 not in self.rows)

    def read_columns(self, sample: list[Row], named: set[int]) -> pd.DataFrame:
        lines = [line for line in self.lines if line >= sample[0].line]
        columns = sorted(named.union(*(self.rows[line] for line in lines)))
        files.check_size(len(lines) * len(columns), files.MAX_CELLS, "cells")
        cells = [[self.rows[line].get(i, "") for i in columns] for line in lines]
        table = pd.DataFrame(cells, lines, columns, dtype=object)
        na_values = {i: MISSING_LABELS if i in named else {""} for i in columns}
        return table.mask(table.isin(na_values))

    def check_lengths(self, values: "pd.Series[Any]", length: int) -> None:
        """Do nothing, since a sheet stores each cell's column."""


def _convert_cell(value: Any, number_format: str, decimal: str | None) -> Any:
    """Return a number, or the text that a CSV file would have."""
    if isinstance(value, datetime.time | datetime.timedelta):
        return Duration(value)
    if isinstance(value, datetime.date):
        return str(value).removesuffix(" 00:00:00")
    if type(value) not in (int, float):
        return normalize("NFC", " ".join(str(value).strip().splitlines()))
    if "%" in number_format and "%" in _FORMAT_LITERAL.sub("", number_format):
        percentage = format(Decimal(repr(value)).scaleb(2), "f")  # 0.07 * 100 is not 7
        return percentage.replace(".", decimal or ".") + "%"
    if abs(value) >= 1e15:  # it may be an identifier, whose digits must all be kept
        return repr(value).removesuffix(".0").replace(".", decimal or ".")
    return int(value) if value == int(value) else value
