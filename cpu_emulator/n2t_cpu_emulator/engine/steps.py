"""Single instructions as routines, and as Python functions."""

from collections.abc import Hashable
from contextlib import suppress

from n2t_cpu_emulator.engine.instruction_set import InstructionSet
from n2t_cpu_emulator.engine.path import LOWEST_ADDRESSES, DeadEnd, Ladder, Path
from n2t_cpu_emulator.engine.prune import prune
from n2t_shared.codegen.arithmetic import plus
from n2t_shared.codegen.ir import Goto, Routine, Value
from n2t_shared.codegen.python_printer import Compiled, compile_python
from n2t_shared.light_typing import Any

PC, OPERAND = (1, 0), (2, 0)  # a step's parameters

_compiled: dict[Hashable, Compiled] = {}  # by shape, for all the scripts of a batch


class _StepPath(Path):
    def checked(self, pointer: Value, ladder: Ladder, fault: int) -> Value:
        """Also note where the pointer goes, for the trace that may come."""
        address = super().checked(pointer, ladder, fault)
        if len(ladder) > 1:
            note, complement = self.element(LOWEST_ADDRESSES, self.pc), self.invert(address)
            is_lower = self.compare("below", self.load(note), complement)
            self.store(note, self.select(is_lower, complement, self.load(note)))
        return address


class Steps(dict[int, tuple[Compiled, int]]):
    """By pc, a function of (memory, fuel, pc, operand), and the operand."""

    def __init__(self, program: InstructionSet[Any]) -> None:
        self.program = program

    def __missing__(self, pc: int) -> tuple[Compiled, int]:
        shape, operand = self.program.decode(pc)
        if shape not in _compiled:
            _compiled[shape] = compile_python(lowered_step(self.program, shape))
        step = self[pc] = _compiled[shape], operand
        return step


def lowered_step(program: InstructionSet[Any], shape: Hashable) -> Routine:
    path = _StepPath()
    path.pc, operand = (path.new_node(), 0), (path.new_node(), 0)
    with suppress(DeadEnd):
        condition, target, cost = program.lower(path, shape, PC, operand)
        path.leave(Goto(path.select(condition, target, plus(PC, 1)), cost))
    return prune(Routine(0, [], path.code, reserve=0, parameter_count=2))
