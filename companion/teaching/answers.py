"""A box that checks the reader's number and names the usual mistakes."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from .output import display_widget


class Mistake(NamedTuple):
    """A wrong `value`, the range of answers that match it, and its diagnosis."""

    low: float
    high: float
    diagnosis: str
    value: float


@dataclass(frozen=True)
class Key:
    """The right `value`, the range of accepted answers, and the named mistakes."""

    low: float
    high: float
    value: float
    mistakes: tuple[Mistake, ...]


@dataclass(frozen=True)
class Box:
    """A numeric question, as ``marking.js`` takes it. With no `key` it is unmarked."""

    label: str
    decimals: int
    within: float | None
    key: Key | None


def ask(
    label: str,
    key: float,
    *,
    decimals: int | None = None,
    within: float | None = None,
    mistakes: Mapping[str, float | tuple[float, float]] | None = None,
) -> None:
    """Show a box that takes a number and says at once whether it is right.

    The box reads decimals, fractions and percentages. It asks for more digits
    where an answer is right so far, and calls a near miss near.

    Parameters
    ----------
    label : str
        What to enter, with its unit in brackets; "(%)" for a percentage.
        With "margin" in it, a leading ± is accepted. For a whole number that
        is rounded up, say "rounded up".
    key : float
        The right answer, unrounded.
    decimals : int, optional
        How many decimals the reader is asked for: by default 2, or as many as
        `within` calls for. More precise answers are accepted too. A `key`
        with no further decimals, such as a count, must be met exactly.
    within : float, optional
        Accept anything this close to `key`, for answers found by simulation.
    mistakes : mapping, optional
        Each diagnosis, and the wrong number that triggers it. If that number
        varies from one simulation to the next, give ``(number, within)``.

    Raises
    ------
    ValueError
        If a mistake is too close to `key` to be told from it.

    Examples
    --------
    >>> from companion.teaching import ask
    >>> ask("Standard error", 3 / 10**0.5, mistakes={"That is the SD.": 3})
    Standard error (to 2 decimal places): ____
    """
    box = make_box(label, key, decimals=decimals, within=within, mistakes=mistakes)
    display_widget("ask", render_box(box), f"{label} ({format_precision(box)}): ____")


def make_box(
    label: str,
    key: float,
    *,
    decimals: int | None = None,
    within: float | None = None,
    mistakes: Mapping[str, float | tuple[float, float]] | None = None,
) -> Box:
    """Validate the arguments of `ask`, and compute the ranges of key and mistakes."""
    _check_within(within)
    if decimals is None:
        decimals = 2 if within is None else max(0, math.ceil(-math.log10(within)))
    if decimals < 0:
        raise ValueError(f"decimals must be 0 or more, not {decimals}.")

    low, high, value = _compute_accepted_range(key, decimals, within)
    if within is None and _rounds_to_zero(key, decimals):
        raise ValueError(f"The key {key:g} rounds to 0. Ask for more decimals.")
    diagnoses = []
    for diagnosis, mistake in (mistakes or {}).items():
        wrong, tolerance = mistake if isinstance(mistake, tuple) else (mistake, None)
        _check_within(tolerance)
        mistake_decimals = decimals
        # Add decimals if needed, so that an answer of 0 does not match this mistake.
        if tolerance is None and _rounds_to_zero(wrong, decimals):
            mistake_decimals = 1 - math.floor(math.log10(abs(wrong)))
        wrong_low, wrong_high, wrong = _compute_accepted_range(
            wrong, mistake_decimals, tolerance
        )
        if wrong_low <= high and low <= wrong_high:
            raise ValueError(
                f"The mistake {diagnosis!r} gives {wrong:g}, too close to the key "
                f"{key:g} to tell apart. Ask for more precision, or leave it out."
            )
        diagnoses.append(Mistake(wrong_low, wrong_high, diagnosis, wrong))
    return Box(label, decimals, within, Key(low, high, value, tuple(diagnoses)))


def render_box(box: Box) -> str:
    """Return the HTML of `box`, as the body of a card of the kind "ask"."""
    attributes = f'data-decimals="{box.decimals}" data-within="{box.within or 0:g}"'
    if key := box.key:
        attributes += (
            f' data-key="{json.dumps([key.low, key.high])}" data-value="{key.value}"'
            f' data-mistakes="{escape(json.dumps(key.mistakes))}"'
        )
    return (
        f"<form {attributes}>\n"
        f"<label><span><strong>{escape(box.label)}</strong>"
        f" <small>{format_precision(box)}</small></span>\n"
        '<input type="text" autocomplete="off" spellcheck="false"></label>\n'
        f'<button class="companion-live">{"Check" if key else "Enter"}</button>\n'
        "</form>\n"
        '<div class="companion-feedback" role="status"></div>'
    )


def format_precision(box: Box) -> str:
    """Return the precision that `box` asks for, such as "to 2 decimal places"."""
    text_by_decimals = {0: "as a whole number", 1: "to 1 decimal place"}
    text = text_by_decimals.get(box.decimals, f"to {box.decimals} decimal places")
    return f"{text}; within {box.within:g} counts as right" if box.within else text


def _check_within(within: float | None) -> None:
    if within is not None and not 0 < within < math.inf:
        raise ValueError(f"within must be a positive number, not {within}.")


def _rounds_to_zero(value: float, decimals: int) -> bool:
    """Return whether a nonzero `value` rounds to zero at `decimals`."""
    return round(value, decimals) == 0 != round(value, decimals + 6)


def _compute_accepted_range(
    value: float, decimals: int, within: float | None
) -> list[float]:
    """Return the lowest and highest answers that count as `value`, and `value`."""
    if not math.isfinite(value):
        raise ValueError(f"Keys and mistakes must be finite numbers, not {value}.")
    # The last digits of a computed number differ between machines.
    value = round(float(value), decimals + 6)
    rounded, half_unit = round(value, decimals), 10.0**-decimals / 2
    if within is not None:
        low, high = min(value - within, rounded), max(value + within, rounded)
    elif value == rounded:
        low = high = value
    elif math.isclose(abs(value - rounded), half_unit):  # a tie: accept either rounding
        low, high = value - half_unit, value + half_unit
    else:  # close to the value, and the same when rounded
        low, high = max(value, rounded) - half_unit, min(value, rounded) + half_unit
    return [round(x, decimals + 2) + 0.0 for x in (low, high, value)]
