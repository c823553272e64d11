"""Estimates, effect sizes and agreement against the output of tests/r/paired.R."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import companion

DIRECTORY = Path(__file__).parent
TABLE = pd.read_csv(DIRECTORY / "paired.csv").join(
    pd.read_csv(DIRECTORY / "samples.csv"), on="sample_index"
)
ROWS = list(TABLE.itertuples())
REPLICATES = list(pd.read_csv(DIRECTORY / "replicates.csv").itertuples())

every_sample = pytest.mark.parametrize(
    "reference", ROWS, ids=lambda reference: str(reference.sample_index)
)


def parse_values(text):
    return np.array(text.split(), float)


def approx_tuple(*expected):
    return approx(expected, rel=1e-8, abs=1e-8)


def assert_limits_match(result, reference):
    assert result.interval == approx_tuple(reference.lower_limit, reference.upper_limit)
    margins = np.array([-reference.limit_margin, reference.limit_margin])
    assert result.lower_limit_interval == approx_tuple(*reference.lower_limit + margins)
    assert result.upper_limit_interval == approx_tuple(*reference.upper_limit + margins)


@every_sample
def test_paired_estimates_match_r(reference):
    x, y = parse_values(reference.x), parse_values(reference.y)
    pairs = companion.paired(x, y)
    assert (
        companion.t_test(x, reference.null).hedges_g,
        companion.signed_rank_test(x, reference.null).rank_biserial,
        companion.t_test(pairs).correlation,
    ) == approx_tuple(
        reference.hedges_g, reference.rank_biserial, reference.correlation
    )

    # R's integration has a relative tolerance of about 1e-4.
    bayes = companion.compute_bayes_factor(
        x, reference.null, prior_scale=reference.prior_scale
    )
    assert bayes.log_bf10 == approx(reference.log_bf10, abs=2e-4)

    mean = companion.estimate_mean(pairs, confidence_level=reference.level)
    agreement = companion.estimate_agreement(pairs, confidence_level=reference.level)
    assert (
        mean.interval
        == agreement.bias_interval
        == approx_tuple(reference.bias_low, reference.bias_high)
    )
    assert agreement.slope_interval == approx_tuple(
        reference.slope_low, reference.slope_high
    )
    assert_limits_match(agreement, reference)


@every_sample
def test_proportions_match_r(reference):
    x, y = parse_values(reference.x) > 0, parse_values(reference.y) > 0
    single = companion.estimate_proportion(x, confidence_level=reference.level)
    assert single.interval == approx_tuple(reference.wilson_low, reference.wilson_high)
    for data in companion.paired(x, y), pd.crosstab(x, y):
        difference = companion.estimate_proportion(
            data, confidence_level=reference.level
        )
        assert difference.interval == approx_tuple(
            reference.newcombe_low, reference.newcombe_high
        )
        test = companion.proportion_test(data, alternative=reference.alternative)
        assert test.pvalue == approx(reference.mcnemar_p, rel=1e-8, abs=0)


@pytest.mark.parametrize("adjustment", ["holm", "bonferroni", "fdr"])
def test_adjusted_pvalues_match_r(adjustment):
    for _, family in TABLE.groupby(TABLE["sample_index"] // 7):
        results = {
            reference.Index: companion.t_test(
                parse_values(reference.x),
                reference.null,
                alternative=reference.alternative,
            )
            for reference in family.itertuples()
        }
        table = companion.compare_outcomes(results, adjustment=adjustment).to_frame()
        expected = approx(family[adjustment].tolist(), rel=1e-8, abs=0)
        assert table["adjusted_pvalue"].tolist() == expected


@pytest.mark.parametrize(
    "reference", REPLICATES, ids=lambda reference: str(reference.Index)
)
def test_agreement_with_replicates(reference):
    parts = []
    for method in "first", "second":
        counts = parse_values(getattr(reference, f"{method}_counts")).astype(np.intp)
        subjects = np.repeat(np.arange(counts.size), counts)
        values = parse_values(getattr(reference, method))
        parts.append(pd.DataFrame({"id": subjects, "method": method, "value": values}))
    pairs = companion.paired_by(
        pd.concat(parts, ignore_index=True).sample(frac=1, random_state=1),
        value="value",
        subject="id",
        condition="method",
        first="first",
        second="second",
        repeats="mean",
    )
    assert_limits_match(companion.estimate_agreement(pairs), reference)
