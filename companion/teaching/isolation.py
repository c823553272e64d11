"""Keep a notebook's figure cells from overwriting the reader's variables."""

import re

from IPython.core.getipython import get_ipython

# IPython's record of inputs and outputs: _, __, _i, _i7, _7 and so on.
_HISTORY_NAME = re.compile(r"_+|_i+|_i?\d+")


def isolate_cell() -> None:
    """Undo the current cell's assignments when it ends, even in an error.

    Objects that the cell mutates stay mutated. Outside IPython this does nothing.

    Examples
    --------
    >>> from companion.teaching.isolation import isolate_cell
    >>> isolate_cell()
    """
    shell = get_ipython()
    if shell is None:
        return
    saved_names = dict(shell.user_ns)

    def restore_names(result: object) -> None:
        shell.events.unregister("post_run_cell", restore_names)
        history = {k: v for k, v in shell.user_ns.items() if _HISTORY_NAME.fullmatch(k)}
        shell.user_ns.clear()
        shell.user_ns.update(saved_names | history)

    shell.events.register("post_run_cell", restore_names)
