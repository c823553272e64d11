"""Timing, memory and Markdown tables for the benchmark scripts."""

import os
import platform
import re
import statistics
import time
import tracemalloc
from importlib.metadata import version
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose

os.environ["TQDM_DISABLE"] = "1"


def time_call(job):
    """Run ``job`` once; return the elapsed seconds and its result."""
    start = time.perf_counter()
    result = job()
    return time.perf_counter() - start, result


def time_interleaved(*jobs, seconds=1.0, rounds=3):
    """Return each job's median time and its result.

    The jobs are interleaved, so that load affects them equally. A short job is
    repeated within each round, as it would be in a simulation.
    """
    times, results = [[] for _ in jobs], [None for _ in jobs]
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            deadline = time.perf_counter() + seconds / rounds / len(jobs)
            while True:
                elapsed, results[index] = time_call(job)
                times[index].append(elapsed)
                if time.perf_counter() > deadline:
                    break
    return [statistics.median(elapsed) for elapsed in times], results


def measure_peak_memory(job):
    """Return the peak bytes that ``job`` allocates, including NumPy's arrays."""
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def format_two_digits(number):
    return f"{float(f'{number:.2g}'):,.10g}"


def format_duration(seconds):
    return (
        f"{format_two_digits(seconds)} s"
        if seconds >= 0.995
        else f"{format_two_digits(1000 * seconds)} ms"
    )


def format_megabytes(size):
    return f"{format_two_digits(size / 1e6)} MB"


def format_speed_up(ratio):
    """Round down, so that a speed-up is never overstated."""
    if ratio < 10:
        decimals = 1 if ratio > 1 else 2
        return f"{np.floor(10**decimals * ratio) / 10**decimals:.{decimals}f}×"
    return f"{int(ratio):,}×"


def format_row(job, peer, companion_seconds, peer_seconds):
    return (
        job,
        format_duration(companion_seconds),
        peer,
        format_duration(peer_seconds),
        format_speed_up(peer_seconds / companion_seconds),
    )


def compare_with_fastest_peer(job, run_companion, peers):
    """Time ``run_companion`` against ``peers``, whose results must match its prefix."""
    (time, *times), (result, *results) = time_interleaved(
        run_companion, *peers.values()
    )
    for peer_result in results:
        assert_allclose(result[: len(peer_result)], peer_result, rtol=1e-6)
    return format_row(job, list(peers)[np.argmin(times)], time, min(times))


def print_table(header, rows):
    """Print each row as soon as it is measured."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def print_environment(*packages):
    """Print the hardware and the versions of ``packages``."""
    details = Path("/proc/cpuinfo")
    match = details.exists() and re.search(r"model name\s*: (.*)", details.read_text())
    processor = match[1] if match else platform.processor()
    versions = ", ".join(f"{name} {version(name)}" for name in packages)
    print(
        f"Measured on {processor}, {os.cpu_count()} cores, {platform.system()} "
        f"{platform.machine()}; Python {platform.python_version()}, {versions}."
    )
