"""Starts the Assembler on another core while the emulator loads, if a script is likely to need it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
lazy from subprocess import Popen

lazy from n2t_shared.stages import start_assembler

_started: dict[str, Popen[str]] = {}


@contextmanager
def head_start(arguments: list[str]) -> Iterator[None]:
    path, assembler = _assembly_beside_script(arguments), None
    if path:
        with suppress(OSError):  # it is told of if the file is really loaded
            _started[path] = assembler = start_assembler(path)
    try:
        yield
    finally:
        _started.clear()
        if assembler:
            with assembler:
                assembler.kill()


def claim_assembler(path: str) -> Popen[str] | None:
    return _started.pop(path, None)


def _assembly_beside_script(arguments: list[str]) -> str | None:
    """Only with no option: some fork workers, which could not wait for a process that is not their child."""
    stem, extension = os.path.splitext(arguments[0]) if len(arguments) == 1 else ("", "")
    return f"{stem}.asm" if extension == ".tst" and os.path.isfile(f"{stem}.asm") else None
