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
from n2t_shared.diagnostics import Report, SourceError
from n2t_shared.hack import ARG, FRAME_SIZE, HEAP, KBD, LCL, ROM_SIZE, SP, STACK, THAT, THIS
from n2t_shared.rom_loader import RomLoader
from n2t_shared.simulation.keyboard import Stroke, Typist
from n2t_shared.simulation.simulator import Context
from n2t_shared.vm.linker import ERROR_FUNCTION, OS_CLASSES

SLICE_SECONDS = 0.02  # between looks at Ctrl-C
SHORTEST_SLICE, LONGEST_SLICE = 20_000, 40_000_000
LONGEST_OS_CALL = 20_000_000  # cycles
LONGEST_ROUTINE = 200  # of the translator's, in cycles
_WAITING_CLASSES = ("Sys", "Keyboard")

# A number is the engine's trap.
Ending = int | Literal["returned", "halted", "waiting", "interrupted", "endless"]


class Trapped(SourceError):
    def __init__(self, reason: int) -> None:
        super().__init__("the machine has stopped")
        self.reason = reason


class Frame(NamedTuple):
    name: str
    word: Word
    pc: int
    arguments: int  # their address


class Machine(CPUEmulator):
    name = "JackShell"

    def __init__(self) -> None:
        super().__init__(Context(Report(), (), RomLoader(), None))
        self.program = GuardedProgram([UNUSED_ROM] * ROM_SIZE)
        self.start(self.program)
        self.dictionary = EMPTY
        self.entry: dict[str, Word] = {}
        self.interrupted = False
        self.is_watched = True  # a quick entry should not be the one that waits for machine code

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
        """Lay a frame on the empty stack, as a caller would."""
        ram = self.ram
        stack = [*arguments, RETURN_ADDRESS, *[0] * (FRAME_SIZE - 1)]
        for offset, word in enumerate(stack):
            ram[STACK + offset] = word
        ram[SP] = ram[LCL] = STACK + len(stack)
        ram[ARG], ram[THIS], ram[THAT], ram[KBD] = STACK, 0, 0, 0
        self.jump_to(address)
        self.engine.next_probe = 0

    @property
    def result(self) -> int:
        return self.ram[STACK]

    def run(self, bound: int | None, keys: Sequence[Stroke] = ()) -> Ending:
        """At full speed, with nobody watching."""
        typist, cycles = Typist(self, keys), SHORTEST_SLICE
        end = None if bound is None else self.time + bound
        try:
            while not self.interrupted:
                began = perf_counter()
                status = typist.advance(cycles if end is None else min(cycles, end - self.time), True)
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
        frames = self.frames()
        for callee, caller in reversed(list(pairwise(frames))):
            if callee.word.file in OS_CLASSES and callee.word.file not in _WAITING_CLASSES:
                with self.stopping_at(caller.pc + 1), suppress(Trapped):
                    self.engine.disturb()
                    self.advance(LONGEST_OS_CALL, stop_when_idle=True)
                return

    def frames(self) -> list[Frame]:
        """The calls in progress, the innermost first. A damaged frame ends the list."""
        ram, frames = self.ram, []
        pc, base, arguments = self.engine.pc, ram[LCL], ram[ARG]
        while True:
            if found := self._word_at(pc):
                frames.append(Frame(*found, pc, arguments))
            if not STACK + FRAME_SIZE <= base <= HEAP or ram[base - FRAME_SIZE + 1] >= base:
                return frames
            back, base, arguments = ram[base - FRAME_SIZE : base - 2]
            pc = back - 1

    def _word_at(self, pc: int) -> tuple[str, Word] | None:
        words = (*self.entry.items(), *self.dictionary.words.items())
        return next(((name, word) for name, word in words if 0 <= pc - word.address < word.size), None)
