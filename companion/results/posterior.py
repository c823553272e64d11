"""The base class of the grid and MCMC posteriors."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..inputs.floats import Floats
from ..inputs.pairing import Paired
from ..inputs.sample import Sample
from ..priors import format_prior, get_quantile_function
from .formatting import (
    append_unit,
    format_exact,
    format_number,
    format_range,
    format_with_interval,
)
from .prior_text import describe_prior
from .report_formatter import ReportFormatter
from .result import Interval, WithInterval

QUANTILE_LEVELS = (np.arange(1000) + 0.5) / 1000


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Posterior(WithInterval):
    """A posterior for the mean. Its credible interval is equal-tailed.

    With ``log_scale`` the model is for the natural logs. The priors, ``posterior_sd``
    and any grid or draws are then on that scale, and the rest is exponentiated.

    Attributes
    ----------
    estimate, mean : float
        The posterior's mean, under two names.
    posterior_sd : float
        Its standard deviation, which is not that of the population.
    prior : SciPy distribution
        The prior for the mean.
    null, probability_above_null : float or None
        The value of no effect, and the posterior probability of a mean above it.
    has_prior_conflict : bool
        Whether the data lie where a prior did not expect them: in the outer 1% of
        its predictive distribution, and at under a tenth of its median's density.
    """

    posterior_sd: float
    prior: Any
    null: float | None = None

    interval_kind = table_interval_kind = "credible interval"
    derived_attributes = ("probability_above_null",)

    @property
    def assumptions(self) -> str:
        return f"normal; prior {format_prior(self.prior)}"

    @property
    def mean(self) -> float:
        return self.estimate

    @property
    def probability_above_null(self) -> float | None:
        return None if self.null is None else self.probability_above(self.null)

    @property
    def has_prior_conflict(self) -> bool:
        return bool(self._conflicts)

    def probability_above(self, value: float) -> float:
        """Return the posterior probability that the mean exceeds ``value``."""
        value = self.sample.check_value("value", value)
        return 1 - float(self.cdf(self.sample.transform_values(value)))

    def convert_to_units(self, sample: Sample, null: float | None) -> Self:
        """Turn a posterior for ``sample.values`` into one in the original units."""
        if null is None:
            # No effect is a hypothesis for pairs, or if the prior allows either side.
            allows_both_signs = 0.001 < self.prior.cdf(0.0) < 0.999
            if allows_both_signs or isinstance(sample, Paired):
                null = sample.inverse_transform_values(0)
        return replace(
            self,
            sample=sample,
            estimate=sample.inverse_transform_values(self.estimate),
            interval=Interval.from_transformed(sample, *self.interval),
            null=null,
        )

    def cdf(self, means: ArrayLike) -> Floats:
        raise NotImplementedError

    def pdf(self, means: Floats) -> Floats:
        raise NotImplementedError

    def get_sd_prior(self) -> Any:
        """Return the prior for the SD, or None if it is uniform in log SD."""
        return None

    def format_rows(self) -> dict[str, str]:
        logs, sd_prior = " of logs" if self.sample.is_log else "", self.get_sd_prior()
        sd_name = format_prior(sd_prior) if sd_prior else "uniform in log SD"
        rows = {
            f"prior for the mean{logs}": format_prior(self.prior),
            f"prior for the SD{logs}": sd_name,
            **self.format_estimate_rows(),
            f"posterior SD{logs}": format_number(self.posterior_sd),
        }
        if self.null is not None:
            label = f"P({self.quantity} > {format_exact(self.null)})"
            rows[label] = _format_probability(self.probability_above(self.null))
        if self._conflicts:
            rows["prior-data conflict"] = f"in the {' and the '.join(self._conflicts)}"
        return rows

    def format_sentences(self, formatter: ReportFormatter) -> list[str]:
        sd = append_unit(self.format_like_estimate(self.posterior_sd), formatter.unit)
        details = [] if self.sample.is_log else [f"posterior SD {sd}"]
        sentences = [formatter.describe_estimate(self, *details, prefix="estimated ")]
        if self.null is not None:
            probability = _format_probability(self.probability_above(self.null))
            sentences.append(
                f"The posterior probability of a {self.parameter_name} "
                f"above {formatter.format_value(self.null)} was {probability}."
            )
        sentences.append(self._describe_model(formatter))
        logs, unit = (
            (" of the logs", "") if self.sample.is_log else ("", formatter.unit)
        )
        for name, value in self._conflicts.items():
            sentences.append(
                f"The prior and the data conflict: the sample {name}{logs}, "
                f"{append_unit(format_number(value), unit)}, lies outside the central "
                "99% of what its prior predicts."
            )
        return sentences

    def _describe_model(self, formatter: ReportFormatter) -> str:
        quantiles = get_quantile_function(self.prior)(np.array([0.025, 0.5, 0.975]))
        low, median, high = quantiles.tolist()
        _, start, stop = format_with_interval(median, (low, high))
        ends = format_range(start, stop, "" if self.sample.is_log else formatter.unit)
        model = "the posterior mean under a normal model"
        if self.sample.is_log:
            model = f"the exponential of {model} for the natural logs"
        sd_prior = self.get_sd_prior()
        return (
            f"The estimate is {model}. The prior for its mean was "
            f"{describe_prior(self.prior)} (central 95% {ends}), and that for its "
            "standard deviation was "
            f"{describe_prior(sd_prior) if sd_prior else 'uniform on the log scale'}."
        )

    @cached_property
    def _conflicts(self) -> dict[str, float]:
        """The sample statistics that conflict with their priors, by name."""
        sample, df = self.sample, self.n - 1
        means = sample.mean + sample.standard_error * special.stdtrit(
            df, QUANTILE_LEVELS
        )
        conflicts = {"mean": sample.mean} if _is_in_conflict(self.prior, means) else {}
        if sd_prior := self.get_sd_prior():
            sds = sample.sd * np.sqrt(df / special.chdtri(df, QUANTILE_LEVELS))
            if _is_in_conflict(sd_prior, sds):
                conflicts["SD"] = sample.sd
        return conflicts


def _is_in_conflict(prior: Any, candidates: Floats) -> bool:
    """Check a prior against ``candidates``, a statistic's quantiles of sampling error.

    The average of the prior's CDF over them is the statistic's prior predictive
    CDF (Evans and Moshonov 2006, *Bayesian Analysis* 1, 893-914).
    """
    with np.errstate(all="ignore"):
        probability = np.mean(prior.cdf(candidates))
        points = np.array([np.median(candidates), get_quantile_function(prior)(0.5)])
        observed, typical = prior.logpdf(points)
    # The tail area alone would also flag the edge of a uniform or half-normal prior.
    return bool(abs(probability - 0.5) > 0.495 and observed < typical - np.log(10))


def _format_probability(probability: float) -> str:
    if 0.001 <= probability <= 0.999:
        return f"{probability:.3f}"
    return "over 0.999" if probability > 0.5 else "under 0.001"
