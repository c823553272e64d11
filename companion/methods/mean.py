"""The t interval for a mean, without a test."""

from dataclasses import dataclass

from ..inputs.option_checks import check_level
from ..inputs.sample import Data, as_sample
from ..results.report_formatter import ReportFormatter
from ..results.result import WithInterval
from .t import compute_t_interval, format_spread_row


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MeanEstimate(WithInterval):
    """The sample mean and its t confidence interval.

    Attributes
    ----------
    sd, standard_error : float
        The sample's standard deviation, and the mean's standard error.
    df : int
        The degrees of freedom of t.
    """

    sd: float
    standard_error: float
    df: int

    assumptions = "normal, or large n"

    @property
    def title(self) -> str:
        return f"Estimate of the {self.quantity} (t interval)"

    def format_rows(self) -> dict[str, str]:
        return self.format_estimate_rows() | format_spread_row(self.sample)

    def format_sentences(self, formatter: ReportFormatter) -> list[str]:
        return [formatter.describe_estimate(self, formatter.format_sd(self))]


def estimate_mean(x: Data, *, confidence_level: float = 0.95) -> MeanEstimate:
    """Estimate a mean with its t interval, when there is no hypothesis to test.

    The interval and its assumptions are those of ``t_test``.

    Parameters
    ----------
    x, confidence_level
        As for ``t_test``.

    References
    ----------
    Student (1908). The probable error of a mean. *Biometrika* 6, 1-25.

    Examples
    --------
    >>> from companion import estimate_mean
    >>> estimate_mean([5.1, 5.6, 6.2, 5.9, 6.4, 5.2])
    Estimate of the mean (t interval)
      data            6 values
      mean            5.73
      95% interval    5.18 to 6.29
      standard error  0.216
    """
    sample, level = as_sample(x), check_level(confidence_level)
    return MeanEstimate(
        sample=sample,
        estimate=sample.inverse_transform_values(sample.mean),
        interval=compute_t_interval(sample, level),
        sd=sample.sd,
        standard_error=sample.standard_error,
        df=sample.n - 1,
        confidence_level=level,
    )
