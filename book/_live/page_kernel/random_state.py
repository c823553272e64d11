"""The state of the global generators of `numpy.random` and `random`."""

import pickle
import random
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class RandomState:
    """A snapshot of both generators. Equal snapshots give equal numbers."""

    bit_generator: np.random.BitGenerator
    pickled_states: bytes

    @classmethod
    def capture(cls) -> "RandomState":
        states = np.random.get_state(legacy=False), random.getstate()  # noqa: NPY002
        return cls(np.random.get_bit_generator(), pickle.dumps(states))

    @classmethod
    def reseed(cls) -> "RandomState":
        """Seed both generators from the operating system, as a new process does."""
        np.random.set_bit_generator(np.random.MT19937())
        random.seed()
        return cls.capture()

    def restore(self) -> None:
        numpy_state, python_state = pickle.loads(self.pickled_states)
        np.random.set_bit_generator(self.bit_generator)
        np.random.set_state(numpy_state)  # noqa: NPY002
        random.setstate(python_state)
