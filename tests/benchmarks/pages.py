"""Time each chapter in a fresh kernel, and the site's build.

Run ``python -m tests.benchmarks.pages`` on Linux, with the studies' data at hand.
"""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
from datetime import datetime
from functools import partial
from pathlib import Path

import nbformat

from tests.benchmarks.measuring import (
    format_duration,
    format_megabytes,
    print_environment,
    print_table,
    time_call,
)

ROOT = Path(__file__).resolve().parents[2]


def run_command(command):
    """Run a command, and return the peak memory of its largest process in bytes."""
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, cwd=ROOT, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {command}")
    return usage.ru_maxrss * 1024


def measure_notebook(name, path):
    """The middle of three runs: its cells, the whole process, and its memory."""
    jupyter = Path(sys.executable).with_name("jupyter-execute")
    runs = []
    for _ in range(3):
        seconds, peak = time_call(partial(run_command, [jupyter, "--inplace", path]))
        timestamps = [
            datetime.fromisoformat(timestamp)
            for cell in nbformat.read(path, 4).cells
            for timestamp in cell.metadata.get("execution", {}).values()
        ]
        runs.append(
            (seconds, (max(timestamps) - min(timestamps)).total_seconds(), peak)
        )
    seconds, cells, peak = sorted(runs)[1]
    return (
        name,
        format_duration(cells),
        format_duration(seconds),
        format_megabytes(peak),
    )


def main():
    compileall.compile_dir(ROOT / "companion", quiet=1)
    with tempfile.TemporaryDirectory() as directory:
        rows = [  # copied, since a chapter saves files beside itself
            measure_notebook(
                f"chapter {int(path.name[:2])}", shutil.copy(path, directory)
            )
            for path in sorted(ROOT.glob("tests/recorded/*.ipynb"))
        ]
        seconds, peak = time_call(
            partial(run_command, ["make", "book", f"BOOK_OUT={directory}"])
        )
        rows.append(
            ("`make book`", "", format_duration(seconds), format_megabytes(peak))
        )
    print_table(["job", "first cell to last", "whole process", "peak memory"], rows)
    print_environment("matplotlib", "jupyter-book")


if __name__ == "__main__":
    main()
