"""The tables, formulas and calls of "Formulas and tables"."""

import math
import re
from statistics import NormalDist, fmean, stdev

import mpmath
import numpy as np
import pytest
from scipy import stats

import companion
from booktools.config import BOOK

TEXT = (BOOK / "reference" / "formulas.md").read_text("utf8")
ROWS = [
    [cell.strip() for cell in line.strip("|").split("|")]
    for line in TEXT.splitlines()
    if line.startswith("| ")
]
X = np.array([3.1, 4.7, 2.2, 5.9, 4.1, 3.8, 6.4, 2.9, 4.4, 5.0])
NAMESPACE = {
    **{name: getattr(companion, name) for name in companion.__all__},
    **{"np": np, "stats": stats, "x": X, "after": X, "before": np.sort(X) - 1},
    **{"a": X > 4, "b": X > 3, "yes1": X > 5, "yes2": X > 3},
    **{"null": 0.5, "low": 2, "high": 6, "mu": 4, "sigma": 2, "m": 0.5, "effect": 1},
    **{"k": 7, "n": 10, "theta": 0.3, "z": 1.0, "df": 9},
    **{"observed": [8, 12], "expected": [10, 10]},
    "results": {"first": companion.t_test(X, 3), "second": companion.t_test(X, 4)},
}


def test_z_table_matches_standard_library():
    rows = [row for row in ROWS if len(row) == 11][1:]
    assert len(rows) == 35
    for z, *areas in rows:
        expected = [NormalDist().cdf(float(z) + digit / 100) for digit in range(10)]
        assert areas == [f"{area:.4f}"[1:] for area in expected]


def compute_t_tail(t, df):
    if df == "∞":
        return NormalDist().cdf(-t)
    df = int(df)
    return mpmath.betainc(df / 2, 0.5, 0, df / (df + t**2), regularized=True) / 2


def test_t_table_matches_mpmath():
    (_, *levels), (_, *tails), *rows = [row for row in ROWS if len(row) == 6]
    tails = [float(tail) for tail in tails]
    assert levels == [f"{1 - 2 * tail:.0%}" for tail in tails]
    assert len(rows) == 35
    for df, *values in rows:
        for tail, t in zip(tails, map(float, values), strict=True):
            assert (
                compute_t_tail(t + 0.0005, df) < tail < compute_t_tail(t - 0.0005, df)
            )


@pytest.mark.parametrize("call", sorted(set(re.findall(r"`(.+?)`", TEXT))))
def test_call_runs(call):
    assert eval(call, dict(NAMESPACE)) is not None


def evaluate_call(quantity):
    (call,) = [row[2] for row in ROWS if row[0].startswith(quantity)]
    return eval(call.strip("`"), dict(NAMESPACE))


def test_calls_agree_with_their_formulas():
    mean, sd, n, t, z = fmean(X), stdev(X), 10, 2.262157, 1.959964
    signs = np.array([-1, 1])
    se = sd / math.sqrt(n)
    assert evaluate_call("Standard error") == pytest.approx(se)
    assert evaluate_call("t statistic") == pytest.approx((mean - 0.5) / se)
    assert evaluate_call("Cohen") == pytest.approx((mean - 0.5) / sd)
    expected_intervals = {
        "t interval": mean + signs * t * se,
        "Prediction": mean + signs * t * sd * math.sqrt(1 + 1 / n),
        "Wilson": (7 + z**2 / 2 + signs * z * math.sqrt(7 * 0.3 + z**2 / 4))
        / (n + z**2),
    }
    for quantity, expected in expected_intervals.items():
        assert tuple(evaluate_call(quantity).interval) == pytest.approx(tuple(expected))
    assert 0 < evaluate_call("Sample size, margin") - (z * 2 / 0.5) ** 2 < 4
    assert 0 < evaluate_call("Sample size, 80%") - (2.8 * 2 / 1) ** 2 < 4
