"""Copy the site's notebooks for a student, without overwriting existing files."""

import shutil
import sys
import tempfile
from pathlib import Path

from sphinx.errors import SphinxError

from booktools.build import run_sphinx
from booktools.config import BOOK
from booktools.toc import list_notebook_pages


def copy_missing_notebooks(directory: Path) -> list[Path]:
    """Copy the notebooks that `directory` lacks, and return their relative paths."""
    names = [
        page.relative_to(BOOK).with_suffix(".ipynb") for page in list_notebook_pages()
    ]
    missing = [name for name in names if not (directory / name).exists()]
    if missing:
        print("Preparing the notebooks...", flush=True)
        with tempfile.TemporaryDirectory() as temporary_directory:
            site = Path(temporary_directory).resolve() / "html"
            run_sphinx(site)
            for name in missing:
                (directory / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(site / BOOK.name / name, directory / name)
    return missing


def main(directory: Path) -> None:
    """Copy the notebooks into `directory`, or exit with the error message."""
    try:
        copied = copy_missing_notebooks(directory)
    except (SphinxError, OSError) as error:
        sys.exit(f"The notebooks could not be prepared.\n{error}")
    print(f"Your notebooks are in {directory} ({len(copied)} new).")
    print("To start one afresh, rename or delete it and run this again.")
