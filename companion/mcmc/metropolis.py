"""An adaptive Metropolis-Hastings sampler, vectorized over many chains.

Each move proposes a point, and accepts it with a probability set by the ratio of
the densities. There are two kinds of proposal.

- A *random-walk* proposal is the local step that the book builds by hand.
- An *independence* proposal is drawn from a mixture fitted to the chains during
  warm-up. Unlike a random walk it moves between modes, so each gets its due weight.

There are two parameters, so the chains' points are an array of shape (2, chain).
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..inputs.floats import Floats
from ..progress import track_progress

LogDensity = Callable[[Floats], Floats]

TARGET_ACCEPTANCE = 0.3
# The step sizes that give that acceptance rate, as multiples of a component's scale.
UNIVARIATE_STEP_FACTOR = 5.5
JOINT_STEP_FACTOR = 2.2
ADAPTATION_WINDOW = 30  # iterations between checks that the log density has plateaued
MAX_ADAPTATION_WINDOWS = 50
WARMUP_ITERATIONS = 20  # discarded after adaptation, while chains move between modes
PROPOSAL_BATCH_SIZE = 16  # independence proposals drawn at once for each chain
# Chains that become mixture components. A mode that only others reach raises R-hat.
N_COMPONENTS = 32


class MixtureProposal:
    """Mixture of bivariate t distributions (df=2): the independence proposal."""

    def __init__(self, centres: Floats, scales: Floats, weights: Floats) -> None:
        self.centres, self.scales = centres, scales
        self._cumulative_weights = weights.cumsum()[:-1]
        areas = (scales / scales.max(axis=1, keepdims=True)).prod(axis=0)
        self._coefficients = weights / areas

    def choose_components(self, size: int, rng: Generator) -> NDArray[np.intp]:
        """Return ``size`` random component indices, drawn by weight."""
        return self._cumulative_weights.searchsorted(rng.random(size))

    def draw_points(self, components: NDArray[np.intp], rng: Generator) -> Floats:
        """Draw one point for each index in ``components``."""
        noise = rng.standard_normal((2, len(components)))
        # A normal over the root of an exponential has the t distribution with 2 df.
        noise /= np.sqrt(rng.standard_exponential(len(components)))
        centres = self.centres.take(components, axis=1)
        return centres + self.scales.take(components, axis=1) * noise

    def log_density(self, points: Floats) -> Floats:
        """Return the mixture's log density, up to an additive constant."""
        z = points[:, None, :] - self.centres[:, :, None]
        z /= self.scales[:, :, None]
        z *= z
        density: Floats = self._coefficients @ (1 / (2 + z[0] + z[1]) ** 2)
        return np.log(density)


class Chains:
    """The current point of every chain, and the log density there."""

    def __init__(self, log_density: LogDensity, starts: Floats, rng: Generator) -> None:
        self.log_density, self.rng = log_density, rng
        self.points, self.log_densities = starts, log_density(starts)

    def accept_or_reject(
        self,
        proposal: Floats,
        proposed_log_densities: Floats,
        hastings_correction: Floats | float = 0.0,
    ) -> NDArray[np.bool]:
        """Apply the Metropolis-Hastings rule, and return the acceptance mask."""
        log_ratio = proposed_log_densities - self.log_densities + hastings_correction
        accepted = np.log(self.rng.random(len(log_ratio))) < log_ratio
        self.points = np.where(accepted, proposal, self.points)
        self.log_densities = np.where(
            accepted, proposed_log_densities, self.log_densities
        )
        return accepted

    def propose_random_walk(self, step_sizes: Floats) -> NDArray[np.bool]:
        """Make one random-walk move, and return the acceptance mask."""
        noise = self.rng.standard_normal(self.points.shape)
        proposal = self.points + step_sizes * noise
        return self.accept_or_reject(proposal, self.log_density(proposal))

    def propose_independent_moves(
        self, mixture: MixtureProposal
    ) -> Iterator[NDArray[np.bool]]:
        """Make one independence move at each ``next``, and yield the acceptance mask.

        The proposals do not depend on the current points, so they are batched.
        """
        while True:
            point_count = PROPOSAL_BATCH_SIZE * len(self.log_densities)
            components = mixture.choose_components(point_count, self.rng)
            points = mixture.draw_points(components, self.rng)
            arrays = points, self.log_density(points), mixture.log_density(points)
            batches = (np.split(a, PROPOSAL_BATCH_SIZE, axis=-1) for a in arrays)
            for proposal, log_target, log_proposal in zip(*batches, strict=True):
                correction = mixture.log_density(self.points) - log_proposal
                yield self.accept_or_reject(proposal, log_target, correction)


def sample_chains(
    log_density: LogDensity,
    starts: Floats,
    step_sizes: Floats,
    n_draws: int,
    thinning_factor: int,
    rng: Generator,
) -> tuple[Floats, float]:
    """Warm up from ``starts`` with the initial ``step_sizes``, then sample.

    Returns the draws of each parameter and of the log density, each of shape
    (chain, draw), and the random-walk acceptance rate. ``thinning_factor`` multiplies
    the number of iterations, of which ``n_draws`` are kept.
    """
    chains = Chains(log_density, starts, rng)
    mixture = _adapt_proposal(chains, step_sizes, thinning_factor)
    n_chains = len(chains.log_densities)
    independent_moves = chains.propose_independent_moves(mixture)
    draws, acceptance = [], []
    for _ in track_progress(range(WARMUP_ITERATIONS + n_draws)):
        for _ in range(thinning_factor):
            next(independent_moves)
            # Take the scales of random components, so that every mode's is used.
            components = mixture.choose_components(n_chains, rng)
            scales = mixture.scales.take(components, axis=1)
            accepted = chains.propose_random_walk(JOINT_STEP_FACTOR * scales)
        draws.append([*chains.points, chains.log_densities])
        acceptance.append(accepted)
    retained_draws = np.moveaxis(np.array(draws[WARMUP_ITERATIONS:]), 0, -1).copy()
    return retained_draws, float(np.mean(acceptance[WARMUP_ITERATIONS:]))


def _adapt_proposal(
    chains: Chains, step_sizes: Floats, thinning_factor: int
) -> MixtureProposal:
    """Tune step sizes until every chain's log density plateaus, then fit a mixture."""
    max_log_densities = np.full_like(chains.log_densities, -np.inf)
    for _ in range(MAX_ADAPTATION_WINDOWS):
        points, log_densities, log_step_sizes = [], [], []
        for _ in range(ADAPTATION_WINDOW * thinning_factor):
            # Update one parameter at a time, so that each has its own step size.
            for mask in np.eye(len(step_sizes))[:, :, None]:
                accepted = chains.propose_random_walk(mask * step_sizes)
                step_sizes = step_sizes * np.exp(mask * (accepted - TARGET_ACCEPTANCE))
            points.append(chains.points)
            log_densities.append(chains.log_densities)
            log_step_sizes.append(np.log(step_sizes))
        # A chain whose log density is still rising may be approaching a new mode.
        window_maxima = np.max(log_densities, axis=0)
        if (window_maxima < max_log_densities + 3).all():
            selection = np.s_[:, : N_COMPONENTS * thinning_factor]
            centres = np.median(points[-ADAPTATION_WINDOW:], axis=0)[selection]
            tuned_sizes = np.exp(np.mean(log_step_sizes[-ADAPTATION_WINDOW:], axis=0))
            scales = tuned_sizes[selection] / UNIVARIATE_STEP_FACTOR
            return _fit_mixture_weights(centres, scales, chains)
        max_log_densities = np.maximum(max_log_densities, window_maxima)
    raise ValueError(
        "The chains did not converge during warm-up. Check that mean_prior, sd_prior "
        "and x are in the same units, or use wider priors."
    )


def _fit_mixture_weights(
    centres: Floats, scales: Floats, chains: Chains
) -> MixtureProposal:
    """Weight each component by its posterior mass, estimated by importance sampling.

    A tenth of the weight is spread evenly, so that no component has a weight of zero.
    """
    n_components = centres.shape[1]
    uniform = MixtureProposal(centres, scales, np.full(n_components, 1 / n_components))
    components = np.arange(n_components).repeat(100)
    points = uniform.draw_points(components, chains.rng)
    log_weights = chains.log_density(points) - uniform.log_density(points)
    masses = np.bincount(components, np.exp(log_weights - log_weights.max()))
    weights = 0.9 * masses / masses.sum() + 0.1 / n_components
    return MixtureProposal(centres, scales, weights)
