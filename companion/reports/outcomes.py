"""Several outcomes in one table, with p-values adjusted for multiple testing."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from ..inputs.option_checks import check_choice
from ..results.formatting import format_journal_p, format_level, format_p, format_range
from ..results.report_formatter import ReportFormatter, get_alpha
from ..results.result import Result, WithInterval
from ..strings import format_count, join_words

if TYPE_CHECKING:
    import pandas as pd

Adjustment = Literal["holm", "bonferroni", "fdr"]
ADJUSTMENT_NAMES = {
    "holm": "Holm's method",
    "bonferroni": "Bonferroni's method",
    "fdr": "Benjamini and Hochberg's false discovery rate method",
}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class OutcomeComparison:
    """A family of results, for ``print``, ``write_up`` and ``plots.forest``.

    Attributes
    ----------
    results : dict
        Each outcome's result, unchanged, by name.
    adjusted_pvalues : dict
        The adjusted p-value of each outcome that has a test.
    adjustment : str or None
        The method of adjustment.
    alpha : float
        The significance level that matches the tests' intervals.
    """

    results: dict[str, Result]
    adjusted_pvalues: dict[str, float]
    adjustment: Adjustment | None
    alpha: float

    def to_frame(self) -> pd.DataFrame:
        """Return the unrounded numbers, a row per outcome; NaN where there are none."""
        import pandas as pd

        rows = [
            {
                "estimates": result.quantity,
                "n": result.n,
                "n_missing": result.n_missing,
                "estimate": result.estimate,
                "low": getattr(result, "interval", [math.nan])[0],
                "high": getattr(result, "interval", [math.nan])[-1],
                "pvalue": getattr(result, "pvalue", math.nan),
                "adjusted_pvalue": self.adjusted_pvalues.get(name, math.nan),
            }
            for name, result in self.results.items()
        ]
        return pd.DataFrame(rows, pd.Index(list(self.results), name="outcome"))

    def __repr__(self) -> str:
        rows = [self._format_row(name) for name in self.results]
        columns = {
            header: [header, *(row.get(header, "") for row in rows)]
            for header in dict.fromkeys(header for row in rows for header in row)
        }
        padded = [
            [cell.ljust(max(map(len, cells))) for cell in cells]
            for cells in columns.values()
        ]
        lines = ("  " + "  ".join(row).rstrip() for row in zip(*padded, strict=True))
        title = format_count(len(rows), "outcome")
        if self.adjusted_pvalues:
            title += f", with p-values {self._describe_adjustment()}"
        return "\n".join([title, *lines])

    def format_sentences(self, formatters: Mapping[str, ReportFormatter]) -> list[str]:
        tests = {
            name: self.results[name].describe_test(formatters[name])
            for name in self.adjusted_pvalues
        }
        is_one_test = len(set(tests.values())) == 1
        sentences = [self._describe_design(tests, is_one_test)] if tests else []
        for name, result in self.results.items():
            if name in tests:
                numbers = [] if is_one_test else [tests[name]]
                numbers += [*result.list_statistics(), *self._list_pvalues(name)]
                details = [", ".join(numbers), *result.list_effect_sizes()]
                text = result.describe_estimate(formatters[name], *details)
            else:
                text = " ".join(filter(None, result.format_sentences(formatters[name])))
            sentences.append(f"For {_quote(name)}, {text[0].lower()}{text[1:]}")
        return [*sentences, self._describe_conclusion()] if tests else sentences

    def _format_row(self, name: str) -> dict[str, str]:
        result = self.results[name]
        centre, *ends = result.format_numbers()
        row = {"outcome": name, "n": f"{result.n:,}", result.quantity: centre}
        if len({other.quantity for other in self.results.values()}) > 1:
            row["estimate"] = f"{result.quantity} {row.pop(result.quantity)}"
        if isinstance(result, WithInterval):
            header = result.format_interval_name(result.table_interval_kind)
            row[header] = format_range(*ends)
        if name in self.adjusted_pvalues:
            row["p"] = _format_cell(getattr(result, "pvalue", math.nan))
            if self.adjustment:
                row["adjusted p"] = _format_cell(self.adjusted_pvalues[name])
        return row

    def _list_pvalues(self, name: str) -> list[str]:
        pvalue = format_journal_p(getattr(self.results[name], "pvalue", 1), self.alpha)
        adjusted = (
            f"adjusted {format_journal_p(self.adjusted_pvalues[name], self.alpha)}"
        )
        return [pvalue, adjusted] if self.adjustment else [pvalue]

    def _describe_adjustment(self) -> str:
        if self.adjustment is None:
            return "not adjusted for multiple testing"
        return f"adjusted by {ADJUSTMENT_NAMES[self.adjustment]}"

    def _describe_design(self, tests: dict[str, str], is_one_test: bool) -> str:
        test = f" ({next(iter(tests.values()))})" if is_one_test else ""
        intervals = "; the intervals were not" if self.adjustment else ""
        outcomes = format_count(len(self.results), "outcome")
        if len(tests) < len(self.results):
            outcomes = f"{len(tests):,} of {outcomes}"
        return (
            f"We tested {outcomes}{test}. The p-values were "
            f"{self._describe_adjustment()}{intervals}."
        )

    def _describe_conclusion(self) -> str:
        pvalues = self.adjusted_pvalues.items()
        significant = [_quote(name) for name, p in pvalues if p <= self.alpha]
        others = [_quote(name) for name, p in pvalues if p > self.alpha]
        finding = f"{'every' if significant else 'no'} test was significant"
        if significant and others:
            finding = (
                f"the result was significant for {join_words(significant)}, and not "
                f"for {join_words(others, 'or')}"
            )
        stage = ", after adjustment" if self.adjustment else ""
        return f"At the {format_level(self.alpha)} level{stage}, {finding}."


def compare_outcomes(
    results: Mapping[Any, Result], *, adjustment: Adjustment | None = "holm"
) -> OutcomeComparison:
    """Report several outcomes together, and adjust their p-values as one family.

    Include every outcome that was tested, whatever it showed. The intervals are not
    adjusted, so one may exclude the null although its adjusted p-value is large.

    Parameters
    ----------
    results : dict
        Each outcome's name and its result, from any method. Results without a
        p-value are reported, but do not count towards the adjustment.
    adjustment : {"holm", "bonferroni", "fdr", None}
        The first two limit the chance of any false positive, and Holm's is never
        the less powerful. "fdr" is Benjamini and Hochberg's, which limits the
        expected share of false positives among the significant results, if the
        outcomes are independent or positively dependent.

    References
    ----------
    Holm (1979). *Scandinavian Journal of Statistics* 6, 65-70.

    Benjamini and Hochberg (1995). *Journal of the Royal Statistical Society B* 57,
    289-300.

    Examples
    --------
    >>> from companion import compare_outcomes, t_test
    >>> changes = {"mood": [2, 1, 3, 0, 2, 1], "sleep": [1, 0, 2, -1, 1, 2]}
    >>> compare_outcomes({name: t_test(x) for name, x in changes.items()})
    2 outcomes, with p-values adjusted by Holm's method
      outcome  n  mean  95% interval   p       adjusted p
      mood     6  1.50  0.40 to 2.60   0.0172  0.0344
      sleep    6  0.83  -0.39 to 2.06  0.141   0.141
    """
    if adjustment is not None:
        check_choice("adjustment", adjustment, tuple(ADJUSTMENT_NAMES))
    named = _check_results(results)
    pvalues = {name: r.pvalue for name, r in named.items() if hasattr(r, "pvalue")}
    # A test without an interval has no level of its own.
    tested = (named[name] for name in pvalues)
    alphas = {get_alpha(r) for r in tested if isinstance(r, WithInterval)}
    if len(alphas) > 1:
        raise ValueError(
            "The tests in results have different significance levels: "
            f"{sorted(alphas)}. Give them the same confidence_level."
        )
    return OutcomeComparison(
        results=named,
        adjusted_pvalues=_adjust_pvalues(pvalues, adjustment),
        adjustment=adjustment,
        alpha=min(alphas, default=0.05),
    )


def _check_results(results: Mapping[Any, Result]) -> dict[str, Result]:
    example = "{'mood': t_test(x), 'sleep': t_test(y)}"
    if not isinstance(results, Mapping) or not results:
        raise ValueError(
            f"results must be a dict of one or more results by name, such as "
            f"{example}; got {results!r:.40}."
        )
    for name, result in results.items():
        if not isinstance(result, Result):
            raise ValueError(
                f"results[{name!r}] must be a method's result, not "
                f"{type(result).__name__}. For example: {example}."
            )
    named = {str(name): result for name, result in results.items()}
    if len(named) < len(results):
        raise ValueError(f"The names in results must differ as text: {list(results)}.")
    return named


def _adjust_pvalues(
    pvalues: dict[str, float], adjustment: Adjustment | None
) -> dict[str, float]:
    adjusted, test_count = dict(pvalues), len(pvalues)
    ascending = sorted(pvalues, key=pvalues.__getitem__)
    if adjustment == "holm":  # a running maximum, from the smallest p-value up
        pvalue = 0.0
        for index, name in enumerate(ascending):
            pvalue = max(pvalue, pvalues[name] * (test_count - index))
            adjusted[name] = min(pvalue, 1.0)
    elif adjustment == "fdr":  # a running minimum, from the largest down
        pvalue = 1.0
        for index, name in enumerate(reversed(ascending)):
            pvalue = min(pvalue, pvalues[name] * (test_count / (test_count - index)))
            adjusted[name] = pvalue
    elif adjustment == "bonferroni":
        adjusted = {name: min(p * test_count, 1.0) for name, p in pvalues.items()}
    return adjusted


def _format_cell(pvalue: float) -> str:
    return format_p(pvalue).removeprefix("p ").removeprefix("= ")


def _quote(name: str) -> str:
    """Put quotation marks around a name whose punctuation would break a sentence."""
    return f'"{name}"' if set(name) & set("?!,.:;") else name
