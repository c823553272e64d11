"""Yes/no data as counts: from outcomes, pairs, a count or a 2 x 2 table."""

from dataclasses import dataclass
from operator import length_hint
from typing import Any, NamedTuple

import numpy as np

from .columns import as_column
from .option_checks import check_count
from .pairing import Paired
from .sample import Data, Sample, create_sample
from .summaries import Summary

MAX_COUNT = 10**9


class Counts(NamedTuple):
    """A sample and its counts.

    For pairs, ``n_yes`` and ``n_no`` count those with yes only in the first and only
    in the second, and ``n_both`` those with yes in both.
    """

    sample: Sample
    n_yes: int
    n_no: int
    n_both: int = 0


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PairedSummary(Paired):
    """Pairs that were given as counts, so that their arrays are empty."""

    pair_count: int

    @property
    def n(self) -> int:
        return self.pair_count


def count_outcomes(x: Data, n: int | None) -> Counts:
    """Validate and count yes/no data. With ``n``, ``x`` is the number of yeses."""
    if n is not None:
        n = check_count("n", n, 1, MAX_COUNT)
        n_yes = check_count("With n given, x", x, 0, n)
        sample = Summary(statistics=(n, n_yes / n, 0), is_yes_no=True)
        return Counts(sample, n_yes, n - n_yes)
    if np.isscalar(x):
        raise ValueError(f"x = {x!r:.40} is a single value. Give its n by name: n=10.")
    return _count_table(x) if _is_table(x) else _count_sample(create_sample(x))


def _count_sample(sample: Sample) -> Counts:
    is_paired = isinstance(sample, Paired)
    columns = [sample.values]
    if isinstance(sample, Paired):
        columns = [sample.first, sample.second]
    is_binary = all(((column == 0) | (column == 1)).all() for column in columns)
    if sample.is_log or sample.values.size < sample.n or not is_binary:
        raise ValueError(
            "A proportion needs outcomes that are True and False, 1 and 0, or yes and "
            "no; or else a count, as in proportion_test(9, n=10). To count "
            "measurements on each side of a value, use sign_test."
        )
    if not sample.n:
        raise ValueError(
            "No outcome is left in x once missing values are dropped, so there is no "
            "proportion to estimate. Check the selection."
        )
    n_yes = int(np.count_nonzero(sample.values > 0))
    if not is_paired:
        return Counts(sample, n_yes, sample.n - n_yes)
    n_no = int(np.count_nonzero(sample.values < 0))
    return Counts(sample, n_yes, n_no, int(np.count_nonzero(columns[0])) - n_yes)


def _is_table(x: Any) -> bool:
    if hasattr(x, "columns") and x.columns.name is not None:
        return bool(max(x.shape) <= 2)  # pd.crosstab omits an empty row or column
    if isinstance(x, list | tuple):
        return len(x) == 2 and all(
            length_hint(row) == 2 and not isinstance(row, str) for row in x
        )
    return getattr(x, "shape", None) == (2, 2)


def _count_table(table: Any) -> Counts:
    """Read ``[[both, first only], [second only, neither]]``, or a labelled table."""
    first_name, second_name = "first", "second"
    if hasattr(table, "columns"):
        rows, columns = table.index, table.columns
        if None not in (rows.name, columns.name) and rows.name != columns.name:
            first_name, second_name = str(rows.name), str(columns.name)
        table = table.set_axis(_parse_labels(rows))
        table = table.set_axis(_parse_labels(columns), axis=1)
        order = [True, False]
        table = table.reindex(index=order, columns=order, fill_value=0).to_numpy()
    cells = [
        check_count("Each cell of a 2 x 2 table", cell, 0, MAX_COUNT)
        for row in table
        for cell in row
    ]
    if not any(cells):
        raise ValueError("Every cell of the 2 x 2 table is 0, so there are no pairs.")
    empty = np.empty(0)
    sample = PairedSummary(
        values=empty,
        tolerance=empty,
        first=empty,
        second=empty,
        name=f"{first_name} - {second_name}",
        is_yes_no=True,
        first_name=first_name,
        second_name=second_name,
        measurement=None,
        dropped=(),
        labelled_by="",
        pair_count=sum(cells),
    )
    n_both, n_first_only, n_second_only, _ = cells
    return Counts(sample, n_first_only, n_second_only, n_both)


def _parse_labels(axis: Any) -> list[bool]:
    """Convert the labels of one axis of a DataFrame to booleans."""
    try:
        labels = as_column(axis.tolist()).numbers
    except ValueError:
        labels = np.empty(0)
    # On an unnamed axis, 0 and 1 are pandas' default positions and not outcomes.
    is_binary = labels.dtype == bool or (axis.name and set(labels) <= {0, 1})
    if not is_binary or len(set(labels)) != len(axis):
        raise ValueError(
            f"The labels of a 2 x 2 table must be yes and no, not {axis.tolist()}. Use "
            "pd.crosstab of two yes/no columns, or the nested list "
            "[[both, first only], [second only, neither]]."
        )
    return [bool(label) for label in labels]
