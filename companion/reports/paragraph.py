"""A result as a paragraph for a paper."""

from collections.abc import Mapping
from typing import Any

from ..inputs.pairing import Paired
from ..results.report_formatter import ReportFormatter
from ..results.result import Result
from .outcomes import OutcomeComparison


def write_up(
    result: Result | OutcomeComparison,
    *,
    name: str | None = None,
    unit: str | Mapping[Any, str] | None = "",
) -> str:
    """Describe any method's result as a paragraph of a results section.

    It gives the data and what was dropped, the estimate with its interval, and any
    test. A test is judged at the level that matches its interval, or else at 5%.

    Parameters
    ----------
    result : the result of any method, or of ``compare_outcomes``
    name : str, optional
        What was measured, to follow "the mean". The default is the column's name.
        Several outcomes take their names from ``compare_outcomes``.
    unit : str or dict, optional
        The unit of the measurements; for several outcomes, also a dict by name.
        A difference between percentages is written in percentage points.

    Examples
    --------
    >>> from textwrap import fill
    >>> from companion import t_test, write_up
    >>> result = t_test([2.1, 3.4, 2.9, 3.8, 2.6, 3.1], null=2)
    >>> print(fill(write_up(result, name="growth", unit="cm"), 80))
    The mean growth was 2.98 cm (95% CI 2.36 to 3.61 cm; SD 0.60 cm; n = 6). At the
    5% level, this was significantly above 2 cm (two-sided one-sample t test, t(5) =
    4.03, p = 0.010). The effect size was Cohen's d = 1.64 (95% CI 0.35 to 2.89;
    Hedges' g = 1.38).
    """
    if isinstance(result, OutcomeComparison):
        return _write_up_outcomes(result, name, unit)
    if isinstance(unit, Mapping):
        raise ValueError(
            f"unit must be a string for a single result, not {unit!r:.40}."
        )
    if not isinstance(result, Result):
        raise ValueError(
            f"write_up needs a method's result, not {type(result).__name__}. "
            "For example: write_up(t_test(x))."
        )
    sample, unit = result.sample, str(unit or "")
    column = sample.measurement if isinstance(sample, Paired) else sample.name
    name = str(name or (column or "").removesuffix(f" ({unit})"))
    return " ".join(
        filter(None, result.format_sentences(ReportFormatter(sample, name, unit)))
    )


def _write_up_outcomes(
    comparison: OutcomeComparison,
    name: str | None,
    unit: str | Mapping[Any, str] | None,
) -> str:
    results = comparison.results
    if name:
        raise ValueError(
            f"name={name!r} cannot apply to several outcomes. Name them by the keys "
            "of the dict given to compare_outcomes."
        )
    units = dict.fromkeys(results, str(unit or ""))
    if isinstance(unit, Mapping):
        units = {str(key): str(value or "") for key, value in unit.items()}
    if unknown := sorted(units.keys() - results.keys()):
        raise ValueError(f"unit names {unknown}, but the outcomes are {list(results)}.")
    formatters = {
        outcome: ReportFormatter(
            result.sample, "", units.get(outcome, ""), heading=outcome
        )
        for outcome, result in results.items()
    }
    return " ".join(comparison.format_sentences(formatters))
