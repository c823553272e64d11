"""Measure the page's peak memory as it reads CSV files of increasing size.

The results set MAX_FILE_BYTES in python.js. It reads /proc, so it needs Linux.
"""

import argparse
import tempfile

from playwright.sync_api import sync_playwright

from tests.site.bench_live import copy_site_with_pyodide, get_peak_megabytes, open_tab
from tests.support.live_page import (
    Cell,
    get_chapter_url,
    open_live_page,
    serve_directory,
)

# Simulated rows of about 30 bytes: an identifier, a group and three measurements.
ADD_FILE = """async (byteCount) => {
  const lines = ["id,group,before,after,age"];
  const draw = (digits) => (100 * Math.random()).toFixed(digits);
  const chunks = [];
  for (let size = 0, index = 0; size < byteCount; index += 1) {
    const group = index % 2 ? "control" : "treated";
    lines.push(`p${index},${group},${draw(2)},${draw(2)},${draw(0)}`);
    size += lines.at(-1).length + 1;
    if (lines.length < 10_000) continue;
    chunks.push(new Blob([lines.splice(0).join("\\n"), "\\n"]));
  }
  const { addFile } = await import("/_static/live/worker/python.js");
  addFile(new File([...chunks, lines.join("\\n")], "large.csv"));
}"""
ANALYSIS_CODE = """\
from companion import paired, plots, read_table, t_test
table = read_table("large.csv")
pairs = paired(table["after"], table["before"])
print(t_test(pairs))
plots.estimate(pairs);"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--megabytes", nargs="+", type=float, default=[0.01, 10, 25, 50]
    )
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as directory,
        serve_directory(copy_site_with_pyodide(directory)) as site_url,
        sync_playwright() as playwright,
        open_tab(playwright, f"{directory}/profile") as tab,
    ):
        open_live_page(tab, site_url + get_chapter_url("your-own-data"))
        cell = Cell(tab.locator(".live-work").last)
        cell.type(ANALYSIS_CODE)
        for megabytes in sorted(options.megabytes):  # as the peak never falls
            tab.evaluate(ADD_FILE, megabytes * 1e6)
            output = cell.run()
            assert "Ran in" in cell.status.text_content(), output
            print(f"{megabytes:6g} MB of CSV: peak {get_peak_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
