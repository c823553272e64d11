"""Critical values and tail probabilities, exact and as printed tables give them."""

import math

from scipy import special

from .formatting import Fixed

CONFIDENCE_LEVELS = (90, 95, 99)  # per cent
MAX_TABLE_DF = 30


def compute_z_critical(level: float) -> float:
    """Return z* for a confidence `level` in per cent."""
    return float(special.ndtri(0.5 + level / 200))


def compute_t_critical(level: float, df: int) -> float:
    """Return t* for a confidence `level` in per cent."""
    return float(special.stdtrit(df, 0.5 + level / 200))


def compute_normal_cdf(z: float) -> float:
    """Return the area to the left of `z`."""
    return float(special.ndtr(z))


def look_up_normal_cdf(z: float) -> Fixed:
    """Return the area to the left of `z`, with `z` to 2 decimals and the area to 4."""
    return Fixed(compute_normal_cdf(round(z, 2)), 4)


def list_table_z_values(z: float) -> list[float]:
    """Return the two-decimal values on either side of `z`, and `z` to 3 decimals."""
    return [math.floor(100 * z) / 100, math.ceil(100 * z) / 100, round(z, 3)]


def compute_binomial_pmf(k: int, n: int, p: float) -> float:
    """Return the probability of `k` successes in `n` trials."""
    return math.comb(n, k) * p**k * (1 - p) ** (n - k)


def list_tail_counts(k: int, n: int) -> list[int]:
    """Return how many patterns of `n` signs have 0, 1, ..., `k` minus signs."""
    return [math.comb(n, i) for i in range(k + 1)]
