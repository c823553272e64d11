"""The errors that the page recognises, to offer their remedies."""

from typing import Any

type Choices = dict[str, dict[str, Any]]


class MissingFileError(FileNotFoundError, ValueError):
    """Like all bad input, a wrong path is a ValueError."""


class AmbiguousFileError(ValueError):
    """`choices` maps each reading, as a sentence, to the options that select it."""

    def __init__(self, problem: str, choices: Choices | None = None) -> None:
        self.choices = choices or {}
        remedies = (
            f"If {reading[0].lower()}{reading[1:]}, set {_format_options(options)}."
            for reading, options in self.choices.items()
        )
        super().__init__(" ".join([problem, *remedies]))


def _format_options(options: dict[str, Any]) -> str:
    return ", ".join(
        f"{name}="
        + (repr(value).replace("'", '"') if type(value) is str else f"{value}")
        for name, value in options.items()
    )
