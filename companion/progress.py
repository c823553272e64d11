"""A progress bar that appears only for long loops."""

import time
from collections.abc import Iterable, Iterator, Sized

DELAY_SECONDS = 2.0


def track_progress[Step](
    iterable: Iterable[Step], total: int | None = None
) -> Iterator[Step]:
    """Yield the items of ``iterable``, with a progress bar after two seconds.

    The bar is erased at the end. ``TQDM_DISABLE=1`` in the environment hides it.
    """
    if total is None and isinstance(iterable, Sized):
        total = len(iterable)
    deadline = time.monotonic() + DELAY_SECONDS
    steps = iter(iterable)
    for completed_count, step in enumerate(steps, start=1):
        yield step
        if time.monotonic() >= deadline:
            # Created lazily, since tqdm's start-up takes longer than most loops.
            from tqdm import tqdm

            # Pyodide has no threads. A subclass disables tqdm's monitor thread locally.
            bar_class = type("Bar", (tqdm,), {"monitor_interval": 0})
            yield from bar_class(
                steps, total=total, initial=completed_count, leave=False
            )
            return
