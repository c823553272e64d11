"""Random problems for practice, question banks and exams.

Examples
--------
>>> from problems import GENERATORS, generate_variant
>>> problem = generate_variant(GENERATORS["standard-error"], seed=1, index=0)
>>> problem.label.startswith("Standard error")
True
"""

import pkgutil
from importlib import import_module

from . import chapters
from .models import ChoiceProblem, NumericProblem, Option, Problem
from .objectives import OBJECTIVES, Objective
from .registry import GENERATORS, PUBLIC_SEED, Generator, generate_variant

__all__ = [
    "GENERATORS",
    "OBJECTIVES",
    "PUBLIC_SEED",
    "ChoiceProblem",
    "Generator",
    "NumericProblem",
    "Objective",
    "Option",
    "Problem",
    "generate_variant",
]

# Importing a chapter's module registers its generators. Modules come in name order.
for _module in pkgutil.iter_modules(chapters.__path__):
    import_module(f"{chapters.__name__}.{_module.name}")
