"""Reads a String in a VM of its own, with a copy of RAM, so that the run is not disturbed."""

from functools import cached_property

from n2t_cpu_emulator.debug.code import Code, VMCode
from n2t_cpu_emulator.debug.values import string_text
from n2t_cpu_emulator.engine.machine import Machine, Trap, Tuning
from n2t_cpu_emulator.engine.path import END_OF_PROGRAM
from n2t_cpu_emulator.vm.call_stack import lay_first_frame
from n2t_cpu_emulator.vm.layout import Layout
from n2t_shared.diagnostics import InputError
from n2t_shared.hack import HEAP, KBD, SCREEN, STACK
from n2t_shared.vm.commands import Program

MOST_CHARACTERS = 120
MOST_STEPS = 2000  # of one call


class Strings:
    def __init__(self, code: Code) -> None:
        self.code = code

    @cached_property
    def _scratch(self) -> tuple[VMCode, Machine]:
        code = VMCode(Layout(Program(self.code.files, {}, False, set())))
        return code, Machine(code.program, Tuning())

    def text(self, memory: memoryview, string: int) -> str | None:
        """None if the methods cannot make sense of it."""
        if not (self.code.has_frames and HEAP <= string < SCREEN):
            return None
        try:
            code, machine = self._scratch
        except InputError:
            return None  # the program is too large for the VM
        machine.memory[: KBD + 1] = memory[: KBD + 1]
        for static, address in code.statics.items():
            machine.memory[address] = memory[self.code.statics[static]] if static in self.code.statics else 0
        return string_text(string, self._call, MOST_CHARACTERS)

    def _call(self, function: str, arguments: list[int]) -> int | None:
        code, machine = self._scratch
        if function not in code.entries:
            return None
        lay_first_frame(machine.memory, code.size, arguments)
        machine.pc = code.entries[function]
        try:
            machine.step_until(machine.time + MOST_STEPS)
        except Trap as trap:
            if trap.reason == END_OF_PROGRAM:
                return machine.memory[STACK]
        return None
