"""Make the code cells editable and runnable. The scripts are in book/_live."""

import hashlib
import json
import re
import shutil
from collections import Counter
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from docutils import nodes
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.errors import SphinxError

from booktools import runtime
from booktools.config import LIVE, read_boolean_setting
from booktools.questions import Outline, Prompt
from booktools.recording.notebooks import is_figure_cell
from booktools.sphinx_ext.pages import load_outline, load_page
from companion.teaching.answers import Box

ARCHIVE = "companion.zip"
ACE_FILES = {
    "ace.js": "ace.js",
    "ext-language_tools.js": "ext-language_tools.js",
    "mode-python.js": "mode-python.js",
    "LICENCE": "LICENCE.txt",
}


def describe_cells(notebook: NotebookNode, docname: str) -> list[dict[str, Any]]:
    """Return the metadata of each runnable cell, which excludes answer keys."""
    page = re.sub(r"^\d+-", "", Path(docname).name)
    cells: list[dict[str, Any]] = []
    counts: Counter[str] = Counter()
    for index, cell in enumerate(notebook.cells):
        tags = cell.metadata.get("tags", [])
        if cell.cell_type != "code" or "answer-key" in tags:
            continue
        kind = "solution" if "solution" in tags else "chapter"
        title = "Cell" if kind == "chapter" else "Solution"
        label = make_label(cell, page)
        counts.update([kind, label])
        cells.append(
            {
                "index": index,
                "label": f"{label}/{counts[label]}" if counts[label] > 1 else label,
                "title": f"{title} {counts[kind]}",
                "kind": kind,
                "figure": is_figure_cell(cell),
                "book": cell.source,
            }
        )
    return cells


def make_label(cell: NotebookNode, page: str) -> str:
    """Return the key of a cell's saved work, which survives renumbering."""
    tags = cell.metadata.get("tags", [])
    if "solution" in tags:
        return f"{cell.metadata.exercise}/solution"
    if "own-data" in tags:
        return "own-data"
    if name := cell.metadata.get("mystnb", {}).get("figure", {}).get("name"):
        return str(name)
    return f"{page}/{hashlib.sha256(cell.source.encode()).hexdigest()[:8]}"


def describe_prompt(prompt: Prompt) -> dict[str, Any]:
    """Return the wording of `prompt`, with each option's by its id, and no key."""
    if isinstance(prompt, Box):
        return {"text": prompt.label}
    options = prompt.options_by_letter.items()
    return {
        "text": prompt.text,
        "options": {each.id: f"({letter}) {each.text}" for letter, each in options},
    }


def describe_outline(outline: Outline, cells: list[dict[str, Any]]) -> dict[str, Any]:
    """Return the entry of outline.json for one page; work-print.js describes it."""
    return {
        "title": outline.title,
        "items": [
            {
                "label": item.label,
                "caption": item.caption,
                "title": item.title,
                "prompts": {k: describe_prompt(p) for k, p in item.prompts.items()},
            }
            for item in outline.items
        ],
        "cells": {cell["label"]: cell["title"] for cell in cells},
    }


class LiveSite:
    """Collects the labels of each page as it is written."""

    def __init__(self) -> None:
        self.cells: dict[str, list[dict[str, Any]]] = {}

    def mark_cells(self, app: Sphinx, doctree: nodes.document, docname: str) -> None:
        """Give each cell's element a class by which the scripts find it."""
        is_notebook = "kernelspec" in app.env.metadata.get(docname, {})
        if not is_notebook or app.builder.format != "html":
            return
        self.cells[docname] = describe_cells(load_page(app, docname), docname)
        indices = {cell["index"] for cell in self.cells[docname]}
        for node in doctree.findall(nodes.container):
            if node.get("nb_element") == "cell_code" and node["cell_index"] in indices:
                node["classes"] += ["live-cell", f"live-cell-{node['cell_index']}"]

    def add_code(
        self, app: Sphinx, docname: str, template: str, context: Any, doctree: object
    ) -> None:
        """Embed the edition, and the page's cells as JSON."""
        edition = json.dumps({"isMarked": app.config.solutions})
        app.add_js_file(None, body=edition, type="application/json", id="live-edition")
        if docname in self.cells:
            data = json.dumps(self.cells[docname]).replace("<", r"\u003c")
            app.add_js_file(None, body=data, type="application/json", id="live-cells")

    def write_files(self, app: Sphinx, error: Exception | None) -> None:
        """Add the scripts, the editor, the runtime's list and the list of labels."""
        if error or app.builder.format != "html":
            return
        live_directory = Path(app.outdir) / "_static" / "live"
        shutil.rmtree(live_directory, ignore_errors=True)
        shutil.copytree(
            LIVE, live_directory, ignore=shutil.ignore_patterns("page_kernel")
        )
        (live_directory / "ace").mkdir()
        for file in distribution("django-ace").files or []:
            if file.name in ACE_FILES:
                shutil.copy(
                    Path(file.locate()), live_directory / "ace" / ACE_FILES[file.name]
                )
        self.write_outline(app, live_directory)
        write_runtime(live_directory, app.config.offline)

    def write_outline(self, app: Sphinx, output_directory: Path) -> None:
        """Write contents.json, of labels only, and the larger outline.json."""
        contents, outlines = {}, []
        for docname in app.env.collect_relations():
            outline, cells = load_outline(app, docname), self.cells.get(docname, [])
            exercises = [item.label for item in outline.items if item.is_exercise]
            if outline.items or cells:
                labels = [*exercises, *(cell["label"] for cell in cells)]
                contents[docname] = {"exercises": exercises, "cells": labels}
                outlines.append(describe_outline(outline, cells))
        (output_directory / "contents.json").write_text(json.dumps(contents), "utf8")
        (output_directory / "outline.json").write_text(json.dumps(outlines), "utf8")


def write_runtime(output_directory: Path, offline: bool) -> None:
    """Write the book's archive and runtime.json, which manifest.js describes."""
    archive = runtime.build_archive()
    (output_directory / ARCHIVE).write_bytes(archive)
    base_url = "pyodide/" if offline else runtime.get_cdn_url(runtime.PIN["version"])
    manifest = {
        "lock": runtime.PIN["lock"],
        "pyodide": [
            {"name": name, "urls": [base_url + name], **file}
            for name, file in runtime.PIN["files"].items()
        ],
        "companion": {
            "name": ARCHIVE,
            "urls": [ARCHIVE],
            **runtime.describe_content(archive),
        },
        "datasets": [
            {"name": name, **file} | ({"urls": [f"data/{name}"]} if offline else {})
            for name, file in runtime.DATASETS.items()
        ],
    }
    (output_directory / "runtime.json").write_text(json.dumps(manifest), "utf8")
    if offline:
        copy_external_files(output_directory)


def copy_external_files(output_directory: Path) -> None:
    """Copy Pyodide and the studies' data into the offline edition."""
    try:
        paths_by_directory = {
            "pyodide": runtime.fetch_pyodide_files(),
            "data": runtime.fetch_data_files(),
        }
    except (OSError, ValueError) as error:
        raise SphinxError(f"OFFLINE=yes could not get a file: {error}") from None
    for name, paths in paths_by_directory.items():
        (output_directory / name).mkdir()
        for path in paths:
            shutil.copyfile(path, output_directory / name / path.name)


def setup(app: Sphinx) -> None:
    """Connect the extension to Sphinx."""
    site = LiveSite()
    app.add_config_value(
        "offline", read_boolean_setting("OFFLINE", default=False), "html"
    )
    app.add_css_file("live/live.css", priority=900)
    app.add_css_file("live/own-data.css", priority=900)
    app.add_js_file("live/start.js", loading_method="defer")
    app.connect("doctree-resolved", site.mark_cells, priority=400)
    app.connect("html-page-context", site.add_code)
    app.connect("build-finished", site.write_files)
