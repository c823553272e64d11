"""Invented settings that several chapters use. Their text contains no digits."""

from dataclasses import dataclass

import numpy as np

from companion import from_summary
from companion.inputs.sample import Sample

from .draws import draw_integer, draw_item, draw_number
from .formatting import Fixed
from .models import require


@dataclass(frozen=True)
class Measurement:
    """A roughly normal variable, with a typical mean and standard deviation."""

    individual: str
    individuals: str
    source: str
    variable: str
    unit: str
    mean: float
    sd: float

    @property
    def population(self) -> str:
        """The individuals and their source, such as "eggs from a farm"."""
        return f"{self.individuals} {self.source}"


MEASUREMENTS = (
    Measurement("adult", "adults", "in a town", "pulse", "beats per minute", 70, 9),
    Measurement("loaf", "loaves", "from a bakery", "mass", "g", 800, 14),
    Measurement("egg", "eggs", "from a farm", "mass", "g", 61, 4.5),
    Measurement("trout", "trout", "in a lake", "length", "cm", 34, 4.2),
    Measurement(
        "patient", "patients", "at a clinic", "systolic pressure", "mmHg", 128, 13
    ),
    Measurement("bottle", "bottles", "from a filling line", "volume", "ml", 500, 5),
    Measurement("sunflower", "sunflowers", "in a field", "height", "cm", 165, 16),
    Measurement("battery", "batteries", "from a factory", "lifetime", "hours", 28, 3),
    Measurement("car", "cars", "on a road", "speed", "km/h", 52, 6),
)


@dataclass(frozen=True)
class PairedMeasurement:
    """A variable measured on each individual in conditions `first` and `second`."""

    individuals: str
    variable: str
    unit: str
    first: str
    second: str
    mean: float
    sd: float
    difference_sd: float


PAIRED_MEASUREMENTS = (
    PairedMeasurement(
        "patients", "systolic pressure", "mmHg", "drug", "placebo", 142, 12, 7
    ),
    PairedMeasurement(
        "typists", "speed", "words per minute", "laptop", "desktop", 58, 10, 4
    ),
    PairedMeasurement("cyclists", "work rate", "W", "coffee", "water", 230, 25, 9),
    PairedMeasurement("cows", "daily milk yield", "litres", "silage", "hay", 27, 4, 3),
)


@dataclass(frozen=True)
class BinaryOutcome:
    """A yes-or-no outcome, in the past tense, with a plausible range of proportions."""

    individuals: str
    outcome: str
    low: float
    high: float


BINARY_OUTCOMES = (
    BinaryOutcome("seeds", "germinated", 0.55, 0.85),
    BinaryOutcome("voters", "supported a new tram line", 0.3, 0.7),
    BinaryOutcome("patients", "reported a side effect", 0.15, 0.4),
    BinaryOutcome("parcels", "arrived on time", 0.6, 0.85),
    BinaryOutcome("nests", "produced a fledgling", 0.3, 0.65),
)


def draw_population(rng: np.random.Generator) -> tuple[Measurement, Fixed, Fixed]:
    """Return a setting, and a mean and a standard deviation near its typical ones."""
    setting = draw_item(rng, MEASUREMENTS)
    mean = Fixed(setting.mean + setting.sd * rng.uniform(-0.6, 0.6), 1)
    return setting, mean, draw_number(rng, 0.75 * setting.sd, 1.25 * setting.sd, 1)


def draw_values(
    rng: np.random.Generator, low: int, high: int
) -> tuple[Measurement, list[int]]:
    """Return a setting, and from `low` to `high` whole-number observations of it."""
    setting = draw_item(rng, MEASUREMENTS)
    values = rng.normal(setting.mean, setting.sd, draw_integer(rng, low, high))
    return setting, [round(value) for value in values.tolist()]


def make_summary_sample(n: int, mean: float, sd: float) -> Sample:
    """Return a sample for `companion` to analyse, rejecting a whole-number `mean`.

    Its interval would be printed in whole numbers, too coarse to judge.
    """
    require(not mean.is_integer())
    return from_summary(n=n, mean=float(mean), sd=float(sd))


def describe_sample(setting: Measurement, n: int) -> str:
    """Return a sentence that introduces a random sample of size `n`."""
    return (
        f"An invented study takes a random sample of {n} {setting.population}, and "
        f"measures the {setting.variable} of each."
    )


def describe_summary(setting: Measurement, n: int, mean: Fixed, sd: Fixed) -> str:
    """Return two sentences that give a sample's size, mean and standard deviation."""
    return (
        f"{describe_sample(setting, n)} The sample has mean {mean} {setting.unit} and "
        f"standard deviation {sd} {setting.unit}."
    )


def describe_normal_model(setting: Measurement, mean: Fixed, sd: Fixed) -> str:
    """Return a sentence that gives a normal population's parameters."""
    return (
        f"In an invented example, the {setting.variable} of {setting.population} is "
        f"normally distributed, with mean {mean} {setting.unit} and standard "
        f"deviation {sd} {setting.unit}."
    )


def describe_pairs(setting: PairedMeasurement, n: int) -> str:
    """Return a sentence that introduces `n` individuals measured twice."""
    return (
        f"An invented study measures the {setting.variable} ({setting.unit}) of each "
        f"of {n} {setting.individuals} in two conditions, {setting.first} and "
        f"{setting.second}, in random order."
    )


def describe_count(setting: BinaryOutcome, count: int, n: int) -> str:
    """Return a sentence that gives `count` successes in a random sample of `n`."""
    return (
        f"In an invented random sample of {n} {setting.individuals}, {count} "
        f"{setting.outcome}."
    )
