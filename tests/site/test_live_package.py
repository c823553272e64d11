"""The package's own tests under Pyodide, which exposes 32-bit integer overflow."""

import base64
import re
import sys
from importlib.metadata import version

import pytest
from packaging.utils import canonicalize_name

from booktools import runtime
from booktools.config import ROOT
from tests.site.in_pyodide import EXPECTED_SKIPS, SAMPLED_TESTS
from tests.support.live_page import open_checked_tab
from tests.support.shared_python import EMPTY_PAGE
from tests.support.site import run_command

# Later releases of Hypothesis are partly compiled.
TEST_REQUIREMENTS = [
    "hypothesis==6.140.0",
    *(f"{n}=={version(n)}" for n in ("pytest", "mpmath", "beautifulsoup4", "xlwt")),
]
# These test `companion` through the book's tools, which Pyodide cannot install.
EXCLUDED_MODULES = ("tests/teaching/test_in_book.py", "tests/teaching/test_marking.py")

WORKER_SCRIPT = """
onmessage = async ({ data: { liveDirectory, archive } }) => {
  const { boot } = await import(`${liveDirectory}/worker/boot.js`);
  const { DatasetStore } = await import(`${liveDirectory}/worker/datasets.js`);
  const { fetchManifest } = await import(`${liveDirectory}/worker/manifest.js`);
  const manifest = await fetchManifest();
  const pyodide = await boot(manifest, true, () => {});
  const datasets = new DatasetStore(manifest.datasets);
  await datasets.load(true);
  pyodide.pyimport("page_kernel.browser").connect_datasets(datasets);
  // Fill the cache now, as some tests restore the default downloader.
  pyodide.pyimport("companion.datasets").fetch_all();
  const lines = [];
  pyodide.setStdout({ batched: (line) => lines.push(line) });
  pyodide.unpackArchive(await (await fetch(archive)).arrayBuffer(), "zip");
  const status = pyodide.runPython(`
import os, runpy, sys
sys.path.insert(0, os.path.abspath("tools"))
runpy.run_path("tests/site/in_pyodide.py")["main"]()`);
  postMessage([status, lines.join("\\n")]);
};
onunhandledrejection = ({ reason }) => postMessage([-1, `${reason.stack}`]);
"""
RUN_WORKER = """([code, archive]) => new Promise((resolve) => {
  const url = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  const worker = new Worker(url, { type: "module" });
  worker.onmessage = ({ data }) => resolve(data);
  worker.postMessage({ liveDirectory: `${location.origin}/_static/live`, archive });
})"""


def test_pinned_libraries_satisfy_requirements():
    for requirement in runtime.resolve_page_requirements(
        runtime.read_project_requirements()
    ):
        if pinned := runtime.PIN["packages"].get(canonicalize_name(requirement.name)):
            assert pinned in requirement.specifier, (
                f"{requirement} excludes Pyodide's {pinned}"
            )


def list_package_test_files():
    """Yield the name and path of each file in tests/ that tests `companion`."""
    directories = {"studies", *(path.name for path in (ROOT / "companion").iterdir())}
    for name, path in runtime.list_source_files(ROOT / "tests"):
        is_included = path.parent == ROOT / "tests" or name.split("/")[1] in directories
        if is_included and name not in EXCLUDED_MODULES:
            yield name, path


def test_skipped_and_sampled_tests_exist():
    sources = [
        path.read_text("utf8")
        for name, path in list_package_test_files()
        if name.endswith(".py")
    ]
    defined_names = re.findall(r"(?m)^def (test_\w+)", "\n".join(sources))
    listed_names = {name.partition("[")[0] for name in EXPECTED_SKIPS} | SAMPLED_TESTS
    assert listed_names - set(defined_names) == set()


def test_package_tests_pass_under_pyodide(shared_python, tmp_path):
    tools = tmp_path / "tools"
    install = [sys.executable, "-m", "uv", "pip", "install", "--target", tools]
    run_command(*install, "--python", sys.executable, *TEST_REQUIREMENTS, cwd=tmp_path)
    files = dict(runtime.list_source_files(tools))
    files.update(list_package_test_files())
    for name in ("README.md", "conftest.py", "tests/site/in_pyodide.py"):
        files[name] = ROOT / name
    files.update(runtime.list_source_files(ROOT / "companion"))
    archive = base64.b64encode(runtime.build_zip(files)).decode()

    # A worker of its own, which starts from this context's caches.
    with open_checked_tab(shared_python.context) as tab:
        tab.goto(EMPTY_PAGE)
        arguments = [WORKER_SCRIPT, f"data:;base64,{archive}"]
        status, report = tab.evaluate(RUN_WORKER, arguments)
    print(report)
    assert status == pytest.ExitCode.OK, report[-8000:]
