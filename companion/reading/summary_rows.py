"""Refuse a row whose label names a statistic, or whose numbers match a statistic of
the other rows more closely than chance explains.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from .cells import Row
from .errors import AmbiguousFileError
from .matches import Floats, match_rows
from .source import Source
from .summary_labels import (
    COMMON_LABELS,
    DEFAULT_THRESHOLD,
    find_statistic_labels,
    list_thresholds,
)

MAX_BLOCK_ROWS = 8
INNER_PENALTY = (
    20  # many rows are tested besides the last, so each needs a closer match
)
TOTAL_THRESHOLD = 1e-3  # a total is far from the other values


def check_summary_rows(
    source: Source,
    table: pd.DataFrame,
    head: list[Row],
    tail: list[Row],
    columns: list[Floats],
) -> None:
    """Raise for a summary row in `table`, whose numbers are in `columns`.

    Labels are examined in its `head` and `tail`, and only common ones in between.
    """
    lines, labels = table.index, table.iloc[len(head) : -len(tail), 0]
    rows = [row for row in head if row.line < tail[0].line]
    if labels.dtype.kind not in "if":
        rows += source.get_rows(labels.index[labels.isin(COMMON_LABELS)][:100].tolist())
    rows += tail
    named = find_statistic_labels(rows)
    suspects = {row.line for row in named if columns or len(row.filled) > 1}
    formula_lines = {line for line in source.formula_lines if line in lines}
    if len(formula_lines) < len(lines) - 1:  # or the formulas only number the rows
        suspects |= formula_lines
    if columns:
        suspects |= {int(lines[i]) for i in _find_matches(rows, lines, columns)}
    if not suspects:
        return
    (row,) = source.get_rows([min(suspects)])
    remedy = source.suggest_skiprows(suspects)
    if suspects.issuperset(lines[lines > row.line].tolist()):
        remedy = source.suggest_skipfooter(row.line)
    raise AmbiguousFileError(
        f"Line {row.line} looks like a summary of other rows: "
        f"{', '.join(map(str, row.cells))!r:.60}.",
        {"Every row is data": {"skipfooter": 0}, "It is a summary": remedy},
    )


def _find_matches(
    rows: list[Row], lines: "pd.Index[Any]", columns: list[Floats]
) -> Iterator[int]:
    """Yield the positions of the rows whose numbers match a statistic of others."""
    table, row_count = np.array(columns).T, len(lines)
    table[~(abs(table) < 1e100)] = np.nan  # or their squares would overflow
    positions = lines.searchsorted([row.line for row in rows]).tolist()
    thresholds = dict(zip(positions, list_thresholds(rows), strict=True))

    # Rows from `start` on are compared with those above: at the end of the table, and
    # under an unusual label, which may close the first of several groups.
    starts = {i for i in positions[-MAX_BLOCK_ROWS:] if i > 2}
    starts.update([i for i in positions if thresholds[i] > DEFAULT_THRESHOLD][:5])
    for start in starts:
        block, threshold = table[start : start + MAX_BLOCK_ROWS], thresholds[start]
        matches = match_rows(block, [*table[:start].T], threshold > DEFAULT_THRESHOLD)
        is_last = start + len(matches) == row_count
        if matches and min(matches) < threshold / (1 if is_last else INNER_PENALTY):
            yield from range(start, start + (len(matches) if is_last else 1))

    matches = match_rows(table[:1], [*table[1:].T])
    if matches and matches[0] < thresholds[0] / INNER_PENALTY:
        yield 0
    # A total may be anywhere, as in an alphabetical list, but is the largest value.
    halves = np.nansum(table, axis=0) / 2
    for i in set((table == np.fmax.reduce(table)).argmax(axis=0).tolist()):
        if np.isclose(table[i], halves, rtol=0.1).mean() >= 0.5:
            matches = match_rows(table[i : i + 1], [*np.delete(table, i, axis=0).T])
            if matches and matches[0] < TOTAL_THRESHOLD:
                yield i
