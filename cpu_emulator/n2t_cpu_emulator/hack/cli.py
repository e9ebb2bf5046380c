"""Starts the CPUEmulator, whose code is loaded only once the Assembler has had its head start."""

import sys

from n2t_cpu_emulator.hack.head_start import head_start


def main() -> int:
    with head_start(sys.argv[1:]):
        from n2t_cpu_emulator.hack.command import run

        return run()
