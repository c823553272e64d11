"""The two kinds of problem. All text is CommonMark with tables, and has no TeX."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from companion.teaching.answers import Box, make_box


class RejectedDrawError(ValueError):
    """The random numbers make an unsuitable problem, which is then redrawn."""


def require(condition: object) -> None:
    """Reject the current draw unless `condition` is true."""
    if not condition:
        raise RejectedDrawError


@dataclass(frozen=True, kw_only=True)
class NumericProblem:
    """A problem whose answer is one number.

    Attributes
    ----------
    statement, hint, solution : str
        Markdown.
    label : str
        What to enter, with its unit in brackets. Plain text.
    key : float
        The right answer, unrounded.
    decimals : int
        How many decimals to ask for. With 0, the key must be met exactly.
    mistakes : mapping
        Each diagnosis, in plain text, and the wrong number that triggers it.
    table_keys : sequence of float
        The answers that follow from printed tables or rounded steps.
    """

    statement: str
    label: str
    key: float
    decimals: int
    mistakes: Mapping[str, float]
    hint: str
    solution: str
    table_keys: Sequence[float] = ()

    @property
    def within(self) -> float | None:
        """The tolerance: the fewest units of the last decimal that admit `table_keys`.

        It is at least one unit, and None for a whole number.
        """
        if self.decimals == 0:
            return None
        unit = 10.0**-self.decimals
        # A table's 0.0735 is a tie at 3 decimals, which students round either way.
        answers = [
            round(value + offset, self.decimals)
            for value in self.table_keys
            for offset in (-1e-9, 1e-9)
        ]
        errors = [abs(x - self.key) / unit for x in (*self.table_keys, *answers)]
        return round(math.ceil(max([1, *errors])) * unit, self.decimals)

    @property
    def mistakes_with_tolerance(self) -> dict[str, float | tuple[float, float]]:
        """The mistakes as `companion.teaching.ask` takes them."""
        within = self.within
        return {
            diagnosis: float(value) if within is None else (float(value), within)
            for diagnosis, value in self.mistakes.items()
        }

    @property
    def box(self) -> Box:
        """The answer box, with the accepted range and the range of each mistake."""
        return make_box(
            self.label,
            self.key,
            decimals=self.decimals,
            within=self.within,
            mistakes=self.mistakes_with_tolerance,
        )


@dataclass(frozen=True)
class Option:
    """One option of a `ChoiceProblem`. Its text and explanation are inline Markdown."""

    text: str
    explanation: str
    is_correct: bool = False


@dataclass(frozen=True, kw_only=True)
class ChoiceProblem:
    """A multiple-choice problem with exactly one correct option.

    Attributes
    ----------
    statement, hint, solution : str
        Markdown.
    options : sequence of Option
        `generate_variant` returns them shuffled. No text refers to their order.
    """

    statement: str
    options: Sequence[Option]
    hint: str
    solution: str

    @property
    def correct_index(self) -> int:
        """The index of the correct option."""
        (index,) = (i for i, option in enumerate(self.options) if option.is_correct)
        return index


type Problem = NumericProblem | ChoiceProblem


def build_options(explanations: Mapping[str, str], correct_index: int) -> list[Option]:
    """Return an option for each text in `explanations`, in that mapping's order."""
    return [
        Option(text, explanation, index == correct_index)
        for index, (text, explanation) in enumerate(explanations.items())
    ]
