"""The learning objectives of each chapter, read from objectives.toml."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True)
class Objective:
    """One thing that a student can do after a chapter.

    Attributes
    ----------
    id : str
        Stable: saved progress refers to it.
    chapter : int
        The chapter's number.
    text : str
        Plain text that completes "After this chapter you can".
    exercises : tuple of str
        The labels of the book's exercises that practise it.
    """

    id: str
    chapter: int
    text: str
    exercises: tuple[str, ...]


def _load_objectives() -> dict[str, Objective]:
    source = (files("problems") / "objectives.toml").read_text(encoding="utf-8")
    return {
        key: Objective(key, entry["chapter"], entry["text"], tuple(entry["exercises"]))
        for key, entry in tomllib.loads(source).items()
    }


OBJECTIVES = _load_objectives()
