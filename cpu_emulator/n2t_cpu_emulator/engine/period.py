"""Looks ahead for a repeated state, in a loop that may be too long to step through.

This is baby-step giant-step. Giant steps at full speed each leave a hash of the state. If the run is a loop,
the single steps of one more stride come to one of those states. The cost grows as the root of the reach.
"""

from math import isqrt

from n2t_cpu_emulator.engine.machine import Machine, Trap
from n2t_cpu_emulator.engine.path import KEY_WATCH
from n2t_shared.hack import WORD_MASK

LEAST_REACH = 256  # cycles
NEARER = 256  # times: a search of less reach comes first, as most loops are short
STRIDE_FACTOR = 4  # a giant step costs as much as its square in single steps
BUSY_CELLS = 512  # the registers, the statics and most stacks: enough to tell nearly all states apart


def find_period(machine: Machine, reach: int) -> int:
    """Cycles after which the whole state is as it is now, with no key read; 0 if there are none in reach.

    The machine is left as it was.
    """
    if reach > NEARER * LEAST_REACH and (period := find_period(machine, reach // NEARER)):
        return period
    start, cells = machine.snapshot(), machine.memory.tobytes()  # a debugger's own cells too
    machine.memory[KEY_WATCH] = WORD_MASK
    try:
        if period := _search(machine, max(reach, LEAST_REACH)):
            machine.restore(start)  # a hash may lie, and the loop may begin only later
            machine.run(period)
        return period if machine.state() == start[1:] else 0
    except Trap:
        return 0
    finally:
        machine.time, machine.pc = start.time, start.pc
        machine.memory[:] = memoryview(cells).cast("H")


def _search(machine: Machine, reach: int) -> int:
    def digest(cells: int) -> int:
        return hash((machine.pc, machine.memory[:cells].tobytes()))

    stride, end = STRIDE_FACTOR * isqrt(reach), machine.time + reach
    quick_digests: set[int] = set()
    times: dict[int, int] = {}
    while machine.time < end:
        if (whole := digest(KEY_WATCH)) in times:
            return machine.time - times[whole]
        quick_digests.add(digest(BUSY_CELLS))
        times[whole] = machine.time
        machine.run(stride)
    for _ in range(stride):
        if digest(BUSY_CELLS) in quick_digests and (whole := digest(KEY_WATCH)) in times:
            return machine.time - times[whole]
        machine.step_until(machine.time + 1)
    return 0
