"""The live Hack computer: it keeps its RAM, and calls one function after another."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from time import perf_counter
from typing import Literal, NamedTuple

from n2t_cpu_emulator.hack.emulator import UNUSED_ROM, CPUEmulator
from n2t_cpu_emulator.shell.dictionary import EMPTY, RETURN_ADDRESS, RING, Dictionary, Word
from n2t_cpu_emulator.shell.guarded_program import STOP, GuardedProgram
from n2t_cpu_emulator.shell.linker import Part
from n2t_cpu_emulator.vm.call_stack import ERROR_FUNCTION, Frame, frames_in, lay_first_frame
from n2t_cpu_emulator.vm.instructions import RAW_CLASS
from n2t_shared.diagnostics import Report, SourceError
from n2t_shared.hack import KBD, ROM_SIZE, STACK, THAT, THIS
from n2t_shared.rom_loader import RomLoader
from n2t_shared.simulation.keyboard import Stroke, Typist
from n2t_shared.simulation.simulator import Context
from n2t_shared.vm.linker import OS_CLASSES

SLICE_SECONDS = 0.02  # between looks at Ctrl-C
SHORTEST_SLICE, LONGEST_SLICE = 20_000, 40_000_000
LONGEST_OS_CALL = 20_000_000  # cycles
LONGEST_QUERY = 1_000_000  # cycles, of a call that the shell makes to show a value
LONGEST_ROUTINE = 200  # of the translator's, in cycles
_WAITING_CLASSES = ("Sys", "Keyboard")

# A number is the engine's trap.
type Ending = int | Literal["returned", "halted", "waiting", "interrupted", "endless"]


class Trapped(SourceError):
    def __init__(self, reason: int) -> None:
        super().__init__("the machine has stopped")
        self.reason = reason


class Call(NamedTuple):
    name: str
    word: Word
    frame: Frame


class Machine(CPUEmulator):
    name = "JackShell"

    def __init__(self) -> None:
        super().__init__(Context(Report(), (), RomLoader(), None))
        self.program = GuardedProgram([UNUSED_ROM] * ROM_SIZE)
        self.start(self.program)
        self.dictionary = EMPTY
        self.entry: dict[str, Word] = {}
        self.is_interrupted = False
        self.is_watched = True  # a quick entry should not be the one that waits for inlining

    @property
    def ram(self) -> memoryview:
        return self.engine.memory[: KBD + 1]

    def restore(self, ram: bytes) -> None:
        self.ram[:] = memoryview(ram).cast("H")

    def install(self, dictionary: Dictionary) -> None:
        self.dictionary, self.entry = dictionary, {}
        rom = dictionary.rom + [UNUSED_ROM] * (RING - len(dictionary.rom))
        if (error := dictionary.words.get(ERROR_FUNCTION)) and error.supplied:
            rom[error.address] = UNUSED_ROM  # the prompt tells of the error, so the screen is spared
        raw = [word for word in dictionary.words.values() if word.file == RAW_CLASS]
        addresses = {at for word in raw for at in range(word.address, word.address + word.size)}
        self.engine.forget(self.program.set_unconfined(addresses))
        if self._write_rom(0, rom):
            self.program.recount_jumps()

    def place_entry(self, part: Part) -> None:
        self.entry = part.words
        self._write_rom(part.origin, part.code)

    def _write_rom(self, origin: int, code: list[int]) -> bool:
        changed = self.program.write(origin, code)
        self.engine.forget(changed)
        return bool(changed)

    @contextmanager
    def stopping_at(self, address: int) -> Iterator[None]:
        word = self.program.words[address]
        self._write_rom(address, [UNUSED_ROM])
        try:
            yield
        finally:
            self._write_rom(address, [word])

    def begin_call(self, address: int, arguments: Sequence[int] = ()) -> None:
        ram = self.ram
        lay_first_frame(ram, RETURN_ADDRESS, arguments)
        ram[THIS] = ram[THAT] = ram[KBD] = 0
        self.jump_to(address)
        self.engine.next_probe = 0  # look for an idle loop at once

    @property
    def result(self) -> int:
        return self.ram[STACK]

    def ask(self, function: str, arguments: Sequence[int]) -> int | None:
        """The result of a short call; None unless it returns."""
        if function not in self.dictionary.words:
            return None
        self.begin_call(self.dictionary.target(function), arguments)
        return self.result if self.run(LONGEST_QUERY) == "returned" else None

    def run(self, bound: int | None, keys: Sequence[Stroke] = ()) -> Ending:
        """At full speed, with nobody watching."""
        typist, cycles = Typist(self, keys), SHORTEST_SLICE
        end = None if bound is None else self.time + bound
        try:
            while not self.is_interrupted:
                began = perf_counter()
                allowed = cycles if end is None else min(cycles, end - self.time)
                status = typist.advance(allowed, stop_when_idle=True)
                if status == "halted" or status == "waiting":
                    return status
                if self.time == end:
                    return "endless"
                is_quick = perf_counter() - began < SLICE_SECONDS
                cycles = min(LONGEST_SLICE, 2 * cycles) if is_quick else max(SHORTEST_SLICE, cycles // 2)
        except Trapped as trap:
            return self.ending(trap)
        return "interrupted"

    def ending(self, trap: Trapped) -> Ending:
        return "returned" if (trap.reason, self.engine.pc) == (STOP, RETURN_ADDRESS) else trap.reason

    def fault(self, reason: int) -> SourceError:
        return Trapped(reason)

    def leave_shared_routine(self) -> None:
        """Within a call or a return, the frames are only half made."""
        with suppress(Trapped):
            for _ in range(LONGEST_ROUTINE):
                if self._word_at(self.engine.pc):
                    return
                self.advance(1)

    def finish_os_call(self) -> None:
        """A class of the OS that is left in mid-change, such as the heap's lists, would be no use again."""
        for callee, caller in reversed(list(pairwise(self.calls()))):
            if callee.word.file in OS_CLASSES and callee.word.file not in _WAITING_CLASSES:
                with self.stopping_at(caller.frame.pc + 1), suppress(Trapped):
                    self.engine.disturb()
                    self.advance(LONGEST_OS_CALL, stop_when_idle=True)
                return

    def calls(self) -> list[Call]:
        """Those in progress, the innermost first. A damaged frame ends the list."""
        frames = frames_in(self.ram, self.engine.pc)
        return [Call(*found, frame) for frame in frames if (found := self._word_at(frame.pc))]

    def _word_at(self, pc: int) -> tuple[str, Word] | None:
        words = (*self.entry.items(), *self.dictionary.words.items())
        return next(((name, word) for name, word in words if 0 <= pc - word.address < word.size), None)
