"""What a script can name in a loaded chip: its pins, the words of its parts, and the time."""

import re
from functools import partial

from n2t_hardware_simulator.builtin_chips import NAMED_STATE
from n2t_hardware_simulator.engine.circuit import KEY
from n2t_hardware_simulator.engine.layout import Probe
from n2t_hardware_simulator.engine.machine import Machine
from n2t_hardware_simulator.hdl.chip import Chip, bit_mask
from n2t_shared.diagnostics import SourceError, counted, did_you_mean
from n2t_shared.hack import signed
from n2t_shared.simulation.simulator import Variable, Word
from n2t_shared.source import Span


def pin_probes(chip: Chip, machine: Machine) -> dict[str, Probe]:
    """A chip that runs as a built-in has no internal pins."""
    widths = chip.inputs | chip.outputs | {name: chip.internals[name] for name in machine.circuit.internals}
    return {name: Probe(cell, 0, widths[name]) for cell, name in enumerate(widths, machine.layout.inputs)}


class Variables:
    def __init__(self, chip: Chip, machine: Machine) -> None:
        self.chip = chip
        self.machine = machine
        layout, circuit = machine.layout, machine.circuit
        self.pins = pin_probes(chip, machine)
        self.named: dict[str, Variable] = {}
        self.cells_read: set[int] = set()
        self.states: dict[str, range] = {}  # the cells of the first part of each name
        for cell, register in enumerate(circuit.registers, layout.registers):
            self.states.setdefault(register.name, range(cell, cell + 1))
        for cell, memory in zip(layout.memories, circuit.memories, strict=True):
            self.states.setdefault(memory.name, range(cell, cell + memory.size))
        self.states.pop("", None)

    def variable(self, name: Word) -> Variable:
        if name.text not in self.named:
            self.named[name.text] = self._variable(name)
        return self.named[name.text]

    def _variable(self, name: Word) -> Variable:
        machine, layout = self.machine, self.machine.layout
        if name.text == "time" and "time" not in self.pins:
            return Variable(lambda: f"{machine.time}{'+' if machine.ticked else ' '}", width=4)
        cell, low, width = self.probe(name)
        if cell >= layout.registers:
            return Variable(lambda: signed(machine.peek(cell)), partial(self._poke, cell))
        mask = bit_mask(width)

        def get() -> int:
            self.cells_read.add(cell)
            return signed(machine.cells[cell] >> low & mask)

        def put(bits: int) -> None:
            machine.cells[cell] = machine.cells[cell] & ~(mask << low) | bits << low

        return Variable(get, put if layout.inputs <= cell < layout.outputs else None, width)

    def probe(self, name: Word) -> Probe:
        if name.text in self.pins:
            return self.pins[name.text]
        match = re.fullmatch(r"(.+)\[([0-9]{0,9})\]", name.text)
        stem, index = (match[1], int(match[2] or 0)) if match else ("", 0)
        if stem in self.pins:
            if index >= self.pins[stem].width:
                raise SourceError(f"'{stem}' has no bit {index}", name.span)
            return self.pins[stem]._replace(low=index, width=1) if "[]" not in name.text else self.pins[stem]
        if stem in (*NAMED_STATE, "Keyboard"):
            cells = self.cells_of(stem, name.span)
            if index >= len(cells):
                raise SourceError(f"{stem} has {counted(len(cells), 'word')}, from 0", name.span)
            return Probe(cells[index], 0, 16)
        raise self._unknown(name)

    def cells_of(self, name: str, span: Span | None) -> range:
        if name in self.states:
            return self.states[name]
        if name == "Keyboard" and self.machine.circuit.uses(KEY):
            return range(self.machine.layout.key, self.machine.layout.key + 1)
        self._require_part(name, span)
        claim = f"your {name} is not proved to behave as the built-in one, so its words cannot be reached"
        hint = f"--builtin {name} uses the built-in chip; {name}.hdl --prove looks for a difference"
        raise SourceError(claim, span, hint)

    def unread_inputs(self) -> dict[str, int]:
        inputs = {pin: self.pins[pin].cell for pin in self.chip.inputs}
        return {
            pin: signed(self.machine.cells[at]) for pin, at in inputs.items() if at not in self.cells_read
        }

    def _poke(self, cell: int, word: int) -> None:
        self.machine.poke(cell, word)
        rom = self.states.get("ROM32K", range(0))
        if cell in rom:
            self.machine.program_length = max(self.machine.program_length, cell - rom.start + 1)
        self.machine.evaluate()

    def _unknown(self, name: Word) -> SourceError:
        chip = self.chip
        if name.text in chip.internals:
            claim = f"a script cannot read both {chip.name}[...] and the internal pin '{name.text}'"
            return SourceError(claim, name.span)
        states = [f"{state}[]" for state in self.states]
        listed = ", ".join([*chip.inputs, *chip.outputs, *states])
        hint = did_you_mean(name.text, [*self.pins, *states, "time"]) or (listed and f"it has {listed}")
        return SourceError(f"chip {chip.name} has no pin '{name.text}'", name.span, hint)

    def _require_part(self, name: str, span: Span | None) -> None:
        family = self.chip.family()
        if any(chip.name == name for chip in family):
            return
        hint = f"build the {name[0]} register from the chip {name}" if name.endswith("Register") else None
        if stubs := [chip.name for chip in family if not chip.parts and not chip.is_builtin]:
            hint = f"these have no parts yet: {', '.join(stubs)}"
        raise SourceError(f"chip {self.chip.name} has no {name} among its parts", span, hint)
