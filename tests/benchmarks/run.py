"""Time companion beside its peers, on the same data: ``make bench``.

Every pair of answers must agree, or the run stops.
"""

import os
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import pingouin
from numpy.testing import assert_allclose
from scipy import stats

from companion import (
    bootstrap,
    datasets,
    diagnose,
    equivalence_test,
    paired,
    proportion_test,
    sample_posterior,
    sign_flip_test,
    signed_rank_test,
    t_test,
)
from tests.benchmarks.estimates import COLUMNS, measure_rows
from tests.benchmarks.measuring import (
    compare_with_fastest_peer,
    format_duration,
    format_row,
    format_speed_up,
    format_two_digits,
    print_environment,
    print_table,
    time_call,
    time_interleaved,
)

BOOK = Path(__file__).parents[2] / "book"
RESAMPLES = 10_000
BATCHES = (10, 30, 100, 300, 1000, 3000, RESAMPLES)


def load_range_shifts():
    return datasets.range_shifts()["shift"].to_numpy()


def get_sample(n):
    """Real data where the book has a sample of that size, and simulated otherwise."""
    if n == 31:
        return load_range_shifts()
    if n == 675:
        return datasets.mens_heights()["height"].to_numpy()
    return np.random.default_rng(n).gamma(4, size=n)


def run_scipy_bootstrap(x, method, batch):
    return stats.bootstrap(
        (x,), np.mean, n_resamples=RESAMPLES, method=method, batch=batch, rng=1
    )


def measure_bootstrap():
    for n in (31, 400, 675, 2000, 20_000):
        x = get_sample(n)
        (studentized,), _ = time_interleaved(partial(bootstrap, x, rng=2))
        cells = [f"{n:,}", format_duration(studentized)]
        for name in ("percentile", "BCa"):
            run_companion = partial(bootstrap, x, method=name.lower(), rng=2)
            run_scipy = partial(run_scipy_bootstrap, x, name)
            batches = [batch for batch in BATCHES if batch * n < 10**7]
            trials, _ = time_interleaved(
                *(partial(run_scipy, b) for b in batches), rounds=2
            )
            times, (actual, expected) = time_interleaved(
                run_companion, partial(run_scipy, batches[np.argmin(trials)])
            )
            # Each end has a Monte Carlo error of about 0.03 standard errors.
            tolerance = 0.15 * expected.standard_error
            assert_allclose(actual.interval, expected.confidence_interval, 0, tolerance)
            cells += [format_duration(times[0]), format_speed_up(times[1] / times[0])]
        yield cells


def measure_signed_rank(n):
    x = np.random.default_rng(n).normal(n**-0.5, size=n)
    options = (
        {"method": "exact"} if n <= 100 else {"method": "approx", "correction": True}
    )
    return compare_with_fastest_peer(
        f"signed ranks, p-value, n = {n:,}",
        lambda: [signed_rank_test(x).pvalue],
        {
            "SciPy": lambda: [stats.wilcoxon(x, **options).pvalue],
            "pingouin": lambda: [pingouin.wilcoxon(x, **options)["p_val"].item()],
        },
    )


def measure_proportion(n):
    is_yes = np.random.default_rng(n).random(n) < 0.3

    def run_companion():
        result = proportion_test(is_yes, 0.3)
        return result.pvalue, *result.interval

    def run_scipy():
        result = stats.binomtest(is_yes.sum(), n, 0.3)
        return result.pvalue, *result.proportion_ci()

    return compare_with_fastest_peer(
        f"proportion, n = {n:,}", run_companion, {"SciPy": run_scipy}
    )


def measure_equivalence(n):
    x, bound = np.random.default_rng(n).normal(size=n), 2 * n**-0.5

    def two_t_tests():
        above = stats.ttest_1samp(x, -bound, alternative="greater")
        below = stats.ttest_1samp(x, bound, alternative="less")
        return [max(above.pvalue, below.pvalue)]

    return compare_with_fastest_peer(
        f"equivalence, n = {n:,}",
        lambda: [equivalence_test(x, -bound, bound).pvalue],
        {
            "SciPy, two t tests": two_t_tests,
            "pingouin": lambda: [pingouin.tost(x, 0 * x, bound, True)["pval"].item()],
        },
    )


def run_scipy_sign_flips(x, n_resamples):
    return stats.permutation_test(
        (x,), np.mean, permutation_type="samples", n_resamples=n_resamples, rng=1
    )


def measure_sign_flips():
    peer = "SciPy `permutation_test`"
    rats = datasets.rats()
    x = paired(rats["after_help"], rats["after_no_help"]).differences
    times, answers = time_interleaved(
        partial(sign_flip_test, x), partial(run_scipy_sign_flips, x, np.inf)
    )
    assert_allclose(*(answer.pvalue for answer in answers))
    yield format_row("exact sign flips, 19 rats", peer, *times)

    x = np.random.default_rng(40).normal(0.2, size=40)
    (time,), (exact,) = time_interleaved(partial(sign_flip_test, x))
    assert exact.exact
    assert_allclose(exact.pvalue, run_scipy_sign_flips(x, 99_999).pvalue, atol=0.01)
    yield "exact sign flips, n = 40", format_duration(time), "none", "", ""

    for n in (675, 10_000):
        x = get_sample(n)
        # A null near the mean gives a p-value large enough to compare.
        x = x - x.mean() + 1.5 * stats.sem(x)
        times, answers = time_interleaved(
            partial(sign_flip_test, x, rng=2), partial(run_scipy_sign_flips, x, 9999)
        )
        assert_allclose(*(answer.pvalue for answer in answers), atol=0.025)
        yield format_row(f"9,999 random sign flips, n = {n:,}", peer, *times)


def time_sampler(x, prior, seed):
    """Seconds spent on everything but the diagnostics, and the draws."""
    diagnostic_seconds = []

    def timed_diagnose(chains):
        seconds, diagnostics = time_call(partial(diagnose, chains))
        diagnostic_seconds.append(seconds)
        return diagnostics

    with mock.patch("companion.mcmc.posterior.diagnose", timed_diagnose):
        seconds, result = time_call(partial(sample_posterior, x, prior, rng=seed))
    return seconds - sum(diagnostic_seconds), result.draws


def compute_ess_per_second(seconds, draws):
    """Effective draws a second, of whichever parameter has fewer."""
    diagnostics = [diagnose(draws[name]) for name in ("mean", "sd")]
    assert all(each.r_hat < 1.01 for each in diagnostics)
    return min(each.ess for each in diagnostics) / seconds


def measure_mcmc():
    import nutpie
    import pymc as pm

    x, prior = load_range_shifts(), stats.norm(0, 30)
    with pm.Model() as model:  # with our default prior for the SD
        sd = pm.Deterministic("sd", pm.math.exp(pm.Flat("log_sd")))
        pm.Normal("x", pm.Normal("mean", 0, 30), sd, observed=x)
    compiled = nutpie.compile_pymc_model(model)
    rates = []
    for seed in range(1, 10):
        seconds, draws = time_sampler(x, prior, seed)
        run = partial(nutpie.sample, compiled, seed=seed, progress_bar=False)
        nutpie_seconds, fit = time_call(run)
        for name in ("mean", "sd"):
            assert_allclose(draws[name].mean(), fit.posterior[name].mean(), atol=0.4)
        rates.append(
            [
                compute_ess_per_second(seconds, draws),
                compute_ess_per_second(nutpie_seconds, fit.posterior),
            ]
        )
    companion_rate, nutpie_rate = np.median(rates, axis=0)
    return (
        "MCMC, effective draws a second",
        format_two_digits(companion_rate),
        "nutpie, compiled",
        format_two_digits(nutpie_rate),
        format_speed_up(companion_rate / nutpie_rate),
    )


def measure_t_test():
    x = load_range_shifts()

    def run_companion():
        result = t_test(x)
        return result.pvalue, result.interval, result.cohens_d_interval

    times, ((pvalue, interval, _), expected) = time_interleaved(
        run_companion, partial(pingouin.ttest, x, 0)
    )
    assert_allclose(pvalue, expected["p_val"].item())
    assert_allclose(interval, expected["CI95"].item(), atol=0.005)
    return format_row("`t_test` with both intervals", "pingouin", *times)


def run_in_subprocess(code, bytecode):
    """Run code on the range shifts in a new Python; return the number it prints."""
    command = [
        sys.executable,
        "-W",
        "ignore",
        "-c",
        f"x = {load_range_shifts().tolist()}\n{code}",
    ]
    # Both sides keep their compiled bytecode, as they do on a reader's machine.
    settings = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
    printed = subprocess.check_output(
        command, cwd=BOOK, env=os.environ | settings, text=True
    )
    return float(printed.split()[-1])


def measure_cold_start(job, peer, companion_code, peer_code, **tolerance):
    # The median of three leaves out a first run that fills the caches.
    with tempfile.TemporaryDirectory() as bytecode:
        jobs = (
            partial(run_in_subprocess, code, bytecode)
            for code in (companion_code, peer_code)
        )
        times, answers = time_interleaved(*jobs, seconds=0)
    assert_allclose(*answers, **tolerance)
    return format_row(f"fresh process to {job}", peer, *times)


COMPANION_POSTERIOR = """
from scipy import stats
from companion import sample_posterior
fit = sample_posterior(x, stats.norm(0, 30), stats.t(3, 0, 38.7), rng=1)
print(fit.summary().loc["mean", "mean"])
"""
PYMC_POSTERIOR = """
from pymc_model import normal_model, pm
with normal_model(x):
    fit = pm.sample(nuts_sampler="nutpie", random_seed=1, progressbar=False)
print(pm.stats.summary(fit).loc["mean", "mean"])
"""
COMPANION_T = "from companion import t_test; print(t_test(x).statistic)"
PINGOUIN_T = "import pingouin; print(pingouin.ttest(x, 0)['T'].item())"


def measure_other_methods():
    yield measure_t_test()
    for job in measure_signed_rank, measure_proportion, measure_equivalence:
        yield from map(job, (31, 100, 1000, 100_000))
    yield from measure_sign_flips()
    yield measure_mcmc()
    programs = COMPANION_POSTERIOR, PYMC_POSTERIOR
    yield measure_cold_start(
        "a posterior summary", "PyMC with nutpie", *programs, atol=0.5
    )
    yield measure_cold_start("a `t_test`", "pingouin", COMPANION_T, PINGOUIN_T)


def main():
    warnings.filterwarnings("ignore", "PyTensor could not link")
    columns = [
        "bootstrap, n",
        "studentized",
        "percentile",
        "speed-up",
        "BCa",
        "speed-up",
    ]
    print_table(columns, measure_bootstrap())
    print_table(COLUMNS, measure_other_methods())
    print_table(COLUMNS, measure_rows())
    print_environment(
        "numpy", "scipy", "arviz-stats", "pymc", "nutpie", "pingouin", "statsmodels"
    )


if __name__ == "__main__":
    main()
