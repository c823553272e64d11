"""The Jeffreys-Zellner-Siow (JZS) Bayes factor for a mean."""

import math
from dataclasses import dataclass
from decimal import MAX_EMAX, Context, Decimal

import numpy as np

from ..inputs.option_checks import check_positive
from ..inputs.sample import Data, as_sample
from ..results.formatting import format_exact, format_number
from ..results.report_formatter import ReportFormatter
from ..results.result import WithInterval
from .t import compute_t_interval

LOG_G_STEP = 0.25  # the trapezoidal rule's relative error is then under 1e-12


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BayesFactorResult(WithInterval):
    """The sample mean, its 95% t interval and the Bayes factor.

    Attributes
    ----------
    bf10, bf01 : float
        How many times as likely the data are under the alternative as under the
        null, and the reciprocal. Beyond the range of floats they are inf and 0.
    log_bf10 : float
        The natural log of ``bf10``, which is always finite.
    statistic : float
        t.
    null, prior_scale : float
        The options that were used.
    """

    log_bf10: float
    statistic: float
    null: float
    prior_scale: float

    title = "JZS Bayes factor"
    derived_attributes = ("bf10", "bf01")

    @property
    def bf10(self) -> float:
        return _exponentiate(self.log_bf10)

    @property
    def bf01(self) -> float:
        return _exponentiate(-self.log_bf10)

    def format_rows(self) -> dict[str, str]:
        return {
            **self.format_estimate_rows(),
            "null": f"{self.quantity} = {format_exact(self.null)} (two-sided)",
            "prior": f"Cauchy with scale {self.prior_scale:.3g} on the effect size",
            "Bayes factor": f"BF10 = {_format_ratio(self.log_bf10)}, "
            f"BF01 = {_format_ratio(-self.log_bf10)}",
        }

    def format_sentences(self, formatter: ReportFormatter) -> list[str]:
        null = f"a {self.parameter_name} of {formatter.format_value(self.null)}"
        hypotheses = ["the two-sided alternative", f"the null hypothesis of {null}"]
        favoured, other = hypotheses if self.log_bf10 >= 0 else hypotheses[::-1]
        return [
            formatter.describe_estimate(self, formatter.format_sd(self)),
            f"The data were {_format_ratio(abs(self.log_bf10))} times as likely under "
            f"{favoured} as under {other} (JZS Bayes factor, "
            f"BF10 = {_format_ratio(self.log_bf10)}).",
            "The alternative's prior for the standardized effect size was a Cauchy "
            f"distribution centred on 0 with scale {self.prior_scale:.3g}.",
        ]


def compute_bayes_factor(
    x: Data, null: float | None = None, *, prior_scale: float = 2**-0.5
) -> BayesFactorResult:
    """Weigh the evidence for an effect against that for none: the JZS Bayes factor.

    It assumes independent normal values, and equals ``ttestBF`` of R's BayesFactor.

    Parameters
    ----------
    x, null
        As for ``t_test``.
    prior_scale : float
        The scale of the alternative's Cauchy prior for (mean - null) / SD: half of
        the prior lies within this distance of 0. Choose it before seeing the data.

    References
    ----------
    Rouder, Speckman, Sun, Morey and Iverson (2009). Bayesian t tests for accepting
    and rejecting the null hypothesis. *Psychonomic Bulletin & Review* 16, 225-237.

    Examples
    --------
    >>> from companion import compute_bayes_factor
    >>> x = [1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]
    >>> round(compute_bayes_factor(x).bf10, 2)
    17.26
    """
    sample, prior_scale = as_sample(x), check_positive("prior_scale", prior_scale)
    null = sample.check_null(null)
    t = sample.compute_effect_size(null) * math.sqrt(sample.n)
    return BayesFactorResult(
        sample=sample,
        estimate=sample.inverse_transform_values(sample.mean),
        interval=compute_t_interval(sample, 0.95),
        log_bf10=_integrate_log_bf10(t, sample.n, prior_scale),
        statistic=t,
        null=null,
        prior_scale=prior_scale,
        confidence_level=0.95,
    )


def _integrate_log_bf10(t: float, n: int, prior_scale: float) -> float:
    """Average the likelihood ratio over the prior, on an even grid of log g.

    The Cauchy prior is a normal of variance g * prior_scale**2, where 1 / g is
    chi-squared with one degree of freedom.
    """
    log_scale = math.log(n) + 2 * math.log(prior_scale)
    # Above this value of log g, the integrand decays as 1 / g.
    log_g_peak = max(math.log1p(t**2) - log_scale, 0)
    log_g = np.arange(-6, log_g_peak + 32, LOG_G_STEP)
    log_prior = -(log_g + np.exp(-log_g) + math.log(2 * math.pi)) / 2
    # Given g, the alternative multiplies the variance of t by 1 + n g prior_scale**2.
    log_inflation = np.logaddexp(0, log_g + log_scale)
    ratio = t**2 / (n - 1)
    log_fit = math.log1p(ratio) - np.log1p(ratio * np.exp(-log_inflation))
    terms = log_prior + (n * log_fit - log_inflation) / 2
    largest = float(terms.max())
    return largest + math.log(LOG_G_STEP * np.exp(terms - largest).sum())


def _exponentiate(log_value: float) -> float:
    return math.exp(log_value) if log_value < 709.78 else math.inf


def _format_ratio(log_ratio: float) -> str:
    """Write exp(log_ratio) to three digits, even beyond the range of floats."""
    if abs(log_ratio) < math.log(1e4):
        return format_number(math.exp(log_ratio))
    return f"{Decimal(log_ratio).exp(Context(Emax=MAX_EMAX, Emin=-MAX_EMAX)):.2e}"
