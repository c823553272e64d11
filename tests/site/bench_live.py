"""Time Run to result in the page, beside a plain Pyodide worker, and measure memory.

`make bench-page` runs it with the defaults. It reads /proc, so it needs Linux.
"""

import argparse
import contextlib
import json
import re
import shutil
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import psutil
from playwright.sync_api import sync_playwright

from booktools import runtime
from booktools.sphinx_ext import live
from tests.support.live_page import (
    TIMEOUT_MS,
    Cell,
    StaticFileHandler,
    get_chapter_url,
    open_live_page,
    serve_directory,
)
from tests.support.site import SITE

READING_TIME_MS = 30_000
EXERCISE_CODE = "from companion import t_test\nprint(t_test([1, 2, 4, 8]))"
# Playwright's request routing would disable the HTTP cache.
LOOPBACK_ONLY_ARGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
]

# It only imports the libraries: it runs none of the chapter's cells.
PLAIN_WORKER = f"""
const {{ loadPyodide }} = await import(`${{origin}}/_static/live/pyodide/pyodide.mjs`);
const pyodide = await loadPyodide({{ packages: {list(runtime.LIBRARIES)} }});
postMessage(pyodide.runPython(
  "import numpy, scipy.stats, pandas, matplotlib.pyplot, IPython; 1 + 1"
));
"""
TIME_WORKER = """(code) => new Promise((resolve, reject) => {
  const startTime = performance.now();
  const url = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  window.plainWorker = new Worker(url, { type: "module" });
  plainWorker.onmessage = () => resolve(performance.now() - startTime);
  plainWorker.onerror = ({ message }) => reject(message);
})"""
# From the click until the output is in the page and the button is enabled again.
TIME_RUN = """(button) => new Promise((resolve) => {
  const startTime = performance.now();
  button.click();
  new MutationObserver(() => setTimeout(() => resolve(performance.now() - startTime)))
    .observe(button, { attributes: true });
})"""


class Measurement(NamedTuple):
    seconds: float
    peak_megabytes: float


class CachingHandler(StaticFileHandler):
    """Send the caching header that Pyodide's CDN sends."""

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=31536000")
        super().end_headers()


def copy_site_with_pyodide(directory):
    """Copy the site, and add every file that either worker loads."""
    site = shutil.copytree(SITE, Path(directory, "site"))
    live.write_runtime(site / "_static/live", offline=True)
    version = runtime.PIN["version"]
    lock = runtime.fetch_pyodide_file(version, "pyodide-lock.json", None)
    backend = json.loads(lock.read_text("utf8"))["packages"]["matplotlib-pyodide"]
    wheel = runtime.fetch_pyodide_file(version, backend["file_name"], backend["sha256"])
    for path in (lock, wheel):
        shutil.copy(path, site / "_static/live/pyodide")
    return site


@contextlib.contextmanager
def open_tab(playwright, profile_directory):
    """Start Chromium with a persistent profile, and yield a tab."""
    with playwright.chromium.launch_persistent_context(
        profile_directory,
        executable_path=shutil.which("chromium"),
        args=LOOPBACK_ONLY_ARGS,
    ) as context:
        context.set_default_timeout(TIMEOUT_MS)
        tab = context.new_page()
        tab.wait_for_timeout(1000)  # for the browser's own start-up
        yield tab


def get_peak_megabytes():
    """Return the highest peak resident set size of this process's renderers."""
    kibibytes = [0]
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error, OSError):  # it has just exited
            if "--type=renderer" in " ".join(process.cmdline()):
                status = Path(f"/proc/{process.pid}/status").read_text()
                kibibytes.append(int(re.search(r"VmHWM:\s*(\d+)", status)[1]))
    return max(kibibytes) * 1024 / 1e6


def measure_plain_worker(playwright, url):
    """Yield a measurement for a first visit, and then for a later one."""
    with tempfile.TemporaryDirectory() as profile_directory:
        for _ in range(2):
            with open_tab(playwright, profile_directory) as tab:
                open_live_page(tab, url)
                milliseconds = tab.evaluate(TIME_WORKER, PLAIN_WORKER)
                yield Measurement(milliseconds / 1000, get_peak_megabytes())


def measure_cell(playwright, url, cell_name):
    """Yield measurements: first visit, later visit, later visit after reading."""
    with tempfile.TemporaryDirectory() as profile_directory:
        for visit_index, delay_ms in enumerate([0, 0, READING_TIME_MS]):
            with open_tab(playwright, profile_directory) as tab:
                open_live_page(tab, url)
                cell = Cell(tab.locator(".live-cell").first)
                if cell_name == "last exercise":
                    cell = Cell(tab.locator(".live-work").last)
                    if visit_index == 0:  # later visits restore it as saved work
                        cell.type(EXERCISE_CODE)
                tab.wait_for_timeout(delay_ms)
                milliseconds = cell.element.locator(".live-run").evaluate(TIME_RUN)
                assert "Ran in" in cell.status.text_content(), cell.element.inner_text()
                measurement = Measurement(milliseconds / 1000, get_peak_megabytes())
                if visit_index == 0:  # the reader stays, and bytecode is saved
                    tab.wait_for_timeout(10_000)
                yield measurement


def print_table(pairs_by_case):
    print(f"{'':56} page    plain  speed-up   peak MB: page  plain")
    for case, pairs in pairs_by_case.items():
        page, plain = (
            Measurement(*map(statistics.median, zip(*side, strict=True)))
            for side in zip(*pairs, strict=True)
        )
        speedup = statistics.median(b.seconds / a.seconds for a, b in pairs)
        print(
            f"{case:54}{page.seconds:6.2f} s {plain.seconds:5.1f} s {speedup:8.2f}x"
            f"{page.peak_megabytes:16.0f} {plain.peak_megabytes:6.0f}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chapters", nargs="+", default=["uphill", "normal-model"])
    cell_names = ["first cell", "last exercise"]
    parser.add_argument("--cells", nargs="+", choices=cell_names, default=cell_names)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    pairs_by_case = defaultdict(list)
    with (
        tempfile.TemporaryDirectory() as directory,
        serve_directory(copy_site_with_pyodide(directory), CachingHandler) as site_url,
        sync_playwright() as playwright,
    ):
        for _ in range(options.rounds):
            # This page has no cells, so it starts no worker of its own.
            first, later = measure_plain_worker(
                playwright, f"{site_url}/book/reference/glossary.html"
            )
            baselines = {"first visit": first, "at once": later, "after 30 s": later}
            for name in options.chapters:
                for cell_name in options.cells:
                    results = measure_cell(
                        playwright, site_url + get_chapter_url(name), cell_name
                    )
                    for when, result in zip(baselines, list(results), strict=True):
                        case = f"{name}, {cell_name}, {when}"
                        pairs_by_case[case].append((result, baselines[when]))
    print(f"Run to result, median of {options.rounds} rounds")
    print_table(pairs_by_case)


if __name__ == "__main__":
    main()
