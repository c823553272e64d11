"""The arguments of export-questions and make-exam."""

import sys

import pytest

from booktools import cli
from booktools.config import BOOK

EXAM = ["make-exam", "--seed", "s", "--chapters", "3"]
EXPORT = ["export-questions", "--seed", "s", "--chapters", "3"]


@pytest.fixture
def run_failing_command(monkeypatch, tmp_path, capsys):
    """Run booktools beside a stub site, and return its error message."""
    page = tmp_path / "_build/html/book/reference/formulas.html"
    page.parent.mkdir(parents=True)
    page.touch()
    (tmp_path / "www").mkdir()
    (tmp_path / "www/searchindex.js").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BOOK_OUT", raising=False)

    def run_command(*arguments):
        paths = set(tmp_path.rglob("*"))
        monkeypatch.setattr(sys, "argv", ["booktools", *arguments])
        with pytest.raises(SystemExit) as raised:
            cli.main()
        assert set(tmp_path.rglob("*")) == paths
        return f"{raised.value.code}{capsys.readouterr().err}"

    return run_command


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["export-questions"], "required: --seed"),
        (["make-exam", "--chapters", "3"], "required: --seed"),
        ([*EXPORT, "--seed", " "], "--seed: must not be blank"),
        ([*EXPORT, "--variants", "0"], "from 1 to 500; got '0'"),
        ([*EXAM, "--versions", "501"], "from 1 to 500; got '501'"),
        ([*EXAM, "--questions", "2.5"], "from 1 to 500; got '2.5'"),
        ([*EXPORT, "--chapters", "5-1"], "got '5-1'"),
        ([*EXPORT, "--output-directory", "_build/html/a"], "published with the site"),
        ([*EXPORT, "--output-directory", "www/a/b"], "published with the site"),
        ([*EXPORT, f"--output-directory={BOOK}/_static"], "published with the site"),
        (
            [*EXPORT, "--output-directory", "www/../_build/html"],
            "published with the site",
        ),
    ],
)
def test_invalid_argument_is_reported(run_failing_command, arguments, expected):
    assert expected in run_failing_command(*arguments)
