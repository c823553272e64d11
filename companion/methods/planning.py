"""Planning a study that will be analysed with the t test."""

import math
from bisect import bisect_left
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..inputs.floats import Floats
from ..inputs.option_checks import (
    Alternative,
    check_alpha,
    check_alternative,
    check_count,
    check_level,
    check_number,
    check_positive,
    check_probability,
    exceeds_size,
    split_alpha,
)
from .t import IS_SPECIAL_IMPRECISE, compute_critical_t, compute_noncentral_t_sf

MAX_STUDY_SIZE = 10**9
MAX_SIZE_COUNT = 10**6


def power(
    n: ArrayLike,
    effect: float,
    sd: float,
    *,
    alpha: float = 0.05,
    alternative: Alternative = "two-sided",
) -> Any:
    """Return the probability that a t test rejects the null, in any tail it uses.

    Parameters
    ----------
    n : int or array
        The number of values, or of pairs. An array or a range of up to a million
        sizes gives an array of powers.
    effect : float
        The population's mean minus the null, with its sign.
    sd : float
        The population's standard deviation; for pairs, that of the differences.
    alpha : float
        The test's significance level.
    alternative : {"two-sided", "less", "greater"}
        The test's alternative hypothesis.

    Examples
    --------
    >>> from companion import power
    >>> round(power(20, effect=5, sd=10), 3)
    0.565
    >>> power([10, 20, 40], effect=5, sd=10).round(3)
    array([0.293, 0.565, 0.869])
    """
    sizes = _check_sizes(n)
    effect_size = check_number("effect", effect) / check_positive("sd", sd)
    upper, lower = split_alpha(check_alpha(alpha), alternative)
    df, noncentralities = sizes.ravel() - 1, effect_size * np.sqrt(sizes.ravel())
    critical = -special.stdtrit(df, max(upper, lower))
    # Outside these ranges, SciPy's noncentral F distribution loses accuracy.
    is_moderate = (
        alpha > 1e-4
        and (
            (abs(noncentralities) > 0.01) & (abs(noncentralities) < 30) & (df < 1e5)
        ).all()
    )
    if upper and lower and is_moderate and not IS_SPECIAL_IMPRECISE:
        # The square of t is noncentral F, which gives both tails in one evaluation.
        probabilities = 1 - special.ncfdtr(1, df, noncentralities**2, critical**2)
    else:
        probabilities = np.zeros(df.size)
        for area, sign in (upper, 1), (lower, -1):
            if area:
                probabilities += compute_noncentral_t_sf(
                    critical, df, sign * noncentralities
                )
    powers = np.minimum(probabilities, 1).reshape(sizes.shape)
    return powers if sizes.ndim else float(powers)


def _check_sizes(n: ArrayLike) -> Floats:
    """Return one or more sample sizes as an array of the same shape."""
    if exceeds_size(MAX_SIZE_COUNT, n):
        raise ValueError(f"n must have at most {MAX_SIZE_COUNT:,} sample sizes.")
    sizes = np.asarray(n)
    invalid = sizes.ravel()
    if sizes.dtype.kind in "iuf":
        is_out_of_range = (sizes < 2) | (sizes > MAX_STUDY_SIZE)
        invalid = sizes[is_out_of_range | (sizes != sizes.round())]
    for size in invalid.tolist():
        check_count("n", size, 2, MAX_STUDY_SIZE)
    return sizes.astype(np.float64)


_power = power  # the parameter `power` of sample_size_for_power shadows the function


def sample_size_for_power(
    effect: float,
    sd: float,
    *,
    power: float = 0.8,
    alpha: float = 0.05,
    alternative: Alternative = "two-sided",
) -> int:
    """Return the fewest values, or pairs, that give a t test the target power.

    Parameters
    ----------
    effect : float
        The smallest distance of the mean from the null that matters, with its sign.
    power : float
        The target probability of rejecting the null.
    sd, alpha, alternative
        As for ``power``.

    Examples
    --------
    >>> from companion import sample_size_for_power
    >>> sample_size_for_power(effect=5, sd=10)
    34
    """
    target_power, effect = (
        check_probability("power", power),
        check_number("effect", effect),
    )
    check_alternative(alternative)
    if effect == 0 or alternative == ("less" if effect > 0 else "greater"):
        raise ValueError(
            f"No sample size gives a {alternative!r} test power against an effect of "
            f"{effect:g}. Give an effect in a direction that the test looks in."
        )
    return _find_min_sample_size(
        lambda n: (
            _power(n, effect, sd, alpha=alpha, alternative=alternative) >= target_power
        )
    )


def sample_size_for_precision(
    margin: float, sd: float, *, confidence_level: float = 0.95
) -> int:
    """Return the fewest values, or pairs, whose t interval is the mean ± ``margin``.

    That is at the given SD. A sample's own SD will exceed it about half the time,
    and its interval will then be wider.

    Parameters
    ----------
    margin : float
        The largest acceptable half-width of the interval.
    sd : float
        The expected standard deviation; for pairs, that of the differences.
    confidence_level : float
        The level of the interval.

    Examples
    --------
    >>> from companion import sample_size_for_precision
    >>> sample_size_for_precision(margin=5, sd=30)
    141
    """
    margin, sd = check_positive("margin", margin), check_positive("sd", sd)
    tail = (1 - check_level(confidence_level)) / 2
    return _find_min_sample_size(
        lambda n: compute_critical_t(n - 1, tail) * sd / math.sqrt(n) <= margin
    )


def _find_min_sample_size(is_sufficient: Callable[[int], bool]) -> int:
    n = 2 + bisect_left(range(2, MAX_STUDY_SIZE + 1), True, key=is_sufficient)
    if n > MAX_STUDY_SIZE:
        raise ValueError(
            f"The required sample size is more than {MAX_STUDY_SIZE:,}. Check that "
            "effect or margin is in the same units as sd."
        )
    return n
