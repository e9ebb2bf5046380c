"""Finds which instructions a stretch of a run uses, at full speed, on a copy of the machine."""

from collections.abc import Hashable
from typing import NamedTuple

from n2t_cpu_emulator.engine.instruction_set import Flow
from n2t_cpu_emulator.engine.machine import Machine
from n2t_cpu_emulator.engine.path import CELL_COUNT, Path
from n2t_cpu_emulator.engine.watch import Wrapped
from n2t_shared.codegen.arithmetic import constant
from n2t_shared.codegen.ir import REASON, Value
from n2t_shared.hack import LCL, WORD_MASK

# Tables by pc. The second holds complements, so that it can start as zeros.
_WAYS, _LOWEST_FRAMES = CELL_COUNT, CELL_COUNT + REASON
_WENT_ON, _JUMPED = 1, 2


class Visit(NamedTuple):
    frame: int  # the lowest LCL that the instruction ran with
    went_both_ways: bool


class _Covered(Wrapped[Hashable]):
    cell_count = _LOWEST_FRAMES + REASON

    def decode(self, pc: int) -> tuple[Hashable, int]:
        return self.program.decode(pc)

    def lower(self, path: Path, shape: Hashable, pc: Value, operand: Value) -> Flow:
        frame = path.invert(path.cell(LCL))
        flow = self.program.lower(path, shape, pc, operand)
        ways, lowest = path.element(_WAYS, pc), path.element(_LOWEST_FRAMES, pc)
        way = path.select(flow.condition, constant(_JUMPED), constant(_WENT_ON))
        path.store(ways, path.bitwise("or", path.load(ways), way))
        is_lower = path.compare("below", path.load(lowest), frame)
        path.store(lowest, path.select(is_lower, frame, path.load(lowest)))
        return flow


def visits_in(machine: Machine, cycles: int) -> dict[int, Visit]:
    """By pc. The stretch must have no trap in it."""
    copy = Machine(_Covered(machine.program), machine.tuning)
    copy.restore(machine.snapshot())
    copy.run(cycles)
    return {
        pc: Visit(copy.memory[_LOWEST_FRAMES + pc] ^ WORD_MASK, ways == _WENT_ON | _JUMPED)
        for pc, ways in enumerate(copy.memory[_WAYS:_LOWEST_FRAMES])
        if ways
    }
