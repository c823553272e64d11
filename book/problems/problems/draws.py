"""Random choices that the generators share."""

from collections.abc import Mapping, Sequence

import numpy as np

from .formatting import Fixed
from .models import Option


def draw_item[T](rng: np.random.Generator, items: Sequence[T]) -> T:
    """Return one of `items`."""
    return items[int(rng.integers(len(items)))]


def draw_integer(rng: np.random.Generator, low: int, high: int) -> int:
    """Return an integer from `low` to `high`, inclusive."""
    return int(rng.integers(low, high + 1))


def draw_number(
    rng: np.random.Generator, low: float, high: float, decimals: int
) -> Fixed:
    """Return a uniform number from `low` to `high`, rounded to `decimals`."""
    return Fixed(rng.uniform(low, high), decimals)


def draw_sign(rng: np.random.Generator) -> int:
    """Return -1 or 1."""
    return draw_item(rng, (-1, 1))


def draw_claims(
    rng: np.random.Generator,
    true_claims: Mapping[str, str],
    false_claims: Mapping[str, str],
) -> list[Option]:
    """Return one true and three false options, from mappings of text to explanation."""
    text, explanation = draw_item(rng, list(true_claims.items()))
    candidates = list(false_claims.items())
    return [
        Option(text, explanation, is_correct=True),
        *(Option(*candidates[i]) for i in rng.permutation(len(candidates))[:3]),
    ]
