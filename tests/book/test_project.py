"""The manifests, lock file and docs are consistent with each other and the code."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import companion
from booktools.config import BOOK, ROOT
from booktools.sphinx_ext import api
from booktools.toc import list_notebook_pages

PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf8"))
DEPENDENCIES = PYPROJECT["project"]["dependencies"]


def test_environment_yml_matches_pyproject():
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    listed = {name.replace("matplotlib-base", "matplotlib") for name in conda}
    groups = PYPROJECT["dependency-groups"]
    assert listed | set(pip["pip"]) == {
        "python=3.14",  # the newest that Binder's repo2docker has
        *DEPENDENCIES,
        *set(groups["book"]) - {"one-sample-booktools"},
        *groups["test"],
        *groups["lab"],
        "pip",
        "-e .",
        "-e ./book/_tools",
    }


def test_lock_file_matches_pyproject():
    packages = tomllib.loads((ROOT / "uv.lock").read_text("utf8"))["package"]
    name = PYPROJECT["project"]["name"]
    locked = next(p["metadata"] for p in packages if p["name"] == name)
    groups = {"": DEPENDENCIES, **PYPROJECT["dependency-groups"]}
    locked_groups = {"": locked["requires-dist"], **locked["requires-dev"]}
    for group, declared in groups.items():
        locked_requirements = {
            f"{each['name']}[{','.join(each.get('extras', []))}]"
            + each.get("specifier", "")
            for each in locked_groups[group]
        }
        texts = [each.partition(";")[0] for each in declared if isinstance(each, str)]
        expected = set(map(Requirement, texts))  # uv rewrites markers
        assert expected <= set(map(Requirement, locked_requirements)), "Run: uv lock"


def test_companion_dependencies_match_imports():
    modules = set()
    for path in (ROOT / "companion").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf8"))):
            if isinstance(node, ast.Import):
                modules |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                modules.add(node.module.split(".")[0])
    modules -= {"companion", *sys.stdlib_module_names}
    owners = packages_distributions()
    imported = {canonicalize_name(owners[module][0]) for module in modules}
    assert imported == {Requirement(d).name for d in DEPENDENCIES}


def test_the_readme_example_runs(readme_example, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COMPANION_DATA", str(tmp_path / "data"))
    exec(readme_example, {})
    assert capsys.readouterr().out
    assert not (tmp_path / "data").exists(), "the example must use shipped data"


def test_api_page_documents_every_public_name():
    page = (BOOK / "reference" / "api.md").read_text("utf8")
    subpackages = " ".join(re.findall(r"\.\. api:: (.*)", page)).split()
    documented = {
        function.__name__ for function in api.list_public_functions(subpackages)
    }
    documented |= set(re.findall(r"\.\. automodule:: companion\.(\w+)", page))
    assert documented == set(companion.__all__)


def test_toc_lists_every_notebook():
    contents = (ROOT / "_toc.yml").read_text("utf8").split()
    for page in list_notebook_pages():
        assert page.relative_to(ROOT).with_suffix("").as_posix() in contents
