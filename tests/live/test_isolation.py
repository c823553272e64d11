"""A figure cell of a downloaded notebook leaves no names behind."""

import pytest
from IPython.core.interactiveshell import InteractiveShell

from booktools.export.notebook import ISOLATION_CODE


@pytest.fixture
def shell(monkeypatch):
    # A doctest sets builtins._, and IPython then does not update _.
    monkeypatch.delattr("builtins._", raising=False)
    shell = InteractiveShell.instance()
    yield shell
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


@pytest.mark.parametrize(("last_line", "expected"), [("size", 30), ("1 / 0", None)])
def test_assignments_are_undone_when_the_cell_ends(shell, last_line, expected):
    shell.run_cell("size = 5")
    cell = f"{ISOLATION_CODE}for size in [size * 6]: extra = 1\n{last_line}"
    assert shell.run_cell(cell).result == expected
    assert shell.user_ns["size"] == 5
    assert "extra" not in shell.user_ns

    shell.run_cell("size = 6\nsize + 1")
    assert shell.run_cell("size, _").result == (6, 7)
