"""Time the estimates, effect sizes and adjustments beside pingouin and statsmodels.

``run.py`` includes these rows; this script prints them alone. Each pair of answers
must agree, or the run stops.
"""

import numpy as np
import pingouin
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import TTestPower
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.weightstats import DescrStatsW

import companion
from tests.benchmarks.measuring import (
    compare_with_fastest_peer,
    print_environment,
    print_table,
)

COLUMNS = ["job", "companion", "peer", "peer's figure", "speed-up"]


def simulate_sample(n):
    return np.random.default_rng(n).normal(2 * n**-0.5, size=n)


def measure_mean(n):
    x = simulate_sample(n)
    return compare_with_fastest_peer(
        f"`estimate_mean`, n = {n:,}",
        lambda: companion.estimate_mean(x).interval,
        {"statsmodels": lambda: DescrStatsW(x).tconfint_mean()},
    )


def measure_bayes_factor(n):
    x = simulate_sample(n)

    def run_pingouin():
        t = x.mean() / x.std(ddof=1) * n**0.5
        return [pingouin.bayesfactor_ttest(t, n, r=2**-0.5)]

    return compare_with_fastest_peer(
        f"`compute_bayes_factor`, n = {n:,}",
        lambda: [companion.compute_bayes_factor(x).bf10],
        {"pingouin": run_pingouin},
    )


def measure_rank_biserial(n):
    x = simulate_sample(n)
    return compare_with_fastest_peer(
        f"rank-biserial correlation, n = {n:,}",
        lambda: [companion.signed_rank_test(x).rank_biserial],
        {"pingouin": lambda: [pingouin.wilcoxon(x)["RBC"].item()]},
    )


def measure_noninferiority(n):
    x = simulate_sample(n)

    def run_companion():
        result = companion.equivalence_test(x, 0, np.inf)
        return result.pvalue, *result.interval

    def run_statsmodels():
        sample = DescrStatsW(x)
        interval = sample.tconfint_mean(alternative="larger")
        return sample.ttest_mean(0, "larger")[1], *interval

    return compare_with_fastest_peer(
        f"non-inferiority, with its interval, n = {n:,}",
        run_companion,
        {"statsmodels": run_statsmodels},
    )


def measure_wilson():
    return compare_with_fastest_peer(
        "`estimate_proportion`, from a count",
        lambda: companion.estimate_proportion(9, n=10).interval,
        {"statsmodels": lambda: proportion_confint(9, 10, method="wilson")},
    )


def measure_mcnemar():
    table = [[36, 12], [2, 0]]
    return compare_with_fastest_peer(
        "McNemar's test, from a table",
        lambda: [companion.proportion_test(table).pvalue],
        {"statsmodels": lambda: [mcnemar(table).pvalue]},
    )


def measure_adjustment(adjustment, peer_method):
    results = {n: companion.t_test(simulate_sample(n)) for n in range(20, 25)}
    pvalues = [result.pvalue for result in results.values()]

    def run_companion():
        comparison = companion.compare_outcomes(results, adjustment=adjustment)
        return list(comparison.adjusted_pvalues.values())

    return compare_with_fastest_peer(
        f"`compare_outcomes`, {adjustment}, 5 outcomes",
        run_companion,
        {
            "pingouin": lambda: pingouin.multicomp(pvalues, method=peer_method)[1],
            "statsmodels": lambda: multipletests(pvalues, method=peer_method)[1],
        },
    )


def measure_power_curve():
    sizes = np.arange(2, 102)
    return compare_with_fastest_peer(
        "`power`, 100 sizes",
        lambda: companion.power(sizes, 0.5, 1),
        {
            "statsmodels": lambda: TTestPower().power(0.5, sizes, 0.05),
            "pingouin": lambda: pingouin.power_ttest(0.5, sizes, contrast="paired"),
        },
    )


def measure_rows():
    for measure in (
        measure_mean,
        measure_bayes_factor,
        measure_rank_biserial,
        measure_noninferiority,
    ):
        yield from map(measure, (31, 1000, 100_000))
    yield measure_wilson()
    yield measure_mcnemar()
    yield measure_adjustment("holm", "holm")
    yield measure_adjustment("fdr", "fdr_bh")
    yield measure_power_curve()


if __name__ == "__main__":
    print_table(COLUMNS, measure_rows())
    print_environment("numpy", "scipy", "pingouin", "statsmodels")
