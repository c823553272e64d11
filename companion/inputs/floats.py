"""Floating-point tolerances, and moments that neither overflow nor underflow.

One rule defines ties and constant data: two numbers are equal if they agree to ten
significant digits of the sample's largest value and to six decimal places, or to
the precision of their dtype. A tiny number of at most eight significant digits, such
as 3e-12, is treated as a literal and never as rounding error. A sample that consists
only of cancellation error is treated as all zero.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]


def compute_tolerance(numbers: NDArray[Any]) -> Floats:
    """Return each number's absolute tolerance, by the module's rule for ties."""
    if numbers.dtype == bool:
        return np.zeros(numbers.size)
    if numbers.dtype.kind != "f" or numbers.itemsize > 8:
        numbers = numbers.astype(np.float64)
    magnitudes: NDArray[Any] = np.abs(numbers)
    largest = float(magnitudes.max(initial=0))
    # When numbers that agree to ten digits are subtracted, 20 of 53 bits are left.
    if 1e-25 < largest < 1e-10 and not (np.frexp(numbers)[0] * 2**20 % 1).any():
        return np.full(numbers.size, largest)
    base_tolerance = min(0.5e-10 * largest, 0.5e-6)
    tolerance = np.full(numbers.size, base_tolerance)
    if largest > 1e6 or numbers.itemsize < 8:  # the float spacing may exceed that
        spacings = magnitudes - np.nextafter(magnitudes, 0)
        is_exact_integer = (numbers == np.rint(numbers)) & (spacings <= 1)
        spacings[is_exact_integer] = 0
        tolerance += spacings
    tiny_indices = (magnitudes <= 1e4 * base_tolerance).nonzero()[0]
    if tiny_indices.size:
        tolerance[tiny_indices[magnitudes[tiny_indices] == 0]] = 0
        tiny_indices = tiny_indices[magnitudes[tiny_indices] > 0]
        literal_indices = [
            i for i in tiny_indices if float(f"{numbers[i]:.8g}") == numbers[i]
        ]
        tolerance[literal_indices] = 0.5e-10 * magnitudes[literal_indices]
    return tolerance


def convert_to_float64(numbers: NDArray[Any]) -> Floats:
    """Convert to float64, or raise if integers would lose their differences."""
    if numbers.dtype.kind in "iu" and numbers.size:
        low, high = int(numbers.min()), int(numbers.max())
        spacing = math.ulp(max(-low, high) - 1)
        if spacing > 1 and 0 < high - low < 1e6 * spacing:
            raise ValueError(
                "These integers differ only in digits that a float cannot hold. "
                f"Subtract a baseline, such as {low}, from them and from the null."
            )
    return numbers.astype(np.float64, copy=False)


def sort_with_ties(
    values: Floats, tolerance: Floats
) -> tuple[Floats, NDArray[np.intp]]:
    """Return the sorted values, with tied values made equal, and the sort indices."""
    order = np.argsort(values)
    ordered, ordered_tolerance = values.take(order), tolerance.take(order)
    max_tie_gaps = ordered_tolerance[:-1] + ordered_tolerance[1:]
    is_distinct = np.append(True, np.diff(ordered) > max_tie_gaps)
    return ordered[is_distinct][is_distinct.cumsum() - 1], order


def compute_mean_and_sd(
    values: Floats, weights: Floats | None = None
) -> tuple[float, float]:
    """Return the mean and the standard deviation (ddof=0), at any scale.

    ``weights``, if given, must sum to 1.
    """
    if weights is None:
        # Centring first gets the mean's last digit right. A large sample skips it.
        centre = float(values.sum()) / values.size if values.size <= 10_000 else 0.0
        centred = values - centre if centre else values
        offset = float(centred.sum()) / values.size
        mean_square = float(np.vdot(centred, centred)) / values.size
        # These sums keep 12 digits, unless they overflow, underflow or nearly cancel.
        if 1e-280 < mean_square < 1e280 and offset**2 < 0.999 * mean_square:
            return centre + offset, math.sqrt(mean_square - offset**2)
    initial_mean = np.average(values, weights=weights)
    terms = values - initial_mean
    correction = np.average(terms, weights=weights)
    terms -= correction
    terms *= values.size**-0.5 if weights is None else np.sqrt(weights)
    # Rescale first, since squares overflow or underflow at extreme scales.
    largest = float(max(terms.max(), -terms.min())) or 1.0
    terms /= largest
    terms *= terms
    return float(initial_mean + correction), largest * math.sqrt(terms.sum())
