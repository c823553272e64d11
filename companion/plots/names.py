"""Default labels, derived from the names of the data."""

import re
from itertools import takewhile
from typing import NamedTuple

from ..inputs.pairing import Paired
from ..inputs.sample import Sample
from ..results.result import Result
from .fonts import can_render

MAX_SHORT_NAME_LENGTH = 16
MAX_CONDITION_LENGTH = 30


class PairLabels(NamedTuple):
    """Labels for pairs. ``key`` defines the conditions if they are called A and B."""

    measurement: str
    difference: str
    conditions: list[str]
    key: list[str]


def get_sample_label(
    sample: Sample, label: str | None = None, default: str = "Value"
) -> str:
    """Return ``label``, or else the name of the analysed values, or ``default``."""
    if label is not None:
        return str(label)
    if isinstance(sample, Paired):
        labels = get_pair_labels(sample, default="")
        if labels.key or len(str(sample.name)) <= 3 * MAX_SHORT_NAME_LENGTH:
            return f"{sample.first_name} − {sample.second_name}"
        difference = labels.difference.replace("\n", " ")
        measurement = labels.measurement.removesuffix(find_unit(difference))
        return f"{measurement}: {difference}" if measurement else difference
    return sample.name or default


def get_quantity_label(result: Result) -> str:
    """Return what ``result`` estimates, such as "Mean difference"."""
    return result.parameter_name.capitalize()


def get_pair_labels(
    pairs: Paired, label: str | None = None, default: str = "Value"
) -> PairLabels:
    """Split the two column names into what they share and what distinguishes them.

    ``default`` names the measurement if they share nothing but a unit.
    """
    names = [pairs.first_name, pairs.second_name]
    unit = find_unit(names[0]) if find_unit(names[0]) == find_unit(names[1]) else ""
    shared, conditions = "", [name.removesuffix(unit) for name in names]
    if max(map(len, conditions)) > MAX_SHORT_NAME_LENGTH and not pairs.measurement:
        shared, conditions = _extract_shared_words(conditions)
    measurement = pairs.measurement or (shared or default) + unit
    measurement = measurement if label is None else str(label)
    key = []
    is_long = max(map(len, conditions)) > MAX_CONDITION_LENGTH
    if is_long or not can_render("".join(conditions)):
        key = [f"A: {names[1]}", f"B: {names[0]}"]  # in the order of the x axis
        conditions = ["B", "A"]
    operator = " /" if pairs.is_log else " −"
    # Two long conditions get a line each, so that no line break falls inside one.
    is_short = sum(map(len, conditions)) <= 1.5 * MAX_SHORT_NAME_LENGTH
    difference = (operator + (" " if is_short else "\n")).join(conditions)
    difference += "" if pairs.is_log else find_unit(measurement)
    return PairLabels(measurement, difference, conditions, key)


def find_unit(name: str) -> str:
    """Return a short parenthesized suffix such as " (mmHg)", or an empty string."""
    match = re.search(r" (\([^(]{1,20}\)|\[[^[]{1,20}\])$", name)
    return match[0] if match else ""


def _extract_shared_words(names: list[str]) -> tuple[str, list[str]]:
    """Remove the common leading or trailing words, whichever are longer."""
    first, second = (re.split(r"([ _]+)", name) for name in names)
    prefix = "".join(_find_common_prefix(first, second))
    suffix = "".join(_find_common_prefix(first[::-1], second[::-1])[::-1])
    if len(prefix) >= len(suffix):
        shared, rests = prefix, [name.removeprefix(prefix) for name in names]
    else:
        shared, rests = suffix, [name.removesuffix(suffix) for name in names]
    rests = [re.sub(r"^[(\[]([^()]*)[)\]]$", r"\1", r.strip(" _:,")) for r in rests]
    # A shared word or two, such as "After", is part of the conditions' names.
    if len(shared) < 10 or not all(rests) or rests[0] == rests[1]:
        return "", names
    return shared.strip(" _:,-–—"), rests


def _find_common_prefix(first: list[str], second: list[str]) -> list[str]:
    pairs = zip(first, second, strict=False)
    return [word for word, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
