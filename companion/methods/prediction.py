"""The prediction interval for one more value."""

import math
from dataclasses import dataclass

from ..inputs.option_checks import check_level
from ..inputs.sample import Data, as_sample
from ..results.report_formatter import ReportFormatter
from ..results.result import Interval, WithInterval
from .t import compute_critical_t


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PredictionResult(WithInterval):
    """The sample mean, and an interval for one more value."""

    title = "Prediction of one more value"
    interval_kind = table_interval_kind = "prediction interval"

    def format_rows(self) -> dict[str, str]:
        return self.format_estimate_rows(self.interval_kind)

    def format_sentences(self, formatter: ReportFormatter) -> list[str]:
        noun = self.sample.value_label
        model = "log-normal" if self.sample.is_log else "normal"
        return [
            formatter.describe_estimate(self, formatter.format_sd(self)),
            f"The limits are for one further {noun}, not for the {self.quantity}, and "
            f"take the {noun}s to be {model}.",
        ]


def prediction_interval(x: Data, *, confidence_level: float = 0.95) -> PredictionResult:
    """Find an interval for one more value, or the difference in one more pair.

    It is the mean ± t s √(1 + 1/n), and needs a normal population, however large the
    sample. To compare two methods of measurement, use ``estimate_agreement``.

    Parameters
    ----------
    x, confidence_level
        As for ``t_test``.

    Examples
    --------
    >>> from companion import prediction_interval
    >>> x = [0.3, -0.2, 0.1, 0.4, -0.1, 0, 0.2, -0.3, 0.1, 0.2]
    >>> [round(end, 3) for end in prediction_interval(x).interval]
    [-0.455, 0.595]
    """
    sample, level = as_sample(x), check_level(confidence_level)
    spread = math.hypot(sample.sd, sample.standard_error)
    margin = compute_critical_t(sample.n - 1, (1 - level) / 2) * spread
    return PredictionResult(
        sample=sample,
        estimate=sample.inverse_transform_values(sample.mean),
        interval=Interval.from_transformed(
            sample, sample.mean - margin, sample.mean + margin
        ),
        confidence_level=level,
    )
