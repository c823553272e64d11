"""The project's paths, and the settings read from environment variables."""

import os
from difflib import get_close_matches
from pathlib import Path

import yaml
from sphinx.errors import ConfigError


def find_project_root() -> Path:
    """Return the working directory or its nearest ancestor that has _toc.yml."""
    working_directory = Path.cwd()
    for directory in (working_directory, *working_directory.parents):
        if (directory / "_toc.yml").is_file():
            return directory
    raise SystemExit(
        f"No _toc.yml in {working_directory} or its parents. "
        "Run this command in the book's directory."
    )


ROOT = find_project_root()
BOOK = ROOT / "book"
LIVE = BOOK / "_live"
RECORDED = ROOT / "tests" / "recorded"


def read_book_title() -> str:
    """Return the title in _config.yml."""
    return str(yaml.safe_load((ROOT / "_config.yml").read_text("utf8"))["title"])


def get_build_directory() -> Path:
    """Return ``$BOOK_OUT/_build``."""
    return Path(os.environ.get("BOOK_OUT") or ".") / "_build"


def read_boolean_setting(name: str, *, default: bool) -> bool:
    """Read the environment variable `name`, which must be "yes", "no" or unset."""
    value = os.environ.get(name)
    if value not in ("yes", "no", None):
        raise ConfigError(f"{name} must be yes or no, not {value!r}.")
    return default if value is None else value == "yes"


def read_solutions_setting() -> bool:
    """Return whether the edition includes solutions and answer keys."""
    return read_boolean_setting("SOLUTIONS", default=True)


def check_setting_names() -> None:
    """Reject a misspelling such as SOLUTION=no, which would publish the keys."""
    for name in os.environ.keys() - {"SOLUTIONS"}:
        if get_close_matches(name.upper(), ["SOLUTIONS"], cutoff=0.85):
            raise ConfigError(f"{name} is not a setting. Write SOLUTIONS=yes or no.")
