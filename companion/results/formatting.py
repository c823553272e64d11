"""Number formatting for display. Results store unrounded values."""

import math
from collections.abc import Sequence
from decimal import Decimal

MIN_PVALUE = 1e-300


def format_p(p: float) -> str:
    """Write ``p = 0.0264``: to three digits, and never as zero."""
    if p <= MIN_PVALUE:
        return f"p < {MIN_PVALUE:g}"
    # 0.04999 must not print as 0.0500, which looks equal to the usual alpha.
    return f"p = {p:.6g}" if f"{p:.3g}" == "0.05" else f"p = {p:#.3g}"


def format_journal_p(p: float, alpha: float) -> str:
    """Write ``p = 0.026`` or ``p < 0.001``, with digits to show its side of alpha."""
    decimals = max(3, -_get_exponent(alpha))
    if 0.999 < p < 1:
        return "p > 0.999"
    if p < 10.0**-decimals:
        return f"p < {10.0**-decimals:.{decimals}f}"
    while decimals < 10 and p != alpha:
        is_on_same_side = (round(p, decimals) - alpha) * (p - alpha) > 0
        if is_on_same_side:
            break
        decimals += 1
    return f"p = {p:.{decimals}f}"


def format_number(value: float, scale: float | None = None) -> str:
    """Round ``value`` at the third significant digit of ``scale``, or its own.

    The first significant digit and the integer part of ``value`` are always kept.
    """
    if not math.isfinite(value):
        return str(value)
    if not (scale := abs(scale or value)):
        return "0"
    last_exponent = _get_exponent(scale) - 2
    if abs(value) > 1e-10 * scale:  # anything smaller is rounding error around zero
        last_exponent = min(last_exponent, _get_exponent(value))
    elif abs(last_exponent) > 7:
        return "0"
    if abs(last_exponent) <= 7 or (last_exponent < 0 and abs(value) >= 0.01):
        return f"{value:z.{min(max(-last_exponent, 0), 17)}f}"
    return f"{value:.{min(_get_exponent(value) - last_exponent, 16)}e}"


def format_same_decimals(values: Sequence[float], scale: float) -> list[str]:
    """Round values to the same decimals, at the third significant digit of ``scale``.

    All get more decimals if one would otherwise round to zero.
    """
    scale = min([scale, *(100 * abs(x) for x in values if abs(x) > 1e-10 * scale)])
    return [format_number(value, scale) for value in values]


def get_precision_scale(texts: Sequence[str]) -> float:
    """Return the ``scale`` at which other numbers get the decimals of ``texts``."""
    exponents = [Decimal(text).as_tuple().exponent for text in texts if text != "0"]
    return 10.0 ** (max((e for e in exponents if isinstance(e, int)), default=0) + 2)


def format_statistic(value: float) -> str:
    """Write a number without units, such as t or d, to two decimals."""
    return f"{value:z.2f}" if abs(value) < 1e6 else f"{value:.2e}"


def format_correlation(r: float) -> str:
    """Write r to two decimals, or up to four if it would otherwise round to ±1."""
    decimals = next((d for d in (2, 3, 4) if abs(round(r, d)) < 1), 2)
    return f"{r:z.{decimals}f}"


def format_exact(value: float) -> str:
    """Write a number that the user chose, such as the null, as it was typed."""
    is_literal = float(f"{value:.15g}") == value  # unlike 1 / 6
    return repr(value + 0.0).removesuffix(".0") if is_literal else f"{value:.6g}"


def format_level(level: float) -> str:
    """Write 0.95 as ``95%``, and 59 / 60 as ``98.33%``."""
    decimals = max(-_get_exponent(min(level, 1 - level) or 1), 1)
    return f"{100 * level:.{decimals}f}".rstrip("0").removesuffix(".") + "%"


def format_with_interval(
    estimate: float, interval: tuple[float, float], max_scale: float = math.inf
) -> list[str]:
    """Round an estimate and its interval's ends alike, to suit the interval's width.

    ``max_scale`` caps the rounding scale, and replaces a width of zero.
    """
    numbers = estimate, *interval
    scale = min(compute_interval_width(estimate, interval) or math.inf, max_scale)
    scale = scale if scale < math.inf else abs(estimate)
    # Short numbers, as a median and its limits often are, need no rounding.
    short_texts = [f"{value:z.6g}" for value in numbers]
    errors = (
        abs(float(s) - value) for s, value in zip(short_texts, numbers, strict=True)
    )
    if not any(error > 1e-9 * scale for error in errors) and "e" not in "".join(
        short_texts
    ):
        return _pad_decimals(short_texts)
    return (
        format_same_decimals(numbers, scale)
        if scale
        else [f"{x:z.10g}" for x in numbers]
    )


def format_published(
    mean: float, sd: float, interval: tuple[float, float]
) -> list[str]:
    """Write a published mean as typed, and round its interval to match.

    The ends get more decimals if the published SD has them, as a mean of 1.0 loses
    its zero, or if rounding would cost a fifth of the width.
    """
    text, span = format_exact(mean), compute_interval_width(mean, interval)
    scale = min(get_precision_scale([text]), 10 ** (_get_exponent(span / 5) + 2))
    is_too_precise = scale <= span / 10 and float(f"{mean:.5g}") != mean
    if is_too_precise or float(text) != mean:  # computed, and not published
        return format_with_interval(mean, interval)
    if float(f"{sd:.3g}") == sd:
        scale = min(scale, get_precision_scale([format_exact(sd)]))
    return [text, *format_same_decimals(interval, scale)]


def format_quartiles(quartiles: Sequence[float], scale: float) -> list[str]:
    """Round like ``format_same_decimals``, without shared trailing zeros."""
    texts = format_same_decimals(quartiles, scale)
    if any("e" in text for text in texts):
        return texts
    return _pad_decimals([f"{Decimal(text).normalize():f}" for text in texts])


def compute_interval_width(estimate: float, interval: tuple[float, float]) -> float:
    """Return twice the shorter arm of an interval, or 0 if neither has a length."""
    arms = (abs(end - estimate) for end in interval)
    return 2 * min((arm for arm in arms if 0 < arm < math.inf), default=0)


def format_range(low: str, high: str, unit: str = "") -> str:
    """Join two formatted bounds, either of which may be infinite."""
    if low == "-inf":
        return "unbounded" if high == "inf" else f"{append_unit(high, unit)} or less"
    if high == "inf":
        return f"{append_unit(low, unit)} or more"
    return append_unit(f"{low} to {high}", unit)


def append_unit(number: str, unit: str) -> str:
    """Append ``unit``, if it is not empty, to a formatted number."""
    return f"{number} {unit}" if unit and unit != "%" else number + unit


def _pad_decimals(texts: list[str]) -> list[str]:
    """Append zeros so that all numbers have the same number of decimals."""
    decimals = max(len(text.partition(".")[2]) for text in texts)
    return [f"{float(text):z.{decimals}f}" for text in texts]


def _get_exponent(value: float) -> int:
    """Return the power of ten of a number once it is rounded to three digits."""
    return int(f"{value:.2e}".partition("e")[2])
