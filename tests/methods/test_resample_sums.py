from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from companion.methods import resample_sums as module


@pytest.mark.parametrize(
    ("n", "max_table_size", "block_size", "chunk_size"),
    [
        (7, 49, 1024, 256),  # from one table
        (7, 343, 1024, 256),
        (4, 10**6, 1024, 256),
        (7, 49, 3, 256),
        (7, 1, 1024, 4),  # in chunks
        (8, 1, 1024, 4),
        (9, 1, 1024, 2),
        (7, 1, 2, 3),
    ],
)
def test_resamples_are_multinomial_however_they_are_drawn(
    monkeypatch, n, max_table_size, block_size, chunk_size
):
    monkeypatch.setattr(module, "MAX_TABLE_SIZE", max_table_size)
    monkeypatch.setattr(module, "BLOCK_SIZE", block_size)
    monkeypatch.setattr(module, "CHUNK_SIZE", chunk_size)
    # Each decimal digit of a sum counts the times that one value was drawn.
    powers_of_ten = 10 ** np.arange(n)
    sums = module.resample_sums(powers_of_ten, 10_000, np.random.default_rng(1))
    counts = sums[:, None] // powers_of_ten % 10
    assert (counts.sum(axis=1) == n).all()
    assert np.cov(counts.T) == approx(np.eye(n) - 1 / n, abs=0.05)
    probabilities = np.append(
        stats.binom.pmf([0, 1, 2], n, 1 / n), stats.binom.sf(2, n, 1 / n)
    )
    for value_counts in counts.T:
        observed = np.bincount(np.minimum(value_counts, 3))
        assert stats.chisquare(observed, 10_000 * probabilities).pvalue > 1e-4


def test_a_seed_gives_the_same_sums_without_threads(monkeypatch):
    values = np.random.default_rng(0).normal(size=1000)
    threaded = module.resample_sums(values, 5001, np.random.default_rng(1))
    monkeypatch.setattr(module, "sys", SimpleNamespace(platform="emscripten"))
    single_threaded = module.resample_sums(values, 5001, np.random.default_rng(1))
    assert threaded.tolist() == single_threaded.tolist()
    assert np.unique(single_threaded).size == 5001  # so the two halves drew differently


def test_every_value_of_a_long_sample_is_drawn_equally_often():
    n, n_resamples = 2**15 + 1234, 400
    for selection in (slice(0, 100), slice(2**15 - 50, 2**15 + 50), slice(-100, None)):
        marked = np.zeros(n)
        marked[selection] = 1
        hits = module.resample_sums(marked, n_resamples, np.random.default_rng(1))
        assert stats.binomtest(int(hits.sum()), n * n_resamples, 100 / n).pvalue > 1e-3
        assert hits.var() == approx(100, rel=0.25)


@pytest.mark.parametrize("source", [np.random.PCG64, np.random.MT19937])
def test_full_chunk_draws_are_uniform_and_independent(source):
    n, rng = 600, np.random.Generator(source(1))
    values = rng.gamma(2, size=n)
    sums = module.resample_sums(values, 40_000, rng)
    z = (sums - values.sum()) / (values.std() * n**0.5)
    assert (z.mean(), z.var()) == approx((0, 1), abs=0.025)
    assert stats.skew(z) == approx(stats.skew(values) / n**0.5, abs=0.04)
    assert np.corrcoef(z[1:], z[:-1])[0, 1] == approx(0, abs=0.02)
    assert (module.resample_sums(np.ones(n), 1000, rng) == n).all()
