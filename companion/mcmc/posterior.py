"""The joint posterior of a mean and an SD, by Markov chain Monte Carlo."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..inputs.floats import Floats, compute_mean_and_sd
from ..inputs.option_checks import Seed, as_generator, check_count, check_level
from ..inputs.sample import Data, Sample, as_sample
from ..methods.grid import grid_posterior
from ..methods.likelihood import compute_normal_log_likelihood
from ..priors import (
    PRIOR_QUANTILE_LEVELS,
    LogUniform,
    Prior,
    TruncatedAtZero,
    check_prior,
)
from ..results.formatting import format_range, format_with_interval
from ..results.posterior import Posterior
from ..results.report_formatter import ReportFormatter
from ..results.result import Interval
from . import metropolis
from .diagnostics import Diagnostics, diagnose

if TYPE_CHECKING:
    import pandas as pd

N_CHAINS = 128
MAX_DRAWS = 10_000
MAX_PREDICTED_VALUES = 100_000_000
MAX_R_HAT = 1.01
MIN_ESS = 4000
THINNING_FACTORS = (1, 4, 16)  # one for each attempt at convergence


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SampledPosterior(Posterior):
    """Draws from the posterior of a mean and an SD.

    Attributes
    ----------
    draws : dict of ndarray
        ``"mean"``, ``"sd"`` and ``"log_density"``, each of shape (chain, draw). The
        last is the log of prior times likelihood, as a density of mean and log SD.
    diagnostics : dict of Diagnostics
        ``diagnose`` of each of those.
    acceptance_rate : float
        The share of random-walk steps that were accepted after warm-up.
    mean_prior, sd_prior : SciPy distribution
        The priors that were used.
    """

    acceptance_rate: float
    draws: dict[str, Floats]
    diagnostics: dict[str, Diagnostics]
    sd_prior: Any

    @property
    def title(self) -> str:
        return f"Posterior of the {self.quantity} and SD, by MCMC"

    @property
    def mean_prior(self) -> Any:
        return self.prior

    def cdf(self, means: ArrayLike) -> Floats:
        ordered = np.sort(self.draws["mean"], axis=None)
        return np.asarray(ordered.searchsorted(means, "right") / ordered.size)

    def pdf(self, means: Floats) -> Floats:
        half_width = float(np.ptp(self.sample.transform_values(self.interval))) / 20
        masses = self.cdf(means + half_width) - self.cdf(means - half_width)
        return masses / (2 * half_width)

    def summary(self) -> pd.DataFrame:
        """Return a table of the posterior and its diagnostics, a row per quantity."""
        import pandas as pd

        percents = [2.5, 25, 50, 75, 97.5]
        rows = {}
        for name, draws in self.draws.items():
            mean, sd = compute_mean_and_sd(draws)
            ess, r_hat, mcse = self.diagnostics[name]
            percentiles = np.percentile(draws, percents)
            rows[name] = [mean, mcse, sd, *percentiles, ess, r_hat]
        columns = ["mean", "mcse", "sd", *(f"{p}%" for p in percents), "ess", "r_hat"]
        return pd.DataFrame.from_dict(rows, orient="index", columns=columns)

    def predict(self, n_samples: int, *, rng: Seed = None) -> Floats:
        """Simulate data sets like the observed one, each from one posterior draw.

        The result has shape (n_samples, n), and at most 100 million values.
        """
        if self.n > MAX_PREDICTED_VALUES:
            raise ValueError(
                f"predict can simulate at most {MAX_PREDICTED_VALUES:,} values, but "
                f"one data set has n = {self.n:,}."
            )
        n_samples = check_count(
            "n_samples", n_samples, 1, MAX_PREDICTED_VALUES // self.n
        )
        generator = as_generator(rng)
        draw_indices = generator.integers(self.draws["mean"].size, size=(n_samples, 1))
        means, sds = (self.draws[name].ravel()[draw_indices] for name in ("mean", "sd"))
        values = generator.normal(means, sds, size=(n_samples, self.n))
        return np.asarray(self.sample.inverse_transform_values(values))

    def get_sd_prior(self) -> Any:
        return None if isinstance(self.sd_prior, LogUniform) else self.sd_prior

    def format_rows(self) -> dict[str, str]:
        sds = self.draws["sd"]
        ends = _compute_credible_interval(sds, self.confidence_level)
        sd, low, high = format_with_interval(float(np.median(sds)), ends)
        interval = f"{self.format_interval_name('interval')} {format_range(low, high)}"
        logs = " of logs" if self.sample.is_log else ""
        ess = min(diagnostics.ess for diagnostics in self.diagnostics.values())
        return {
            **super().format_rows(),
            f"population SD{logs}": f"median {sd} ({interval})",
            "draws": f"{len(sds)} chains of {sds.shape[1]:,}, R-hat under {MAX_R_HAT}, "
            f"ESS at least {int(ess // 1000 * 1000):,}",
        }

    def format_sentences(self, formatter: ReportFormatter) -> list[str]:
        n_chains, n_draws = self.draws["mean"].shape
        diagnostics = self.diagnostics.values()
        return [
            *super().format_sentences(formatter),
            f"The posterior was sampled by {n_chains} Metropolis chains of {n_draws:,} "
            f"draws (largest R-hat {max(d.r_hat for d in diagnostics):.3f}, smallest "
            f"effective sample size {min(d.ess for d in diagnostics):,.0f}).",
        ]


def sample_posterior(
    x: Data,
    mean_prior: Any,
    sd_prior: Any = None,
    *,
    null: float | None = None,
    n_draws: int = 300,
    confidence_level: float = 0.95,
    rng: Seed = None,
) -> SampledPosterior:
    """Draw from the posterior of a normal model's mean and SD, by Metropolis.

    128 chains start far apart and tune their own steps during warm-up. After that
    they alternate random-walk steps with independence proposals between the modes.
    Until every R-hat is under 1.01 and every effective sample size over 4,000 they
    are run again for longer, and thinned; if that fails too, the result is refused.

    Parameters
    ----------
    x : list, array, Series or any other kind of sample
        With ``log_scale``, both priors are for the natural logs.
    mean_prior : SciPy distribution
        Any continuous prior for the mean, such as ``scipy.stats.norm(0, 30)``.
    sd_prior : SciPy distribution, optional
        Any part below zero is cut off, so ``scipy.stats.t(3, 0, 40)`` is a half-t.
        The default is uniform in log SD, far beyond where the data allow it to be.
        That is the prior of ``grid_posterior``, and with a wide ``mean_prior`` it
        gives the t interval.
    null : float, optional
        As for ``grid_posterior``.
    n_draws : int
        The draws kept from each chain, from 100 to 10,000.
    confidence_level : float
        The probability inside the credible interval.
    rng : int or numpy.random.Generator, optional
        A seed, to get the same draws again.

    Examples
    --------
    >>> from scipy import stats
    >>> from companion import sample_posterior
    >>> x = [188, 215, 204, 231, 197, 222]
    >>> result = sample_posterior(x, stats.norm(0, 300), rng=1)
    >>> round(result.estimate), result.draws["sd"].shape
    (209, (128, 300))
    """
    n_draws = check_count("n_draws", n_draws, 100, MAX_DRAWS)
    level = check_level(confidence_level)
    generator = as_generator(rng)
    original = as_sample(x)
    null = None if null is None else original.check_null(null)
    sample = replace(original, is_log=False)

    # A proposal at which a density underflows is rejected, so silence the warnings.
    with np.errstate(all="ignore"):
        check_prior(mean_prior, "mean_prior")
        grid_result = grid_posterior(sample, mean_prior)
        resolution = 1e-3 * (grid_result.interval.high - grid_result.interval.low)
        checked_mean_prior = Prior(mean_prior, "mean_prior", resolution)
        if sd_prior is None:
            max_fitted_sd = np.hypot(
                sample.sd, np.subtract(grid_result.interval, sample.mean)
            ).max()
            sd_prior = LogUniform(sample.sd / 100, min(1e4 * max_fitted_sd, 1e307))
        check_prior(sd_prior, "sd_prior")
        if sd_prior.support()[0] < 0:
            sd_prior = TruncatedAtZero(sd_prior)
        checked_sd_prior = Prior(sd_prior, "sd_prior", resolution=1e-9 * sample.sd)

        def log_density(points: Floats) -> Floats:
            mean, log_sd = points
            # An independence proposal can have an SD beyond the range of floats.
            is_representable = abs(log_sd) < 709
            sd = np.exp(log_sd * is_representable)
            log_prior = checked_mean_prior.log_density(mean)
            log_prior = log_prior + checked_sd_prior.log_density(sd)
            log_likelihood = compute_normal_log_likelihood(sample, mean, sd)
            # log_sd is the log Jacobian of the change of variable from SD to log SD.
            log_densities = log_prior + log_sd + log_likelihood
            return np.where(is_representable, log_densities, -np.inf)

        starts, step_sizes = _choose_starting_points(
            sample, grid_result.grid, checked_mean_prior, checked_sd_prior, generator
        )
        for thinning_factor in THINNING_FACTORS:
            (mean, log_sd, log_densities), acceptance_rate = metropolis.sample_chains(
                log_density, starts, step_sizes, n_draws, thinning_factor, generator
            )
            draws = {"mean": mean, "sd": np.exp(log_sd), "log_density": log_densities}
            checked_mean_prior.check_no_underflow(draws["mean"].ravel())
            checked_sd_prior.check_no_underflow(draws["sd"].ravel())
            if diagnostics := _diagnose_if_converged(draws):
                estimate, posterior_sd = compute_mean_and_sd(mean)
                return SampledPosterior(
                    sample=sample,
                    estimate=estimate,
                    interval=_compute_credible_interval(mean, level),
                    posterior_sd=posterior_sd,
                    acceptance_rate=acceptance_rate,
                    draws=draws,
                    diagnostics=diagnostics,
                    prior=mean_prior,
                    sd_prior=sd_prior,
                    confidence_level=level,
                ).convert_to_units(original, null)
    raise ValueError(
        f"The chains did not converge, even when run {THINNING_FACTORS[-1]} times as "
        "long. Use smoother priors on the scale of the data, or grid_posterior."
    )


def _diagnose_if_converged(draws: dict[str, Floats]) -> dict[str, Diagnostics] | None:
    """Return each quantity's diagnostics, or None if any fails its threshold."""
    if any((np.ptp(chains, axis=1) == 0).any() for chains in draws.values()):
        return None
    diagnostics = {name: diagnose(chains) for name, chains in draws.items()}
    has_converged = all(
        d.r_hat < MAX_R_HAT and d.ess > MIN_ESS for d in diagnostics.values()
    )
    return diagnostics if has_converged else None


def _compute_credible_interval(draws: Floats, level: float) -> Interval:
    low, high = np.quantile(draws, [(1 - level) / 2, (1 + level) / 2])
    return Interval(float(low), float(high))


def _choose_starting_points(
    sample: Sample,
    grid: Floats,
    mean_prior: Prior,
    sd_prior: Prior,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """Return overdispersed starting points and initial step sizes.

    The means cycle through the data, the prior and the grid posterior; the SDs
    through the data and the prior. Any six consecutive chains have every combination.
    """
    chain = np.arange(N_CHAINS)
    source = chain % 3
    # A stride of 10 spreads even the first few chains over all the quantile levels.
    level_index = chain // 3 * 10 % len(PRIOR_QUANTILE_LEVELS)
    level = PRIOR_QUANTILE_LEVELS[level_index]
    # The grid is dense at every mode, even one with little probability, and its
    # spacing there is proportional to the mode's width.
    grid_indices = (level * len(grid)).astype(int)
    near_data = sample.mean + 2 * sample.standard_error * special.ndtri(level)
    is_outside_support = (near_data <= mean_prior.low) | (near_data >= mean_prior.high)
    source[(source == 0) & is_outside_support] = 2
    mean = np.choose(
        source, [near_data, mean_prior.quantiles[level_index], grid[grid_indices]]
    )
    mean_step = np.choose(
        source,
        [
            sample.standard_error,
            mean_prior.spread / 8,
            100 * np.gradient(grid)[grid_indices],
        ],
    )

    noise = np.exp(rng.normal(size=N_CHAINS) / np.sqrt(sample.n))
    fitted = np.hypot(sample.sd, mean - sample.mean) * noise
    from_data = (chain % 2 == 0) & (sd_prior.low < fitted) & (fitted < sd_prior.high)
    # An SD far below the data's would have a likelihood too small for a float.
    from_prior = np.maximum(
        rng.choice(sd_prior.quantiles, N_CHAINS),
        min(1e-6 * sample.sd, sd_prior.quantiles[-1]),
    )
    sd_step = np.where(
        from_data, 3 / np.sqrt(sample.n), sd_prior.spread / sd_prior.quantiles[-1]
    )
    log_sd = np.log(np.where(from_data, fitted, from_prior))
    return np.array([mean, log_sd]), np.array([mean_step, sd_step])
