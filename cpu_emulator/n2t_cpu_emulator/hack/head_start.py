"""Starts the Assembler on another core while the emulator loads, if a script is likely to need it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from n2t_shared.assembler_process import AssemblerProcess

_started: dict[str, AssemblerProcess] = {}


@contextmanager
def head_start(arguments: list[str]) -> Iterator[None]:
    with ExitStack() as stack:
        if path := _assembly_beside_script(arguments):
            from n2t_shared.assembler_process import AssemblerProcess

            stack.callback(_started.clear)
            with suppress(OSError):  # it is told of if the file is really loaded
                _started[path] = stack.enter_context(AssemblerProcess(path))
        yield


def claim_assembler(path: str) -> AssemblerProcess | None:
    return _started.pop(path, None)


def _assembly_beside_script(arguments: list[str]) -> str | None:
    """Only with no option: some fork workers, which could not wait for a process that is not their child."""
    stem, extension = os.path.splitext(arguments[0]) if len(arguments) == 1 else ("", "")
    return f"{stem}.asm" if extension == ".tst" and os.path.isfile(f"{stem}.asm") else None
