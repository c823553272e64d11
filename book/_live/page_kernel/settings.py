"""The process-wide settings that a cell can change through a library's API."""

import copy
import decimal
import os
import sys
import warnings
from collections.abc import Iterator
from typing import Any

import matplotlib
import numpy as np
import pandas as pd


class Settings:
    """A snapshot of the settings, taken at construction."""

    def __init__(self) -> None:
        with warnings.catch_warnings(action="ignore"):  # of deprecated options
            self.pandas_options = dict(_iterate_options(pd.options))
            self.rc_params = copy.deepcopy(dict(matplotlib.rcParams))
        self.print_options: Any = np.get_printoptions()
        self.floating_point_errors = np.geterr()
        self.decimal_context = decimal.getcontext().copy()
        self.warning_filters = list(warnings.filters)
        self.environment = dict(os.environ)
        self.import_path = list(sys.path)
        self.recursion_limit = sys.getrecursionlimit()

    def restore(self) -> None:
        with warnings.catch_warnings(action="ignore"):
            for name, value in self.pandas_options.items():
                if pd.get_option(name) is not value:
                    pd.set_option(name, value)
            if matplotlib.get_backend() != self.rc_params["backend"]:
                matplotlib.use(self.rc_params["backend"])
            matplotlib.rcParams.update(copy.deepcopy(self.rc_params))
        np.set_printoptions(**self.print_options)
        np.seterr(**self.floating_point_errors)
        decimal.setcontext(self.decimal_context.copy())
        warnings.resetwarnings()  # also forgets which warnings have been shown
        warnings.filters[:] = self.warning_filters  # type: ignore[index]
        os.environ.clear()
        os.environ.update(self.environment)
        sys.path[:] = self.import_path
        sys.setrecursionlimit(self.recursion_limit)


def _iterate_options(group: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the dotted name and the value of each pandas option in `group`."""
    for name in dir(group):
        value = getattr(group, name)
        if isinstance(value, type(pd.options)):
            yield from _iterate_options(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
