"""Make the API page's index and entries from the one list of public names."""

import inspect
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

import companion


def list_public_functions(subpackages: list[str]) -> list[Any]:
    """Return the public functions defined in `subpackages`, or all if it is empty."""
    public = [getattr(companion, name) for name in dir(companion)]
    return [
        function
        for function in filter(inspect.isfunction, public)
        if not subpackages or function.__module__.split(".")[1] in subpackages
    ]


def generate_index() -> Iterator[str]:
    """Yield a table of every public function, with its summary."""
    yield from (".. list-table::", "   :header-rows: 1", "")
    yield from ("   * - Function", "     - What it does")
    for function in list_public_functions([]):
        yield f"   * - :py:func:`~companion.{function.__name__}`"
        yield f"     - {function.__doc__.splitlines()[0]}"


def generate_entries(subpackages: list[str]) -> Iterator[str]:
    """Yield each function's entry, and that of a result class in the same module."""
    for function in list_public_functions(subpackages):
        yield f".. autofunction:: companion.{function.__name__}"
        returned = inspect.get_annotations(function).get("return")
        result: Any = function.__globals__.get(getattr(returned, "__name__", returned))
        if getattr(result, "__module__", None) == function.__module__:
            yield f".. autoclass:: {function.__module__}.{result.__name__}()"
            # Overrides for print and write_up have no docstring, and are omitted.
            methods = [
                name
                for name, member in vars(result).items()
                if inspect.isfunction(member) and member.__doc__
            ]
            if public := [name for name in methods if not name.startswith("_")]:
                yield f"   :members: {', '.join(public)}"


class ApiDirective(SphinxDirective):
    """Document the subpackages in the arguments, or with none, render the index."""

    optional_arguments = 9

    def run(self) -> list[nodes.Node]:
        lines = generate_entries(self.arguments) if self.arguments else generate_index()
        container = nodes.container()
        self.state.nested_parse(StringList(list(lines)), 0, container)
        return list(container.children)


def setup(app: Sphinx) -> None:
    """Connect the extension to Sphinx."""
    app.add_directive("api", ApiDirective)
