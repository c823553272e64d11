"""Convert a list, array or Series to a numeric array, or raise ValueError."""

import math
from collections.abc import Callable, Mapping, Set
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .non_numbers import DURATION_ADVICE, describe_non_numbers
from .option_checks import exceeds_size

MAX_VALUES = 10**9
MAX_MAGNITUDE = 1e300  # leaves room for sums and intervals below the largest float

_YES_TEXTS, _NO_TEXTS = {"true", "yes", "y"}, {"false", "no", "n"}
_DESCRIPTION_BY_DTYPE_KIND = {
    "c": "complex numbers. Choose .real, .imag or abs().",
    "M": "dates. Subtract a starting date, then divide by np.timedelta64(1, 'D').",
    "m": f"durations. {DURATION_ADVICE}",
}


class NumericColumn(NamedTuple):
    """The non-missing values (numeric or bool), the missing-value mask and the name."""

    numbers: NDArray[Any]
    missing: NDArray[np.bool_]
    name: str | None


def is_series(x: object) -> bool:
    """Recognise a pandas Series without importing pandas."""
    return hasattr(x, "iloc") and getattr(x, "ndim", None) == 1


def squeeze_column(x: Any) -> Any:
    """Return the column of a one-column DataFrame, or any other ``x`` unchanged."""
    return x.iloc[:, 0] if hasattr(x, "iloc") and x.shape[1:] == (1,) else x


def as_column(x: Any, label: str = "The sample") -> NumericColumn:
    """Check that ``x`` is one column of finite or missing numbers."""
    x = squeeze_column(x)
    name = str(x.name) if is_series(x) and x.name is not None else None
    label = label if name is None else f"Column {name!r}"
    cells, missing = _extract_cells(x, label)

    def format_position(position: int) -> str:
        row = np.flatnonzero(~missing)[position]
        if is_series(x):
            return f"{x.index.name or 'row'} {x.index[row]}"
        return f"position {row}"

    if cells.dtype.kind in "OUST":
        cells = _convert_objects(cells.tolist(), label, format_position)
    if cells.dtype.kind not in "biuf":
        description = _DESCRIPTION_BY_DTYPE_KIND.get(
            cells.dtype.kind, "records. Choose one field."
        )
        raise ValueError(f"{label} must hold measurements, but holds {description}")

    # A finite sum of squares excludes NaN and enormous values in a single pass.
    if cells.dtype == np.float64 and math.isfinite(np.vdot(cells, cells)):
        return NumericColumn(cells.copy(), missing, name)
    is_too_large = np.abs(cells) > np.float64(MAX_MAGNITUDE)
    if is_too_large.any():
        index = int(is_too_large.argmax())
        raise ValueError(
            f"{label} has an infinite or enormous value ({cells[index]}) at "
            f"{format_position(index)}; the limit is {MAX_MAGNITUDE:g}. Look for a "
            "division by zero or the log of zero, then correct the value or mark it as "
            "missing."
        )
    if (is_nan := np.isnan(cells)).any():
        cells, missing = cells[~is_nan], missing.copy()
        missing[~missing] = is_nan
    return NumericColumn(cells.copy(), missing, name)  # the caller may mutate x


def _extract_cells(x: Any, label: str) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """Return the cells that are not marked as missing, and the missing-value mask."""
    if hasattr(x, "ngroups"):
        raise ValueError(f"{label} needs one value for each group. Add .mean() to it.")
    if x is None or isinstance(x, str | Mapping | Set) or hasattr(x, "__next__"):
        raise ValueError(
            f"{label} must be a list, array or Series of numbers, not "
            f"{type(x).__name__}. For a column of a table, write table['name']."
        )
    if exceeds_size(MAX_VALUES, x):
        raise ValueError(f"{label} has more than {MAX_VALUES:,} values, the limit.")
    # Without dtype=object, NumPy coerces True to 1, and a mixed list to strings.
    cells = np.atleast_1d(np.asarray(x, None if hasattr(x, "shape") else object))
    if cells.ndim != 1:
        raise ValueError(
            f"{label} must be one-dimensional, but has shape {cells.shape}. Choose "
            "one column; for two columns of paired values, use paired(first, second)."
        )
    if hasattr(x, "isna"):
        # Nullable integers keep their dtype only after missing values are dropped.
        return np.asarray(x.dropna()), np.asarray(x.isna())
    if np.ma.isMaskedArray(x):
        return x.compressed(), np.ma.getmaskarray(x).ravel()
    if cells.dtype != object:
        return cells, np.zeros(cells.size, bool)
    missing_types = ("NoneType", "NAType", "MaskedConstant")
    missing = np.array(
        [type(cell).__name__ in missing_types or _is_nan(cell) for cell in cells], bool
    )
    return cells[~missing], missing


def _convert_objects(
    cells: list[Any], label: str, format_position: Callable[[int], str]
) -> NDArray[Any]:
    """Convert Python objects to a numeric array, or yes/no answers to a bool array."""
    cell_types = set(map(type, cells))
    invalid_types = {
        k for k in cell_types if k is bool or not issubclass(k, Real | Decimal)
    }
    if not invalid_types:
        numbers = np.array(cells)
        if numbers.dtype != object:
            return numbers
        # Through Decimal, an integer too large for a float becomes infinite.
        return np.array([float(Decimal(c) if type(c) is int else c) for c in cells])

    texts = [str(cell).strip().lower() for cell in cells]
    is_yes_no = np.array([text in _YES_TEXTS | _NO_TEXTS for text in texts])
    if is_yes_no.all():
        return np.array([text in _YES_TEXTS for text in texts])
    if is_yes_no.mean() > 0.5:
        index = int(is_yes_no.argmin())
        raise ValueError(
            f"{label} has {cells[index]!r:.60} among yes and no, at "
            f"{format_position(index)}. Correct it, or set it to None if the answer is "
            "missing."
        )
    indices = [i for i, cell in enumerate(cells) if type(cell) in invalid_types]
    raise ValueError(f"{label} {describe_non_numbers(cells, indices, format_position)}")


def _is_nan(cell: object) -> bool:
    return isinstance(cell, float) and cell != cell
