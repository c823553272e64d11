"""Undo assignments to attributes of modules and library classes: `np.pi = 3`."""

import ast
import sys
from types import ModuleType
from typing import Any

MISSING = object()
HOOK_NAME = "__record_attribute__"

Patches = dict[tuple[Any, str], Any]  # (owner, attribute name) -> value or MISSING


class PatchLog(ast.NodeTransformer):
    """Rewrites a cell so that it records each attribute before it changes it."""

    def __init__(self) -> None:
        self.originals: Patches = {}
        # The names that the rewritten code needs in its namespace.
        self.hooks = {
            HOOK_NAME: self._record,
            "setattr": lambda owner, name, value: setattr(
                self._record(owner, name), name, value
            ),
            "delattr": lambda owner, name: delattr(self._record(owner, name), name),
        }

    def visit_Attribute(self, node: ast.Attribute) -> ast.Attribute:
        """Turn `owner.name = ...` into `hook(owner, "name").name = ...`."""
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            arguments = [node.value, ast.Constant(node.attr)]
            node.value = ast.Call(ast.Name(HOOK_NAME, ast.Load()), arguments, [])
            ast.fix_missing_locations(node)
        return node

    def capture(self) -> Patches:
        """Return the recorded attributes that now differ from their originals."""
        return {
            (owner, name): value
            for (owner, name), original in self.originals.items()
            if (value := vars(owner).get(name, MISSING)) is not original
        }

    def restore(self, patches: Patches) -> None:
        """Apply `patches`, and give every other attribute its original value."""
        for (owner, name), value in (self.originals | patches).items():
            if vars(owner).get(name, MISSING) is value:
                continue
            if value is MISSING:
                delattr(owner, name)
            else:
                setattr(owner, name, value)

    def _record(self, owner: Any, name: str) -> Any:
        is_library_class = isinstance(owner, type) and owner.__module__ != "__main__"
        is_stream = owner is sys and name in ("stdout", "stderr")  # Shell resets these
        if (is_library_class or isinstance(owner, ModuleType)) and not is_stream:
            self.originals.setdefault((owner, name), vars(owner).get(name, MISSING))
        return owner
