"""A program with its state, which can be stepped or run for so many cycles."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from n2t_cpu_emulator.engine.instruction_set import InstructionSet
from n2t_cpu_emulator.engine.path import KEY_WATCH, LOWEST_ADDRESSES
from n2t_cpu_emulator.engine.steps import Steps
from n2t_shared.codegen.ir import REASON

if TYPE_CHECKING:
    from n2t_cpu_emulator.engine.native_tier import NativeTier
    from n2t_cpu_emulator.engine.python_tier import PythonTier

SHORTEST_RUN = 16  # cycles: fewer are stepped in the time that it takes to enter another tier


class Tuning(NamedTuple):
    """Results never depend on this. Tests use it to hold the engine to one tier."""

    first_cycles: int = 2000  # these are only stepped, so that a tiny script never loads the tracer
    python_seconds: float = 0.03  # about a third of what it takes to start machine code
    hot: int = 1500  # the arrivals after which an entry gets a trace
    at_once: bool = False  # whether to compile each trace as soon as it is made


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
        self.is_watched = False  # whether a pause to inline would be seen
        self.use(program)

    def use(self, program: InstructionSet[Any]) -> None:
        """Go on with another program, or one that has changed: nothing compiled so far holds."""
        self.program = program
        self.steps = Steps(program)
        self.first_cycles = self.tuning.first_cycles  # those left
        self.python_seconds = self.tuning.python_seconds
        vars(self).pop("python_tier", None)
        vars(self).pop("native_tier", None)

    @cached_property
    def python_tier(self) -> PythonTier:
        from n2t_cpu_emulator.engine.python_tier import PythonTier

        return PythonTier(self)

    @cached_property
    def native_tier(self) -> NativeTier:
        from n2t_cpu_emulator.engine.native_tier import NativeTier

        return NativeTier(self)

    def forget(self, pcs: set[int]) -> None:
        """The instructions at these places have changed. What was compiled from others still holds."""
        vars(self).pop("python_tier", None)
        if "native_tier" in vars(self):
            self.native_tier.forget(pcs)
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

    def step_until(self, time: int, stop: int = -1) -> None:
        """Or until a step comes to the pc `stop`."""
        steps, memory, pc, fuel = self.steps, self.memory, self.pc, time - self.time
        while fuel > 0:
            function, operand = steps[pc]
            outcome, fuel = function(memory, fuel, pc, operand)
            if outcome >= REASON:
                self.pc, self.time = pc, time - fuel
                raise Trap(outcome // REASON)
            pc = outcome
            if pc == stop:
                break
        self.pc, self.time = pc, time - fuel

    def run(self, cycles: int) -> None:
        """So many cycles, fewer than 2**31, or up to a Trap."""
        end = self.time + cycles
        self.first_cycles -= cycles
        if self.first_cycles >= 0 or cycles < SHORTEST_RUN:
            self.step_until(end)
        elif self.python_seconds > 0:
            self.python_tier.run(self, end)
        while self.time < end:
            self.native_tier.run(end)
            if self.native_tier.interpreter.code.is_full:
                del self.native_tier
