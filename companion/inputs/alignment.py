"""Decide which values of two columns belong to the same subject."""

from typing import Any

from ..strings import format_list
from .columns import is_series, squeeze_column
from .tables import is_polars


def align_columns(first: Any, second: Any) -> tuple[Any, Any]:
    """Return the columns in the same order of subjects, or raise if that is unknown."""
    a, b = squeeze_column(first), squeeze_column(second)
    if is_polars(a) and is_polars(b):
        raise ValueError(
            "Polars columns do not say which table they come from. Name them, as in "
            'paired("after", "before", data=table), after joining any two by subject.'
        )
    if not (is_series(a) and is_series(b)) or a.index.is_(b.index):
        return a, b
    if has_row_numbers(a.index) or has_row_numbers(b.index):
        raise ValueError(_describe_row_numbers(a.name, b.name))

    unmatched = a.index.symmetric_difference(b.index, sort=False).tolist()
    have_same_key = a.index.name is not None and a.index.name == b.index.name
    if not (_identifies_rows(a.index) and _identifies_rows(b.index)):
        problem = "repeated or missing labels"
    elif unmatched and not (have_same_key and a.index.isin(b.index).any()):
        problem = f"different labels ({format_list(unmatched, 5)} in only one of them)"
    else:
        subject_index = a.index.union(b.index, sort=False)
        return a.reindex(subject_index), b.reindex(subject_index)
    raise ValueError(
        f"The two Series have {problem}, so it is not clear which values belong "
        "together. Match the rows of a long table by subject with paired_by."
    )


def has_row_numbers(index: Any) -> bool:
    """Whether a level of `index` is numbered by pandas, or by read_table's lines."""
    levels = map(index.get_level_values, range(index.nlevels))
    return any(
        level.name in (None, "line") and level.inferred_type in ("integer", "floating")
        for level in levels
    )


def _identifies_rows(index: Any) -> bool:
    return bool(index.is_unique and not index.to_frame().isna().any(axis=None))


def _describe_row_numbers(first_name: object, second_name: object) -> str:
    first = repr("after" if first_name is None else first_name)
    second = repr("before" if second_name is None else second_name)
    one_table = f"{first}, {second}" if first != second else "'after', 'before'"
    return (
        "These Series have the row numbers of two tables, or of two selections, which "
        "do not say whose values they are. If each subject has one row of one table, "
        f"write paired({one_table}, data=table). If each has a row for each condition, "
        "use paired_by. If there are two tables, label both by the subject's column "
        "first, as in "
        f"paired(a.set_index('id')[{first}], b.set_index('id')[{second}])."
    )
