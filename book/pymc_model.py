"""The normal model of chapter 15, written for PyMC."""

import pymc as pm

from companion import datasets


def normal_model(x):
    """Unknown mean and SD, with the priors that chapter 15 uses."""
    with pm.Model() as model:
        mean = pm.Normal("mean", mu=0, sigma=30)
        sd = pm.HalfStudentT("sd", nu=3, sigma=38.7)
        pm.Normal("x", mu=mean, sigma=sd, observed=x)
    return model


if __name__ == "__main__":
    shifts = datasets.range_shifts()["shift"].to_numpy()
    with normal_model(shifts):
        fit = pm.sample(chains=4, random_seed=10)
    print(pm.stats.summary(fit))
