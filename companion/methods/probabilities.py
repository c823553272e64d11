"""Probabilities as proportions of the rows of a table."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..inputs.alignment import has_row_numbers
from ..inputs.columns import as_column, is_series

type Mask = NDArray[np.bool_]


def probability(event: ArrayLike, *, given: ArrayLike | None = None) -> float:
    """Return the proportion of rows in which an event happens.

    Parameters
    ----------
    event : list, array or Series of bool
        True where the event happens, such as ``heights.convert_dtypes() > 180``.
        Rows where it is missing are left out. Without ``convert_dtypes``, pandas
        compares a missing height as False.
    given : list, array or Series of bool, optional
        Count only among the rows where this is True.

    Examples
    --------
    >>> import numpy as np
    >>> from companion import probability
    >>> die = np.arange(1, 7)
    >>> probability(die == 6, given=die > 4)
    0.5
    >>> import pandas as pd
    >>> heights = pd.Series([172.5, None, 184.0])
    >>> probability(heights.convert_dtypes() > 180)
    0.5
    """
    is_event, is_counted = _check_event(event, "event")
    if given is not None:
        condition, _ = _check_event(given, "given")
        if condition.size != is_event.size or _have_different_labels(event, given):
            raise ValueError(
                "event and given must describe the same rows in the same order. "
                "Build both from one table."
            )
        is_counted &= condition
    if not is_counted.any():
        raise ValueError(
            "There are no rows to count among, so the probability is undefined. "
            "Check that the table has rows and that given is True in some."
        )
    return float(is_event[is_counted].mean())


def _check_event(x: ArrayLike, name: str) -> tuple[Mask, Mask]:
    """Return where `x` is True, and where it is not missing."""
    outcomes, missing, _ = as_column(x, name)
    if outcomes.size and outcomes.dtype != bool:
        raise ValueError(
            f"{name} must be one column of True and False. Write it as a comparison, "
            "such as heights.convert_dtypes() > 180."
        )
    is_true = np.zeros(missing.size, bool)
    is_true[~missing] = outcomes
    return is_true, ~missing


def _have_different_labels(a: Any, b: Any) -> bool:
    """Whether two Series lack both a shared index object and equal subject labels."""
    if not (is_series(a) and is_series(b)) or a.index.is_(b.index):
        return False
    return has_row_numbers(a.index) or not a.index.equals(b.index)
