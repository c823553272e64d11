"""Configure the test processes, and isolate each doctest from its module."""

import gc
import os

import pytest

os.environ.pop("MPLBACKEND", None)
gc.set_threshold(50_000)  # figures and parsed pages allocate many objects


def pytest_collection_modifyitems(items):
    """Run each doctest in an empty namespace, as a reader who pastes it would."""
    for item in items:
        if isinstance(item, pytest.DoctestItem):
            item.dtest.globs.clear()
