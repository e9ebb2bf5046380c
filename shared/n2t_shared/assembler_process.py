"""The Assembler at work on one file. This imports little, so that a tool can start it first."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from tempfile import TemporaryDirectory

from n2t_shared.stages import ASSEMBLER, finish_stage, not_an_option, start_stage

_started_early: dict[str, "AssemblerProcess"] = {}


class AssemblerProcess(ExitStack):
    """The process and its output last until this is closed."""

    def __init__(self, path: str, *options: str) -> None:
        super().__init__()
        self.output = os.path.join(self.enter_context(TemporaryDirectory()), "program.hack")
        arguments = [*options, "-o", self.output, not_an_option(path)]
        self._process = self.enter_context(start_stage(ASSEMBLER, *arguments))
        self.callback(self._process.kill)

    def finish(self) -> tuple[int, str]:
        return finish_stage(self._process)


@contextmanager
def head_start(path: str) -> Iterator[None]:
    """Assemble a file on another core, in the hope that `process_for` will be asked for it meanwhile."""
    with ExitStack() as stack:
        stack.callback(_started_early.clear)
        with suppress(OSError):  # it is told of if the file is really loaded
            _started_early[path] = stack.enter_context(AssemblerProcess(path))
        yield


def process_for(path: str) -> AssemblerProcess:
    return _started_early.pop(path, None) or AssemblerProcess(path)
