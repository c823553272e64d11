"""The PyMC file that chapter 15 shows is run, and compared with our sampler."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from companion import sample_posterior
from companion.mcmc import diagnose

SCRIPT = Path(__file__).parents[2] / "book" / "pymc_model.py"


@pytest.mark.pymc
@pytest.mark.studies
@pytest.mark.filterwarnings("ignore:PyTensor could not link", "ignore::FutureWarning")
def test_pymc_finds_the_same_posterior():
    script = runpy.run_path(str(SCRIPT), run_name="__main__")
    priors = stats.norm(0, 30), stats.t(3, 0, 38.7)
    result = sample_posterior(script["shifts"], *priors, rng=1)
    for name in ("mean", "sd"):
        pymc_draws = script["fit"].posterior[name].to_numpy()
        error = np.hypot(diagnose(pymc_draws).mcse, result.diagnostics[name].mcse)
        assert pymc_draws.mean() == pytest.approx(
            result.draws[name].mean(), abs=4 * error
        )
        assert pymc_draws.std() == pytest.approx(result.draws[name].std(), rel=0.07)

    # The two are one model only if they give the same density to the same point.
    log_density = script["normal_model"](script["shifts"]).compile_logp()
    mean, sd, expected = (draws[0, 0] for draws in result.draws.values())
    assert log_density({"mean": mean, "sd_log__": np.log(sd)}) == pytest.approx(
        expected
    )
