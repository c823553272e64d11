"""The Hodges-Lehmann estimate and interval, from the Walsh (pairwise) averages."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import special

from ..inputs.floats import Floats
from .sign_patterns import compute_subset_sum_pmf

MAX_EXACT_RANK_COUNT = 100
MAX_ENUMERATED_SIZE = 400  # up to this n, sorting all Walsh averages beats selection


def estimate_pseudomedian(values: Floats, tails: tuple[float, float]) -> Floats:
    """Return the pseudomedian, and the confidence bounds for the given tail areas."""
    n, halves = values.size, np.sort(values) / 2
    last_index = n * (n + 1) // 2 - 1
    low, high = (_find_walsh_bound_rank(n, tail) - 1 for tail in tails)
    indices = [last_index // 2, (last_index + 1) // 2, low, last_index - high]
    if n <= MAX_ENUMERATED_SIZE:
        ordered = np.sort(np.add.outer(halves, halves)[np.tri(n, dtype=bool)])
        averages = np.concatenate([ordered, [np.inf, -np.inf]])[indices]
    else:
        averages = np.array([_select_walsh_average(halves, index) for index in indices])
    return np.array([averages[:2].mean(), *averages[2:]])


def _find_walsh_bound_rank(n: int, tail: float) -> int:
    """Return a bound's one-based rank among the Walsh averages; 0 if it is infinite."""
    if not tail:
        return 0
    if n <= MAX_EXACT_RANK_COUNT:
        cdf = compute_subset_sum_pmf(np.arange(1.0, n + 1)).cumsum()
        return int(np.sum(cdf <= tail))
    sd = math.sqrt(n * (n + 1) * (2 * n + 1) / 24)
    return max(math.floor(n * (n + 1) / 4 + special.ndtri(tail) * sd + 0.5), 0)


def _select_walsh_average(halves: Floats, index: int) -> float:
    """Return the Walsh average at a sorted ``index``, by quickselect in O(n) memory.

    Row i holds the sums of ``halves[i]`` with itself and those after it, in order.
    The answer is always among the columns from ``start`` to ``stop`` of some row.
    """
    n = halves.size
    rng = np.random.default_rng(0)  # affects the running time, not the result
    if not 0 <= index < n * (n + 1) // 2:
        return math.copysign(math.inf, index)
    start, stop = np.arange(n, dtype=np.int64), np.full(n, n, np.int64)

    def get_terms(flat_indices: NDArray[np.int64]) -> tuple[Floats, Floats]:
        rows = row_ends.searchsorted(flat_indices, "right")
        return halves[rows], halves[stop[rows] - (row_ends[rows] - flat_indices)]

    while True:
        row_ends = (stop - start).cumsum()
        candidate_count = row_ends[-1]
        if candidate_count <= 2 * n:
            break
        # Estimate the pivot from a random subsample. Moving it two standard errors
        # towards the median leaves the target in the smaller partition.
        subsample = rng.integers(candidate_count, size=n // 8 + 1, dtype=np.int64)
        a, b = get_terms(np.sort(subsample))
        fraction = index / candidate_count
        standard_error = math.sqrt(fraction * (1 - fraction) / a.size)
        fraction += math.copysign(2 * standard_error, 0.5 - fraction)
        pivot = np.argsort(a + b).take(int(fraction * a.size), mode="clip")
        thresholds = b[pivot] + (a[pivot] - halves)
        before = halves.searchsorted(thresholds, "left").clip(start, stop)
        if index < (before - start).sum():
            stop = before
            continue
        after = halves.searchsorted(thresholds, "right").clip(start, stop)
        index, start = index - int((after - start).sum()), after
        if index < 0:
            return float(a[pivot] + b[pivot])
    candidates = np.add(*get_terms(np.arange(candidate_count)))
    return float(np.partition(candidates, index)[index])
