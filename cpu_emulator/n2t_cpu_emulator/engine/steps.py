"""Does single instructions: by constant folding at first, then by a Python function for each shape."""

from collections import Counter
from collections.abc import Hashable
from functools import partial
from typing import Any

from n2t_cpu_emulator.engine.instruction_set import InstructionSet
from n2t_cpu_emulator.engine.path import LOWEST_ADDRESSES, DeadEnd, Ladder, Path
from n2t_shared.codegen.arithmetic import plus
from n2t_shared.codegen.ir import REASON, Bail, Compiled, Goto, Routine, Value

PC, OPERAND = (1, 0), (2, 0)  # a step's parameters

FOLDED_USES = 32  # of a shape, which take about as long as compiling it

# For all the scripts of a batch. The kind of program is in a step's key: it gives the shape its meaning.
_compiled: dict[Hashable, Compiled] = {}
_uses: Counter[Hashable] = Counter()


class _StepPath(Path):
    def checked(self, pointer: Value, ladder: Ladder, fault: int) -> Value:
        """Also note where the pointer goes, for the trace that may come."""
        address = super().checked(pointer, ladder, fault)
        if len(ladder) > 1:
            note, complement = self.element(LOWEST_ADDRESSES, self.pc), self.invert(address)
            is_lower = self.compare("below", self.load(note), complement)
            self.store(note, self.select(is_lower, complement, self.load(note)))
        return address


class _FoldedPath(Path):
    """Here every value is a constant, so to lower an instruction is to do it."""

    memory: memoryview

    def load(self, address: Value) -> Value:
        return 0, self.memory[address[1]]

    def store(self, address: Value, value: Value) -> None:
        self.memory[address[1]] = value[1]


class Steps(dict[int, tuple[Compiled, int]]):
    """By pc, a function of (memory, fuel, pc, operand), and the operand."""

    def __init__(self, program: InstructionSet[Any]) -> None:
        self.program = program
        self.path = _FoldedPath()

    def __missing__(self, pc: int) -> tuple[Compiled, int]:
        shape, operand = self.program.decode(pc)
        step = self[pc] = _compiled.get((type(self.program), shape)) or partial(self._fold, shape), operand
        return step

    def _fold(self, shape: Hashable, memory: memoryview, fuel: int, pc: int, operand: int) -> tuple[int, int]:
        _uses[shape] += 1
        if _uses[shape] > FOLDED_USES:
            self[pc] = _compile(self.program, shape), operand
        self.path.memory = memory
        _lower(self.program, shape, self.path, (0, pc), (0, operand))
        del self.path.memory  # or it would keep machine code alive until the next search for cycles
        way_out = self.path.code.pop()
        if isinstance(way_out, Bail):
            return pc + way_out.reason * REASON, fuel
        assert isinstance(way_out, Goto)
        return way_out.target[1], fuel - way_out.cost


def _compile(program: InstructionSet[Any], shape: Hashable) -> Compiled:
    from n2t_shared.codegen.python_printer import compile_python

    if (key := (type(program), shape)) not in _compiled:
        _compiled[key] = compile_python(lowered_step(program, shape))
    return _compiled[key]


def lowered_step(program: InstructionSet[Any], shape: Hashable) -> Routine:
    from n2t_cpu_emulator.engine.prune import prune

    path = _StepPath()
    _lower(program, shape, path, (path.new_node(), 0), (path.new_node(), 0))
    return prune(Routine(0, [], path.code, reserve=0, parameter_count=2))


def _lower(program: InstructionSet[Any], shape: Hashable, path: Path, pc: Value, operand: Value) -> None:
    path.pc = pc
    try:
        condition, target, cost = program.lower(path, shape, pc, operand)
    except DeadEnd:
        return
    path.leave(Goto(path.select(condition, target, plus(pc, 1)), cost))
