"""Reads a String by calling its class's own methods on a copy of RAM, so that any OS's layout will do."""

from functools import cached_property

from n2t_cpu_emulator.debug.code import Code, VMCode
from n2t_cpu_emulator.engine.dispatcher import Dispatcher, Trap, Tuning
from n2t_cpu_emulator.engine.path import END_OF_PROGRAM
from n2t_cpu_emulator.vm.layout import Layout
from n2t_shared.diagnostics import InputError
from n2t_shared.hack import ARG, FRAME_SIZE, HEAP, KBD, LCL, SCREEN, SP, STACK
from n2t_shared.vm.commands import Program

MOST_CHARACTERS = 120
MOST_STEPS = 2000  # of one call


class Strings:
    def __init__(self, code: Code) -> None:
        self.code = code

    @cached_property
    def _scratch(self) -> tuple[VMCode, Dispatcher]:
        code = VMCode(Layout(Program(self.code.files, {}, False, set())))
        return code, Dispatcher(code.program, Tuning(native=False))

    def text(self, memory: memoryview, string: int) -> str | None:
        """None if the methods cannot make sense of it."""
        if not (self.code.has_frames and HEAP <= string < SCREEN):
            return None
        try:
            code, machine = self._scratch
            machine.memory[: KBD + 1] = memory[: KBD + 1]
            for static, address in code.statics.items():
                machine.memory[address] = (
                    memory[self.code.statics[static]] if static in self.code.statics else 0
                )
            length = self._call("String.length", string)
            codes = [self._call("String.charAt", string, at) for at in range(min(length, MOST_CHARACTERS))]
        except (InputError, LookupError):
            return None
        return '"' + "".join(map(character, codes)) + '"' + "..." * (length > MOST_CHARACTERS)

    def _call(self, function: str, *arguments: int) -> int:
        code, machine = self._scratch
        for address, word in enumerate((*arguments, code.size), STACK):
            machine.memory[address] = word
        machine.memory[ARG] = STACK
        machine.memory[LCL] = machine.memory[SP] = STACK + len(arguments) + FRAME_SIZE
        machine.pc = code.entries[function]
        try:
            machine.run(MOST_STEPS)
        except Trap as trap:
            if trap.reason == END_OF_PROGRAM:
                return machine.memory[STACK]
        raise LookupError(function)


def character(code: int) -> str:
    return chr(code) if " " <= chr(code) <= "~" else f"\\{code}"
