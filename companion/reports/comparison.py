"""Every method on one sample, side by side."""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import pandas as pd
from scipy import stats

from ..inputs.option_checks import Seed, as_generator, check_level
from ..inputs.sample import Data, as_sample
from ..mcmc.posterior import sample_posterior
from ..methods.bootstrap import METHODS, N_RESAMPLES, prepare_bootstrap
from ..methods.grid import grid_posterior
from ..methods.likelihood import likelihood_test
from ..methods.sign_flips import sign_flip_test
from ..methods.signed_ranks import signed_rank_test
from ..methods.signs import sign_test
from ..methods.t import t_test
from ..priors import check_prior
from ..results.result import Result

COLUMNS = ["estimates", "estimate", "low", "high", "pvalue", "assumes"]


def compare_methods(
    x: Data,
    null: float | None = None,
    *,
    prior: Any = None,
    confidence_level: float = 0.95,
    rng: Seed = None,
) -> pd.DataFrame:
    """Put the estimates, intervals and two-sided p-values of a centre in one table.

    The table shows how far a conclusion rests on assumptions. It is not a menu:
    choose the method to report before seeing it. The likelihood row is the
    asymptotic test, since the exact one would repeat the t row.

    Parameters
    ----------
    x, null, confidence_level
        As for ``t_test``.
    prior : SciPy distribution, optional
        The prior for the mean in the two Bayesian rows. The default is a normal
        centred on the data and 100 times as wide as they are. With ``log_scale``
        it is for the mean of the natural logs.
    rng : int or numpy.random.Generator, optional
        A seed. With an integer, each row is what its method gives with that seed.

    Returns
    -------
    DataFrame
        A row for each method. ``estimates`` says of what; ``estimate``, ``low``,
        ``high`` and ``pvalue`` are NaN where a method has none. ``assumes`` gives
        its assumptions or, if it refused this sample, the reason.

    Examples
    --------
    >>> from companion import compare_methods
    >>> x = [1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]
    >>> compare_methods(x, rng=1).loc[["t", "sign test"], "low"].round(2).tolist()
    [0.7, 0.8]
    """
    # Validate the arguments first, so that an invalid one raises and fills no row.
    sample, level = as_sample(x), check_level(confidence_level)
    null, generator = sample.check_null(null), as_generator(rng)
    if prior is None:
        prior = stats.norm(sample.mean, 100 * sample.sd)
    check_prior(prior, "prior")

    def bind_arguments(
        method: Callable[..., Result], /, *args: Any, **options: Any
    ) -> Any:
        return partial(method, sample, *args, confidence_level=level, **options)

    # The bootstraps share one set of resamples, the slowest step by far.
    @cache
    def get_bootstrap_factory() -> Callable[[Any], Result]:
        return prepare_bootstrap(
            sample, N_RESAMPLES, "two-sided", level, generator, True
        )

    def run_bootstrap(method: str) -> Result:
        return get_bootstrap_factory()(method)

    methods = {
        "t": bind_arguments(t_test, null),
        **{
            f"{name} bootstrap": partial(run_bootstrap, method)
            for method, (name, _) in METHODS.items()
        },
        "sign test": bind_arguments(sign_test, null),
        "signed ranks": bind_arguments(signed_rank_test, null),
        "sign flips": partial(sign_flip_test, sample, null, rng=rng),
        "likelihood": bind_arguments(likelihood_test, null, method="asymptotic"),
        "grid posterior": bind_arguments(grid_posterior, prior),
        "MCMC": bind_arguments(sample_posterior, prior, rng=rng),
    }
    rows = [_compute_row(method) for method in methods.values()]
    return pd.DataFrame(rows, pd.Index(list(methods), name="method"), COLUMNS)


def _compute_row(method: Callable[[], Result]) -> list[str | float]:
    try:
        result = method()
    except ValueError as error:
        return ["", *[math.nan] * 4, f"refused: {error}"]
    return [
        result.quantity,
        result.estimate,
        *getattr(result, "interval", (math.nan, math.nan)),
        getattr(result, "pvalue", math.nan),
        f"independent; {result.assumptions}",
    ]
