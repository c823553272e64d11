import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from companion import (
    compare_outcomes,
    compute_bayes_factor,
    equivalence_test,
    estimate_mean,
    from_summary,
    likelihood_test,
    proportion_test,
    sign_flip_test,
    sign_test,
    signed_rank_test,
    t_test,
    write_up,
)

MOOD, SLEEP = [2, 1, 3, 0, 2, 1], [1, 0, 2, -1, 1, 2]
RESULTS = {"mood": t_test(MOOD), "sleep": t_test(SLEEP)}


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([0, 0.2, 0.5, 0.7, 3]), min_size=1, max_size=8))
def test_adjustments_are_ordered_and_keep_the_order_of_pvalues(means):
    results = {i: t_test(from_summary(n=20, mean=m, sd=1)) for i, m in enumerate(means)}
    adjusted = np.array(
        [
            list(compare_outcomes(results, adjustment=name).adjusted_pvalues.values())
            for name in (None, "fdr", "holm", "bonferroni")
        ]
    )
    assert adjusted[0].tolist() == [result.pvalue for result in results.values()]
    assert (np.diff(adjusted, axis=0) >= -1e-15).all() and adjusted.max() <= 1
    assert (np.diff(adjusted[:, adjusted[0].argsort()]) >= 0).all()


def test_conclusion_follows_the_adjusted_pvalue():
    results = RESULTS | {"appetite": t_test(SLEEP, 1)}  # mood: p = 0.0172
    assert "after adjustment, no test was" in write_up(compare_outcomes(results))
    text = write_up(compare_outcomes(results, adjustment=None))
    assert "significant for mood, and not for sleep or appetite." in text
    assert "not adjusted for multiple testing" in text and "adjusted p" not in text


def test_results_without_a_pvalue_do_not_join_the_family():
    extra = {"age": estimate_mean(MOOD), "energy": compute_bayes_factor(MOOD)}
    comparison = compare_outcomes(RESULTS | extra)
    assert comparison.adjusted_pvalues == compare_outcomes(RESULTS).adjusted_pvalues
    assert math.isnan(comparison.to_frame().loc["age", "adjusted_pvalue"])
    text = write_up(comparison)
    assert "We tested 2 of 4 outcomes" in text and "BF10" in text
    assert "adjusted" not in repr(compare_outcomes(extra)) + write_up(
        compare_outcomes(extra)
    )


@pytest.mark.parametrize(
    ("result", "test"),
    [
        (sign_test(SLEEP), "exact sign test against 0"),
        (signed_rank_test(SLEEP, 1), "signed-rank test against 1"),
        (
            sign_flip_test(SLEEP, alternative="less"),
            "sign-flip test for a value below 0",
        ),
        (
            likelihood_test(SLEEP, method="asymptotic"),
            "asymptotic two-sided likelihood",
        ),
        (proportion_test([[36, 12], [2, 0]]), "McNemar test against 0"),
        (equivalence_test(SLEEP, -2, 2), "within the equivalence bounds of -2 to 2"),
    ],
)
def test_mixed_methods_are_each_named(result, test):
    comparison = compare_outcomes({"mood": RESULTS["mood"], "Slept well?": result})
    mood_text, _, other_text = write_up(comparison).partition('For "Slept well?", ')
    assert "one-sample t test" in mood_text and test in other_text
    row = comparison.to_frame().loc["Slept well?"]
    assert (row["estimate"], row["pvalue"]) == approx((result.estimate, result.pvalue))
    assert result.format_numbers()[0] in repr(comparison).splitlines()[-1]


def test_units_may_differ_by_outcome():
    text = write_up(compare_outcomes(RESULTS), unit={"sleep": "h"})
    assert "mean was 1.50 (" in text and "mean was 0.83 h (" in text


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: compare_outcomes({}), "results must be a dict"),
        (lambda: compare_outcomes(list(RESULTS.values())), "results must be a dict"),
        (lambda: compare_outcomes({"mood": MOOD}), r"results\['mood'\] must be"),
        (lambda: compare_outcomes({1: t_test(MOOD), "1": t_test(MOOD)}), "must differ"),
        (lambda: compare_outcomes(RESULTS, adjustment="BH"), "'bonferroni', 'fdr'"),
        (
            lambda: compare_outcomes(
                RESULTS | {"x": t_test(MOOD, confidence_level=0.9)}
            ),
            "different significance levels",
        ),
        (lambda: write_up(compare_outcomes(RESULTS), unit={"slep": "h"}), "'slep'"),
        (lambda: write_up(compare_outcomes(RESULTS), name="score"), "name='score'"),
        (lambda: write_up(RESULTS["mood"], unit={"mood": "h"}), "unit must be"),
    ],
)
def test_invalid_inputs_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
