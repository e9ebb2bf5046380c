"""What the engine needs to know of a machine. An instruction's meaning is written once, as its lowering."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import NamedTuple

from n2t_cpu_emulator.engine.path import CELL_COUNT, Path
from n2t_shared.codegen.ir import FALSE, Value


class Flow(NamedTuple):
    """Where an instruction leads: to the target if the condition is not 0, else to the next."""

    condition: Value = FALSE
    target: Value = FALSE
    cost: int = 1  # cycles


ONWARD = Flow()


class InstructionSet[Shape: Hashable](ABC):
    """A loaded program. All its state but the pc is in the engine's memory."""

    cell_count = CELL_COUNT  # one that counts or watches has more
    registers: frozenset[int]  # cells that nearly every instruction changes
    trace_length: int  # instructions in a trace, over all its branches
    stub_length: int  # shared code that comes to a computed jump this soon is copied into its callers

    @abstractmethod
    def decode(self, pc: int) -> tuple[Shape, int]:
        """The shape and the operand at any 16-bit pc. Instructions of one shape share a compiled step."""

    @abstractmethod
    def lower(self, path: Path, shape: Shape, pc: Value, operand: Value) -> Flow:
        """Add an instruction to a path. Checks come before the first store, so a trap changes nothing."""

    def is_boundary(self, pc: int) -> bool:
        """Whether a trace can end before this instruction without losing something it is about to need."""
        return True

    @abstractmethod
    def is_shared(self, pc: int) -> bool:
        """Whether code from several places comes here. Only a hint for speed."""

    @abstractmethod
    def successors(self, pc: int) -> tuple[int, ...] | None:
        """Where an instruction can lead, or None if it may be a computed jump. Only a hint for speed."""
