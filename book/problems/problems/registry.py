"""Registration of generators, and reproducible variants of each."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from .models import ChoiceProblem, NumericProblem, Problem, RejectedDrawError, require
from .objectives import OBJECTIVES, Objective

PUBLIC_SEED = "public"
MAX_DRAWS = 1000
MAX_RELATIVE_TOLERANCE = 0.1

type DrawFunction = Callable[[np.random.Generator], Problem]


@dataclass(frozen=True)
class Generator:
    """A source of random problems of one kind.

    Attributes
    ----------
    id : str
        Stable: saved progress and question banks refer to it.
    title : str
        Names the method, so it is not for display beside a mixed problem.
    objective : Objective
        What the problems practise.
    is_judgement : bool
        Whether the task is to choose or interpret, not to calculate.
    draw : callable
        Makes one unchecked problem. Call `generate_variant` instead.
    """

    id: str
    title: str
    objective: Objective
    is_judgement: bool
    draw: DrawFunction

    @property
    def chapter(self) -> int:
        """The number of the chapter that teaches the objective."""
        return self.objective.chapter


GENERATORS: dict[str, Generator] = {}


def register(
    generator_id: str, objective_id: str, *, is_judgement: bool = False
) -> Callable[[DrawFunction], DrawFunction]:
    """Return a decorator that adds a generator, titled by its one-line docstring."""

    def add_generator(draw: DrawFunction) -> DrawFunction:
        if generator_id in GENERATORS:
            raise ValueError(f"Duplicate generator_id {generator_id!r}.")
        title = str(draw.__doc__).removesuffix(".")
        GENERATORS[generator_id] = Generator(
            generator_id, title, OBJECTIVES[objective_id], is_judgement, draw
        )
        return draw

    return add_generator


def generate_variant(generator: Generator, seed: int | str, index: int) -> Problem:
    """Return variant `index` of `generator` for `seed`.

    The result depends on these three alone, and 7 and "7" are the same seed.
    Statements are split in two by their hash: `PUBLIC_SEED` draws from one half and
    every other seed from the other, so no private problem is on the public site.
    """
    rng = np.random.default_rng(_hash_text(f"{generator.id}/{index}/{seed}"))
    for _ in range(MAX_DRAWS):
        try:
            problem = generator.draw(rng)
            require(_hash_text(problem.statement) % 2 == (seed == PUBLIC_SEED))
            if isinstance(problem, ChoiceProblem):
                return _shuffle_options(problem, rng)
            _require_markable(problem)
            return problem
        except RejectedDrawError:
            continue
    raise RuntimeError(f"Generator {generator.id!r} rejected {MAX_DRAWS} draws.")


def _shuffle_options(problem: ChoiceProblem, rng: np.random.Generator) -> ChoiceProblem:
    order = rng.permutation(len(problem.options))
    return replace(problem, options=tuple(problem.options[i] for i in order))


def _require_markable(problem: NumericProblem) -> None:
    """Reject a draw whose tolerance is too wide, or whose ranges overlap."""
    require((problem.within or 0) <= MAX_RELATIVE_TOLERANCE * abs(problem.key))
    try:
        key = problem.box.key
    except ValueError as error:  # a mistake overlaps the key
        raise RejectedDrawError from error
    assert key is not None
    require(all(a.high < b.low for a, b in pairwise(sorted(key.mistakes))))
    # A whole number has no tolerance, so tables must lead to exactly the same one.
    require(all(key.low <= value <= key.high for value in problem.table_keys))


def _hash_text(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:16])
