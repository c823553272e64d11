"""The effects of a successful or failed build on the output directory."""

import hashlib
import json
import os
import re
import shutil
import subprocess

import pytest

from booktools import runtime
from booktools.config import ROOT
from tests.support.site import BOOKTOOLS, read_page

REPOSITORY = "https://github.com/example/example"
FIRST_CHAPTER = (ROOT / "book/01-probability.md").read_text("utf8")
FRONT_MATTER = FIRST_CHAPTER.partition("\n# ")[0] + "\n"
TOC = "format: jb-book\nroot: book/index\nchapters:\n  - file: book/01-sums\n"
UNTAUGHT_TERM = "# Welcome\n\n```{glossary}\nsum\n  What adding gives.\n```\n"
CHAPTER = """\
# Sums

```{exercise} A sum
:label: ex-sum
:class: check

Add one and one.
```

```{solution-start} ex-sum
:class: dropdown
```

It comes to a brace.

```{solution-end}
```
"""
PLAIN_SOLUTION = "```{solution} ex-sum\nIt comes to a brace.\n```\n"
INCLUDE = "```{include} solution.txt\n```\n"
IRREGULAR_CHAPTER = f"""{CHAPTER.partition("```{sol")[0]}
```{{code-cell}} ipython3
from companion.teaching import ask
```

```{{code-cell}} ipython3
:tags: [answer_key]

ask("The total", 73519, decimals=0)
91457
```

```{{code-cell}} ipython3
ask("The product", 86243, decimals=0)
```

{PLAIN_SOLUTION}"""


def run_with_clean_settings(command, directory, **settings):
    """Run `command` with `settings` in place of the inherited build settings."""
    cleared = ("SOLUTIONS", "BOOK_OUT", "MAKEFLAGS")
    environment = {k: v for k, v in os.environ.items() if k not in cleared} | settings
    return subprocess.run(
        command, cwd=directory, env=environment, capture_output=True, text=True
    )


def build_project(project, **settings):
    return run_with_clean_settings([*BOOKTOOLS, "build"], project, **settings)


def read_build_files(project):
    files = [path for path in (project / "_build").rglob("*") if path.is_file()]
    return {path: path.read_bytes() for path in files}


def contains_solution(project):
    return any(
        b"comes to a brace" in data for data in read_build_files(project).values()
    )


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    """A project with one short chapter, built with solutions."""
    directory = tmp_path_factory.mktemp("project")
    for name in ("book", "companion"):
        ignore = shutil.ignore_patterns("*.md")
        shutil.copytree(ROOT / name, directory / name, ignore=ignore)
    for name in ("_config.yml", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, directory)
    (directory / "_toc.yml").write_text(TOC)
    (directory / "book" / "index.md").write_text("# Welcome\n")
    (directory / "book" / "01-sums.md").write_text(FRONT_MATTER + CHAPTER)
    process = build_project(
        directory, REPOSITORY_URL=REPOSITORY, REPOSITORY_BRANCH="trunk"
    )
    assert process.returncode == 0, process.stderr
    (directory / "_build" / "book.pdf").write_text("It comes to a brace.")
    return directory


@pytest.fixture
def project(template, tmp_path):
    return shutil.copytree(template, tmp_path / "project")


def test_buttons_link_to_repository_and_binder(template):
    header = read_page(template / "_build/html", "book/01-sums").select_one(
        ".bd-header-article"
    )
    binder = "https://mybinder.org/v2/gh/example/example/trunk"
    binder += "?urlpath=lab/tree/my-notebooks/01-sums.ipynb"
    assert {REPOSITORY, binder} <= {link["href"] for link in header("a")}


@pytest.mark.usefixtures("mirror_urls")
def test_offline_edition_contains_every_runtime_file(project):
    process = build_project(project, OFFLINE="yes")
    assert process.returncode == 0, process.stderr
    directory = project / "_build/html/_static/live"
    manifest = json.loads((directory / "runtime.json").read_text("utf8"))
    files = manifest["pyodide"] + manifest["datasets"]
    assert {file["name"] for file in files} == {
        *runtime.PIN["files"],
        *runtime.DATASETS,
    }
    for file in files:
        (url,) = file["urls"]
        content = (directory / url).read_bytes()
        assert hashlib.sha256(content).hexdigest() == file["sha256"]


def test_changing_edition_requires_explicit_setting(project):
    assert (
        "in place of the edition with" in build_project(project, SOLUTIONS="no").stdout
    )
    assert not contains_solution(project)

    before = read_build_files(project)
    refused = build_project(project)  # as `make pdf` does first
    assert refused.returncode != 0
    assert "Add SOLUTIONS=no" in refused.stderr
    assert read_build_files(project) == before

    assert (
        "in place of the edition without"
        in build_project(project, SOLUTIONS="yes").stdout
    )
    assert contains_solution(project)


@pytest.mark.parametrize("solutions", ["yes", "no"])
def test_copy_notebooks_adds_missing_ones_and_overwrites_none(project, solutions):
    command = [*BOOKTOOLS, "copy-notebooks"]
    (project / "book" / "02-more.md").write_text(f"{FRONT_MATTER}# More\n")
    (project / "_toc.yml").write_text(f"{TOC}  - file: book/02-more\n")
    directory = project / "my-notebooks"
    directory.mkdir()
    (directory / "02-more.ipynb").write_text("My work.")

    process = run_with_clean_settings(command, project, SOLUTIONS=solutions)
    assert "(1 new)" in process.stdout, process.stderr
    assert (directory / "02-more.ipynb").read_text() == "My work."
    copied = (directory / "01-sums.ipynb").read_text("utf8")
    if solutions == "yes":
        assert copied == (project / "_build/html/book/01-sums.ipynb").read_text("utf8")
        assert "(0 new)" in run_with_clean_settings(command, project).stdout
    assert ("comes to a brace" in copied) == (solutions == "yes")


def test_untagged_keys_and_plain_solutions_are_removed(project):
    (project / "book" / "01-sums.md").write_text(FRONT_MATTER + IRREGULAR_CHAPTER)
    recorded = run_with_clean_settings([*BOOKTOOLS, "record"], project)
    assert recorded.returncode == 0, recorded.stderr
    built = build_project(project, SOLUTIONS="no")
    assert built.returncode == 0, built.stderr
    site = b"".join(read_build_files(project).values())
    assert b"The total" in site and b"The product" in site
    assert re.findall(rb"comes to a brace|73519|86243|91457", site) == []


def test_remaining_solution_fails_the_build(project):
    (project / "book" / "01-sums.md").write_text(
        CHAPTER.partition("```{sol")[0] + INCLUDE
    )
    (project / "book" / "solution.txt").write_text(PLAIN_SOLUTION)
    before = read_build_files(project)
    refused = build_project(project, SOLUTIONS="no")
    assert "01-sums.html would publish a solution" in refused.stderr
    assert read_build_files(project) == before


def test_rebuild_keeps_pdf_and_removes_stale_pages(project):
    stale = project / "_build" / "html" / "book" / "00-gone.html"
    stale.touch()
    assert build_project(project).returncode == 0
    assert (project / "_build" / "book.pdf").exists()
    assert not stale.exists()


@pytest.mark.parametrize(
    "setting", ["SOLUTIONS=No", "SOLUTIONS=", "SOLUTION=no", "solutions=no"]
)
def test_misspelt_setting_is_refused(project, setting):
    before = read_build_files(project)
    name, value = setting.split("=")
    process = build_project(project, **{name: value})
    assert process.returncode != 0
    assert name in process.stderr.splitlines()[-1]
    assert read_build_files(project) == before


def test_make_rejects_unknown_setting():
    assert (
        run_with_clean_settings(["make", "-n", "book", "SOLUTIONS=no"], ROOT).returncode
        == 0
    )
    process = run_with_clean_settings(["make", "-n", "book", "ANSWERS=no"], ROOT)
    assert process.returncode != 0
    assert "ANSWERS is not a setting" in process.stderr


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("book/01-sums.md", CHAPTER + "\nSee {ref}`nowhere`.\n", "nowhere"),
        ("book/01-sums.md", CHAPTER.replace(":class: check\n", ""), ":class:"),
        ("book/index.md", UNTAUGHT_TERM, "No chapter teaches 'sum'"),
        ("_toc.yml", TOC.replace("chapters", "chapter"), "chapter"),
    ],
    ids=["reference", "level", "glossary", "contents"],
)
def test_failed_build_keeps_site_and_reports_cause(project, name, text, cause):
    before = read_build_files(project)
    (project / name).write_text(text)
    process = build_project(project)
    assert process.returncode != 0
    assert "Traceback" not in process.stderr
    assert cause in process.stderr.splitlines()[-1]
    assert read_build_files(project) == before
