"""The Hack computer, as scripts and plain runs see it."""

import os
from collections.abc import Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from n2t_cpu_emulator.emulator import Emulator, index_in
from n2t_cpu_emulator.engine.path import A_REGISTER, D_REGISTER, ERROR_FLAG
from n2t_cpu_emulator.hack.head_start import claim_assembler
from n2t_cpu_emulator.hack.instructions import BAD_JUMP, BAD_WORD, HackProgram
from n2t_shared.diagnostics import Diagnostic, SourceError
from n2t_shared.hack import KBD, NOMINAL_CLOCK, ROM_SIZE, SIGN_BIT, signed
from n2t_shared.rom import Rom
from n2t_shared.simulation.simulator import Variable, Word
from n2t_shared.source import Span
from n2t_shared.source_map import SourceMaps, translated_assembly

if TYPE_CHECKING:
    from n2t_cpu_emulator.engine.watch import Operand
    from n2t_shared.batch.grading import Grading

UNUSED_ROM = SIGN_BIT  # as in the official emulator: it computes D&A and keeps nothing
# The Hebrew University's shifts, by bits 15 to 6.
SHIFTS = {
    0b1010100000: "A<<",
    0b1010110000: "D<<",
    0b1011100000: "M<<",
    0b1010000000: "A>>",
    0b1010010000: "D>>",
    0b1011000000: "M>>",
}


class CPUEmulator(Emulator):
    name = "CPUEmulator"
    step_command = "ticktock"
    nominal_rate = NOMINAL_CLOCK
    named_cells = MappingProxyType({"A": A_REGISTER, "D": D_REGISTER})
    default_bound = 20_000_000_000
    rom: Rom
    sys_halt: range | None = None  # its pcs, if maps lead to VM code

    @classmethod
    def default_program(cls, stems: Sequence[str]) -> str:
        paths = [stem + extension for stem in stems for extension in (".asm", ".hack")]
        return next(filter(os.path.isfile, paths), paths[0])

    def solution(self, path: str, grading: Grading) -> str:
        from n2t_cpu_emulator.hack.grading import solution

        return solution(path, grading)

    def load(self, path: str, span: Span | None) -> None:
        self.load_rom(self.context.roms.load(path, self.context.report, span, claim_assembler(path)))
        if assembly := translated_assembly(path):
            from n2t_cpu_emulator.hack.endings import MappedProgram

            program = MappedProgram(self.rom.words, assembly)
            self.engine.use(program)
            self.sys_halt = program.halt

    def load_rom(self, rom: Rom) -> None:
        self.rom, self.sys_halt = rom, None
        self.start(HackProgram(rom.words))

    def variable(self, name: Word) -> Variable:
        if name.text == "PC":
            return Variable(lambda: self.engine.pc, self.jump_to, width=15)
        if (address := index_in(name, "ROM", ROM_SIZE)) is not None:
            return Variable(
                lambda: signed(self._rom_word(address)), lambda word: self._set_rom(address, word)
            )
        return self.common_variable(name, ("ROM[i]", "PC"))

    def operand(self, name: Word) -> Operand | None:
        from n2t_cpu_emulator.engine.watch import Operand

        return Operand("pc") if name.text == "PC" else super().operand(name)

    def _rom_word(self, address: int) -> int:
        return self.rom.words[address] if address < len(self.rom.words) else UNUSED_ROM

    def _set_rom(self, address: int, word: int) -> None:
        words = self.rom.words + [UNUSED_ROM] * (address + 1 - len(self.rom.words))
        words[address] = word
        self.rom = self.rom._replace(words=words, is_patched=True)  # a debugger may go back to the old one
        self.engine.use(HackProgram(words))

    def run_past_end(self, cycles: int) -> None:
        super().run_past_end(cycles)
        self.engine.pc = max(self.engine.pc, min(self.engine.pc + cycles, ROM_SIZE - 1))

    def place(self) -> Span | None:
        place = self.rom.place(self.engine.pc)
        if place and place.source.path.lower().endswith(".hack"):
            return SourceMaps().origin(place) or place
        return place

    def sys_error(self) -> Diagnostic | None:
        if not self.engine.memory[ERROR_FLAG]:
            return None
        from n2t_cpu_emulator.debug.code import HackCode
        from n2t_cpu_emulator.debug.failures import sys_error_in

        return sys_error_in(HackCode(self.rom), self.engine)

    def may_be_stuck(self) -> bool:
        return self.sys_halt is not None and not self.rom.is_patched and self.engine.pc not in self.sys_halt

    def stuck_loop(self, period: int) -> Diagnostic | None:
        from n2t_cpu_emulator.debug.code import HackCode
        from n2t_cpu_emulator.debug.failures import stuck_loop_in

        return stuck_loop_in(HackCode(self.rom), self.engine, period)

    def fault(self, reason: int) -> SourceError:
        a = self.engine.memory[A_REGISTER]
        shown = f"{a} ({signed(a)} as a signed word)" if a & SIGN_BIT else str(a)
        place = self.place()
        if reason == BAD_WORD:
            word = self.rom.words[self.engine.pc]
            claim, hint = f"{word:016b} is not an instruction", "an instruction starts with 0 or with 111"
            if shift := SHIFTS.get(word >> 6):
                hint += f"; this is {shift} in the Hebrew University's dialect, which the book's CPU lacks"
            if not place or place.text != f"{word:016b}":  # it was set after the load
                place = None
        elif reason == BAD_JUMP:
            claim, hint = f"this jumps to {shown}, which is outside ROM", "a jump goes to the address in A"
        else:
            claim, hint = f"there is no RAM at address {shown}", f"M is RAM[A], and the last address is {KBD}"
        origins = SourceMaps().chain(place)[1:] if place else []
        notes = [f"at ROM[{self.engine.pc}], in cycle {self.time + 1:,}"]
        return SourceError(
            claim, place, hint, notes + [f"from {span.place}: {span.text}" for span in origins]
        )
