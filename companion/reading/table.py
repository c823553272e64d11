"""Build the DataFrame from the rows under the header."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from .cells import Duration, Kind, Row, classify_cell
from .header import Layout
from .matches import Floats
from .missing import check_sentinels, list_na_values, mask_na_values
from .notes import check_last_rows, count_notes
from .numbers import CellColumn, find_decimal_marks
from .second_tables import check_rows_below
from .source import Source
from .summary_rows import check_summary_rows

TAIL_ROWS = 40
MAX_SUMMARY_COLUMNS = 20


def build_table(source: Source, layout: Layout) -> pd.DataFrame:
    """Return the table, indexed by line, or raise for a line that is in doubt."""
    options, names = source.options, layout.names
    table = source.read_columns(layout.sample, set(names)).rename_axis("line")
    keeps_every_row = options.skipfooter == 0
    if not keeps_every_row:
        tail = source.get_rows(table.index[-TAIL_ROWS:].tolist())
        if note_count := count_notes(tail, is_sheet=source.sep is None):
            table, tail = table.iloc[:-note_count], tail[:-note_count]
        end = max((row.line for row in tail if row.numbers), default=0)
        check_rows_below(table.loc[:end], layout.sample, layout.line, source)
    if options.header is None:
        names = {i: i for i in np.flatnonzero(table.notna().any()).tolist()} or names
    _check_names(table, names, layout.line, source)

    table = table.reindex(columns=list(names))
    numbers = _convert_columns(table, names, layout.sample, source)
    if not keeps_every_row:
        columns = [numbers[i] for i in sorted(numbers)[:MAX_SUMMARY_COLUMNS]]
        check_summary_rows(source, table, layout.sample, tail, columns)
        check_last_rows(tail, source)
    if numbers:
        source.check_lengths(table[max(numbers)], max(numbers) + 1)
    by_name = {names[i]: values for i, values in numbers.items()}
    check_sentinels(by_name, options.na_values, list(names.values()))
    return table.set_axis(list(names.values()), axis=1)


def _check_names(
    table: pd.DataFrame, names: dict[int, Hashable], header_line: int, source: Source
) -> None:
    """Raise unless every value is in a column with a name of its own."""
    unnamed: list[Any] = [table[i] for i in table if i not in names]
    if line := min(filter(None, (c.first_valid_index() for c in unnamed)), default=0):
        (row,) = source.get_rows([line])
        cell = row.cells[min(row.filled - names.keys())]
        advice = " If numbers contain commas, save with semicolons or as xlsx."
        raise ValueError(
            f"Line {line} has {cell!r:.60} in a column that has no name on line "
            f"{header_line}. Name the column or remove the value."
            + (advice if source.sep == "," else "")
        )
    name, name_count = Counter(names.values()).most_common(1)[0]
    if name_count > 1:
        raise ValueError(
            f"Line {header_line} has more than one column called {name!r:.60}. "
            "Rename one."
        )


def _convert_columns(
    table: pd.DataFrame, names: dict[int, Hashable], sample: list[Row], source: Source
) -> dict[int, Floats]:
    """Convert the columns of `table` in place, and return those that hold numbers."""
    options = source.options
    codes = list_na_values(options.na_values, list(names.values()))
    for i, name in names.items():
        if codes.get(name):
            table[i] = mask_na_values(table[i], codes[name])

    parsed: Any = table.select_dtypes("number")
    numbers = dict(zip(parsed.columns.tolist(), parsed.to_numpy(float).T, strict=True))
    texts = [i for i in names if i not in numbers]
    columns = {
        i: CellColumn(names[i], table[i]) for i in texts if _has_numbers(table[i])
    }
    columns = {i: column for i, column in columns.items() if column.is_numeric}
    marks = _list_file_marks(list(columns.values()), sample, source.sep)
    for i, column in columns.items():
        decimal = options.decimal or column.infer_decimal(marks, source.sep)
        numbers[i], cells = column.convert(decimal)
        table[i] = pd.Series(cells, table.index).infer_objects()
        if codes.get(names[i]):  # again, for a code that was written as -999,0
            table[i] = mask_na_values(table[i], codes[names[i]])
            numbers[i][table[i].isna()] = np.nan
    for i in texts:
        if i not in columns and table[i].dtype == object:  # a sheet's cells
            is_durations = all(type(cell) is Duration for cell in table[i].dropna())
            labels = table[i].map(str, na_action="ignore")
            table[i] = pd.to_timedelta(labels) if is_durations else labels

    # A blank row or a note makes pandas read whole numbers as floats.
    fractional = {
        i for row in sample for i in row.numbers if row.kinds[i] > Kind.IDENTIFIER
    }
    for i in numbers.keys() - fractional:
        if ((numbers[i] == np.rint(numbers[i])) & (abs(numbers[i]) < 1e15)).all():
            table[i] = numbers[i].astype(np.int64)
    return {i: values for i, values in numbers.items() if not np.isnan(values).all()}


def _has_numbers(column: "pd.Series[Any]") -> bool:
    """Whether `column` could be mostly numbers, by an evenly spaced sample of it."""
    cells = column.array[:: len(column) // 100 + 1]
    kinds = {classify_cell(cell) for cell in cells if cell == cell}
    return kinds != {Kind.WORD} and max(kinds, default=None) != Kind.IDENTIFIER


def _list_file_marks(
    columns: list[CellColumn], sample: list[Row], sep: str | None
) -> set[str]:
    """Return the decimal marks that the file's numeric columns use."""
    marks = {column.mark for column in columns if column.mark}
    marks |= find_decimal_marks(sample) & {"."}  # in the columns that pandas parsed
    has_commas = any(c.mark == "," and not c.may_hold_lists for c in columns)
    return marks | {"."} if sep in (",", None) and not has_commas else marks
