"""The simulator that scripts and plain runs drive."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from n2t_hardware_simulator.builtin_chips import NAMED_STATE, PRIMITIVES, RAM_ADDRESS_WIDTHS
from n2t_hardware_simulator.engine.machine import Machine
from n2t_hardware_simulator.hdl.chip import bit_mask
from n2t_hardware_simulator.workbench import Workbench
from n2t_shared.diagnostics import Diagnostic, SourceError, counted, did_you_mean
from n2t_shared.files import has_extension
from n2t_shared.hack import KBD, NOMINAL_CLOCK, ROM_SIZE, SCREEN, WORD_MASK, signed
from n2t_shared.simulation.options import RunOptions
from n2t_shared.simulation.simulator import Simulator, Status, Variable, Word
from n2t_shared.source import Span, stem_of

if TYPE_CHECKING:
    from n2t_shared.batch.submission import Submission

_INDEXED = re.compile(r"(.+)\[([0-9]{0,9})\]")
STEPPED_CYCLES = 32  # so few do not repay compiling a loop


class HardwareSimulator(Simulator):
    name = "HardwareSimulator"
    nominal_rate = NOMINAL_CLOCK
    default_bound = 500_000_000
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
        cls.workbench = Workbench(options.builtin)

    @classmethod
    def tries_a_solution(cls, script: str) -> bool:
        return stem_of(script) not in PRIMITIVES

    def solution(self, path: str, submission: "Submission", clean_up: ExitStack) -> str:
        found = os.path.join(os.path.dirname(submission.find(path)), os.path.basename(path))
        self.workbench.library(os.path.dirname(found)).require_parts(found, self.context.report)
        return found

    def load(self, path: str, span: Span | None) -> None:
        if not has_extension(path, ".hdl"):
            raise SourceError(
                "the HardwareSimulator loads an .hdl file", span, "name it, as in: load And.hdl"
            )
        self.chip = self.workbench.chip(path, span, self.context.report)
        exposed = {name.partition("[")[0] for name in self.context.variables if "[" in name}
        self.machine = Machine(self.workbench.circuit_to_run(self.chip, exposed.intersection(NAMED_STATE)))
        layout, circuit = self.machine.layout, self.machine.circuit
        self.pins = self.chip.inputs | self.chip.outputs
        self.pins |= {name: self.chip.internals[name] for name in circuit.internals}
        self.pin_cells = {name: cell for cell, name in enumerate(self.pins, layout.inputs)}
        self.pins_read: set[str] = set()
        self.states: dict[str, range] = {}  # the cells of the first part of each name
        for cell, register in enumerate(circuit.registers, layout.registers):
            self.states.setdefault(register.name, range(cell, cell + 1))
        for cell, memory in zip(layout.memories, circuit.memories, strict=True):
            self.states.setdefault(memory.name, range(cell, cell + (1 << memory.address_width)))

    def variable(self, name: Word) -> Variable:
        machine = self.machine
        if name.text in self.pins:
            return self._pin(name.text, 0, self.pins[name.text])
        if name.text == "time":
            return Variable(lambda: f"{machine.time}{'+' if machine.ticked else ' '}", width=4)
        if name.text == "Keyboard[]" or name.text == "Keyboard[0]":
            self._require_part("Keyboard", name.span)
            return Variable(lambda: signed(machine.cells[machine.layout.key]))
        match = _INDEXED.fullmatch(name.text)
        if match and match[1] in NAMED_STATE and match[1] not in self.pins:
            cells, index = self.cells_of(match[1], name.span), int(match[2] or 0)
            if index >= len(cells):
                raise SourceError(f"{match[1]} has {counted(len(cells), 'word')}, from 0", name.span)
            return Variable(lambda: signed(machine.peek(cells[index])), partial(self._poke, cells[index]))
        if match and match[1] in self.pins and match[2]:
            if int(match[2]) >= self.pins[match[1]]:
                raise SourceError(f"'{match[1]}' has no bit {int(match[2])}", name.span)
            return self._pin(match[1], int(match[2]), 1)
        raise self._unknown_variable(name)

    def _pin(self, name: str, low: int, width: int) -> Variable:
        tiers, cell, mask = self.machine.tiers, self.pin_cells[name], bit_mask(width)

        def get() -> int:
            self.pins_read.add(name)
            return signed(tiers.cells[cell] >> low & mask)

        def put(bits: int) -> None:
            tiers.cells[cell] = tiers.cells[cell] & ~(mask << low) | bits << low

        return Variable(get, put if name in self.chip.inputs else None, width)

    def _poke(self, cell: int, word: int) -> None:
        self.machine.poke(cell, word)
        rom = self.states.get("ROM32K", range(0))
        if cell in rom:
            self.machine.program_length = max(self.machine.program_length, cell - rom.start + 1)
        self.machine.evaluate()

    def _unknown_variable(self, name: Word) -> SourceError:
        if name.text in self.chip.internals:
            claim = f"a script cannot read both {self.chip.name}[...] and the internal pin '{name.text}'"
            return SourceError(claim, name.span)
        states = [f"{state}[]" for state in self.states if state]
        hint = did_you_mean(name.text, [*self.pins, *states, "time"])
        listed = ", ".join([*self.chip.inputs, *self.chip.outputs, *states])
        return SourceError(
            f"chip {self.chip.name} has no pin '{name.text}'",
            name.span,
            hint or (listed and f"it has {listed}"),
        )

    def _require_part(self, name: str, span: Span | None) -> None:
        if all(chip.name != name for chip in self.chip.family()):
            hints = {"ARegister": "the A register", "DRegister": "the D register"}
            hint = f"build {hints[name]} from the chip {name}" if name in hints else None
            stubs = [chip.name for chip in self.chip.family() if not chip.parts and not chip.is_builtin]
            hint = f"these have no parts yet: {', '.join(stubs)}" if stubs else hint
            raise SourceError(f"chip {self.chip.name} has no {name} among its parts", span, hint)

    def cells_of(self, name: str, span: Span | None) -> range:
        if name not in self.states:
            self._require_part(name, span)
            claim = f"your {name} is not proved to behave as the built-in one, so its words cannot be reached"
            hint = f"--builtin {name} uses the built-in chip; {name}.hdl --prove looks for a difference"
            raise SourceError(claim, span, hint)
        return self.states[name]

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

        cells = self.cells_of("ROM32K", span)
        words = self.context.roms.load(path, self.context.report, span).words
        self.machine.cells[cells.start : cells.stop] = array("H", words + [0] * (ROM_SIZE - len(words)))
        self.machine.program_length = len(words)
        self.machine.evaluate()

    def _reset_ram(self) -> None:
        for name in RAM_ADDRESS_WIDTHS:
            for cell in self.states.get(name, ()):
                self.machine.poke(cell, 0)
        self.machine.evaluate()

    def cycles_in(self, commands: Sequence[str]) -> int:
        cycles = len(commands) // 2
        return cycles if list(commands) == ["tick", "tock"] * cycles and not self.machine.ticked else 0

    def advance(self, cycles: int, *, stop_at_key_read: bool = False, stop_when_idle: bool = False) -> Status:
        if cycles > STEPPED_CYCLES or stop_at_key_read or stop_when_idle:
            return self.machine.run(cycles, stop_at_key_read, stop_when_idle)
        if not self.context.script:
            self.machine.evaluate()  # what --set has set, even if no cycle follows
        for _ in range(cycles):
            self.machine.tick()
            self.machine.tock()
        return "running"

    def press(self, key: int) -> None:
        self.machine.cells[self.machine.layout.key] = key & WORD_MASK

    def screen(self) -> bytes:
        cells = self.cells_of("Screen", None)
        return self.machine.cells[cells.start : cells.start + KBD - SCREEN].tobytes()

    def state(self) -> object:
        machine = self.machine
        latched = (machine.ticked, machine.latched_registers.tobytes(), dict(machine.latched))
        return machine.cells[: machine.layout.next_registers].tobytes(), machine.remembered(), latched

    def likely_causes(self, wrong_columns: Sequence[str]) -> list[Diagnostic]:
        from n2t_hardware_simulator.causes import likely_causes

        causes = likely_causes(self.chip, wrong_columns, self.workbench.elaborator(proving=True))
        if unseen := [pin for pin in self.chip.inputs if pin not in self.pins_read]:
            values = ", ".join(f"{pin}={self.variable(Word(pin, None)).get()}" for pin in unseen)
            causes.insert(0, Diagnostic(f"the row does not show these inputs: {values}", severity="warning"))
        if self.machine.is_stale():
            hint = "pins change only at eval, tick and tock"
            causes.insert(0, Diagnostic("an input was set, but not evaluated", hint=hint, severity="warning"))
        return causes
