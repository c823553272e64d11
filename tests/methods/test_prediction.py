import numpy as np
from pytest import approx

from companion import paired, prediction_interval, write_up

X = np.array([0.3, -0.2, 0.1, 0.4, -0.1, 0, 0.2, -0.3, 0.1, 0.2])


def test_prediction_interval_matches_r():
    assert prediction_interval(X).interval == approx((-0.455191, 0.595191), abs=5e-7)


def test_prediction_interval_has_nominal_coverage():
    rows = np.random.default_rng(1).normal(size=(3000, 4))
    low, high = np.transpose([prediction_interval(row[:3]).interval for row in rows])
    assert np.mean((low < rows[:, 3]) & (rows[:, 3] < high)) == approx(0.95, abs=0.012)


def test_pairs_keep_the_name_prediction_interval():
    text = write_up(prediction_interval(paired(X + 7, np.full(10, 7))))
    assert "95% prediction interval -0.46 to 0.60" in text and "agreement" not in text
