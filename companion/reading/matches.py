"""How likely it is that rows match statistics of the other rows by chance."""

import math
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]

T_PEAK = 0.37  # the density at 0 of t with 3 degrees of freedom


class Column:
    """The statistics of some values, to compare a suspected summary with."""

    def __init__(self, values: Floats, include_rare: bool) -> None:
        if math.isnan(total := float(values.sum())):
            values = values[~np.isnan(values)]
            total = float(values.sum())
        self.values, count = values, values.size
        self.statistics: dict[str, float] = {}
        if count < 2:
            return
        squares = float(np.einsum("i,i", values, values)) - total * total / count
        sd = math.sqrt(abs(squares) / (count - 1))
        self.statistics = {"mean": total / count, "sd": sd, "sum": total, "n": count}
        if include_rare:
            low, median, high = np.quantile(self.values, [0, 0.5, 1]).tolist()
            self.statistics |= {"min": low, "median": median, "max": high}
            self.statistics |= {"range": high - low, "se": sd / math.sqrt(count)}
            self.statistics |= {"variance": sd * sd}

    def find_matches(self, value: float) -> set[str]:
        """Return the names of the statistics that round to `value`."""
        tolerance = 0.5001 * _find_last_digit(value) if math.isfinite(value) else 0
        return {n for n, x in self.statistics.items() if abs(value - x) <= tolerance}

    def estimate_probability(self, value: float, name: str) -> float:
        """Return the probability that one more observation is as near `name`."""
        values, nearby = self.values, self.values[-30:].tolist()
        if value - nearby[-1] == nearby[-1] - nearby[-2]:
            return 1.0  # the column counts up
        step = _find_step([*nearby, value])
        if abs(value - self.statistics[name]) > 0.5001 * step:  # it is rounded further
            step = _find_last_digit(value)
        scale = max(self.statistics["sd"], step) * math.sqrt(1 + 1 / values.size)
        # A t density with at most 3 degrees of freedom, whose tails allow for skew.
        t, df = (value - self.statistics["mean"]) / scale, min(values.size - 1, 3)
        density = T_PEAK * (1 + t * t / df) ** (-(df + 1) / 2) / scale
        if values.min() <= value <= values.max():
            # Skewed values crowd near zero: a lognormal's density is about 0.2 / value.
            density = max(density, 0.2 / (abs(value) + step))
        if step < min(map(_find_last_digit, nearby)):  # no other has so many digits
            density /= values.size + 1
        return max(min(density * step, 1.0), float(np.mean(values == value)))


def match_rows(
    rows: Floats, others: list[Floats], include_rare: bool = False
) -> list[float]:
    """Return a probability for each leading row of `rows` that matches `others`.

    It is that of such close matches by chance, in that row and the ones before it.
    A row counts only if it matches a statistic that those before it did not.
    """
    columns = [Column(values, include_rare) for values in others]
    probabilities, probability = [], 1.0
    matched: set[str] = set()
    for row in rows.tolist():
        cells = defaultdict(list)  # the probability of each match, by statistic
        for column, value in zip(columns, row, strict=True):
            for name in column.find_matches(value) - matched:
                cells[name].append(column.estimate_probability(value, name))
        if not cells:
            break
        cell_count = sum(map(math.isfinite, row))
        best, name = min(
            (_combine_probabilities(cells[name], cell_count), name) for name in cells
        )
        probability *= best
        probabilities.append(probability)
        matched.add(name)
    return probabilities


def _combine_probabilities(probabilities: list[float], cell_count: int) -> float:
    """Return the probability that so many of a row's `cell_count` cells match."""
    smallest, *others = sorted(probabilities)
    joint = smallest * math.sqrt(math.prod(others))  # columns may be correlated
    return min(joint * math.comb(cell_count, len(probabilities)), 1.0)


def _find_last_digit(value: float) -> float:
    """Return the unit of the last decimal of `value`, to ten significant digits."""
    digits = np.format_float_positional(value, 10, fractional=False, trim=".")
    return max(10.0 ** -len(digits.partition(".")[2]), 1e-30)


def _find_step(values: list[float]) -> float:
    """Return the largest number of which all `values` are multiples, such as 0.5."""
    unit = min(map(_find_last_digit, values))
    return unit * max(math.gcd(*(round(value / unit) for value in values)), 1)
