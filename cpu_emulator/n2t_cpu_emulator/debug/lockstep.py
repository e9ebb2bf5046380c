"""Runs a program from one call or return to the next, as the book's standard mapping shows them."""

from typing import Literal, NamedTuple

from n2t_cpu_emulator.debug.cells import cell
from n2t_cpu_emulator.debug.probes import FIRST_FREE, PC, ProbedEngine, copy_state
from n2t_cpu_emulator.emulator import Emulator
from n2t_shared.debugger.stops import Arrival, Paused
from n2t_shared.debugger.terms import At, Named, Number, operation
from n2t_shared.hack import FRAME_SIZE, LCL, SP, WORD_MASK
from n2t_shared.simulation.keyboard import Stroke, Typist
from n2t_shared.simulation.simulator import Variable

_FRAME, _BACK = FIRST_FREE, FIRST_FREE + 1
NO_FRAME = WORD_MASK - 2 * FRAME_SIZE

Event = Literal["call", "return", "rest", "running"]  # at rest, it has ended or waits for a key


class Activation(NamedTuple):
    function: str
    frame: int  # its LCL
    back: int  # its return address


class Side:
    """The VM code or its translation, in an engine that pauses at each call and return."""

    def __init__(
        self, emulator: Emulator, entries: dict[str, int], return_sites: frozenset[int], keys: list[Stroke]
    ) -> None:
        self.emulator = emulator
        self.functions = {pc: name for name, pc in entries.items()}
        self.calls: list[Activation] = []
        self.typist = Typist(emulator, keys)
        stops = _meetings(frozenset(self.functions), return_sites)
        cells = (("frame", _FRAME), ("back", _BACK))
        engine = ProbedEngine(emulator.engine.program, stops, cells, emulator.tuning)
        copy_state(emulator.engine, engine)
        emulator.engine = self.engine = engine

    def advance(self, cycles: int) -> Event:
        _, frame, back = self.calls[-1] if self.calls else ("", NO_FRAME, WORD_MASK)
        self.engine.memory[_FRAME], self.engine.memory[_BACK] = frame, back
        self.engine.disturb()
        try:
            status = self.typist.advance(cycles, stop_when_idle=True)
        except Paused:
            has_returned = self.engine.pc == back and self.engine.memory[SP] < frame
            return "call" if self.engine.pc in self.functions and not has_returned else "return"
        return "running" if status == "running" else "rest"

    @property
    def period(self) -> int:
        """The cycles of the loop in which it has come to rest; 0 if it is in none."""
        return self.engine.idling.period if self.engine.idling else 0

    def enter(self, function: str) -> None:
        memory = self.engine.memory
        frame = memory[LCL]
        back = memory[frame - FRAME_SIZE] if FRAME_SIZE <= frame < len(memory) else WORD_MASK
        self.calls.append(Activation(function, frame, back))


def _meetings(entries: frozenset[int], return_sites: frozenset[int]) -> list[Arrival]:
    """A function's first label may also head a loop, and a return address may be a jump's target.

    So the pointers must have changed too, from the `frame` of the call in progress, which returns to `back`.
    """
    pc, frame, back = (Named(name, Variable(int)) for name in (PC, "frame", "back"))
    has_moved = operation("ne", cell(LCL), frame)
    is_pushed = operation("ge", cell(SP), operation("add", frame, Number(FRAME_SIZE)))
    is_call = operation("and", At(entries), operation("or", has_moved, is_pushed))
    is_popped = operation("or", has_moved, operation("lt", cell(SP), frame))
    is_return = operation("and", At(return_sites), operation("and", operation("eq", pc, back), is_popped))
    return [Arrival(is_call), Arrival(is_return)]
