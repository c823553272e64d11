"""Guard the files that are written for an instructor, which hold keys or marks."""

import itertools
from collections.abc import Iterable, Mapping
from pathlib import Path

from booktools.config import BOOK, ROOT, get_build_directory


def check_is_unpublished(output_directory: Path) -> None:
    """Raise ValueError if `output_directory` is in a built site or in its sources."""
    resolved = output_directory.resolve()
    published = [get_build_directory() / "html", BOOK, ROOT / "companion"]
    published += [
        directory
        for directory in (resolved, *resolved.parents)
        if (directory / "searchindex.js").exists()
    ]
    for directory in published:
        if resolved.is_relative_to(directory.resolve()):
            raise ValueError(
                f"--output-directory {output_directory} is inside {directory}, whose "
                "files are published with the site. Choose a directory outside it."
            )


def check_files_are_new(output_directory: Path, names: Iterable[str]) -> None:
    """Raise ValueError if `output_directory` has a file with any of `names`."""
    for path in (output_directory / name for name in names):
        if path.exists():
            raise ValueError(
                f"{path} already exists, so nothing was written. "
                "Delete the earlier files, or choose another --output-directory "
                "(with make, OUTPUT_DIRECTORY=)."
            )


def back_up_file(path: Path) -> None:
    """Rename any file at `path` to the first free name of ``NAME.old-N.SUFFIX``."""
    if path.exists():
        backups = (path.with_stem(f"{path.stem}.old-{n}") for n in itertools.count(1))
        backup = path.rename(next(each for each in backups if not each.exists()))
        print(f"The earlier {path.name} is now {backup}")


def write_new_files(output_directory: Path, contents: Mapping[str, bytes]) -> None:
    """Write `contents`, by relative path. An existing file raises FileExistsError."""
    for name, content in contents.items():
        path = output_directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
