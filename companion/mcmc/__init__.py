"""Markov chain Monte Carlo: the posterior, its sampler and convergence diagnostics."""

from .diagnostics import diagnose

__all__ = ["diagnose"]
