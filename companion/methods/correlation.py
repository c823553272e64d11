"""Pearson's correlation, at any scale and offset."""

import numpy as np

from ..inputs.sample import Sample


def compute_correlation(first: Sample, second: Sample) -> float | None:
    """Return Pearson's r of two samples of equal size, or None if one is constant."""
    if not (first.varies and second.varies):
        return None
    a, b = ((sample.values - sample.mean) / sample.sd for sample in (first, second))
    return min(max(float(np.sum(a * b)) / (first.n - 1), -1.0), 1.0)
