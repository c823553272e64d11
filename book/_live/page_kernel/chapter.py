"""Run a cell as a fresh Python would, after the cells above it."""

import os
import textwrap
from dataclasses import replace
from pathlib import Path
from typing import Any

from .cell import Cell
from .checkpoint import Checkpoint
from .directory import WorkingDirectory
from .history import Failure, History, find_bound_names
from .random_state import RandomState
from .shell import Shell, format_error

MAX_SUMMARY_LENGTH = 120

Prefix = tuple[Cell, ...]  # cells that have run, in order


class Chapter:
    """Runs cells in order, from the last checkpoint that is still valid."""

    def __init__(self, shell: Shell, directory: Path) -> None:
        self.shell = shell
        self.namespace = shell.user_ns
        self.namespace.clear()
        self.namespace.update(shell.initial_names)
        os.chdir(directory)
        self.directory = WorkingDirectory(directory)
        self.cache: dict[Prefix, tuple[Checkpoint, History]] = {
            (): (Checkpoint(shell, self.directory, None), History())
        }
        # The interpreter's present state. `prefix` is None if it must not be reused.
        self.prefix: Prefix | None = None
        self.history = History()
        self.unseeded_state = RandomState.reseed()
        self.error: BaseException | None = None  # what the last `run` raised

    def run(self, cells: list[Cell], label: str) -> dict[str, Any]:
        """Show the output or error of the cell `label`, and report on the run."""
        index = [cell.label for cell in cells].index(label)
        cell, above = cells[index], cells[:index]
        if cell.kind == "solution":
            above = _revert_edits(above)
        self._evict_outdated(cells)
        self.shell.register_sources([*above, cell])
        prefix = _select_prefix(above)
        is_exercise = cell.kind == "work"
        self.error = None

        for position in range(self._restore(prefix), len(prefix)):
            if self.history.get_chapter_failure() and not is_exercise:
                break
            self.shell.send_started(prefix[position])
            self._execute(prefix[position], prefix[:position], visible=False)

        history = self.history
        report = {
            "ok": False,
            "failed_above": [failure.cell.label for failure in history.failures],
            "rebound": history.find_rebound_inputs(cell),
            "files": [],
        }
        if failure := history.get_chapter_failure():
            title = failure.cell.title
            if not is_exercise:
                self.shell.show_note(f"{cell.title} did not run: {title} above failed.")
                self.shell.send(failure.message)
                return report
            self.shell.show_note(
                f"{title} above stopped at an error ({failure.summary}), "
                "so the chapter's variables may be missing or different."
            )

        self.shell.send_started(cell)
        self.error, written_files = self._execute(cell, prefix, visible=True)
        if self.error:
            for explanation in history.explain_error(self.error, above):
                self.shell.show_note(explanation)
        return report | {"ok": self.error is None, "files": written_files}

    def prepare(self, cells: list[Cell]) -> bool:
        """Run the next unedited cell silently, and return whether none is left."""
        self._evict_outdated(cells)
        prefix = _select_prefix(cells)
        while not _is_published(prefix):
            prefix = prefix[:-1]
        self.shell.register_sources(list(prefix))
        index = self._restore(prefix)
        if index < len(prefix) and not self.history.failures:
            self._execute(prefix[index], prefix[:index], visible=False)
        return index + 1 >= len(prefix) or bool(self.history.failures)

    def get_names(self, cells: list[Cell], label: str) -> dict[str, Any]:
        """Return the latest known names at the cell `label`, without running code."""
        index = [cell.label for cell in cells].index(label)
        # Compared by label, since the reader has edited the cell since it ran.
        labels = [c.label for c in cells[:index] if not c.is_skipped] + [label]
        names: dict[str, Any] = {}
        for prefix in sorted(self.cache, key=len):
            if all(cell.label in labels for cell in prefix):
                names = self.cache[prefix][0].names
        return names

    def _evict_outdated(self, cells: list[Cell]) -> None:
        """Drop the checkpoints that an edit or a file of the reader's has outdated."""
        current = [_select_prefix(cells), _select_prefix(_revert_edits(cells))]
        if new_files := self.directory.scan_changes():
            self.cache[()][0].files |= new_files
            self.prefix, current = None, [()]
        self.cache = {
            prefix: entry
            for prefix, entry in self.cache.items()
            if any(each[: len(prefix)] == prefix for each in current)
        }

    def _restore(self, prefix: Prefix) -> int:
        """Restore the state after as many of `prefix` as possible; return how many."""
        live_prefix, self.prefix = self.prefix, None
        for length in range(len(prefix), -1, -1):
            start = prefix[:length]
            if start == live_prefix:
                break
            if start not in self.cache or not self.cache[start][0].fingerprint:
                continue
            checkpoint, history = self.cache[start]
            live_prefix = None  # even a failed restore rewinds random generators
            if checkpoint.restore():
                self.history = history
                if checkpoint.random_state:
                    checkpoint.random_state.restore()
                else:
                    self.unseeded_state = RandomState.reseed()
                break
        self.prefix = start
        return length

    def _execute(
        self, cell: Cell, prefix: Prefix, *, visible: bool
    ) -> tuple[BaseException | None, list[str]]:
        """Run `cell`, which follows `prefix`; return its error and files written."""
        self.prefix = None
        names, random_state = dict(self.namespace), RandomState.capture()
        error = self.shell.execute(cell, visible=visible)
        changes = self.directory.scan_changes()
        if RandomState.capture() != random_state:
            self._evict_random_state(random_state)
        if not cell.is_skipped:
            failure = _describe_failure(cell, error) if error else None
            bound_names = find_bound_names(names, self.namespace)
            self.history = self.history.extend(cell, bound_names, failure)
            self._save_checkpoint((*prefix, cell))
        return error, sorted(str(p) for p in changes if changes[p] is not None)

    def _evict_random_state(self, used_state: RandomState) -> None:
        """Invalidate edited checkpoints at `used_state`, so unseeded draws differ."""
        for prefix, (checkpoint, _) in self.cache.items():
            if checkpoint.random_state == used_state and not _is_published(prefix):
                checkpoint.fingerprint = None

    def _save_checkpoint(self, prefix: Prefix) -> None:
        random_state: RandomState | None = RandomState.capture()
        if not _is_published(prefix):
            # The reader's code may give other values this time, so rerun what follows.
            self.cache = {
                other: entry
                for other, entry in self.cache.items()
                if other[: len(prefix)] != prefix
            }
        elif random_state == self.unseeded_state:
            random_state = None
        if not any(failure.is_transient for failure in self.history.failures):
            checkpoint = Checkpoint(self.shell, self.directory, random_state)
            self.cache[prefix] = checkpoint, self.history
            self.prefix = prefix


def _select_prefix(cells: list[Cell]) -> Prefix:
    return tuple(cell for cell in cells if not cell.is_skipped)


def _revert_edits(cells: list[Cell]) -> list[Cell]:
    return [replace(cell, code=cell.book, withheld_reason="") for cell in cells]


def _is_published(prefix: Prefix) -> bool:
    return not any(cell.is_edited for cell in prefix)


def _describe_failure(cell: Cell, error: BaseException) -> Failure:
    is_transient = isinstance(error, OSError | MemoryError)
    text = textwrap.shorten(str(error), MAX_SUMMARY_LENGTH, placeholder="…")
    return Failure(
        cell,
        format_error(error),
        summary=f"{type(error).__name__}: {text}",
        is_transient=is_transient and not isinstance(error, FileNotFoundError),
    )
