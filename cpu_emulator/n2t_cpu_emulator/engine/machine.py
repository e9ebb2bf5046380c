"""A program with its state, which can be stepped or run for so many cycles."""

from functools import cached_property

from n2t_cpu_emulator.engine.instruction_set import InstructionSet
from n2t_cpu_emulator.engine.path import KEY_WATCH, LOWEST_ADDRESSES
from n2t_cpu_emulator.engine.steps import Steps
from n2t_shared.codegen.ir import REASON
from n2t_shared.light_typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from n2t_cpu_emulator.engine.dispatcher import Dispatcher

FIRST_CYCLES = 256  # these are only stepped, so that a tiny script never loads the other tiers


class Tuning(NamedTuple):
    """Results never depend on this. Tests use it to hold the engine to one tier."""

    hot: int = 32  # the arrivals after which an entry gets a trace
    native: bool | None = None  # True: at once; False: never; None: when it pays


class Snapshot(NamedTuple):
    time: int
    pc: int
    memory: bytes  # RAM and the registers


class Trap(Exception):
    """An instruction cannot go ahead. The pc is at it, and it has changed nothing."""

    def __init__(self, reason: int) -> None:
        self.reason = reason


class Machine:
    def __init__(self, program: InstructionSet[Any], tuning: Tuning) -> None:
        self.tuning = tuning
        self.memory = memoryview(bytearray(2 * program.cell_count)).cast("H")  # machine code replaces it
        self.pc = 0
        self.time = 0
        self.in_background = False  # whether a pause to compile would be seen
        self.use(program)

    def use(self, program: InstructionSet[Any]) -> None:
        """Go on with another program, or one that has changed: nothing compiled so far holds."""
        self.program = program
        self.steps = Steps(program)
        self.first_cycles_left = FIRST_CYCLES
        vars(self).pop("dispatcher", None)

    @cached_property
    def dispatcher(self) -> "Dispatcher":
        from n2t_cpu_emulator.engine.dispatcher import Dispatcher

        return Dispatcher(self)

    def forget(self, pcs: set[int]) -> None:
        """The instructions at these places have changed. What was compiled from others still holds."""
        self.dispatcher.forget(pcs)
        for pc in pcs:
            self.steps.pop(pc, None)
            self.memory[LOWEST_ADDRESSES + pc] = 0

    def state(self) -> tuple[int, bytes]:
        return self.pc, self.memory[:KEY_WATCH].tobytes()

    def snapshot(self) -> Snapshot:
        return Snapshot(self.time, *self.state())

    def restore(self, snapshot: Snapshot) -> None:
        self.time, self.pc = snapshot.time, snapshot.pc
        self.memory[:KEY_WATCH] = memoryview(snapshot.memory).cast("H")

    def step(self) -> None:
        """One instruction, unobserved. It may cost no cycle."""
        function, operand = self.steps[self.pc]
        outcome, fuel = function(self.memory, 0, self.pc, operand)
        if outcome >= REASON:
            raise Trap(outcome // REASON)
        self.pc = outcome
        self.time -= fuel

    def step_until(self, time: int) -> None:
        while self.time < time:
            self.step()

    def run(self, cycles: int, exactly: bool = True) -> None:
        """So many cycles, fewer than 2**31, or up to a Trap. Unless `exactly`, the last few may be left."""
        self.first_cycles_left -= cycles
        if self.first_cycles_left >= 0:
            self.step_until(self.time + cycles)
        else:
            self.dispatcher.run(self.time + cycles, exactly)
