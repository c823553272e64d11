"""How many times as long as pandas.read_csv does read_table take? Simulated files.

Run with ``python -m tests.benchmarks.reading``. pandas is told what it needs to know.
"""

import csv
import tempfile
import time
import timeit
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from companion import read_table
from tests.benchmarks.measuring import (
    format_duration,
    format_megabytes,
    measure_peak_memory,
    print_environment,
    print_table,
)

rng = np.random.default_rng(0)
ROWS = 40_000, 200_000, 1_000_000
COLUMNS = (3_000,)


def generate_long_files(n):
    """The name of each kind of file, its text and pandas' options for it."""
    numbers = pd.DataFrame(rng.normal(70, 9, (n, 3)), columns=[*"xyz"])
    write = partial(pd.DataFrame.to_csv, index=False)
    rounded = numbers.round(2)
    yield "numbers", write(rounded), {}
    yield "numbers of 17 digits", write(numbers), {}
    labelled = rounded.assign(x=[f"P{i}" for i in range(n)])
    labelled["y"] = rng.choice(["low", "high"], n)
    yield "labels, Windows line ends", write(labelled, lineterminator="\r\n"), {}
    quoted = labelled.replace({"y": {"low": "low, late"}})
    yield "quoted", write(quoted, quoting=csv.QUOTE_NONNUMERIC), {}
    coded = rounded.assign(x=[f"{i:07}" for i in range(n)])
    yield "identifiers such as 007", write(coded), {"dtype": {"x": str}}
    noted = labelled.assign(note=np.where(rounded["x"] > 80, "late, then\nill", ""))
    yield "notes of two lines", write(noted), {}
    yield "separated by spaces", write(rounded, sep=" "), {"sep": r"\s+"}
    aligned = "".join(f"{x:9}{y:9}{z:9}\n" for x, y, z in ["xyz", *rounded.values])
    yield "aligned with spaces", aligned, {"sep": r"\s+"}
    labelled.loc[::50, "z"] = np.nan
    style = {"sep": ";", "decimal": ","}
    text = write(labelled, na_rep="n/a", **style)
    text = "A title\n\n" + text.replace("00;", "00; ").replace("77\n", "77\n\n")
    yield "untidy", text, style | {"skiprows": 2}


def generate_wide_files(n):
    table = pd.DataFrame(rng.normal(70, 9, (20, n)).round(2)).add_prefix("x")
    yield "numbers", table.to_csv(index=False), {}
    yield "labels", table.gt(70).replace({True: "AA", False: "AB"}).to_csv(), {}
    yield "quoted", table.to_csv(quoting=csv.QUOTE_ALL), {}
    yield "separated by spaces", table.to_csv(index=False, sep=" "), {"sep": r"\s+"}
    style = {"sep": ";", "decimal": ","}
    text = table.mask(table > 90).to_csv(na_rep="-", **style)
    yield "untidy", "A title\n\n" + text, style | {"skiprows": 2, "na_values": "-"}


def measure_cpu_seconds(*jobs, rounds):
    """Each job's least CPU time. They take turns, so that noise reaches them all."""
    once = partial(timeit.timeit, timer=time.process_time, number=1)
    return np.min([[once(job) for job in jobs] for _ in range(rounds)], axis=0)


def compare_with_pandas(path, files, sizes):
    cells_by_name = {}
    for n in sizes:
        for name, text, options in files(n):
            path.write_bytes(text.encode())
            jobs = partial(read_table, path), partial(pd.read_csv, path, **options)
            companion_seconds, pandas_seconds = measure_cpu_seconds(
                *jobs, rounds=10 if n in ROWS[:2] else 3
            )
            memory = measure_peak_memory(jobs[0]) / len(text)
            ratio = companion_seconds / pandas_seconds
            duration = format_duration(companion_seconds)
            cell = f"{ratio:.1f} ({duration}, {memory:.0f} × its size)"
            cells_by_name.setdefault(name, []).append(cell)
    return ([name, *cells] for name, cells in cells_by_name.items())


def measure_oversized_files(path):
    def read_oversized():
        with suppress(ValueError):
            read_table(path)
            raise AssertionError("The file was read.")

    for name, row in ("commas", b"1,2,3\n"), ("spaces", b"1 2 3\n"):
        path.write_bytes(row * 12_000_000)
        elapsed = measure_cpu_seconds(read_oversized, rounds=1)[0]
        yield (
            name,
            format_duration(elapsed),
            format_megabytes(measure_peak_memory(read_oversized)),
        )


if __name__ == "__main__":
    print_environment("pandas")
    print(
        "Times as long as pandas (with the time, and the memory that Python traces)\n"
    )
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "data.csv")
        header = ["3 columns", *(f"{n:,} rows" for n in ROWS)]
        print_table(header, compare_with_pandas(path, generate_long_files, ROWS))
        header = ["20 rows", *(f"{n:,} columns" for n in COLUMNS)]
        print_table(header, compare_with_pandas(path, generate_wide_files, COLUMNS))
        print_table(
            ["36 million cells", "refused in", "memory"], measure_oversized_files(path)
        )
