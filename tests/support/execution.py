"""Execute a chapter in this process, without a kernel and without rendering."""

import ast
import builtins
import contextlib
import io
import itertools
import pickle
import tempfile
from dataclasses import dataclass, field
from unittest import mock

import matplotlib.pyplot as plt
import numpy as np
from IPython.lib.pretty import pretty
from scipy import stats

from booktools.recording.isolation import (
    MUTABLE_TYPES,
    snapshot_namespace,
)
from booktools.recording.notebooks import is_figure_cell
from companion.teaching import frames


@dataclass
class CellRun:
    """What one cell printed, drew and changed."""

    source: str
    text: str
    figures: list
    # The df + 1 of each stats.t(df), and the n of each stats.binom(n, p).
    sample_sizes: set
    # For a figure cell: earlier names that it rebound, deleted or mutated.
    changed_names: set = field(default_factory=set)


def run_cells(cells):
    """Run `cells` in order, removing the names that each figure cell binds."""
    namespace, runs = {"__builtins__": builtins}, []
    with (
        tempfile.TemporaryDirectory() as directory,
        contextlib.chdir(directory),
        plt.rc_context(),
    ):
        for cell in cells:
            if is_figure_cell(cell):
                runs.append(run_figure_cell(cell, namespace))
            else:
                runs.append(run_cell(cell, namespace))
    return runs


def run_figure_cell(cell, namespace):
    saved = dict(namespace)
    restore_bindings = snapshot_namespace(namespace)
    figures = []

    def draw_extreme_frames(draw, sliders, *, start=None, panels=1):
        """Replace explore: draw only the minimum and maximum of each slider."""
        for values in itertools.product(*((min(x), max(x)) for x in sliders.values())):
            figure, axes = frames.create_figure(panels)
            print(draw(axes, *values))
            figures.append(figure)

    namespace["explore"] = draw_extreme_frames
    visible, state = vars(builtins) | namespace, serialize_state(saved)
    if "_" not in namespace:
        visible.pop("_", None)  # a doctest leaves its last value in builtins._
    run = run_cell(cell, namespace)
    after = vars(builtins) | namespace
    run.figures += figures
    run.changed_names = {
        name for name, value in visible.items() if after.get(name) is not value
    } | {name for name, _ in serialize_state(saved).items() ^ state.items()}
    restore_bindings()
    return run


def serialize_state(namespace):
    """Pickle each mutable value in `namespace`, and the libraries' global state."""
    values = {
        name: value
        for name, value in namespace.items()
        if isinstance(value, MUTABLE_TYPES)
    } | {
        "np.random": np.random.get_bit_generator().state,
        "np.printoptions": np.get_printoptions(),
        "plt.rcParams": repr(plt.rcParams),
    }
    return {name: serialize_value(value) for name, value in values.items()}


class StatePickler(pickle.Pickler):
    """Pickles functions, and results with cached properties, by identity."""

    def persistent_id(self, value):
        is_opaque = callable(value) or type(value).__module__.startswith("companion")
        return id(value) if is_opaque else None


def serialize_value(value):
    stream = io.BytesIO()
    pickler = StatePickler(stream)
    pickler.fast = True  # disables the memo, whose layout depends on reference counts
    pickler.dump(value)
    return stream.getvalue()


def run_cell(cell, namespace):
    with (
        contextlib.redirect_stdout(io.StringIO()) as stdout,
        mock.patch.object(stats.t, "freeze", wraps=stats.t.freeze) as t_spy,
        mock.patch.object(stats.binom, "freeze", wraps=stats.binom.freeze) as binom_spy,
    ):
        execute_source(cell.source, namespace)
    sizes = [
        *((call.args or [call.kwargs["df"]])[0] + 1 for call in t_spy.call_args_list),
        *(call.args[0] for call in binom_spy.call_args_list),
    ]
    figures = [plt.figure(number) for number in plt.get_fignums()]
    plt.close("all")
    return CellRun(
        cell.source, stdout.getvalue(), figures, {*filter(np.isscalar, sizes)}
    )


def execute_source(source, namespace):
    """Execute `source`, and print its last expression as IPython would show it."""
    module = ast.parse(source)
    has_result = isinstance(module.body[-1], ast.Expr) and not source.endswith(";")
    last_statement = module.body.pop() if has_result else None
    exec(compile(module, "<cell>", "exec"), namespace)
    if has_result:
        expression = compile(ast.Expression(last_statement.value), "<cell>", "eval")
        if (result := eval(expression, namespace)) is not None:
            print(pretty(result))
