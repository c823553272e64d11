"""Time every public function and plot from ten values to a million.

Run ``python -m tests.benchmarks.sizes``. The data are simulated.
"""

import io
import tempfile
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

import companion as c
from companion import plots
from tests.benchmarks.measuring import (
    format_duration,
    format_megabytes,
    measure_peak_memory,
    print_environment,
    print_table,
    time_call,
    time_interleaved,
)

SIZES = (10, 1000, 100_000, 1_000_000)
PRIOR = stats.norm(0, 30)
MEANS = np.linspace(-1, 1, 10_000)
# A tenth of the default number keeps this script short; time is proportional to it.
BOOTSTRAP = partial(c.bootstrap, n_resamples=1000, rng=1)
RESAMPLING = {
    f"`bootstrap`, {method}, 1,000 resamples": partial(BOOTSTRAP, method=method)
    for method in ("studentized", "percentile", "bca")
} | {"`sign_flip_test`": partial(c.sign_flip_test, rng=1)}


def simulate(n):
    return np.random.default_rng(n).normal(0.1, size=n)


def compute_signed_rank_interval(x):
    return c.signed_rank_test(x).interval


def make_long_table(x):
    """Two rows for each of n / 2 subjects."""
    rows = np.arange(len(x))
    return pd.DataFrame(
        {
            "subject": rows // 2,
            "time": np.where(rows % 2, "after", "before"),
            "value": x,
        }
    )


def make_method_jobs(x, directory):
    table, path, n = make_long_table(x), Path(directory) / "table.csv", len(x)
    table.to_csv(path, index=False)
    columns = {"value": "value", "subject": "subject", "condition": "time"}
    fit = c.sample_posterior(x, PRIOR, rng=1)
    return {
        "`read_table`, CSV of 3 columns": partial(c.read_table, path),
        "`paired`": partial(c.paired, x, x[::-1]),
        "`paired_by`": partial(
            c.paired_by, table, **columns, first="after", second="before"
        ),
        "`probability`": partial(c.probability, x > 0, given=x > -1),
        "`log_likelihood`, 10,000 means": partial(c.log_likelihood, x, MEANS, 1),
        "`profile_log_likelihood`, 10,000 means": partial(
            c.profile_log_likelihood, x, MEANS
        ),
        "`t_test`": lambda: c.t_test(x).cohens_d_interval,
        "`estimate_mean`": partial(c.estimate_mean, x),
        "`estimate_proportion`": partial(c.estimate_proportion, x > 0),
        "`estimate_agreement`": partial(
            c.estimate_agreement, c.paired(x, np.roll(x, 1))
        ),
        "`compute_bayes_factor`": partial(c.compute_bayes_factor, x),
        "`sign_test`": partial(c.sign_test, x),
        "`signed_rank_test`": partial(compute_signed_rank_interval, x),
        "`proportion_test`": partial(c.proportion_test, x > 0),
        "`equivalence_test`": partial(c.equivalence_test, x, -1, 1),
        "`prediction_interval`": partial(c.prediction_interval, x),
        "`log_scale`": partial(c.log_scale, np.exp(x)),
        "`likelihood_test`": partial(c.likelihood_test, x),
        **{name: partial(method, x) for name, method in RESAMPLING.items()},
        "`grid_posterior`": partial(c.grid_posterior, x, PRIOR),
        "`sample_posterior`": partial(c.sample_posterior, x, PRIOR, rng=1),
        "its `predict`, 10 data sets": partial(fit.predict, 10, rng=1),
        "`compare_methods`": partial(c.compare_methods, x, prior=PRIOR, rng=1),
        "`write_up`": partial(c.write_up, c.t_test(x)),
        "`power`": partial(c.power, n, n**-0.5, 1),
        "`sample_size_for_power`": partial(c.sample_size_for_power, 2.8 * n**-0.5, 1),
        "`sample_size_for_precision`": partial(
            c.sample_size_for_precision, 2 * n**-0.5, 1
        ),
    }


def render(plot, *data, **options):
    plot(*data, **options)
    plt.savefig(io.BytesIO(), format="png")
    plt.close()


def make_plot_jobs(x):
    normal = stats.norm()
    calls = {
        f"`plots.{name}`": (getattr(plots, name), x)
        for name in (
            "boxes",
            "histogram",
            "smooth_density",
            "quantiles",
            "ecdf",
            "checks",
            "estimate",
        )
    }
    calls |= {
        "`plots.estimate`, pairs": (plots.estimate, c.paired(x, x[::-1])),
        "`plots.estimate`, log scale": (plots.estimate, c.log_scale(np.exp(x))),
        "`plots.agreement`": (plots.agreement, c.paired(x, x[::-1])),
        "`plots.densities_at`": (plots.densities_at, x, normal),
        "`plots.intervals`": (plots.intervals, x - 2, x + 2, 0.1),
        "`plots.trace`": (plots.trace, x.reshape(2, -1)),
        "`plots.posterior`": (plots.posterior, c.grid_posterior(x, PRIOR)),
    }
    if len(x) == SIZES[0]:  # these never see the sample
        calls |= {
            "`plots.forest`": (plots.forest, c.compare_methods(x, prior=PRIOR, rng=1)),
            "`plots.curve`": (plots.curve, normal),
            "`plots.shade`": (plots.shade, normal, -1, 1),
        }
    return {name: partial(render, *call) for name, call in calls.items()}


def measure_seconds(job):
    """The median of several calls, unless one is long enough to trust."""
    first, _ = time_call(job)
    return first if first > 2 else time_interleaved(job, seconds=0.1, rounds=2)[0][0]


def measure_times():
    columns = []
    for n in SIZES:
        x = simulate(n)
        with tempfile.TemporaryDirectory() as directory:
            jobs = make_method_jobs(x, directory) | make_plot_jobs(x)
            columns.append(
                {
                    name: format_duration(measure_seconds(job))
                    for name, job in jobs.items()
                }
            )
    return [
        [name, *(column.get(name, "") for column in columns)] for name in columns[0]
    ]


def measure_memory():
    methods = RESAMPLING | {"`signed_rank_test`": compute_signed_rank_interval}
    for name, method in methods.items():
        peaks = [measure_peak_memory(partial(method, simulate(n))) for n in SIZES]
        yield name, *map(format_megabytes, peaks)


def main():
    plt.switch_backend("agg")
    plots.use_style()
    sizes = [f"n = {n:,}" for n in SIZES]
    print_table(["time", *sizes], measure_times())
    print_table(["peak memory beyond the data", *sizes], measure_memory())
    print_environment("numpy", "scipy", "pandas", "matplotlib", "arviz-stats")


if __name__ == "__main__":
    main()
