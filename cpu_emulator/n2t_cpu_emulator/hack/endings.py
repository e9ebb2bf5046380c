"""Sys.halt and Sys.error in translated code. Their labels are far quicker to find than every pc's place."""

import re

from n2t_cpu_emulator.engine.instruction_set import Flow
from n2t_cpu_emulator.engine.path import ERROR_FLAG, Path
from n2t_cpu_emulator.hack.instructions import HackProgram
from n2t_cpu_emulator.vm.call_stack import ERROR_FUNCTION, HALT_FUNCTION
from n2t_shared.codegen.ir import TRUE, Value
from n2t_shared.source import Source

_BEGINS_ERROR = 1 << 20  # a mark in a shape, above the instruction's own bits


class MappedProgram(HackProgram):
    """It sets a flag on entering Sys.error: optimised code keeps no trace of its calls."""

    def __init__(self, words: list[int], assembly: Source) -> None:
        super().__init__(words)
        self.error = _pcs_of(ERROR_FUNCTION, assembly)[:1]
        self.halt = _pcs_of(HALT_FUNCTION, assembly)

    def decode(self, pc: int) -> tuple[int, int]:
        shape, operand = super().decode(pc)
        return (shape | _BEGINS_ERROR if pc in self.error else shape), operand

    def lower(self, path: Path, shape: int, pc: Value, operand: Value) -> Flow:
        flow = super().lower(path, shape & ~_BEGINS_ERROR, pc, operand)
        if shape & _BEGINS_ERROR:
            path.set_cell(ERROR_FLAG, TRUE)
        return flow


def _pcs_of(function: str, assembly: Source) -> range:
    """From its label to the first that is not its own. The translator indents only its instructions."""
    before, _, rest = assembly.text.partition(f"\n({function})\n")
    own = re.split(rf"^\((?!{re.escape(function)}\$)", rest, maxsplit=1, flags=re.MULTILINE)[0]
    start = f"\n{before}".count("\n ")
    return range(start, start + f"\n{own}".count("\n "))
