"""Pairs from a table that has one row for each measurement."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from numbers import Number
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..strings import format_list
from .columns import as_column
from .floats import Floats
from .label_checks import (
    check_no_blank_labels,
    check_no_decimal_subjects,
    check_spellings,
)
from .option_checks import check_choice
from .pairing import Paired, paired
from .tables import check_name_exists, check_table

if TYPE_CHECKING:
    import pandas as pd


def paired_by(
    table: Any,
    *,
    value: Hashable,
    subject: Hashable,
    condition: Hashable,
    first: Hashable,
    second: Hashable,
    repeats: Literal["mean", "median"] | None = None,
) -> Paired:
    """Pair the rows of a long table by subject, to study ``first - second``.

    The order of the rows does not matter. Subjects without a value in both
    conditions are dropped and named. A value with a blank subject or condition is
    refused, and so are labels that differ only in case or spaces.

    Parameters
    ----------
    table : DataFrame
        A pandas or Polars table with one row for each measurement.
    value, subject, condition : str
        The columns that say what was measured, on whom, and in which condition.
    first, second : str
        The two conditions to compare.
    repeats : {"mean", "median"}, optional
        How to reduce a subject's trials in a condition to one value, so that n
        counts subjects. Without it, a subject who appears twice is refused.

    Examples
    --------
    >>> from companion import datasets, paired_by, read_table
    >>> paired_by(
    ...     read_table(datasets.reaction_times_file()), value="reaction time (ms)",
    ...     subject="participant", condition="drink", first="coffee", second="decaf",
    ... )
    Paired measurements
      difference  coffee - decaf
      pairs       22
      dropped     2 incomplete pairs (participant P07, P18)
    """
    import pandas as pd

    if repeats is not None:
        check_choice("repeats", repeats, ("mean", "median"))
    table = check_table(table, value=value, subject=subject, condition=condition)
    rows = _select_conditions(table, value, condition, first, second)
    check_no_blank_labels(rows[subject], rows[value])
    check_spellings(rows[subject], rows[subject].dropna().unique())
    keys = rows[[subject, condition]].dropna()
    if keys.duplicated().any():
        check_no_decimal_subjects(rows[subject])
        if repeats is None:
            raise ValueError(_describe_repeats(rows, value, subject, condition))

    # A subject seen only in other conditions is reported as dropped too.
    subject_index = pd.Index(table[subject].dropna().unique(), name=subject)
    trials = [
        _index_by_subject(rows[rows[condition].isin([label])], value, subject)
        for label in (first, second)
    ]
    sides = trials
    if repeats is not None:
        groups = [side.astype(float).groupby(level=0, observed=True) for side in trials]
        sides = [group.agg(repeats) for group in groups]
    pairs = paired(*(s.reindex(subject_index).set_axis(subject_index) for s in sides))
    if not pairs.n:
        raise ValueError(
            f"No {subject!r} has a value for both {first!r} and {second!r}. Check "
            "that each subject has the same label in both; if they are different "
            "subjects, the data are not paired."
        )
    if repeats is not None:
        complete = subject_index[~subject_index.isin(pairs.dropped)]
        counts, values = zip(*(_group_trials(t, complete) for t in trials), strict=True)
        pairs = replace(
            pairs, repeats=repeats, trials=np.array(counts), trial_values=values
        )
    names = [_name_condition(label, condition) for label in (first, second)]
    return replace(
        pairs, name=" - ".join(names), first_name=names[0], second_name=names[1]
    )


def _select_conditions(
    table: pd.DataFrame,
    value: Hashable,
    condition: Hashable,
    first: Hashable,
    second: Hashable,
) -> pd.DataFrame:
    """Return the rows of the two conditions; raise for blank or variant labels."""
    labels = table[condition]
    for label in (first, second):
        check_name_exists(label, labels.dropna().unique().tolist(), "condition")
    if first == second:
        raise ValueError(f"first and second are both {first!r}. Name two conditions.")
    check_no_blank_labels(labels, table[value])
    is_selected = labels.isin([first, second])
    check_spellings(labels[~is_selected], [first, second])
    return table[is_selected]


def _describe_repeats(
    rows: pd.DataFrame, value: Hashable, subject: Hashable, condition: Hashable
) -> str:
    """Name the repeated subjects, and any column that tells their rows apart."""
    rows = rows.dropna(subset=[subject])
    duplicates = rows[rows.duplicated([subject, condition])]
    label = duplicates[condition].tolist()[0]
    subjects = duplicates[duplicates[condition].isin([label])][subject].unique()
    message = (
        f"Duplicate {subject!r} in condition {label!r}: "
        f"{format_list([repr(each) for each in subjects.tolist()])}. "
    )
    # A factor varies within a subject and condition, but has no more levels than
    # they have rows. Text, such as a gene's name, is listed before trial numbers.
    groups = rows.groupby([subject, condition], observed=True)
    factors = [
        name
        for name in rows.columns.drop_duplicates(keep=False)
        if name not in (value, subject, condition)
        and groups[name].nunique().max() > 1
        and rows[name].nunique() <= groups.size().max()
    ]
    if not factors:
        return message + (
            "Each subject needs one value per condition. Correct the labels or, if "
            "these are repeated trials, add repeats='mean'."
        )
    factor = min(factors, key=lambda name: rows[name].dtype.kind in "iuf")
    levels = [repr(level) for level in rows[factor].dropna().unique().tolist()]
    return message + (
        f"Column {factor!r} tells the repeats apart ({format_list(levels, 5)}). To "
        f"analyse one, select its rows first: table[table[{factor!r}] == {levels[0]}]. "
        "Only if they are trials of the same measurement, add repeats='mean'."
    )


def _index_by_subject(
    rows: pd.DataFrame, value: Hashable, subject: Hashable
) -> pd.Series[Any]:
    """Return the values that are not missing, labelled by subject."""
    import pandas as pd

    # Checked while the rows keep their own labels, so that an error can give them.
    numbers, missing, _ = as_column(rows[value])
    # A nullable array keeps its dtype when reindexing adds missing subjects.
    return pd.Series(pd.array(numbers), pd.Index(rows[subject][~missing]), name=value)


def _group_trials(
    trials: pd.Series[Any], subjects: pd.Index[Any]
) -> tuple[NDArray[np.int64], Floats]:
    """Return each subject's trial count, and the trials in the order of `subjects`."""
    positions = subjects.get_indexer(trials.index)
    is_included = positions >= 0
    values, positions = trials.to_numpy(float)[is_included], positions[is_included]
    counts = np.bincount(positions).astype(np.int64)
    return counts, values[np.argsort(positions, kind="stable")]


def _name_condition(label: Hashable, column: Hashable) -> str:
    """Put the column's name before a numeric code, as in "time 2"."""
    is_code = isinstance(label, Number | np.bool_) or str(label).isdigit()
    return f"{column} {str(label).removesuffix('.0')}" if is_code else str(label)
