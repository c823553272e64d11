"""Undo what cells write in the working directory, and keep the reader's files."""

import os
import shutil
from pathlib import Path

Files = dict[Path, bytes | None]  # None for a directory

BACKDATE_NS = 2 * 10**9


class WorkingDirectory:
    """Takes and restores snapshots, which share the bytes of unchanged files."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.files: Files = {}
        self.modified_times: dict[Path, int] = {}

    def capture(self) -> Files:
        """Return the directory's contents."""
        self.scan_changes()
        return dict(self.files)

    def scan_changes(self) -> Files:
        """Return the entries that were written since the last scan or restore."""
        paths = {path for path in self.root.rglob("*") if not path.is_symlink()}
        self.files = {path: self.files[path] for path in self.files.keys() & paths}
        changes: Files = {}
        for path in paths:
            if path.is_dir():
                if self.files.get(path, b"") is not None:
                    changes[path] = None
            elif self.files.get(path) is None or self._is_modified(path):
                changes[path] = path.read_bytes()
                self._record_modified_time(path)
        self.files |= changes
        return changes

    def restore(self, files: Files) -> None:
        """Make the directory's contents equal to `files`."""
        self.root.mkdir(exist_ok=True)
        current = self.capture()
        outdated = [p for p in current if p not in files or files[p] != current[p]]
        for path in sorted(outdated, reverse=True):  # children before their parents
            if current.pop(path) is None:
                shutil.rmtree(path)
            else:
                path.unlink()
        for path in sorted(files.keys() - current.keys()):
            if (content := files[path]) is None:
                path.mkdir()
            else:
                path.write_bytes(content)
                self._record_modified_time(path)
        self.files = dict(files)

    def _is_modified(self, path: Path) -> bool:
        return path.stat().st_mtime_ns != self.modified_times[path]

    def _record_modified_time(self, path: Path) -> None:
        """Backdate `path`, so that a write in the same clock tick is detected."""
        earlier = path.stat().st_mtime_ns - BACKDATE_NS
        os.utime(path, ns=(earlier, earlier))
        self.modified_times[path] = path.stat().st_mtime_ns
