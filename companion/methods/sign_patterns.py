"""Counting patterns of signs. A pattern is the subset of the values that it flips."""

import sys
from itertools import product

import numpy as np

from ..inputs.floats import Floats
from ..progress import track_progress
from .resample_sums import BLOCK_SIZE, create_bit_generator

# Row b holds the eight binary digits of the byte b: which of eight values it flips.
_BITS = (np.arange(256)[:, None] >> np.arange(8) & 1).astype(np.float64)


def count_extreme_subsets(values: Floats) -> int:
    """Count the subsets that sum to zero or less, without listing all 2^n of them.

    Meet in the middle: sort the subset sums of each half of ``values``, then count
    by binary search the pairs whose total is zero or less.
    """
    left, right = (
        np.sort(_enumerate_subset_sums(half)) for half in np.array_split(values, 2)
    )
    match_counts = np.searchsorted(right, -left[::-1], side="right")
    return int(match_counts.sum(dtype=np.int64))  # the default in Pyodide is int32


def _enumerate_subset_sums(values: Floats) -> Floats:
    sums = np.zeros(1)
    for value in values:
        sums = np.concatenate([sums, sums + value])
    return sums


def compute_subset_sum_pmf(integers: Floats) -> Floats:
    """Return the probability that a uniformly random subset sums to 0, 1, 2 and so on.

    Dynamic programming takes O(n * sum) time, so the integers must be small.
    """
    pmf, support_size = np.zeros(round(integers.sum()) + 1), 1
    pmf[0] = 0.5**integers.size
    for value in integers.astype(int).tolist():
        pmf[value : value + support_size] += pmf[:support_size]
        support_size += value
    return pmf


def count_extreme_random_subsets(
    values: Floats, n_patterns: int, two_sided: bool, rng: np.random.Generator
) -> int:
    """Count the random subsets whose sum, or if two-sided its complement's, is <= 0.

    One random byte chooses among eight values, through a table of their 256 sums.
    """
    octets = np.append(values, np.zeros(-values.size % 8)).reshape(-1, 8)
    sums, bits = np.zeros(n_patterns), create_bit_generator(rng)
    starts = range(0, n_patterns, BLOCK_SIZE)
    steps = product(starts, range(len(octets)))
    for start, octet in track_progress(steps, total=len(starts) * len(octets)):
        block = sums[start : start + BLOCK_SIZE]
        choices = bits.random_raw(block.size // 8 + 1).view(np.uint8)[: block.size]
        block += (_BITS @ octets[octet]).take(choices)

    is_extreme = sums <= 0
    if two_sided:
        rounding = values.size * sys.float_info.epsilon * np.abs(values).sum()
        is_extreme |= sums >= values.sum() - rounding
    return int(is_extreme.sum())
