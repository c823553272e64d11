import numpy as np
import pytest
from pytest import approx
from scipy import stats

from companion import bootstrap, compare_methods, sign_test

X = np.random.default_rng(2).normal(5, 2, size=20).round(1)


def test_each_row_matches_direct_call_with_same_options():
    table = compare_methods(X, null=4, confidence_level=0.9, rng=7)
    assert table.index.name == "method"
    assert (
        table["estimates"].tolist()
        == ["mean"] * 5 + ["median", "pseudomedian"] + ["mean"] * 4
    )
    ends = table[["low", "high"]].apply(tuple, axis=1)

    t = stats.ttest_1samp(X, 4)
    assert table.loc["t", "pvalue"] == approx(t.pvalue)
    assert ends["t"] == approx(tuple(t.confidence_interval(0.9)))
    assert ends["sign test"] == sign_test(X, confidence_level=0.9).interval
    bca = bootstrap(X, method="bca", confidence_level=0.9, rng=7)
    assert ends["BCa bootstrap"] == bca.interval
    tests = table["pvalue"].dropna().index.tolist()
    assert tests == ["t", "sign test", "signed ranks", "sign flips", "likelihood"]


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_the_default_prior_is_wide_at_any_scale_and_declared(scale):
    table = compare_methods((X + 1000) * scale, rng=1)
    ends = table[["low", "high"]] / scale
    for row, tolerance in (("grid posterior", 0.001), ("MCMC", 0.1)):
        assert ends.loc[row].tolist() == approx(ends.loc["t"].tolist(), abs=tolerance)
        assert "prior norm(" in table.loc[row, "assumes"]


def test_prior_is_passed_to_both_bayesian_methods():
    table = compare_methods(X, prior=stats.norm(0, 0.1), rng=1)
    assert (table.loc[["grid posterior", "MCMC"], "high"] < 1).all()


def test_invalid_prior_raises():
    with pytest.raises(ValueError, match="prior must be"):
        compare_methods(X, prior=(0, 30))


def test_failing_method_gives_empty_row_with_error_message():
    table = compare_methods([1.0, 2.5, 4.0, 2.0], rng=1)
    refused = table[table["estimate"].isna()]
    assert [name.split()[-1] for name in refused.index] == ["bootstrap"] * 4
    assert refused["assumes"].str.startswith("refused: 4 values are too few").all()


@pytest.mark.parametrize("offset", [-3, 0, 1e20])
def test_no_p_value_is_displayed_as_zero(offset):
    table = compare_methods(X, null=-offset, rng=1)
    displayed = table[["pvalue"]].dropna().to_string(index=False, header=False)
    assert all(float(text) > 0 for text in displayed.split())
