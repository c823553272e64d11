"""Check a table, and the names of the columns that a function takes from it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..strings import format_list

if TYPE_CHECKING:
    import pandas as pd


def is_polars(x: object) -> bool:
    """Recognise a Polars object without importing Polars."""
    return type(x).__module__.startswith("polars.")


def check_table(table: Any, **column_names: Any) -> pd.DataFrame:
    """Return `table` in pandas, if each keyword argument names a different column."""
    import pandas as pd

    if is_polars(table) and hasattr(table, "to_dict"):
        table = pd.DataFrame(table.to_dict(as_series=False))
    if not isinstance(table, pd.DataFrame):
        raise ValueError(
            f"Pairing by column name needs a DataFrame, not {type(table).__name__}. "
            "For two separate columns, use paired(first, second)."
        )
    columns: list[Any] = table.columns.tolist()
    for parameter, name in column_names.items():
        if not pd.api.types.is_hashable(name):
            raise ValueError(
                f"{parameter} must be the name of a column, such as {columns[-1]!r}, "
                f"not a {type(name).__name__}."
            )
        check_name_exists(name, columns, "column")
        if columns.count(name) > 1:
            raise ValueError(f"Several columns are called {name!r}. Rename them.")
    if len(set(column_names.values())) < len(column_names):
        *others, last = column_names
        raise ValueError(f"{', '.join(others)} and {last} must name different columns.")
    return table


def check_name_exists(name: object, existing: Sequence[object], kind: str) -> None:
    """Raise unless `name` is in `existing`, which holds names of this `kind`."""
    if name not in existing:
        choices = format_list([repr(item) for item in existing], 30) or "nothing"
        raise ValueError(f"There is no {kind} {name!r}. Choose from {choices}.")
