"""A SciPy distribution described in English, for ``write_up``."""

from typing import Any

from ..priors import TruncatedAtZero, get_quantile_function
from ..strings import join_words

FAMILY_NAMES = {
    "cauchy": "Cauchy",
    "chi2": "chi-squared",
    "expon": "exponential",
    "halfcauchy": "half-Cauchy",
    "halfnorm": "half-normal",
    "invgamma": "inverse gamma",
    "laplace": "Laplace",
    "lognorm": "log-normal",
    "loguniform": "log-uniform",
    "norm": "normal",
    "skewnorm": "skew-normal",
    "t": "Student's t",
    "triang": "triangular",
    "truncnorm": "truncated normal",
    "weibull_min": "Weibull",
}
PARAMETER_NAMES = {"loc": "location", "df": "degrees of freedom"}


def describe_prior(prior: Any) -> str:
    """Write ``norm(0, 30)`` as ``a normal distribution with mean 0 and SD 30``."""
    if isinstance(prior, TruncatedAtZero):
        return f"{describe_prior(prior.untruncated)}, truncated at zero"
    is_frozen = hasattr(prior, "dist")  # unlike SciPy's newer distributions
    family = prior.dist.name if is_frozen else type(prior).__name__.lower()
    family_name = FAMILY_NAMES.get(family, family)
    if family in ("uniform", "loguniform"):
        low, high = prior.support()
        return f"a {family_name} distribution from {low:.6g} to {high:.6g}"
    if family in ("norm", "normal"):
        sd = prior.std() if is_frozen else prior.standard_deviation()
        parameters = {"mean": prior.mean(), "SD": sd}
    elif is_frozen:
        parameters = _get_parameters(prior)
    else:
        low, median, high = map(get_quantile_function(prior), (0.25, 0.5, 0.75))
        parameters = {"median": median, "interquartile range": high - low}
        if family != "mixture":
            family_name = "continuous"
    article = "an" if family_name[0] in "aeio" else "a"
    values = [f"{name} {value:z.6g}" for name, value in parameters.items()]
    return f"{article} {family_name} distribution with {join_words(values)}"


def _get_parameters(prior: Any) -> dict[str, float]:
    """Return the parameters of a frozen distribution, defaults included."""
    shapes = (prior.dist.shapes or "").replace(",", " ").split()
    names = [*shapes, "loc", "scale"]
    values = {"loc": 0, "scale": 1} | dict(zip(names, prior.args, strict=False))
    values |= prior.kwds
    labels = {name: f"shape {name} =" if shapes[1:] else "shape" for name in shapes}
    labels |= PARAMETER_NAMES
    return {labels.get(name, name): values[name] for name in names}
