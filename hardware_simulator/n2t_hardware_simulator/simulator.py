"""The simulator that scripts and plain runs drive."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from n2t_hardware_simulator.builtin_chips import NAMED_STATE, PRIMITIVES, RAM_ADDRESS_WIDTHS
from n2t_hardware_simulator.engine.live_clock import LiveClock
from n2t_hardware_simulator.engine.machine import Machine
from n2t_hardware_simulator.variables import Variables
from n2t_hardware_simulator.workbench import Workbench
from n2t_shared.diagnostics import Diagnostic, SourceError
from n2t_shared.files import has_extension
from n2t_shared.hack import KBD, NOMINAL_CLOCK, ROM_SIZE, SCREEN, SIGN_BIT, WORD_MASK, signed
from n2t_shared.script.values import parse_number
from n2t_shared.simulation.options import RunOptions
from n2t_shared.simulation.simulator import Simulator, Status, Variable, Word
from n2t_shared.source import Span

if TYPE_CHECKING:
    from n2t_shared.batch.grading import Grading
    from n2t_shared.debugger.target import Target
    from n2t_shared.simulation.polling import Lookahead


class HardwareSimulator(Simulator):
    name = "HardwareSimulator"
    nominal_rate = NOMINAL_CLOCK
    default_bound = 500_000_000
    stepped_cycles = 32  # so few do not repay compiling a loop
    workbench: ClassVar[Workbench]  # one for all the scripts of a command

    @property
    def time(self) -> int:
        return self.machine.time

    @classmethod
    def default_program(cls, stems: Sequence[str]) -> str:
        found = (
            stem for stem in stems if os.path.exists(f"{stem}.hdl") or os.path.basename(stem) in PRIMITIVES
        )
        return f"{next(found, stems[-1])}.hdl"

    @classmethod
    def set_up(cls, options: RunOptions) -> None:
        cls.workbench = Workbench(options.builtin, options.parts)

    def solution(self, path: str, grading: Grading) -> str:
        from n2t_hardware_simulator.grading import solution

        return solution(path, grading, self.workbench, self.context.report)

    def load(self, path: str, span: Span | None) -> None:
        if not has_extension(path, ".hdl"):
            raise SourceError(
                "the HardwareSimulator loads an .hdl file", span, "name it, as in: load And.hdl"
            )
        self.chip = self.workbench.chip(path, span, self.context.report)
        exposed = {name.partition("[")[0] for name in self.context.variables if "[" in name}
        self.machine = Machine(self.workbench.circuit_to_run(self.chip, exposed.intersection(NAMED_STATE)))
        self.live_clock = LiveClock(self.machine)
        self.variables = Variables(self.chip, self.machine)

    def debug_target(self) -> Target:
        from n2t_hardware_simulator.debug.target import ChipTarget

        return ChipTarget(self)

    def variable(self, name: Word) -> Variable:
        return self.variables.variable(name)

    def action(self, words: Sequence[Word]) -> Callable[[], object] | None:
        match [word.text for word in words]:
            case ["eval"]:
                return self.machine.evaluate
            case ["tick" | "tock" as edge]:
                return partial(self.clock, edge, words[0].span)
            case ["ROM32K", "load", file]:
                path = os.path.join(os.path.dirname(self.context.script or ""), file)
                return partial(self.load_rom, path, words[2].span)
            case ["resetRam"]:
                return self._reset_ram
        return None

    def clock(self, edge: str, span: Span | None) -> None:
        if self.machine.ticked == (edge == "tick"):
            claim = "the last tick has had no tock" if edge == "tick" else "this tock follows no tick"
            raise SourceError(claim, span, "tick and tock take turns, and tick is first")
        (self.machine.tick if edge == "tick" else self.machine.tock)()

    def load_rom(self, path: str, span: Span | None) -> None:
        from array import array

        cells = self.variables.cells_of("ROM32K", span)
        words = self.context.roms.load(path, self.context.report, span).words
        self.machine.cells[cells.start : cells.stop] = array("H", words + [0] * (ROM_SIZE - len(words)))
        self.machine.program_length = len(words)
        self.machine.evaluate()

    def _reset_ram(self) -> None:
        for name in RAM_ADDRESS_WIDTHS:
            for cell in self.variables.states.get(name, ()):
                self.machine.poke(cell, 0)
        self.machine.evaluate()

    def cycles_in(self, commands: Sequence[str]) -> int:
        cycles = len(commands) // 2
        return cycles if list(commands) == ["tick", "tock"] * cycles and not self.machine.ticked else 0

    def advance(self, cycles: int, *, stop_at_key_read: bool = False, stop_when_idle: bool = False) -> Status:
        if stop_when_idle:
            return self.machine.run(
                cycles, stop_at_key_read=stop_at_key_read, stop_when_idle=True, stop_at_end=True
            )
        if self.is_watched and not self.context.script:
            return self.live_clock.run(cycles, stop_at_key_read)
        if cycles > self.stepped_cycles or stop_at_key_read:
            return self.machine.run(cycles, stop_at_key_read=stop_at_key_read)
        if not self.context.script:
            self.machine.evaluate()  # what --set has set, even if no cycle follows
        for _ in range(cycles):
            self.machine.tick()
            self.machine.tock()
        return "running"

    def advance_while(self, left: Word, op: str, right: Word, cycles: int) -> None:
        """Only for a word against a number, where the words that keep the loop going are one unbroken run."""
        number = parse_number(right.text)
        if number is None or number != signed(number) or parse_number(left.text) is not None:
            return
        first = {"<>": number + 1, ">": number + 1, "<": -SIGN_BIT, "<=": -SIGN_BIT}.get(op, number)
        last = {"<>": number - 1, "<": number - 1, ">": SIGN_BIT - 1, ">=": SIGN_BIT - 1}.get(op, number)
        self.machine.run_while(self.variables.probe(left), first, last, cycles)

    def press(self, key: int) -> None:
        self.machine.cells[self.machine.layout.key] = key & WORD_MASK
        self.live_clock.disturb()

    def look_ahead(self) -> Lookahead | None:
        from n2t_hardware_simulator.engine.lookahead import look_ahead

        return look_ahead(self.machine)

    def screen(self) -> bytes:
        cells = self.variables.cells_of("Screen", None)
        return self.machine.cells[cells.start : cells.start + KBD - SCREEN].tobytes()

    def state(self) -> object:
        machine = self.machine
        latched = (machine.ticked, machine.latched_registers.tobytes(), dict(machine.latched))
        return machine.cells[: machine.layout.next_registers].tobytes(), machine.remembered(), latched

    def likely_causes(self, wrong_columns: Sequence[str]) -> list[Diagnostic]:
        from n2t_hardware_simulator.causes import likely_causes

        causes = likely_causes(self.chip, wrong_columns, self.workbench.elaborator(proving=True))
        if unseen := self.variables.unread_inputs():
            values = ", ".join(f"{pin}={value}" for pin, value in unseen.items())
            causes.insert(0, Diagnostic(f"the row does not show these inputs: {values}", severity="warning"))
        if self.machine.is_stale():
            hint = "pins change only at eval, tick and tock"
            causes.insert(0, Diagnostic("an input was set, but not evaluated", hint=hint, severity="warning"))
        return causes
