"""The sums of many resamples, drawn quickly and in little memory.

This gives what ``rng.choice(values, (n_resamples, n)).sum(axis=1)`` does, with fewer
random indices. One draw from a table of the sums of all ordered pairs is exactly two
independent draws from the values, and likewise for triples.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..progress import track_progress

MAX_TABLE_SIZE = 2**18  # above this, cache misses cost more than the saved indices
BLOCK_SIZE = 2**15  # look-ups in one batch, which fits in the CPU cache
CHUNK_SIZE = 256  # the index of a pair of values within a chunk then fits in 16 bits


def resample_sums(
    values: NDArray[Any], n_resamples: int, rng: np.random.Generator
) -> NDArray[Any]:
    """Return the sums of resamples drawn with replacement."""
    sums = np.zeros(n_resamples, values.dtype)
    add_sums = _add_from_table if values.size <= CHUNK_SIZE else _add_in_chunks
    add_sums(sums, values, rng)
    return sums


def create_bit_generator(rng: np.random.Generator) -> np.random.BitGenerator:
    """Return NumPy's fastest bit generator, seeded from ``rng``."""
    return np.random.SFC64(rng.integers(2**63, dtype=np.uint64))


def _add_from_table(
    sums: NDArray[Any], values: NDArray[Any], rng: np.random.Generator
) -> None:
    """Add resample sums to ``sums``, from one lookup table of a small sample."""
    n = values.size
    max_table_size = min(MAX_TABLE_SIZE, n * sums.size // 12)
    table, tuple_size = values, 1
    while table.size * n <= max_table_size and tuple_size < n:
        table, tuple_size = np.add.outer(table, values).ravel(), tuple_size + 1

    lookup_count, remainder = divmod(n, tuple_size)
    row_count = BLOCK_SIZE // lookup_count
    for start in track_progress(range(0, sums.size, row_count)):
        block = sums[start : start + row_count]
        for source, size in (table, lookup_count), (values, remainder):
            indices = rng.integers(source.size, size=(block.size, size), dtype=np.intp)
            drawn = source.take(indices)
            block += np.einsum("ij->i", drawn)  # sum(axis=1), but quick on short rows


def _add_in_chunks(
    sums: NDArray[Any], values: NDArray[Any], rng: np.random.Generator
) -> None:
    """Add resample sums to ``sums``, one chunk of a large sample at a time.

    Two threads each have half of ``sums`` and a generator, so a seed fixes the result.
    """
    n, halves = values.size, np.array_split(sums, 2)
    remaining_counts = [np.full(half.size, n) for half in halves]
    generators = [np.random.Generator(create_bit_generator(rng)) for _ in halves]
    with ThreadPoolExecutor(2) as pool:
        has_threads = sys.platform != "emscripten"
        map_function: Any = pool.map if has_threads else map
        for chunk_start in track_progress(range(0, n, CHUNK_SIZE)):
            chunk = values[chunk_start : chunk_start + CHUNK_SIZE]
            table = np.add.outer(chunk, chunk).ravel()
            add_chunk = partial(
                _add_chunk, chunk, table, chunk.size / (n - chunk_start)
            )
            list(map_function(add_chunk, halves, remaining_counts, generators))


def _add_chunk(
    chunk: NDArray[Any],
    table: NDArray[Any],
    probability: float,
    sums: NDArray[Any],
    remaining_counts: NDArray[Any],
    rng: np.random.Generator,
) -> None:
    """Draw each resample's binomial count of values in ``chunk``, and add them."""
    draw_counts = rng.binomial(remaining_counts, probability).astype(np.intp)
    remaining_counts -= draw_counts
    # Values are drawn in pairs below, so an odd count needs one single draw.
    sums += (draw_counts & 1) * rng.choice(chunk, sums.size)

    row_count = 8 * BLOCK_SIZE // CHUNK_SIZE  # large, to reduce GIL contention
    for start in range(0, sums.size, row_count):
        pair_counts = draw_counts[start : start + row_count] // 2
        ends = pair_counts.cumsum()
        if table.size == 2**16:
            bits = rng.bit_generator.random_raw(ends[-1] // 4 + 1)
            indices = bits.view(np.uint16)[: ends[-1]]
        else:
            indices = rng.integers(table.size, size=ends[-1], dtype=np.intp)
        nonempty_rows = np.flatnonzero(pair_counts)  # reduceat cannot sum an empty run
        sums[start + nonempty_rows] += np.add.reduceat(
            table.take(indices), (ends - pair_counts)[nonempty_rows]
        )
