"""Apply `na_values`, and detect missing-value sentinels such as -999."""

from collections.abc import Hashable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_list_like

from .errors import AmbiguousFileError

_MAGNITUDES = [99, 999, 9999, 99_999, 999_999]
_MAGNITUDES += [99_900, 999_900]  # 999 and 9999, in a cell formatted as a percentage
_SENTINELS = [sign * magnitude for magnitude in _MAGNITUDES for sign in (1, -1)]


def list_na_values(na_values: Any, names: list[Hashable]) -> dict[Hashable, list[Any]]:
    """Return `na_values` as a list for each column that it applies to."""
    if not isinstance(na_values, Mapping):
        na_values = {} if na_values is None else dict.fromkeys(names, na_values)
    if unknown := [name for name in na_values if name not in names]:
        raise ValueError(
            f"`na_values` names the column {unknown[0]!r}, but the columns are "
            f"{names!r:.200}."
        )
    return {
        name: list(codes) if is_list_like(codes) else [codes]
        for name, codes in na_values.items()
    }


def mask_na_values(column: "pd.Series[Any]", codes: list[Any]) -> "pd.Series[Any]":
    """Replace `codes` by NaN, whether each is written as a number or as text."""
    numbers = pd.to_numeric(pd.Series(codes, dtype=object), errors="coerce").dropna()
    texts = [f"{code:.15g}" if isinstance(code, Real) else code for code in codes]
    return column.mask(column.isin([*numbers, *texts]))


def check_sentinels(
    columns: dict[Hashable, NDArray[np.float64]], na_values: Any, names: list[Hashable]
) -> None:
    """Raise if `columns` contain a probable sentinel that `na_values` omits."""
    given = list_na_values(na_values, names)
    is_by_column = isinstance(na_values, Mapping)
    codes = {
        name: _find_sentinels(values)
        for name, values in columns.items()
        if not (name in given and (is_by_column or not given[name]))
    }
    if codes := {name: codes[name] for name in codes if codes[name]}:
        name = next(iter(codes))
        as_missing = {name: given.get(name, []) + codes[name] for name in codes}
        raise AmbiguousFileError(
            f"Column {name!r} has {codes[name][0]}, far from all its other values.",
            {
                "It is a code for a missing value": {"na_values": given | as_missing},
                "It is a real value": {"na_values": {n: [] for n in codes} | given},
            },
        )


def _find_sentinels(values: NDArray[np.float64]) -> list[int]:
    """Return the sentinels in `values` that lie far outside the others' range."""
    if (
        np.fmin.reduce(values) not in _SENTINELS
        and np.fmax.reduce(values) not in _SENTINELS
    ):
        return []
    others = values[~np.isnan(values) & ~np.isin(values, _SENTINELS)]
    if not others.size:
        return []
    low, high = others.min(), others.max()
    return [
        code
        for code in _SENTINELS
        if code in values
        and (
            max(low - code, code - high) > max(high - low, abs(code) / 4, 80)
            or code < 0 <= low
        )
    ]
