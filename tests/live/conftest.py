"""A page of cells and its kernel, without a browser."""

import matplotlib.pyplot as plt
import pytest

from page_kernel.cell import Cell
from page_kernel.chapter import Chapter
from page_kernel.settings import Settings
from page_kernel.shell import Shell


class Page:
    """Cells labelled 0, 1, ...: each is its code, or (kind, code).

    Cell 0 imports NumPy. The kind "figure" is a figure cell of the chapter.
    """

    def __init__(self, chapter, *cells):
        cells = ["import numpy as np", *cells]
        cells = [c if isinstance(c, tuple) else ("chapter", c) for c in cells]
        self.kinds = [kind for kind, _ in cells]
        self.code = [code for _, code in cells]
        self.book = ["" if kind == "work" else code for kind, code in cells]
        self.withheld = {}  # index -> reason
        self.chapter = chapter

    def get_cells(self):
        return [
            Cell(
                label=str(index),
                title=f"Cell {index}",
                kind="chapter" if kind == "figure" else kind,
                code=self.book[index] if index in self.withheld else self.code[index],
                book=self.book[index],
                figure=kind == "figure",
                withheld_code=self.code[index] if index in self.withheld else "",
                withheld_reason=self.withheld.get(index, ""),
            )
            for index, kind in enumerate(self.kinds)
        ]

    def run(self, index, code=None):
        """Run a cell, with new `code` if it is given, and return the text shown."""
        if code is not None:
            self.code[index] = code
        self.messages = []
        self.chapter.shell.send = self.messages.append
        self.report = self.chapter.run(self.get_cells(), str(index))
        self.executed = [int(m["label"]) for m in self.messages if "label" in m]
        return "".join(
            m.get("text") or m.get("data", {}).get("text/plain", "")
            for m in self.messages
        ).strip()

    def prepare(self):
        """Send `prepare` until it is done, and return the number of calls."""
        return next(n for n in range(1, 100) if self.chapter.prepare(self.get_cells()))


@pytest.fixture(scope="module")
def kernel_shell():
    settings = Settings()
    shell = Shell.start(None)
    yield shell
    plt.uninstall_repl_displayhook()  # or pyplot keeps it registered with this shell
    shell.restore_sys_module_state()
    Shell.clear_instance()
    settings.restore()


@pytest.fixture
def make_page(kernel_shell, tmp_path_factory, monkeypatch):
    """A function that creates a Page with its own directory and default settings."""
    monkeypatch.chdir(tmp_path_factory.getbasetemp())
    settings = Settings()

    def reset_process():
        kernel_shell.patch_log.restore({})
        settings.restore()

    def make_page(*cells):
        reset_process()
        return Page(Chapter(kernel_shell, tmp_path_factory.mktemp("work")), *cells)

    yield make_page
    reset_process()
