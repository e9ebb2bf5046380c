"""Single instructions as Python functions, for cold code and for the last few cycles of a request."""

from collections.abc import Hashable
from contextlib import suppress
from typing import Any

from n2t_cpu_emulator.engine.instruction_set import InstructionSet
from n2t_cpu_emulator.engine.path import DeadEnd, Path
from n2t_shared.codegen.arithmetic import plus
from n2t_shared.codegen.ir import Goto, Routine
from n2t_shared.codegen.prune import prune
from n2t_shared.codegen.python_printer import Compiled, compile_python

_compiled: dict[Hashable, Compiled] = {}  # by shape, for all the scripts of a batch


class Steps(dict[int, tuple[Compiled, int]]):
    """By pc, a function of (memory, fuel, pc, operand), and the operand."""

    def __init__(self, program: InstructionSet[Any]) -> None:
        self.program = program

    def __missing__(self, pc: int) -> tuple[Compiled, int]:
        shape, operand = self.program.decode(pc)
        if shape not in _compiled:
            _compiled[shape] = compile_python(prune(self._lowered(shape)))
        step = self[pc] = _compiled[shape], operand
        return step

    def _lowered(self, shape: Hashable) -> Routine:
        path = Path()
        path.pc, operand = (path.new_node(), 0), (path.new_node(), 0)
        with suppress(DeadEnd):
            condition, target, cost = self.program.lower(path, shape, path.pc, operand)
            path.leave(Goto(path.select(condition, target, plus(path.pc, 1)), cost))
        return Routine(0, [], path.code, reserve=0, parameter_count=2)
