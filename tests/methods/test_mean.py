from pytest import approx

from companion import estimate_mean, write_up


def test_estimate_mean_has_interval_and_no_pvalue():
    result = estimate_mean([5.1, 5.6, 6.2, 5.9, 6.4, 5.2])
    assert result.interval == approx((5.179348, 6.287319), abs=5e-7)  # R's t.test
    assert not hasattr(result, "pvalue") and not hasattr(result, "null")
    assert write_up(result, name="HbA1c", unit="%") == (
        "The mean HbA1c was 5.73% (95% CI 5.18 to 6.29%; SD 0.53%; n = 6)."
    )
