"""steady.py PROGRAM [CYCLES]: the speed of a program once all of it is compiled, as JSON.

It runs from reset to its halt, or for so many cycles, again and again in one emulator.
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

WARMING_SECONDS, TIMED_SECONDS = 2.5, 0.5


def measure(path: str, cycles: int | None) -> dict[str, float]:
    kind = CPUEmulator if path.endswith(".hack") else VMEmulator
    emulator = kind(Context(Report(), (), RomLoader(), None))
    emulator.load(path, None)
    engine = emulator.engine
    reset = engine.snapshot()
    emulator.advance(cycles or kind.default_bound, stop_when_idle=True)  # so no idle cycle is counted
    cycles, halt = engine.time, engine.pc
    compile_seconds = engine.native.compile_seconds

    times = []
    began = perf_counter()
    while (start := perf_counter()) < began + WARMING_SECONDS + TIMED_SECONDS or not times:
        engine.restore(reset)
        engine.disturb()
        emulator.advance(cycles)
        if start > began + WARMING_SECONDS:
            times.append(perf_counter() - start)
    assert not engine.skipped
    return {
        "cycles": cycles,
        "halt": halt,
        "rate": cycles / statistics.median(times),
        "compile": compile_seconds,
    }


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else None)))
