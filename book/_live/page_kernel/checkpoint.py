"""Save the state of the interpreter between two cells, and return to it.

A checkpoint copies no value, since no copy preserves views, closures and
generators. It keeps the objects themselves with their fingerprint, and is
unusable once a later cell has mutated one of them.
"""

import os
from pathlib import Path

from .directory import WorkingDirectory
from .fingerprint import Fingerprint, compute_fingerprint
from .random_state import RandomState
from .settings import Settings
from .shell import Shell


class Checkpoint:
    """The names, settings, patches and files at the time of construction."""

    def __init__(
        self,
        shell: Shell,
        directory: WorkingDirectory,
        random_state: RandomState | None,
    ) -> None:
        self.shell, self.directory = shell, directory
        self.random_state = random_state  # None: reseed on each restore
        self.names = dict(shell.user_ns)
        self.patches = shell.patch_log.capture()
        self.settings = Settings()
        self.files = directory.capture()
        self.current_directory = Path.cwd()
        self.fingerprint = self._compute_fingerprint()
        # Drawing from a seeded generator is the one mutation that is undone.
        generators = self.fingerprint.bit_generators if self.fingerprint else []
        self.generator_states = [(each, each.state) for each in generators]

    def restore(self) -> bool:
        """Return to this state, except for `random_state`, and report success."""
        if self.fingerprint is None:
            return False
        self.shell.patch_log.restore(self.patches)
        for generator, state in self.generator_states:
            generator.state = state
        fingerprint = self._compute_fingerprint()
        if fingerprint is None or fingerprint.checksum != self.fingerprint.checksum:
            self.fingerprint = None
            return False
        self.shell.user_ns.clear()
        self.shell.user_ns.update(self.names)
        self.settings.restore()
        self.directory.restore(self.files)
        os.chdir(self.current_directory)
        return True

    def _compute_fingerprint(self) -> Fingerprint | None:
        initial_names = self.shell.initial_names
        values = [
            value
            for name, value in self.names.items()
            if value is not initial_names.get(name) and name != "__warningregistry__"
        ]
        return compute_fingerprint([values, list(self.patches.values())])
