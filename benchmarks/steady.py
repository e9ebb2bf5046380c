"""Runs a program in this process, and prints figures as JSON.

steady.py halt PROGRAM    its cycles from reset to its halt, where that is, and the seconds of compiling
steady.py rate PROGRAM    its cycles a second once it is warm; it must run for ever
"""

import json
import statistics
import sys
from time import perf_counter

from n2t_cpu_emulator.hack.emulator import CPUEmulator
from n2t_cpu_emulator.vm.emulator import VMEmulator
from n2t_shared.diagnostics import Report
from n2t_shared.rom_loader import RomLoader
from n2t_shared.simulation.simulator import Context

WARMING_SECONDS = 3.5
STRETCH, STRETCHES = 100_000_000, 15


def halt(emulator: CPUEmulator | VMEmulator) -> dict[str, float]:
    emulator.advance(emulator.default_bound, stop_when_idle=True)
    engine = emulator.engine
    return {"cycles": engine.time, "pc": engine.pc, "compile": engine.native_tier.compiler.compile_seconds}


def rate(emulator: CPUEmulator | VMEmulator) -> dict[str, float]:
    def seconds_of_stretch() -> float:
        began = perf_counter()
        emulator.advance(STRETCH)
        return perf_counter() - began

    warm = perf_counter() + WARMING_SECONDS
    while perf_counter() < warm or emulator.engine.native_tier.compiler.job:
        seconds_of_stretch()
    seconds = statistics.median(seconds_of_stretch() for _ in range(STRETCHES))
    assert not emulator.engine.skipped  # no idle cycle counts
    return {"rate": STRETCH / seconds}


if __name__ == "__main__":
    _, figure, path = sys.argv
    emulator = (CPUEmulator if path.endswith(".hack") else VMEmulator)(
        Context(Report(), (), RomLoader(), None)
    )
    emulator.load(path, None)
    print(json.dumps({"halt": halt, "rate": rate}[figure](emulator)))
