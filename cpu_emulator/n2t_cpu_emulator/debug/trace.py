"""--trace: a line of fields between tabs for each instruction or command, with the state after it."""

import sys
from functools import cache

from n2t_cpu_emulator.debug.code import ASM, VM, HackCode
from n2t_cpu_emulator.debug.follower import Follower
from n2t_cpu_emulator.engine.machine import Machine
from n2t_cpu_emulator.engine.path import A_REGISTER, D_REGISTER
from n2t_cpu_emulator.hack.instructions import DEST_M
from n2t_shared.comments import code_lines
from n2t_shared.debugger.target import short_place
from n2t_shared.diagnostics import Report
from n2t_shared.display import printable
from n2t_shared.hack import HEAP, SIGN_BIT, SP, STACK, signed
from n2t_shared.source import Source


class Trace(Follower):
    def begin(self) -> Machine:
        self.heading = cache(self._heading)
        return Machine(self.code.program, self.emulator.tuning)

    def run(self, time: int) -> None:
        machine, code, write = self.machine, self.code, sys.stdout.write
        memory, words = machine.memory, code.words if isinstance(code, HackCode) else None
        while machine.time < time:
            pc, began, address = machine.pc, machine.time, memory[A_REGISTER]
            machine.step()
            if words:
                stores = words[pc] & SIGN_BIT and words[pc] & DEST_M
                stored = f"RAM[{address}]={signed(memory[address])}" if stores else "-"
                state = f"A={signed(memory[A_REGISTER])}\tD={signed(memory[D_REGISTER])}\t{stored}"
            else:
                sp = memory[SP]
                state = f"SP={sp}\ttop={signed(memory[sp - 1]) if STACK < sp <= HEAP else '-'}"
            if machine.time > began:  # a label takes no step
                write(f"{machine.time}\t{self.heading(pc)}\t{state}\n")

    def _heading(self, pc: int) -> str:
        is_hack = isinstance(self.code, HackCode)
        place = self.code.place(pc, ASM if is_hack else VM)
        text = " ".join(_code_lines(place.source)[place.line - 1].split()) if place else "-"
        fields = [
            str(pc) if is_hack else self.code.function_at(pc),
            short_place(place) if place else "-",
            text,
        ]
        return "\t".join(map(printable, fields))

    def conclude(self) -> None:
        if not isinstance(sys.exception(), KeyboardInterrupt | BrokenPipeError):
            super().conclude()


@cache
def _code_lines(source: Source) -> list[str]:
    return code_lines(source, Report())
