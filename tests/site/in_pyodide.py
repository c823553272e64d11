"""Run the package's tests and doctests under Pyodide, for test_live_package.py.

A test may be skipped there only if EXPECTED_SKIPS lists it.
"""

from itertools import groupby

import numpy as np
import pytest

NO_PROCESSES = "Pyodide has no subprocesses"
NO_SOCKETS = "Pyodide cannot listen on a socket"
OLD_SCIPY = "SciPy 1.14 has no stats.Normal or stats.Mixture"
SLOW_SIMULATION = "repeats code that other tests run here; `make test` checks its rates"
# The reason for each skip, by test function or by one case of it.
EXPECTED_SKIPS = {
    "test_t_test_does_not_import_pandas_stats_or_matplotlib": NO_PROCESSES,
    "test_only_use_style_changes_matplotlibs_settings": NO_PROCESSES,
    "test_importing_does_not_load_ipython": NO_PROCESSES,
    "test_long_loop_prints_bar_unless_disabled": NO_PROCESSES,
    "test_a_file_is_downloaded_once_and_quietly": NO_SOCKETS,
    "test_mirror_is_used_when_origin_fails": NO_SOCKETS,
    "test_custom_downloader_is_verified_and_can_be_removed": NO_SOCKETS,
    "test_failed_download_raises_and_leaves_no_file": NO_SOCKETS,
    "test_manually_cached_file_is_used_if_hash_matches": NO_SOCKETS,
    "test_files_go_to_the_users_cache_by_default": NO_SOCKETS,
    "test_pooch_is_imported_only_to_download_and_quietly_in_a_notebook": NO_SOCKETS,
    "test_spike_mass_matches_grid_posterior[rare narrow spike]": OLD_SCIPY,
    "test_newer_scipy_distributions_and_a_rare_narrow_component": OLD_SCIPY,
    "test_the_posterior_plot_takes_scipys_newer_distributions": OLD_SCIPY,
    "test_a_curve_takes_scipys_newer_distributions": OLD_SCIPY,
    "test_newer_scipy_distributions_are_written_in_words": OLD_SCIPY,
    "test_simulation_based_calibration": SLOW_SIMULATION,
    "test_cautious_interval_coverage_is_near_nominal": SLOW_SIMULATION,
    "test_simulated_ratings_and_counts_are_not_taken_for_summaries": SLOW_SIMULATION,
    "test_second_group_of_simulated_ratings_has_no_false_summary": SLOW_SIMULATION,
    "test_unusual_last_label_has_low_false_positive_rate": SLOW_SIMULATION,
    "test_polars_tables_are_paired_by_column_name": "the page has no Polars",
    "test_pymc_finds_the_same_posterior": "the page has no PyMC",
    "test_priors_with_poles_match_quadrature[prior1]": (
        "SciPy 1.14's beta.ppf takes over a minute to compute the expected value"
    ),
}
# `make test` runs every example and every case. These limits apply only here.
MAX_HYPOTHESIS_EXAMPLES = 10
MAX_CASES = 3  # of each of these slow functions
SAMPLED_TESTS = {
    "test_extreme_inputs_match_mpmath",
    "test_summary_of_simulated_ratings_is_detected",
    "test_hard_posteriors_match_mpmath",
    "test_hard_posteriors_match_quadrature",
    "test_longest_names_fit_before_and_after_resizing",
    "test_names_of_any_length_fit_callers_unstyled_axes",
    "test_peak_memory_is_under_100_mb_at_limits",
    "test_the_interval_for_d_holds_at_any_t",
    "test_under_a_wide_prior_the_default_gives_the_t_interval",
}

OPTIONS = [
    *("-q", "--tb=short", "--durations=15", "--capture=sys"),
    *("--doctest-modules", "--import-mode=importlib", "-p", "no:faulthandler"),
    *("-p", "no:cacheprovider"),
    *("-o", "markers=studies\npymc", "--ignore=tests/site", "--rootdir=."),
]


def get_skip_reason(test_name):
    function_name = test_name.partition("[")[0]
    return EXPECTED_SKIPS.get(test_name) or EXPECTED_SKIPS.get(function_name)


def sample_cases(items):
    """Yield `items`, less all but MAX_CASES evenly spaced cases of SAMPLED_TESTS."""
    for name, group in groupby(items, lambda item: item.name.partition("[")[0]):
        cases = list(group)
        if name in SAMPLED_TESTS and len(cases) > MAX_CASES:
            indices = np.linspace(0, len(cases) - 1, MAX_CASES).round()
            cases = [cases[int(index)] for index in indices]
        yield from cases


def limit_examples(test_function):
    """Lower max_examples. A profile cannot, as each test's @settings overrides it."""
    from hypothesis import is_hypothesis_test, settings

    if is_hypothesis_test(test_function):
        test_function._hypothesis_internal_use_settings = settings(
            test_function._hypothesis_internal_use_settings,
            max_examples=MAX_HYPOTHESIS_EXAMPLES,
        )


def fail_if_skipped(report):
    if report.skipped:
        report.outcome = "failed"
        report.longrepr = f"Skipped, but not in EXPECTED_SKIPS: {report.longrepr}"


class PyodidePlugin:
    def pytest_collection_modifyitems(self, items):
        items[:] = sample_cases(items)
        for item in items:
            limit_examples(getattr(item, "function", None))
            if reason := get_skip_reason(item.name):
                item.add_marker(pytest.mark.skip(reason))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item):
        report = yield
        if not get_skip_reason(item.name):
            fail_if_skipped(report)
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self):
        report = yield
        fail_if_skipped(report)
        return report


def main():
    import matplotlib

    matplotlib.use("agg")
    return int(pytest.main([*OPTIONS, "companion", "tests"], plugins=[PyodidePlugin()]))
