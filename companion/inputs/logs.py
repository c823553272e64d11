"""The log scale: samples analysed as logs and reported in their original units."""

from dataclasses import replace

import numpy as np

from ..strings import format_count
from .pairing import Paired
from .sample import Data, Sample, as_sample


def log_scale(x: Data) -> Sample:
    """Analyse positive values by their logs, and report them in the original units.

    The mean becomes the geometric mean, and the difference within a pair becomes
    the ratio ``first / second``. The null, which is now 1 by default, and a result's
    ``estimate`` and ``interval`` are in the original units. Its ``sd``,
    ``standard_error`` and ``cohens_d`` are those of the natural logs.

    Parameters
    ----------
    x : list, array, Series or pairs
        Values above zero.

    Examples
    --------
    >>> from companion import log_scale, t_test
    >>> result = t_test(log_scale([1.4, 0.9, 2.6, 1.8, 1.1, 3.9, 1.3, 2.2]))
    >>> [round(number, 2) for number in (result.estimate, *result.interval)]
    [1.71, 1.14, 2.56]
    """
    sample = as_sample(x, min_size=1, must_vary=False, needs_values=True)
    if sample.is_log:
        return sample
    columns = {sample.name or "x": sample.values}
    if isinstance(sample, Paired):
        columns = {sample.first_name: sample.first, sample.second_name: sample.second}
    for name, values in columns.items():
        if (nonpositive := values[values <= 0]).size:
            raise ValueError(
                f"Only values above zero have logs, and {name!r} has "
                f"{format_count(nonpositive.size, 'value')} at or below zero, such as "
                f"{nonpositive[0]:g}. Correct any that are mistakes; otherwise use "
                "sign_test or bootstrap, without log_scale."
            )
    # The absolute tolerance of a log is the relative tolerance of its argument.
    tolerance = np.minimum(sample.tolerance / np.min([*columns.values()], axis=0), 1e-6)
    tolerance += 1e-12
    if isinstance(sample, Paired):
        logs, name = np.log(sample.first) - np.log(sample.second), " / ".join(columns)
        return replace(sample, values=logs, tolerance=tolerance, name=name, is_log=True)
    return Sample(
        values=np.log(sample.values),
        tolerance=tolerance,
        n_missing=sample.n_missing,
        name=sample.name,
        is_log=True,
    )


def check_not_log_scale(x: Data, parameter_name: str) -> None:
    """Raise if ``x`` is on the log scale, where the parameter's scale is ambiguous."""
    if isinstance(x, Sample) and x.is_log:
        raise ValueError(
            f"With log_scale, {parameter_name} could be meant for the logs or for the "
            f"values. Give np.log of the values instead, and {parameter_name} for "
            "those logs."
        )
