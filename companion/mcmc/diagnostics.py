"""Convergence diagnostics for Markov chains."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Diagnostics(NamedTuple):
    """Convergence diagnostics of a set of chains.

    Attributes
    ----------
    ess : float
        The bulk effective sample size: how many independent draws these are worth.
    r_hat : float
        Rank-normalised split R-hat, which is near 1 when the chains agree.
    mcse : float
        The Monte Carlo standard error of the mean of the draws.
    """

    ess: float
    r_hat: float
    mcse: float


def diagnose(chains: ArrayLike) -> Diagnostics:
    """Compute the convergence diagnostics of MCMC chains, with arviz-stats.

    Parameters
    ----------
    chains : array of shape (chain, draw)
        At least two chains of at least four draws. One that never moves is refused.

    Examples
    --------
    >>> import numpy as np
    >>> from companion import diagnose
    >>> chains = np.random.default_rng(1).normal(size=(4, 1000))
    >>> round(diagnose(chains).r_hat, 2)
    1.0
    """
    draws = np.asarray(chains, dtype=np.float64)
    if draws.ndim != 2 or len(draws) < 2 or draws.shape[1] < 4:
        raise ValueError(
            "chains must have a row for each of at least 2 chains, and at least 4 "
            f"draws in a row; the shape is {draws.shape}."
        )
    if not np.isfinite(draws).all():
        raise ValueError(
            "chains has draws that are missing or infinite. Check the log density."
        )
    if n_stuck := int((np.ptp(draws, axis=1) == 0).sum()):
        raise ValueError(
            f"{n_stuck} of the {len(draws)} chains never moved, so their effective "
            "sample size is undefined. Try smaller steps or other starting points."
        )
    # Imported lazily, because the import takes longer than sampling does.
    from arviz_stats.base.array import array_stats

    arviz: Any = array_stats
    # Rescale, since arviz-stats treats draws within 1e-15 of each other as constant.
    centred = draws - np.median(draws)
    scale = float(abs(centred).max())
    scaled = centred / scale
    return Diagnostics(
        ess=float(arviz.ess(scaled)),
        r_hat=float(arviz.rhat(scaled)),
        mcse=scale * float(arviz.mcse(scaled)),
    )
