"""Unit tests of booktools: directives, notebook export and settings."""

from unittest import mock

import pytest
from sphinx.errors import ConfigError

from booktools.config import ROOT, find_project_root, read_boolean_setting
from booktools.directives import find_directives
from booktools.export.notebook import MarkdownConverter, split_markdown_cells
from booktools.questions import Outline


def test_directives_are_found_in_directives_but_not_in_code():
    text = (
        "::::{only} solutions\n:::{exercise} A sum\n:label: ex-sum\n\nAdd.\n:::\n::::\n"
        "````markdown\n```{note}\n```\n````\n"
    )
    outer, inner = find_directives(text)
    assert (outer.name, outer.argument, outer.lines) == ("only", "solutions", range(7))
    assert (inner.options, inner.body) == ({"label": "ex-sum"}, "\nAdd.\n")
    assert inner.lines == range(1, 6)


@pytest.mark.parametrize(
    "source",
    [
        "```{solution} ex-sum\n:class: dropdown\n\nTwo.\n```",
        "```{solution-start} ex-sum\n```\n\nTwo.\n\n```{solution-end}\n```",
    ],
    ids=["plain", "gated"],
)
def test_solution_is_collapsed_in_exported_notebook(source):
    app = mock.MagicMock(**{"env.doc2path.return_value": "01-sums.md"})
    converter = MarkdownConverter(app, "01-sums", Outline("Sums", []))
    (cell,) = split_markdown_cells(converter(source))
    assert cell.source == "<details>\n<summary>Solution</summary>\n\nTwo.\n\n</details>"


def test_boolean_setting_accepts_only_yes_or_no(monkeypatch):
    monkeypatch.setenv("OFFLINE", "yes")
    assert read_boolean_setting("OFFLINE", default=False)
    monkeypatch.setenv("OFFLINE", "true")
    with pytest.raises(ConfigError, match="OFFLINE must be yes or no, not 'true'"):
        read_boolean_setting("OFFLINE", default=False)


def test_project_root_comes_from_working_directory(monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT / "book" / "reference")
    assert find_project_root() == ROOT
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match=r"No _toc\.yml"):
        find_project_root()
