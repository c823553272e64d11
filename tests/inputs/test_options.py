import numpy as np
import pytest

from companion import bootstrap, power, sign_flip_test
from companion.inputs.option_checks import check_resamples

X = [1.2, 2.4, 1.3, -0.3, 0.1, 1.0, 1.8, 0.8]


def test_a_confidence_level_given_as_alpha_is_refused():
    with pytest.raises(ValueError, match=r"alpha must be below 0\.5"):
        power(20, 1, 1, alpha=0.95)


@pytest.mark.parametrize("method", [bootstrap, sign_flip_test])
@pytest.mark.parametrize("n_resamples", [0, -5, 999.5, 10**12])
def test_invalid_n_resamples_error_states_limit(method, n_resamples):
    with pytest.raises(ValueError, match="to 1,000,000"):
        method(X, n_resamples=n_resamples)


def test_an_integer_too_large_for_a_float_is_refused():
    with pytest.raises(ValueError, match="n_resamples must be a finite number"):
        bootstrap(X, n_resamples=10**400)


def test_the_limit_on_resamples_falls_as_the_sample_grows():
    assert check_resamples(1e5, n=10**6) == 100_000
    with pytest.raises(ValueError, match="to 100,000"):
        check_resamples(100_001, n=10**6)


@pytest.mark.parametrize("method", [bootstrap, sign_flip_test])
def test_a_sample_too_large_to_resample_in_bounded_memory_is_refused(method):
    with pytest.raises(ValueError, match="resampling is limited to 1,500,000"):
        method(np.arange(1, 1_500_002))
