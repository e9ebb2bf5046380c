"""Stops a program on the first cycle at which a condition holds, at full speed.

The condition is compiled in before every instruction, and folds away where nothing that it reads has changed.
"""

from collections.abc import Hashable
from typing import Any, NamedTuple, Protocol

from n2t_cpu_emulator.engine.instruction_set import Flow, InstructionSet
from n2t_cpu_emulator.engine.path import WATCH, Path
from n2t_shared.codegen.arithmetic import constant
from n2t_shared.codegen.ir import OPPOSITES, SIGNS, SWAPPING_SIGNS, Value


class Condition(Hashable, Protocol):
    def lower(self, path: Path, pc: Value) -> Value:
        """A value that is not 0 where the condition holds."""


class Operand(NamedTuple):
    kind: str  # cell, number or pc
    number: int = 0

    def lower(self, path: Path, pc: Value) -> Value:
        if self.kind == "cell":
            return path.cell(self.number)
        return pc if self.kind == "pc" else constant(self.number)


class Comparison(NamedTuple):
    """The condition of a script's `while`."""

    op: str  # one of the IR's
    left: Operand
    right: Operand

    def opposite(self) -> Comparison:
        return self._replace(op=OPPOSITES[self.op])

    def lower(self, path: Path, pc: Value) -> Value:
        return path.compare(self.op, self.left.lower(path, pc), self.right.lower(path, pc))


def script_condition(left: Operand, op: str, right: Operand) -> Comparison:
    return Comparison(SIGNS[op], right, left) if op in SWAPPING_SIGNS else Comparison(SIGNS[op], left, right)


class Wrapped[Shape: Hashable](InstructionSet[Shape]):
    """A program with something added to its instructions."""

    def __init__(self, program: InstructionSet[Any]) -> None:
        self.program = program
        self.registers = program.registers
        self.trace_length = program.trace_length
        self.stub_length = program.stub_length

    def is_boundary(self, pc: int) -> bool:
        return self.program.is_boundary(pc)

    def is_shared(self, pc: int) -> bool:
        return self.program.is_shared(pc)

    def successors(self, pc: int) -> tuple[int, ...] | None:
        return self.program.successors(pc)


type WatchedShape = tuple[Hashable, tuple[Condition, ...]]  # a step is compiled for its conditions


class Watched(Wrapped[WatchedShape]):
    """A program that traps with WATCH before any instruction at which one of the conditions holds."""

    def __init__(self, program: InstructionSet[Any], conditions: tuple[Condition, ...]) -> None:
        super().__init__(program)
        self.conditions = conditions

    def conditions_at(self, pc: int) -> tuple[Condition, ...]:
        return self.conditions

    def decode(self, pc: int) -> tuple[WatchedShape, int]:
        shape, operand = self.program.decode(pc)
        return (shape, self.conditions_at(pc)), operand

    def lower(self, path: Path, shape: WatchedShape, pc: Value, operand: Value) -> Flow:
        inner, conditions = shape
        for condition in conditions:
            path.trap_if(condition.lower(path, pc), WATCH)
        return self.program.lower(path, inner, pc, operand)
