"""Runs a program from one call or return to the next, as the book's standard mapping shows them."""

from collections.abc import Generator
from contextlib import suppress
from typing import Literal, NamedTuple

from n2t_cpu_emulator.debug.cells import cell
from n2t_cpu_emulator.debug.probes import FIRST_FREE, PC, ProbedEngine, copy_state
from n2t_cpu_emulator.emulator import Emulator
from n2t_cpu_emulator.engine.engine import Engine
from n2t_cpu_emulator.engine.machine import Trap
from n2t_cpu_emulator.vm.emulator import VMEmulator
from n2t_shared.debugger.stops import Arrival, Paused
from n2t_shared.debugger.terms import At, Named, Number, operation
from n2t_shared.hack import FRAME_SIZE, HEAP, KBD, LCL, SP, WORD_MASK
from n2t_shared.simulation.keyboard import Stroke, Typist
from n2t_shared.simulation.simulator import Status, Variable

_FRAME, _BACK = FIRST_FREE, FIRST_FREE + 1
NO_FRAME, NO_RETURN = WORD_MASK - 2 * FRAME_SIZE, WORD_MASK
LONGEST_LOOP, LONGEST_PROLOGUE = 100_000, 8  # cycles
LITTER = 0x5A5A  # 23130

type Event = Literal["call", "return", "halted", "waiting", "running"]


class Activation(NamedTuple):
    function: str
    frame: int  # its LCL
    back: int  # its return address


class _KeyIsDue(Exception):
    """The VM code waits for a key in a loop that has no call."""


class KeysAtMeetings(VMEmulator):
    """A key goes down when the two runs next meet, which is the same moment in both."""

    key: int | None = None
    first_read = -1  # the time at which the key that is down was first about to be read

    def press(self, key: int) -> None:
        if not key and self.time == self.first_read:  # nothing has seen it since they met
            super().press(0)
        self.key = None if key == self.engine.memory[KBD] else key

    def advance(self, cycles: int, *, stop_at_key_read: bool = False, stop_when_idle: bool = False) -> Status:
        if self.key is None:
            status = super().advance(cycles, stop_at_key_read=stop_at_key_read, stop_when_idle=stop_when_idle)
            if status == "key read":
                self.first_read = self.time
        elif (status := super().advance(cycles, stop_when_idle=True)) == "waiting":
            raise _KeyIsDue
        return status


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
        self.program = emulator.engine.program
        engine = ProbedEngine(self.program, stops, cells, emulator.tuning)
        copy_state(emulator.engine, engine)
        emulator.engine = engine
        self.engine: Engine = engine
        self.follows_calls = True

    def stop_following_calls(self) -> None:
        """From here it runs at full speed, to its end."""
        engine = Engine(self.program, self.emulator.tuning)
        copy_state(self.engine, engine)
        self.emulator.engine = self.engine = engine
        self.calls, self.follows_calls = [], False

    def advance(self, cycles: int) -> Event:
        _, frame, back = self.calls[-1] if self.calls else ("", NO_FRAME, NO_RETURN)
        if self.follows_calls:
            self.engine.memory[_FRAME], self.engine.memory[_BACK] = frame, back
        self.engine.disturb()
        try:
            status = self.typist.advance(cycles, stop_when_idle=True)
        except Paused:
            has_returned = self.engine.pc == back and self.engine.memory[SP] < frame
            return "call" if self.engine.pc in self.functions and not has_returned else "return"
        except _KeyIsDue:
            return "waiting"
        return "running" if status == "key read" else status

    @property
    def period(self) -> int:
        """The cycles of the loop in which it has come to rest; 0 if it is in none."""
        return self.engine.idling.period if self.engine.idling else 0

    def round_the_loop(self) -> Generator[memoryview]:
        """The memory at each point of that loop. Afterwards the run is where it was."""
        engine = self.engine
        start = engine.snapshot()
        try:
            while engine.time < start.time + min(self.period, LONGEST_LOOP):
                engine.step()
                yield engine.memory
        finally:
            engine.restore(start)

    def litter(self, end: int) -> None:
        """Fill the free stack up to here, so that no word is 0 unless the code has made it so."""
        memory = self.engine.memory
        for address in range(memory[SP], min(end, HEAP)):
            memory[address] = memory[address] or LITTER

    def finish_call(self) -> None:
        """Some translators leave it to a function's first instructions to set LCL."""
        engine, start = self.engine, self.engine.snapshot()
        top = engine.memory[SP]
        engine.memory[_FRAME], engine.memory[_BACK] = engine.memory[LCL], NO_RETURN
        with suppress(Trap):
            for _ in range(LONGEST_PROLOGUE):
                if engine.memory[LCL] == engine.memory[SP] == top:
                    return
                engine.step()
        engine.restore(start)

    def enter(self, function: str) -> None:
        memory = self.engine.memory
        frame = memory[LCL]
        # A bootstrap that only jumps to Sys.init lays no frame.
        back = memory[frame - FRAME_SIZE] if FRAME_SIZE <= frame == memory[SP] < HEAP else NO_RETURN
        self.calls.append(Activation(function, frame, back))


def _meetings(entries: frozenset[int], return_sites: frozenset[int]) -> list[Arrival]:
    """A function's first label may also head a loop, and a return address may be a jump's target.

    So the pointers must have changed too, from the `frame` of the call in progress, which returns to `back`.
    """
    pc, frame, back = (Named(name, Variable(int)) for name in (PC, "frame", "back"))
    has_moved = operation("ne", cell(LCL), frame)
    is_pushed = operation("ge", cell(SP), operation("add", frame, Number(FRAME_SIZE)))
    is_pushed = operation("and", is_pushed, operation("ne", back, Number(NO_RETURN)))
    is_call = operation("and", At(entries), operation("or", has_moved, is_pushed))
    is_popped = operation("or", has_moved, operation("lt", cell(SP), frame))
    is_return = operation("and", At(return_sites), operation("and", operation("eq", pc, back), is_popped))
    return [Arrival(is_call), Arrival(is_return)]
