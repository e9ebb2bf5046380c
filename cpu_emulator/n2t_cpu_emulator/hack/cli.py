"""Starts the CPUEmulator. The Assembler, if a script is likely to need it, starts up at the same time."""

import os
import sys
from contextlib import ExitStack


def main() -> int:
    with ExitStack() as stack:
        if assembly := _assembly_beside_script(sys.argv[1:]):
            from n2t_shared.assembler_process import head_start

            stack.enter_context(head_start(assembly))
        from n2t_cpu_emulator.hack.command import run

        return run()


def _assembly_beside_script(arguments: list[str]) -> str | None:
    """Only with no option: some fork workers, which could not wait for a process that is not their child."""
    stem, extension = os.path.splitext(arguments[0]) if len(arguments) == 1 else ("", "")
    return f"{stem}.asm" if extension == ".tst" and os.path.isfile(f"{stem}.asm") else None
