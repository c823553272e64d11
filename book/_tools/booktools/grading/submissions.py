"""Collect the saved work under a directory, and find the duplicates in it."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from booktools.grading.work_files import Work, WorkFileError, read_work


@dataclass
class Submission:
    """One valid file. `file` is its relative path, and `notes` are for the report.

    It is superseded if a file with the same student's name was saved later.
    """

    name: str
    file: str
    work: Work
    saved_at: str
    is_superseded: bool = False
    notes: list[str] = field(default_factory=list)


def list_files(directory: Path, excluded: Collection[Path]) -> list[Path]:
    """Return the files under `directory`, but for `excluded` and macOS's metadata."""
    return [
        path
        for path in sorted(directory.rglob("*"), key=lambda path: path.with_suffix(""))
        if path.is_file()
        and not path.name.startswith(("._", ".DS_Store"))
        and path.resolve() not in excluded
    ]


def _compute_digest(work: Work) -> bytes:
    return hashlib.sha256(json.dumps(vars(work), sort_keys=True).encode()).digest()


def _note_shared(submissions: list[Submission], description: str) -> None:
    """Add to each of several `submissions` a note of what it shares with another."""
    first, *others = submissions
    if others:
        first.notes.append(f"has the same {description} as {others[0].file}")
    for other in others:
        other.notes.append(f"has the same {description} as {first.file}")


def _flag_superseded(submissions: list[Submission]) -> None:
    """Flag each of one student's `submissions` that was saved before another."""
    latest = max(submissions, key=lambda submission: submission.saved_at)
    for submission in submissions:
        if submission.saved_at < latest.saved_at:
            submission.is_superseded = True
            submission.notes.append(f"was saved before {latest.file}")


def collect_submissions(
    directory: Path, excluded: Collection[Path] = ()
) -> tuple[list[Submission], dict[str, str]]:
    """Return the submissions, sorted by name, and the reason for each skipped file.

    A file with the name and the work of an earlier one is skipped. Files that share
    only one of the two are all kept, with a note.
    """
    submissions: dict[tuple[str, bytes], Submission] = {}
    skipped = {}
    for path in list_files(directory, excluded):
        file = path.relative_to(directory).as_posix()
        try:
            name, work, saved_at = read_work(path)
        except WorkFileError as error:
            skipped[file] = str(error)
            continue
        name = name or file.removesuffix(".json")
        identity = name.casefold(), _compute_digest(work)
        if identity in submissions:
            original = submissions[identity]
            original.saved_at = max(original.saved_at, saved_at)
            skipped[file] = f"is a duplicate of {original.file}"
        else:
            submissions[identity] = Submission(name, file, work, saved_at)

    by_name: dict[str, list[Submission]] = defaultdict(list)
    by_digest: dict[bytes, list[Submission]] = defaultdict(list)
    for (name, digest), submission in submissions.items():
        by_name[name].append(submission)
        if any(vars(submission.work).values()):
            by_digest[digest].append(submission)
    for group in by_name.values():
        _note_shared(group, "student's name")
        _flag_superseded(group)
    for group in by_digest.values():
        _note_shared(group, "work")
    return sorted(submissions.values(), key=lambda s: s.name.casefold()), skipped
