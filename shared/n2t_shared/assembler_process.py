"""The Assembler at work on one file. This imports little, so that a tool can start it first."""

import os
from contextlib import ExitStack
from tempfile import TemporaryDirectory

from n2t_shared.stages import ASSEMBLER, finish_stage, not_an_option, start_stage


class AssemblerProcess(ExitStack):
    """The process and its output last until this is closed."""

    def __init__(self, path: str, *options: str) -> None:
        super().__init__()
        # On Windows, a process that was just killed may still hold its file.
        folder = self.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        self.output = os.path.join(folder, "program.hack")
        arguments = [*options, "-o", self.output, not_an_option(path)]
        self._process = self.enter_context(start_stage(ASSEMBLER, *arguments))
        self.callback(self._process.kill)

    def finish(self) -> tuple[int, str]:
        return finish_stage(self._process)
