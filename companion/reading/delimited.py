"""Text as a Source: pandas tokenizes the whole, and the csv module single rows."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice, takewhile
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype

from ..strings import format_count
from . import files
from .cells import MISSING_LABELS, Kind, Row, find_numeric_columns
from .numbers import find_decimal_marks
from .options import Options
from .source import Source

ALIGNED = "  "  # as a separator: two or more spaces, so that a cell may contain one
_RULE = re.compile(rb"(?m)^[|+: ]*[-=]{3}[-=|+: ]*$")  # as in a Markdown table
_LEADING_ZERO = re.compile(rb'0(?<![^\s",;|!#$%&*/=@^_~]0)\d')
# Older versions of pandas drop digits unless asked not to.
_PRECISION: Any = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}


class DelimitedText(Source):
    """UTF-8 `text`, split at `sep`."""

    sep: str

    def __init__(self, text: bytes, sep: str, options: Options, line_count: int):
        if sep in ("|", " ", ALIGNED) and (b"---" in text or b"===" in text):
            text = _RULE.sub(b"", text)
        if sep == ALIGNED:
            text = re.sub(rb"  +", b"\t", re.sub(rb"(?m)^ +| +$", b"", text))
        self.text, self.options, self.line_count = text, options, line_count
        self.sep, self.is_spaced = ("\t" if sep == ALIGNED else sep), " " in sep

    def iter_rows(self) -> Iterator[Row]:
        follows_blank = False
        for line, cells in self._iter_records():
            if any(cells) and line not in self._skipped_lines:
                yield Row(line, cells, follows_blank)
            follows_blank = not any(cells)

    def get_rows(self, lines: Iterable[int]) -> list[Row]:
        rows, lines = [], list(lines)
        for line, cells in zip(lines, self.get_cells(lines), strict=True):
            above = self.text[self._offsets[max(line - 2, 0)] : self._offsets[line - 1]]
            is_blank = not above.strip(f" \n{self.sep}".encode())
            rows.append(Row(line, self._strip(cells), is_blank and line > 1))
        return rows

    def get_cells(self, lines: Iterable[int]) -> Iterator[list[str]]:
        """Yield the unstripped cells of the rows that start on `lines`."""
        file = io.BytesIO(self.text)
        reader = self._create_reader(file)
        for line in lines:
            file.seek(self._offsets[line - 1])
            yield next(reader)

    def check_lengths(self, values: "pd.Series[Any]", length: int) -> None:
        lines = values.index[values.isna()].tolist()
        for line, cells in zip(lines, self.get_cells(lines), strict=True):
            cell_count = len(cells) - (self.sep == " " and cells[-1] == "")
            if cell_count < length:
                raise ValueError(
                    f"Line {line} has {format_count(cell_count, 'cell')} but the table "
                    f"has {length} or more columns, so it is unclear what is missing. "
                    "Leave an empty cell for each missing value, or delete the line."
                )

    def has_row_names(self) -> bool:
        if self.is_spaced and len(self.head[0].cells) > 1:
            return True
        is_quoted = self.text.count(b'\n"') >= len(self.head) - 1
        return is_quoted and (self.sep != "," or b'\n"1",' in self.text)

    def get_row_index(self, line: int) -> int:
        return sum(1 for _ in takewhile(lambda r: r[0] < line, self._iter_records()))

    def read_columns(self, sample: list[Row], named: set[int]) -> pd.DataFrame:
        widths = [max(named) + 1, *(len(row.cells) for row in sample)]
        if self.sep != " ":  # a footnote may contain separators
            last_lines = self.text[-2000:].split(b"\n")
            widths += [line.count(self.sep.encode()) + 1 for line in last_lines]
        try:
            table = self._parse(sample, named, max(widths) + (self.sep == " "))
        except pd.errors.ParserError:  # a wider row, or an unclosed quotation mark
            widths += [len(cells) for _, cells in self._iter_records()]
            table = self._parse(sample, named, max(widths) + 1)
        table.index = pd.Index(self._compute_line_numbers(sample[0].line, table))

        # pandas gives NaN alike for a blank row and a row of NA.
        empty = table.index[table.isna().all(axis=1)].tolist()
        rows = zip(empty, self.get_cells(empty), strict=True)
        blank = [line for line, cells in rows if not "".join(cells).strip()]
        dropped = [*blank, *self._skipped_lines]
        return table[~table.index.isin(dropped)] if dropped else table

    def _parse(self, sample: list[Row], named: set[int], width: int) -> pd.DataFrame:
        """Return plain numbers as pandas reads them, and all else as text."""
        files.check_size(self.line_count * width, files.MAX_CELLS, "cells")
        marks = "." if self.sep == "," else "".join(find_decimal_marks(sample))
        marks = self.options.decimal or marks
        identifiers = {
            i for row in sample for i in row.numbers if row.kinds[i] == Kind.IDENTIFIER
        }
        labels = set(range(width)) - (find_numeric_columns(sample) - identifiers)
        na_values: Any = MISSING_LABELS
        if len(named) < width:
            na_values = {i: na_values if i in named else {""} for i in range(width)}

        def read_csv() -> Any:
            file = io.BytesIO(self.text)
            file.seek(self._offsets[sample[0].line - 1])
            with warnings.catch_warnings(action="ignore"):  # of mixed types
                return pd.read_csv(
                    file,
                    sep=self.sep,
                    names=range(width),
                    dtype=dict.fromkeys(labels, str) or None,
                    decimal=marks if len(marks) == 1 else "\x01",  # then left as text
                    na_values=na_values,
                    keep_default_na=False,
                    skipinitialspace=b" " in self.text,
                    skip_blank_lines=False,
                    **_PRECISION,
                )

        table: pd.DataFrame = read_csv()
        if unsafe := self._find_unsafe_columns(table) - labels:
            labels |= unsafe
            table = read_csv()
        for i in table.select_dtypes(exclude="number"):
            cells = [cell for cell in table[i].tolist() if cell == cell]  # not NaN
            if list(map(str.strip, cells)) != cells:
                column = table[i].str.strip()
                table[i] = column.mask(
                    column.isin(MISSING_LABELS if i in named else {""})
                )
        return table

    def _find_unsafe_columns(self, table: pd.DataFrame) -> set[int]:
        """Return the columns that pandas should not have converted."""
        numbers = table.select_dtypes("number")
        unsafe = {
            i
            for i in table.columns.difference(numbers.columns)
            if infer_dtype(table[i]) != "string"  # TRUE, or numbers among words
        }
        values = numbers.to_numpy(float)
        largest = np.fmax(np.fmax.reduce(values), -np.fmin.reduce(values))
        is_unsafe = largest >= 1e15  # inf, or a long identifier
        is_whole = (largest >= 0) & ~(values > np.floor(values)).any(axis=0)
        if is_whole.any() and _LEADING_ZERO.search(self.text):
            is_unsafe |= is_whole
        return unsafe | set(numbers.columns[is_unsafe].tolist())  # type: ignore

    def _compute_line_numbers(
        self, first_line: int, table: pd.DataFrame
    ) -> NDArray[np.int64]:
        """Return the first line of each row of `table`; cells may be multiline."""
        if first_line + len(table) == len(self._offsets):
            return np.arange(first_line, len(self._offsets), dtype=np.int64)
        file = io.BytesIO(self.text)
        file.seek(self._offsets[first_line - 1])
        reader = self._create_reader(file)
        starts = first_line + np.array(
            [0, *(reader.line_num for _ in reader)], np.int64
        )
        multiline = starts[:-1][np.diff(starts) > 1].tolist()
        for line, cells in zip(multiline, self.get_cells(multiline), strict=True):
            self._check_quotes(line, cells)
        return starts[:-1]

    def _iter_records(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the line and stripped cells of every row, blank ones included."""
        # Append a NUL sentinel line, which joins a record only if a quote is unclosed.
        reader = self._create_reader(chain(io.BytesIO(self.text), [b"\0"]))
        line = 1
        try:
            for cells in reader:
                if reader.line_num > line:
                    self._check_quotes(line, cells)
                if cells != ["\0"]:
                    yield line, self._strip(cells)
                line = reader.line_num + 1
        except csv.Error:
            raise _describe_open_quote(line) from None

    def _check_quotes(self, line: int, cells: list[str]) -> None:
        """Raise if an unclosed quote merged several rows into the one at `line`."""
        if cells[-1].endswith("\0"):
            raise _describe_open_quote(line)
        if "".join(cells).count(self.sep) < len(cells) - 1:
            return
        parts = [part.split(self.sep) for part in self.sep.join(cells).split("\n")]
        rows = [part for part in parts if len(part) >= len(cells)]
        if len(rows) < 2:
            return
        numbers = [Row(line, [c.strip() for c in row], False).numbers for row in rows]
        is_aligned = any(numbers[0] & others for others in numbers[1:])
        is_table = not any(numbers) and {*map(len, parts)} == {max(len(cells), 2)}
        is_ditto = any(cell.startswith(("\n", self.sep)) for cell in cells)
        if is_aligned or is_table or is_ditto:
            raise _describe_open_quote(line)

    def _create_reader(self, lines: Iterable[bytes]) -> Any:
        decoded = map(bytes.decode, lines)
        return csv.reader(decoded, delimiter=self.sep, skipinitialspace=True)

    def _strip(self, cells: list[str]) -> list[str]:
        has_trailing_space = self.sep == " " and cells[-1:] == [""]
        return [cell.strip() for cell in (cells[:-1] if has_trailing_space else cells)]

    @cached_property
    def _offsets(self) -> NDArray[np.intp]:
        """The position in `text` of each line's start, and of the end."""
        is_end = np.frombuffer(self.text, np.uint8) == ord("\n")
        return np.append(0, np.flatnonzero(is_end) + 1)

    @cached_property
    def _skipped_lines(self) -> set[int]:
        indices = set(self.options.skiprows)
        records = islice(self._iter_records(), max(indices, default=-1) + 1)
        return {line for index, (line, _) in enumerate(records) if index in indices}


def _describe_open_quote(line: int) -> ValueError:
    return ValueError(
        f'Cannot read line {line}. Look there for a quotation mark (") left open.'
    )
