"""The page's Python runtime: a pinned Pyodide, and the book's own archive."""

import hashlib
import io
import json
import os
import tomllib
import zipfile
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path
from typing import Any

import platformdirs
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from booktools.config import LIVE, ROOT

PIN_FILE = Path(__file__).with_name("pyodide.json")
PIN = json.loads(PIN_FILE.read_text("utf8"))
DATASETS = json.loads((ROOT / "companion/data/sources.json").read_text("utf8"))

CORE = ("pyodide.mjs", "pyodide.asm.js", "pyodide.asm.wasm", "python_stdlib.zip")
LIBRARIES = ("ipython", "matplotlib", "numpy", "pandas", "scipy")
# matplotlib-pyodide needs the DOM, which a worker lacks; Pooch needs sockets.
EXCLUDED_PACKAGES = ("matplotlib-pyodide", "pooch")


def get_cdn_url(version: str) -> str:
    """Return the base URL of a Pyodide release."""
    return f"https://cdn.jsdelivr.net/pyodide/v{version}/full/"


def fetch_pyodide_file(version: str, name: str, sha256: str | None) -> Path:
    """Return a verified copy of a file of Pyodide, downloaded if there is none."""
    import pooch

    cache = platformdirs.user_cache_path("companion") / f"pyodide-{version}"
    directory = os.environ.get("COMPANION_PYODIDE") or cache
    return Path(pooch.retrieve(get_cdn_url(version) + name, sha256, name, directory))


def fetch_pyodide_files() -> list[Path]:
    """Return a verified copy of every pinned file."""
    files = PIN["files"].items()
    return [
        fetch_pyodide_file(PIN["version"], name, file["sha256"]) for name, file in files
    ]


def fetch_data_files() -> list[Path]:
    """Return a verified copy of each of the studies' files."""
    from companion import datasets

    return [datasets._fetch_file(name) for name in DATASETS]


def build_pin(version: str) -> dict[str, Any]:
    """Describe the part of a release that the book uses."""
    lock = json.loads(
        fetch_pyodide_file(version, "pyodide-lock.json", None).read_text("utf8")
    )
    paths = [fetch_pyodide_file(version, name, None) for name in CORE]
    packages, pending = {}, list(LIBRARIES)
    while pending:
        name = canonicalize_name(pending.pop())
        if name not in packages and name not in EXCLUDED_PACKAGES:
            package = lock["packages"][name]
            packages[name] = package["version"]
            paths.append(
                fetch_pyodide_file(version, package["file_name"], package["sha256"])
            )
            pending += package["depends"]
    return {
        "version": version,
        # loadPackage needs a lock entry for these; boot.js loads each wheel by its URL.
        "lock": {
            "info": lock["info"],
            "packages": {
                name: package
                for name, package in lock["packages"].items()
                if name in packages and package["package_type"] == "shared_library"
            },
        },
        "packages": dict(sorted(packages.items())),
        "files": {
            path.name: describe_content(path.read_bytes()) for path in sorted(paths)
        },
    }


def describe_content(content: bytes) -> dict[str, Any]:
    return {"sha256": hashlib.sha256(content).hexdigest(), "size": len(content)}


def read_project_requirements() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf8"))["project"]
    return list(project["dependencies"])


def resolve_page_requirements(requirements: Iterable[str]) -> Iterator[Requirement]:
    """Yield `requirements` and their dependencies, down to Pyodide's packages."""
    python = PIN["lock"]["info"]["python"]
    browser = {
        "sys_platform": "emscripten",
        "platform_system": "Emscripten",
        "python_full_version": python,
        "python_version": python.rpartition(".")[0],
        "extra": "",
    }
    pending, seen = list(requirements), set(PIN["packages"])
    while pending:
        requirement = Requirement(pending.pop())
        name = canonicalize_name(requirement.name)
        applies = not requirement.marker or requirement.marker.evaluate(browser)
        if applies and name not in EXCLUDED_PACKAGES:
            yield requirement
            if name not in seen:
                seen.add(name)
                pending += distribution(name).requires or []


def list_installed_files(package: Distribution) -> Iterator[tuple[str, Path]]:
    """Yield a package's platform-independent files, its licence included."""
    for file in package.files or []:
        compiled = file.suffix in (".pyc", ".so", ".pyd", ".dylib")
        local = file.name in ("RECORD", "INSTALLER", "REQUESTED", "WHEEL")
        if not (compiled or local or {"..", "tests"} & set(file.parts)):
            yield file.as_posix(), Path(file.locate())


def list_source_files(directory: Path) -> Iterator[tuple[str, Path]]:
    for path in directory.rglob("*"):
        if path.is_file() and "__pycache__" not in path.parts:
            yield path.relative_to(directory.parent).as_posix(), path


def build_archive() -> bytes:
    """Zip `companion`, the kernel and their dependencies that Pyodide lacks."""
    requirements = resolve_page_requirements(read_project_requirements())
    names = {canonicalize_name(requirement.name) for requirement in requirements}
    files = dict(list_source_files(ROOT / "companion"))
    files.update(list_source_files(LIVE / "page_kernel"))
    for package in names - set(PIN["packages"]):
        files.update(list_installed_files(distribution(package)))
    return build_zip(files)


def build_zip(files: dict[str, Path]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as target:
        # Sorted and undated, so that the same files give the same hash.
        for name, path in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            target.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def write_pin(version: str) -> None:
    """Rewrite pyodide.json for the Pyodide release `version`."""
    PIN_FILE.write_text(json.dumps(build_pin(version), indent=2) + "\n", "utf8")
