import pytest
from pytest import approx

from companion import compare_methods, from_summary, log_scale, plots, t_test

PUBLISHED = from_summary(n=130, mean=98.25, sd=0.73)


def test_t_test_of_summary_matches_r():
    result = t_test(PUBLISHED, 98.6)  # R: pt
    assert (result.statistic, result.pvalue) == approx((-5.466595, 2.284281e-07), 1e-6)
    assert (result.n, result.sd) == (130, approx(0.73))


def test_compare_methods_reports_methods_that_need_values():
    table = compare_methods(PUBLISHED, 98.6, rng=1)
    supported = table.dropna(subset="estimate").index.tolist()
    assert supported == ["t", "likelihood", "grid posterior", "MCMC"]
    assert table.drop(supported)["assumes"].str.contains("needs the values").all()


@pytest.mark.parametrize("needs_values", [log_scale, plots.histogram])
def test_summary_raises_where_values_are_required(needs_values):
    with pytest.raises(ValueError, match="needs the values themselves"):
        needs_values(PUBLISHED)


@pytest.mark.parametrize("override", [{"n": 1}, {"n": 9.5}, {"sd": 0}, {"mean": "3"}])
def test_invalid_summary_raises(override):
    with pytest.raises(ValueError, match=f"{next(iter(override))} must be"):
        from_summary(**{"n": 10, "mean": 3, "sd": 1} | override)
