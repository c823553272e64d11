"""Error messages for cells that are not numbers, with the remedy for each kind."""

import datetime
import math
import re
from collections.abc import Callable
from typing import Any

DURATION_ADVICE = "Convert them to seconds with pd.to_timedelta(x).dt.total_seconds()."
MAX_RATING_LEVELS = 11

CENSORED = re.compile(
    r"[<>≤≥].*|\d+\+|n[./]?d\.?|bdl|blq|b?l?lo[dq]|undet\w*\.?|no c[tq]|trace|tntc"
    r"|no[nt][- ]?detect\w*|(below|above|under|over|less than|more than) .+",
    re.IGNORECASE,
)
_CENSORED_ADVICE = (
    "Such a value is censored: it is known to lie beyond a limit, and is not missing. "
    "Blanking it removes the most extreme values, which biases the result. Replace it "
    "with the limit and use sign_test, which needs only its side of the null; or "
    "repeat the analysis with values at and far beyond the limit, and report both. "
    "scipy.stats.CensoredData can fit a model to such data."
)


def describe_non_numbers(
    cells: list[Any], indices: list[int], format_position: Callable[[int], str]
) -> str:
    """Describe the `cells` at `indices`, to follow the column's name in a message.

    `format_position` names a cell's position, as "line 4" if read_table read it.
    """
    invalid = [i for i in indices if not _is_numeric_text(cells[i])]
    if not invalid:
        return (
            f"holds numbers stored as text, such as {cells[indices[0]]!r:.60} at "
            f"{format_position(indices[0])}. Convert them with pandas.to_numeric."
        )
    censored = [i for i in invalid if CENSORED.fullmatch(str(cells[i]).strip())]
    labels = [cells[i] for i in invalid]
    advice = _advise_on_labels(labels) if len(invalid) == len(cells) else None
    if advice is None and censored:
        invalid, advice = censored, _CENSORED_ADVICE
    elif advice is None and str(cells[invalid[0]]).endswith("%"):
        advice = "Only some values are percentages. Give all of them the sign, or none."
    elif advice is None:  # report a cell that is not a duration, if any
        invalid = [i for i in invalid if not _is_duration(cells[i])] or invalid
        advice = "Correct it, or leave it empty if the value is missing."
        label, _, line = format_position(0).partition(" ")
        if invalid[0] == 0 and label == "line" and line.isdigit():
            advice += f" If it is a unit, give read_table skiprows=[{int(line) - 1}]."

    cell = cells[invalid[0]]
    kind = "text" if isinstance(cell, str) else "a value"
    others = f" (one of {len(invalid):,} such entries)" if len(invalid) > 1 else ""
    return (
        f"has {kind} that is not a number: {cell!r:.60} at "
        f"{format_position(invalid[0])}{others}. {advice}"
    )


def _advise_on_labels(cells: list[Any]) -> str | None:
    """Return the conversion for a column of durations, outcomes or ratings."""
    if all(map(_is_duration, cells)):
        return DURATION_ADVICE
    if all(re.fullmatch(r"\d+:\d\d(\.\d+)?", str(cell)) for cell in cells):
        return (
            "If these are minutes and seconds, convert them to seconds with "
            'pd.to_timedelta("0:" + x).dt.total_seconds().'
        )
    labels = sorted(set(map(str, cells)))
    is_text = all(isinstance(cell, str) for cell in cells)
    if not is_text or not 1 < len(labels) <= MAX_RATING_LEVELS:
        return None
    if all(map(CENSORED.fullmatch, labels)):
        return None
    # The order of the labels is not guessed, since a wrong one would reverse a result.
    scores = ", ".join(f"{label!r:.60}: ..." for label in labels)
    advice = f"If these are ratings, give each its number: .map({{{scores}}})."
    if len(labels) == 2:
        outcomes = dict(zip(labels, (False, True), strict=True))
        advice += f" For proportion_test, say which is yes: .map({outcomes})."
    return advice


def _is_duration(cell: object) -> bool:
    is_clock_text = re.fullmatch(r"\d+:\d\d:\d\d(\.\d+)?", str(cell))
    return isinstance(cell, datetime.timedelta) or bool(is_clock_text)


def _is_numeric_text(cell: object) -> bool:
    try:
        return isinstance(cell, str) and math.isfinite(float(cell))
    except ValueError:
        return False
