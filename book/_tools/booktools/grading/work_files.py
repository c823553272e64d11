"""Read a file of saved work, in any version. "Saved work" describes the format."""

import functools
import json
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from booktools.config import LIVE

FORMAT = "inference-from-one-sample/work"
VERSION = 2
MAX_BYTES = 5_000_000
REQUIRED_FIELDS = ("code", "answers", "quizzes", "solved")
OPTIONAL_FIELDS = ("writing", "drafts", "forms", "practice")
MIGRATION_TABLE = LIVE / "storage" / "version-1-quizzes.json"


class WorkFileError(Exception):
    """A file is not valid saved work. The message is a predicate for its name."""


@dataclass(frozen=True)
class Work:
    """What a student entered, by label. `answers` has the last text of each box."""

    answers: dict[str, str]
    quizzes: dict[str, str]
    code: dict[str, str]
    writing: dict[str, str]


class SavedFile(NamedTuple):
    """A file's contents. `saved_at` is an ISO 8601 time in UTC, or "" if absent."""

    name: str
    work: Work
    saved_at: str


@functools.cache
def load_migration_table() -> dict[str, Any]:
    """Map each question text of version 1 to its id and the ids of its options."""
    return dict(json.loads(MIGRATION_TABLE.read_text("utf8")))


def migrate_quizzes(quizzes: dict[str, str]) -> dict[str, str]:
    """Return `quizzes` with ids in place of texts, as ``migration.js`` does."""
    migrated = dict(quizzes)
    for text, question in load_migration_table().items():
        option_id = question["options"].get(migrated.get(text))
        if option_id and migrated.setdefault(question["id"], option_id) == option_id:
            del migrated[text]
    return migrated


def _parse_json(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise WorkFileError(f"cannot be read: {error.strerror}") from None
    if path.suffix.lower() == ".zip":
        raise WorkFileError("is a zip archive; extract it and grade again")
    if len(content) > MAX_BYTES:
        raise WorkFileError("is over 5 MB, too large to be saved work")
    try:
        return json.loads(content)  # detects UTF-8 and UTF-16, with or without a BOM
    except ValueError, RecursionError:
        if path.suffix.lower() == ".json" or FORMAT.encode() in content:
            raise WorkFileError("is damaged") from None
        return None


def _is_string_map(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(x, str) for x in value.values())


def _remove_blanks(entries: dict[str, str]) -> dict[str, str]:
    return {label: text for label, text in entries.items() if text.strip()}


def read_work(path: Path) -> SavedFile:
    """Return the student's name, or "", and the work. Raises WorkFileError."""
    content = _parse_json(path)
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise WorkFileError("is not a file of work from this book")
    content = {"name": "", **{name: {} for name in OPTIONAL_FIELDS}, **content}
    version = content.get("version")
    if isinstance(version, int) and version > VERSION:
        raise WorkFileError("was saved by a newer edition of this book")
    fields = [content.get(name) for name in REQUIRED_FIELDS + OPTIONAL_FIELDS]
    if not (
        version in range(1, VERSION + 1)
        and isinstance(content["name"], str)
        and all(map(_is_string_map, fields))
    ):
        raise WorkFileError("is damaged")
    name = unicodedata.normalize("NFC", " ".join(content["name"].split()))
    work = Work(
        answers=_remove_blanks(content["answers"]) | _remove_blanks(content["drafts"]),
        quizzes=migrate_quizzes(content["quizzes"]),
        code=_remove_blanks(content["code"]),
        writing=_remove_blanks(content["writing"]),
    )
    return SavedFile(name, work, str(content.get("saved", "")))
