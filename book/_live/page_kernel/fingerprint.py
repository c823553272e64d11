"""Detect mutation: a checksum of all the state that some objects can reach.

The checksum is that of a pickle, which records aliases as well as values. The
pickle is never loaded, so a reducer only has to describe its object.
"""

import gc
import pickle
import random
import sys
import types
import warnings
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, is_dataclass
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.cbook import CallbackRegistry

# Pickle refuses these, and their whole state is the objects that they refer to.
WRAPPER_TYPES: tuple[type, ...] = (
    *(types.CellType, types.MappingProxyType, classmethod, property, staticmethod),
    *(type({}.keys()), type({}.values()), type({}.items())),
)
# Only their identity is compared. Pickling a figure's CallbackRegistry changes it.
IDENTITY_TYPES = (
    *(types.ModuleType, types.CodeType, CallbackRegistry),
    *(types.GetSetDescriptorType, types.MemberDescriptorType),
)
# Pickling adds __slotnames__ to a class; __annotate_func__ refers to the class.
CLASS_CACHES = {"__slotnames__", "__annotate_func__"}
# SciPy's distributions refer to the first. random_state.py restores both.
GLOBAL_GENERATORS = [vars(m)["shuffle"].__self__ for m in (np.random, random)]
MAX_SEED = 2**64  # an unseeded generator takes 128 bits from the operating system


@dataclass(frozen=True)
class Fingerprint:
    """A checksum, and the seeded random generators that it covers."""

    checksum: int
    bit_generators: list[np.random.BitGenerator]


def compute_fingerprint(root: object) -> Fingerprint | None:
    """Return the fingerprint of `root`, or None if part of its state is hidden."""
    stream = _ChecksumStream()
    pickler = _StatePickler(stream)
    try:
        with warnings.catch_warnings(action="ignore"):
            pickler.dump(root)
    except Exception:  # a class's own __reduce__ can raise anything
        return None
    return Fingerprint(stream.checksum, pickler.bit_generators)


class _ChecksumStream:
    checksum = 0

    def write(self, data: bytes) -> None:
        self.checksum = zlib.crc32(data, self.checksum)


class _StatePickler(pickle.Pickler):
    def __init__(self, stream: _ChecksumStream) -> None:
        super().__init__(stream, protocol=5)
        self.bit_generators: list[np.random.BitGenerator] = []

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.random.BitGenerator) and _is_seeded(value):
            self.bit_generators.append(value)
        state = _describe_state(value)
        # As the third item, `state` may refer back to `value`.
        return NotImplemented if state is None else (tuple, (), state)


def _describe_state(value: Any) -> object:
    """Return the state of `value`, or None if its own pickle describes it fully."""
    if type(value) is np.ndarray:
        return _describe_array(value)
    if isinstance(value, IDENTITY_TYPES):
        return id(value)
    if any(value is generator for generator in GLOBAL_GENERATORS):
        return id(value)
    if isinstance(value, WRAPPER_TYPES):
        return gc.get_referents(value)
    if isinstance(value, type) and value.__module__ == "__main__":
        members = {k: v for k, v in vars(value).items() if k not in CLASS_CACHES}
        return id(value), value.__bases__, members
    if isinstance(value, types.FunctionType) and not _is_library_global(value):
        defaults = value.__defaults__, value.__kwdefaults__
        return id(value.__code__), defaults, value.__closure__, vars(value)
    if is_dataclass(value) and type(value).__module__.startswith("companion."):
        return type(value), _omit_cached_properties(value)
    is_memoized = hasattr(type(value), "cache_info") and not _is_library_global(value)
    if is_memoized or isinstance(value, Iterator):
        raise pickle.PicklingError(f"{type(value)} does not expose its state.")
    return None


def _describe_array(array: np.ndarray) -> object:
    layout = array.shape, array.strides, array.dtype, array.flags.writeable
    if isinstance(array.base, np.ndarray):  # a view
        start, base_start = (
            each.__array_interface__["data"][0] for each in (array, array.base)
        )
        return layout, array.base, start - base_start
    if array.dtype.hasobject:
        return layout, array.tolist()
    return layout, zlib.crc32(array.ravel("K").view(np.uint8).data)


def _omit_cached_properties(result: Any) -> dict[str, object]:
    """Return the attributes of `result`, less those that printing it fills in."""
    return {
        name: value
        for name, value in vars(result).items()
        if not isinstance(getattr(type(result), name, None), cached_property)
        or isinstance(value, np.ndarray)
    }


def _is_library_global(function: Any) -> bool:
    module = sys.modules.get(function.__module__)
    is_global = getattr(module, function.__qualname__, None) is function
    return is_global and function.__module__ != "__main__"


def _is_seeded(bit_generator: np.random.BitGenerator) -> bool:
    entropy = getattr(bit_generator.seed_seq, "entropy", None)
    return not isinstance(entropy, int) or entropy < MAX_SEED
