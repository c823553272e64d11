"""The built site's paths and pages, and helpers to build and parse it."""

import functools
import os
import re
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup

from booktools.config import ROOT, get_build_directory, read_boolean_setting
from booktools.toc import list_docnames

PAGES = list_docnames()
CHAPTERS = [name for name in PAGES if name.removeprefix("book/")[0].isdigit()]
SITE = ROOT / get_build_directory() / "html"
BOOKTOOLS = (sys.executable, "-m", "booktools")
GLOSSARY = "book/reference/glossary"
GLOSSARY_ENTRIES = dict(
    re.findall(r"(?m)^(\S.*)\n  (.*)", (ROOT / f"{GLOSSARY}.md").read_text("utf8"))
)

each_chapter = pytest.mark.parametrize("name", CHAPTERS)


def sample_pages(*names, population=PAGES):
    """Return the pages `names` for a slow check, or with EXHAUSTIVE=yes all of them."""
    assert set(names) <= set(population)
    is_exhaustive = read_boolean_setting("EXHAUSTIVE", default=False)
    return [name for name in population if is_exhaustive or name in names]


@functools.cache
def read_page(site, name):
    """Return the parsed page. It is cached, so copy it before changing it."""
    return BeautifulSoup((site / f"{name}.html").read_text("utf8"), "html.parser")


def run_command(*command, cwd, **environment):
    """Run `command`, assert that it succeeds, and return its stdout."""
    process = subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True
    )
    assert process.returncode == 0, process.stdout[-3000:] + process.stderr[-3000:]
    return process.stdout


def build_site(output_directory, **settings):
    """Build the site in `output_directory`, and return its HTML directory."""
    run_command(
        *BOOKTOOLS, "build", cwd=ROOT, BOOK_OUT=str(output_directory), **settings
    )
    return output_directory / "_build" / "html"
