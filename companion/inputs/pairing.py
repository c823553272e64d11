"""Two measurements of each subject, reduced to one sample of differences."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..strings import format_block, format_count, format_list
from .alignment import align_columns
from .columns import as_column, is_series
from .floats import Floats, compute_tolerance
from .sample import Sample
from .tables import check_table


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Paired(Sample):
    """Complete pairs. Methods, and ``np.asarray``, treat them as their differences.

    Attributes
    ----------
    first, second, differences : ndarray
        The two measurements of each pair, and first minus second.
    first_name, second_name, measurement : str
        What the two are called, and the column that both came from, if any.
    dropped : tuple
        The labels of the pairs that lacked a measurement.
    labelled_by : str
        What those labels are: a file's lines, say, or a column of subjects.
    repeats : str or None
        How each subject's trials were averaged, if they were.
    trials : ndarray or None
        How many went into each measurement, in a row for each condition.
    trial_values : tuple of ndarray, or None
        Each condition's trials, grouped by subject in the order of the pairs.
    """

    first: Floats
    second: Floats
    first_name: str
    second_name: str
    measurement: str | None
    dropped: tuple[Hashable, ...]
    labelled_by: str
    repeats: str | None = None
    trials: NDArray[np.int64] | None = None
    trial_values: tuple[Floats, Floats] | None = None

    count_label, missing_label = "pair", "incomplete pair"

    @property
    def differences(self) -> Floats:
        return self.values

    @property
    def is_paired(self) -> bool:
        return True

    @property
    def is_ratio(self) -> bool:
        return self.is_log

    @property
    def value_label(self) -> str:
        return "ratio" if self.is_ratio else "difference"

    def describe_dropped(self, limit: int = 10) -> str:
        labels = f"{self.labelled_by} {format_list(self.dropped, limit)}"
        return f"{format_count(self.n_missing, self.missing_label)} ({labels})"

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.values, dtype, copy=copy)

    def __repr__(self) -> str:
        rows = {self.value_label: str(self.name), "pairs": f"{self.n:,}"}
        if self.trials is not None:
            rows["trials"] = f"{self.trials.sum():,}, as each subject's {self.repeats}"
        if self.dropped:
            rows["dropped"] = self.describe_dropped()
        return format_block("Paired measurements", rows)


def paired(
    first: ArrayLike | Hashable, second: ArrayLike | Hashable, *, data: Any = None
) -> Paired:
    """Pair two columns, to study ``first - second`` with any method.

    Two Series are paired if they share an index object, as the columns of one table
    do, or if their labels identify subjects. Row numbers of different objects are
    refused. Lists and arrays are paired by position. A pair that lacks either value
    is dropped and named.

    Parameters
    ----------
    first, second : list, array, Series or str
        One measurement, or one yes or no, for each subject in each. With ``data``,
        the names of two of its columns.
    data : DataFrame, optional
        A pandas or Polars table with one row for each subject.

    Examples
    --------
    >>> from companion import datasets, paired
    >>> paired("drug_2", "drug_1", data=datasets.sleep()).n
    10
    >>> paired([5.1, 4.4, 6.9, None], [4.2, 3.8, 5.5, 4.9])
    Paired measurements
      difference  first - second
      pairs       3
      dropped     1 incomplete pair (zero-based position 3)
    """
    if data is not None:
        table: Any = check_table(data, first=first, second=second)
        return paired(table[first], table[second])
    if isinstance(first, str) or isinstance(second, str):
        raise ValueError(
            "Column names need their table, as in "
            'paired("after", "before", data=table).'
        )
    if any(isinstance(x, Sample) and x.is_log for x in (first, second)):
        raise ValueError("Pair the values first: log_scale(paired(first, second)).")
    if any(isinstance(x, Paired) for x in (first, second)):
        raise ValueError(
            "Pairs do not keep their subjects' labels, so two sets cannot be matched. "
            "Subtract the columns instead: paired(a - b, c - d)."
        )
    columns = align_columns(first, second)
    first_column = as_column(columns[0], "first")
    second_column = as_column(columns[1], "second")
    if first_column.missing.size != second_column.missing.size:
        raise ValueError(
            "Pairs need columns of equal length, but first has "
            f"{first_column.missing.size:,} values and second has "
            f"{second_column.missing.size:,}. Mark each gap as missing, or match a "
            "long table by subject with paired_by."
        )
    is_incomplete = first_column.missing | second_column.missing
    labels, labelled_by = np.arange(is_incomplete.size), "zero-based position"
    if series := [x for x in columns if is_series(x)]:
        labels, labelled_by = series[0].index, series[0].index.name or "row label"
    names = first_column.name or "first", second_column.name or "second"
    measurement = None
    if first_column.name == second_column.name:
        names, measurement = ("first", "second"), first_column.name

    x = first_column.numbers[~second_column.missing[~first_column.missing]]
    y = second_column.numbers[~first_column.missing[~second_column.missing]]
    if x.dtype.kind in "iu" and y.dtype.kind in "iu":
        # Python's integers neither wrap around, as NumPy's do, nor lose digits.
        differences = (x.astype(object) - y.astype(object)).astype(np.float64)
        tolerance = compute_tolerance(differences)
    else:
        differences = x.astype(np.float64) - y.astype(np.float64)
        tolerance = compute_tolerance(x) + compute_tolerance(y)
    return Paired(
        values=differences,
        tolerance=tolerance,
        n_missing=int(is_incomplete.sum()),
        name=" - ".join(names),
        is_yes_no="b" in (x.dtype.kind, y.dtype.kind),
        first=x.astype(np.float64),
        second=y.astype(np.float64),
        first_name=names[0],
        second_name=names[1],
        measurement=measurement,
        dropped=tuple(labels[is_incomplete].tolist()),
        labelled_by=str(labelled_by),
    )
