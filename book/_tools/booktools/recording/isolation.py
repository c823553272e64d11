"""Run an answer key or a solution without changing the chapter's namespace."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

# The types that a chapter's code mutates. Figures and axes are not copied.
MUTABLE_TYPES = (
    list,
    dict,
    set,
    np.ndarray,
    np.random.Generator,
    pd.Series,
    pd.DataFrame,
)


def snapshot_namespace(namespace: dict[str, Any]) -> Callable[[], None]:
    """Return a function that restores the current bindings of `namespace`."""
    saved = dict(namespace)

    def restore_bindings() -> None:
        namespace.clear()
        namespace.update(saved)

    return restore_bindings


def isolate_namespace(namespace: dict[str, Any]) -> Callable[[], None]:
    """Deep-copy the mutable values of `namespace`, and return an undo function."""
    restore_bindings = snapshot_namespace(namespace)
    data = {
        name: value for name, value in namespace.items() if _should_copy(name, value)
    }
    namespace.update(copy.deepcopy(data))
    return restore_bindings


def _should_copy(name: str, value: object) -> bool:
    is_history = name.startswith("_") or name in ("In", "Out")
    is_axes = isinstance(value, np.ndarray) and value.dtype == object
    return isinstance(value, MUTABLE_TYPES) and not is_history and not is_axes
