"""Priors: validation of SciPy distributions, and numerically safe log densities."""

from typing import Any

import numpy as np

from .inputs.floats import Floats

PRIOR_QUANTILE_LEVELS = np.linspace(0.01, 0.99, 33)  # these seed grids and chains
# A density underflows at about exp(-700) times a typical value.
UNDERFLOW_LOG_RATIO = 700


class Prior:
    """A continuous SciPy distribution, with its quantiles, support and poles.

    The density is averaged over a width of ``resolution`` around each pole.
    """

    def __init__(self, distribution: Any, name: str, resolution: float) -> None:
        self.distribution, self.name = distribution, name
        self.quantiles = check_prior(distribution, name)
        self.low, self.high = map(float, distribution.support())
        self.median = float(self.quantiles[len(self.quantiles) // 2])
        self.spread = float(self.quantiles[-1] - self.quantiles[0])
        self._underflow_bound = -np.log(self.spread) - UNDERFLOW_LOG_RATIO
        self._poles = self._find_poles(min(resolution, 1e-3 * self.spread))

    def log_density(self, points: Floats) -> Floats:
        """Return the log density, which is finite everywhere inside the support."""
        log_densities: Floats = self.distribution.logpdf(points)
        for low, high, average in self._poles:
            log_densities[(low <= points) & (points <= high)] = average
        if not np.isfinite(log_densities).all():
            # Where SciPy underflows, substitute the density's upper bound.
            is_inside = (self.low < points) & (points < self.high)
            fallback = np.where(is_inside, self._underflow_bound, -np.inf)
            log_densities = np.where(
                np.isfinite(log_densities), log_densities, fallback
            )
        return log_densities

    def check_no_underflow(self, points: Floats) -> None:
        """Raise if SciPy's density underflows at any of ``points``."""
        if (self.log_density(points) == self._underflow_bound).any():
            raise ValueError(
                f"The data point to values where the density of {self.name} is zero, "
                "or too small for SciPy to compute. Check that prior and data are in "
                "the same units, or use a wider prior."
            )

    def _find_poles(self, resolution: float) -> list[tuple[float, float, float]]:
        """Return (low, high, average log density) for an interval around each pole.

        A grid cannot integrate an infinite density, such as gamma(0.5)'s at 0, so
        the average is computed from the CDF.
        """
        locations = np.array([self.low, self.median, self.high])
        widths = np.maximum(resolution, 1000 * np.spacing(abs(locations)))
        inward_steps = widths * [1, 1, -1]
        log_densities = self.distribution.logpdf(
            locations + np.outer([1, 2, 4], inward_steps)
        )
        # At a pole, the log density drops equally each time the distance doubles.
        first_drop, second_drop = -np.diff(log_densities, axis=0)
        is_pole = (
            (first_drop > 1e-3)
            & (first_drop > 0.75 * second_drop)
            & np.isfinite(log_densities[0])
        )
        poles = []
        for location, width in zip(locations[is_pole], widths[is_pole], strict=True):
            low = max(location - width, self.low)
            high = min(location + width, self.high)
            mass = self.distribution.cdf(high) - self.distribution.cdf(low)
            poles.append((low, high, np.log(mass) - np.log(high - low)))
        return poles


def get_quantile_function(distribution: Any) -> Any:
    """Return ``ppf``, or ``icdf`` as SciPy's newer distributions call it, or None."""
    return getattr(distribution, "ppf", getattr(distribution, "icdf", None))


def check_prior(distribution: Any, name: str) -> Floats:
    """Validate a prior, and return its quantiles at ``PRIOR_QUANTILE_LEVELS``."""
    advice = "such as scipy.stats.norm(0, 30)"
    # Families such as stats.norm are callable until they are given parameters.
    if callable(distribution) or not hasattr(distribution, "logpdf"):
        raise ValueError(
            f"{name} must be a continuous SciPy distribution with its parameters "
            f"filled in, {advice}."
        )
    inverse = get_quantile_function(distribution)
    if inverse is None or np.ndim(distribution.support()[0]) != 0:
        raise ValueError(f"{name} must describe one single number, {advice}.")
    quantiles: Floats = inverse(PRIOR_QUANTILE_LEVELS)
    if not (np.isfinite(quantiles).all() and quantiles[0] < quantiles[-1]):
        raise ValueError(
            f"{name} has no usable spread. Give it finite parameters and a positive "
            f"scale, {advice}."
        )
    if not np.isfinite(distribution.logpdf(quantiles)).any():
        raise ValueError(f"{name} must be a continuous distribution, {advice}.")
    return quantiles


def format_prior(prior: Any) -> str:
    """Write a distribution as it is made in SciPy, such as ``norm(0, 30)``."""
    if not hasattr(prior, "dist"):  # SciPy's newer distributions name themselves
        return " ".join(str(prior).split())
    arguments = [f"{value:.4g}" for value in prior.args]
    arguments += [f"{key}={value:.4g}" for key, value in prior.kwds.items()]
    return f"{prior.dist.name}({', '.join(arguments)})"


class LogUniform:
    """A faster equivalent of SciPy's ``loguniform``, for the sampler's inner loop."""

    def __init__(self, low: float, high: float) -> None:
        self.low, self.high, self._log_span = low, high, np.log(high) - np.log(low)

    def __repr__(self) -> str:
        return "uniform in log SD"

    def support(self) -> tuple[float, float]:
        return self.low, self.high

    def logpdf(self, sd: Floats) -> Floats:
        is_inside = (self.low <= sd) & (sd <= self.high)
        return np.where(is_inside, -np.log(sd) - np.log(self._log_span), -np.inf)

    def pdf(self, sd: Floats) -> Floats:
        return np.exp(self.logpdf(sd))

    def ppf(self, probability: Floats) -> Any:
        return np.exp(np.log(self.low) + probability * self._log_span)


class TruncatedAtZero:
    """A distribution truncated at zero, as Stan does with the prior for an SD."""

    def __init__(self, untruncated: Any) -> None:
        self.untruncated, self._mass_below_zero = untruncated, float(untruncated.cdf(0))
        if self._mass_below_zero > 0.99:
            raise ValueError("sd_prior lies below zero, where an SD cannot.")

    def __repr__(self) -> str:
        return f"{format_prior(self.untruncated)} above zero"

    def support(self) -> tuple[float, float]:
        return 0.0, self.untruncated.support()[1]

    def logpdf(self, sd: Floats) -> Floats:
        log_density = self.untruncated.logpdf(sd) - np.log1p(-self._mass_below_zero)
        return np.where(sd < 0, -np.inf, log_density)

    def pdf(self, sd: Floats) -> Floats:
        return np.exp(self.logpdf(sd))

    def cdf(self, sd: Floats) -> Any:
        mass = np.maximum(self.untruncated.cdf(sd) - self._mass_below_zero, 0)
        return mass / (1 - self._mass_below_zero)

    def ppf(self, probability: Floats) -> Any:
        level = self._mass_below_zero + probability * (1 - self._mass_below_zero)
        return get_quantile_function(self.untruncated)(level)
