"""The package's import graph is acyclic and layered."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import companion

ROOT = Path(companion.__file__).parent
ORDER = ["progress", "strings", "inputs", "priors", "results", "methods", "mcmc"]
ORDER += ["reports", "reading", "datasets", "plots", "teaching"]


def build_import_graph():
    graph = {}
    for path in ROOT.rglob("*.py"):
        parts = path.relative_to(ROOT.parent).with_suffix("").parts
        graph[".".join(parts)] = {
            resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
            for node in ast.walk(ast.parse(path.read_text("utf8")))
            if isinstance(node, ast.ImportFrom)
        }
    return graph


def test_imports_are_acyclic_and_follow_layer_order():
    graph = build_import_graph()
    TopologicalSorter(graph).prepare()
    for module, sources in graph.items():
        for source in (name for name in sources if name.startswith("companion.")):
            importer_layer = ORDER.index(module.split(".")[1])
            source_layer = ORDER.index(source.split(".")[1])
            assert source_layer <= importer_layer, f"{module} imports {source}"


def test_only_plots_and_teaching_import_matplotlib():
    importers = {
        p.parent.name for p in ROOT.rglob("*.py") if "matplotlib" in p.read_text("utf8")
    }
    assert importers == {"plots", "teaching"}
