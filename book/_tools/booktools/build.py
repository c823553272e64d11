"""Build the site into ``$BOOK_OUT/_build/html``. A failure keeps the previous site."""

import gc
import io
import os
import re
import shutil
import sys
import tempfile
from contextlib import redirect_stderr
from pathlib import Path

from jupyter_book.sphinx import build_sphinx  # type: ignore[import-untyped]
from sphinx.errors import SphinxError
from sphinx.util.console import nocolor
from yaml import YAMLError

from booktools.config import (
    ROOT,
    check_setting_names,
    get_build_directory,
    read_solutions_setting,
)

EDITION_NAMES = {
    True: "the edition with solutions",
    False: "the edition without solutions",
}
# Other edition-specific outputs in _build: the PDF, and those of `jupyter-book build`.
EDITION_ARTIFACTS = ("book.pdf", ".doctrees", "jupyter_execute")
# A solution; an attribute of a marked box or quiz; a notebook's cell of keys.
SOLUTION_MARKUP = re.compile(
    r'<details class="solution"|<summary>Solution</summary>'
    r"| data-(key|mistakes|why|verdict|answers)=|AnswerChecker\("
)


def has_solutions(site_directory: Path) -> bool | None:
    """Return whether the built site has solutions, or None if there is no site."""
    pages = [page.read_text("utf8") for page in site_directory.glob("book/*.html")]
    return any('<details class="solution"' in p for p in pages) if pages else None


def check_no_solutions(site_directory: Path) -> None:
    """Raise SphinxError if a built page or notebook has a solution or a key."""
    for path in sorted(
        [*site_directory.rglob("*.html"), *site_directory.rglob("*.ipynb")]
    ):
        if SOLUTION_MARKUP.search(path.read_text("utf8")):
            raise SphinxError(
                f"{path.relative_to(site_directory)} would publish a solution or a key "
                "in spite of SOLUTIONS=no. Write it as CONTRIBUTING.md shows for an "
                "exercise."
            )


def run_sphinx(site_directory: Path) -> None:
    """Run Jupyter Book, and raise SphinxError on any warning or error."""
    nocolor()
    with redirect_stderr(io.StringIO()) as stderr:
        status = build_sphinx(
            ROOT,
            site_directory,
            noconfig=True,
            path_config=ROOT / "_config.yml",
            confoverrides={
                "external_toc_path": (ROOT / "_toc.yml").as_posix(),
                "latex_individualpages": False,
                "nitpicky": True,
            },
            quiet=True,
            warningiserror=True,
            keep_going=True,
        )
    if status:
        raise SphinxError(stderr.getvalue().strip())


def delete_stale_output(path: Path) -> None:
    """Delete `path`, a file or directory of the other edition, and report it."""
    if path.exists():
        (shutil.rmtree if path.is_dir() else os.remove)(path)
        print(f"Deleted {path}, which may have been of the other edition.")


def build_site(site_directory: Path) -> None:
    """Replace `site_directory` with the edition that SOLUTIONS selects."""
    check_setting_names()
    requested, existing = read_solutions_setting(), has_solutions(site_directory)
    if existing is False and "SOLUTIONS" not in os.environ:
        raise SphinxError(
            f"It holds {EDITION_NAMES[existing]}. Add SOLUTIONS=no to keep to that "
            "edition, SOLUTIONS=yes to replace it, or BOOK_OUT=another-directory to "
            "have both."
        )
    site_directory.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=site_directory.parent) as temporary_directory:
        new_site = Path(temporary_directory).resolve() / "html"
        run_sphinx(new_site)
        if not requested:
            check_no_solutions(new_site)
        if existing != requested:
            for name in EDITION_ARTIFACTS:
                delete_stale_output(site_directory.parent / name)
        if site_directory.exists():
            site_directory.rename(new_site.with_name("old"))
        new_site.rename(site_directory)
    message = f"Built {EDITION_NAMES[requested]}"
    if existing not in (requested, None):
        message += f", in place of {EDITION_NAMES[not requested]}"
    print(f"{message}.")
    print("Open", (site_directory / "index.html").resolve().as_uri())


def main() -> None:
    """Build the site, or exit with the error message."""
    gc.set_threshold(200_000)  # Sphinx allocates many long-lived objects
    site_directory = get_build_directory() / "html"
    try:
        build_site(site_directory)
    except (SphinxError, YAMLError, OSError) as error:
        sys.exit(f"Nothing was built, and {site_directory} is as it was.\n{error}")
