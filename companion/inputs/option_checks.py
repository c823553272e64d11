"""Validation of the options that the methods share."""

import math
from numbers import Integral, Real
from operator import length_hint
from typing import Literal, get_args

import numpy as np

Alternative = Literal["two-sided", "less", "greater"]
ALTERNATIVES = get_args(Alternative)
Seed = int | np.random.Generator | None

MAX_RESAMPLES = 1_000_000
MAX_VALUES_DRAWN = 10**11
MAX_SAMPLE_SIZE = 1_500_000  # keeps the working memory of resampling under 100 MB


def check_number(name: str, value: object) -> float:
    """Return a single finite number as a float."""
    if (type(value) is float or type(value) is int) and abs(value) <= 1e308:
        return float(value)  # the usual case, without the slow checks of abstract types
    if isinstance(value, bool) or not isinstance(value, Real):
        raise ValueError(f"{name} must be a single number, not {value!r:.40}.")
    is_huge = isinstance(value, Integral) and abs(int(value)) > 1e308
    if is_huge or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value!s:.40}.")
    return float(value)


def check_positive(name: str, value: object) -> float:
    """Return a number above zero as a float."""
    number = check_number(name, value)
    if number <= 0:
        raise ValueError(f"{name} must be above zero, not {number:g}.")
    return number


def check_probability(name: str, value: object) -> float:
    """Return a probability strictly between 0 and 1 as a float."""
    number = check_number(name, value)
    if not 0 < number < 1:
        hint = f" For {number:g}%, write {number / 100:g}." if 1 < number < 100 else ""
        raise ValueError(f"{name} must lie between 0 and 1, not {number:g}.{hint}")
    return number


def check_level(value: object) -> float:
    """Return ``confidence_level``. Raise below 0.5, where it is probably an alpha."""
    level = check_probability("confidence_level", value)
    if level < 0.5:
        raise ValueError(
            f"confidence_level must be 0.5 or more, not {level:g}. For a significance "
            f"level of {level:g}, write confidence_level={1 - level:g}."
        )
    return level


def check_alpha(value: object) -> float:
    """Return ``alpha``. Raise from 0.5 up, where it is probably a confidence level."""
    alpha = check_probability("alpha", value)
    if alpha >= 0.5:
        raise ValueError(f"alpha must be below 0.5, such as 0.05; not {alpha:g}.")
    return alpha


def check_count(name: str, value: object, minimum: int, maximum: int) -> int:
    """Return an integer from ``minimum`` to ``maximum`` inclusive."""
    number = check_number(name, value)
    if not (number.is_integer() and minimum <= number <= maximum):
        value_text = f"{value:,}" if isinstance(value, Integral) else value
        raise ValueError(
            f"{name} must be a whole number from {minimum:,} to {maximum:,}, "
            f"not {value_text}."
        )
    return int(number)


def check_resamples(n_resamples: object, n: int, minimum: int = 1) -> int:
    """Return ``n_resamples``, if it and the sample size ``n`` are within the limits."""
    if n > MAX_SAMPLE_SIZE:
        raise ValueError(
            f"The sample has {n:,} values, and resampling is limited to "
            f"{MAX_SAMPLE_SIZE:,}. Use t_test, which needs no normality at this size "
            "unless a few values dominate the rest."
        )
    maximum = min(MAX_RESAMPLES, MAX_VALUES_DRAWN // n)
    return check_count("n_resamples", n_resamples, minimum, maximum)


def exceeds_size(max_size: int, items: object) -> bool:
    """Return whether ``items`` has over ``max_size`` elements, without copying it."""
    if isinstance(items, range):
        return bool(items[max_size : max_size + 1])
    return math.prod(getattr(items, "shape", [length_hint(items)])) > max_size


def check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    """Raise unless ``value`` is one of ``choices``."""
    if not isinstance(value, str) or value not in choices:
        choices_text = ", ".join(map(repr, choices))
        raise ValueError(f"{name} must be one of {choices_text}; not {value!r:.40}.")


def check_alternative(alternative: Alternative) -> None:
    """Raise unless ``alternative`` is one of SciPy's three."""
    check_choice("alternative", alternative, ALTERNATIVES)


def split_alpha(alpha: float, alternative: Alternative) -> tuple[float, float]:
    """Split ``alpha`` into the tail areas below and above an interval."""
    check_alternative(alternative)
    if alternative == "two-sided":
        return alpha / 2, alpha / 2
    return (alpha, 0.0) if alternative == "greater" else (0.0, alpha)


def as_generator(rng: Seed) -> np.random.Generator:
    """Return NumPy's random generator for a seed."""
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise ValueError(
            "rng must be a whole number from 0 up, a NumPy Generator or None, "
            f"not {rng!r:.40}."
        ) from None
