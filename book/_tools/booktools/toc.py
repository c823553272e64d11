"""The table of contents, and the pages that are notebooks."""

from pathlib import Path
from typing import Any

import yaml
from myst_nb.core.read import is_myst_markdown_notebook

from booktools.config import BOOK, ROOT


def read_toc() -> Any:
    """Parse _toc.yml."""
    return yaml.safe_load((ROOT / "_toc.yml").read_text("utf8"))


def list_docnames() -> list[str]:
    """Return the Sphinx document name of every page, in reading order."""
    toc = read_toc()
    chapters = [chapter for part in toc["parts"] for chapter in part["chapters"]]
    return [toc["root"], *(chapter["file"] for chapter in chapters)]


def list_notebook_pages() -> list[Path]:
    """Return the source path of every page that is a MyST notebook."""
    pages = [*sorted(BOOK.glob("*.md")), *sorted(BOOK.glob("reference/*.md"))]
    return [page for page in pages if is_myst_markdown_notebook(page.read_text("utf8"))]


def get_chapter_docname(chapter: int) -> str:
    """Return the Sphinx document name of the chapter numbered `chapter`."""
    (page,) = BOOK.glob(f"{chapter:02}-*.md")
    return page.relative_to(ROOT).with_suffix("").as_posix()


def read_chapter_title(chapter: int) -> str:
    """Return the first heading of the chapter numbered `chapter`."""
    lines = (ROOT / f"{get_chapter_docname(chapter)}.md").read_text("utf8").splitlines()
    return next(line.removeprefix("# ") for line in lines if line.startswith("# "))
