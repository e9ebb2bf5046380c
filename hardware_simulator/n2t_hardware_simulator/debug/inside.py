"""The pins of a part, at any depth.

A running circuit keeps only the top chip's pins. A part's are worked out when they are asked for, by
giving its own circuit the inputs and the state that it has inside its parent.
"""

from functools import cache
from typing import NamedTuple

from n2t_hardware_simulator.engine.circuit import Circuit
from n2t_hardware_simulator.engine.machine import Machine
from n2t_hardware_simulator.hdl.chip import CLOCK_WIRE, FALSE_WIRE, TRUE_WIRE, Chip, bit_mask
from n2t_hardware_simulator.variables import pin_probes
from n2t_hardware_simulator.workbench import Workbench
from n2t_shared.hack import WORD_MASK

_scratch = cache(Machine)


class Inside(NamedTuple):
    chip: Chip
    circuit: Circuit
    pins: dict[str, int]
    registers: list[int]
    memories: list[memoryview]

    @property
    def is_replaced(self) -> bool:
        """A built-in that is proved to do the same runs in its place, so it has no inner pins."""
        return bool(self.chip.parts) and not self.circuit.placements


def pins_of(chip: Chip, machine: Machine) -> dict[str, int]:
    probes = pin_probes(chip, machine)
    return {name: machine.cells[probe.cell] & bit_mask(probe.width) for name, probe in probes.items()}


def evaluated(chip: Chip, machine: Machine) -> Inside:
    """The top chip, as an eval would leave it."""
    layout, cells, circuit = machine.layout, machine.cells, machine.circuit
    registers = cells[layout.registers :][: len(circuit.registers)].tolist()
    memories = [
        cells[at:][: memory.size] for at, memory in zip(layout.memories, circuit.memories, strict=True)
    ]
    inputs = cells[layout.inputs : layout.outputs].tolist()
    return _evaluated(Inside(chip, circuit, {}, registers, memories), inputs, machine)


def part_of(parent: Inside, number: int, machine: Machine, workbench: Workbench) -> Inside:
    part = parent.chip.parts[number]
    circuit, first_register, lane, first_memory = parent.circuit.placements[number]
    if part.chip.parts and not circuit.placements and not part.chip.is_clocked:
        circuit = workbench.elaborator(proving=False).as_wired(part.chip)  # with no state, its wiring will do
    wires = parent.pins | {TRUE_WIRE: WORD_MASK, FALSE_WIRE: 0}
    wires.setdefault(CLOCK_WIRE, machine.cells[machine.layout.clock])
    inputs = [
        sum((wires[c.wire] >> c.wire_low & bit_mask(c.width)) << c.low for c in part.inputs.get(pin, ()))
        for pin in part.chip.inputs
    ]
    registers = [
        word >> lane & bit_mask(register.width)
        for register, word in zip(circuit.registers, parent.registers[first_register:], strict=False)
    ]
    memories = parent.memories[first_memory:][: len(circuit.memories)]
    if circuit.callees and not circuit.placements:  # the part is called, and a memory holds its registers
        [circuit] = circuit.callees
        registers, memories = memories[0][: len(circuit.registers)].tolist(), []
    return _evaluated(Inside(part.chip, circuit, {}, registers, memories), inputs, machine)


def _evaluated(inside: Inside, inputs: list[int], top: Machine) -> Inside:
    machine = _scratch(inside.circuit)
    layout, cells = machine.layout, machine.cells
    for cell, word in (*enumerate(inputs, layout.inputs), *enumerate(inside.registers, layout.registers)):
        cells[cell] = word
    for cell in (layout.clock, layout.key):
        cells[cell] = top.cells[cell]
    for first, words in zip(layout.memories, inside.memories, strict=True):
        cells[first : first + len(words)] = words
    machine.evaluate()
    return inside._replace(pins=pins_of(inside.chip, machine))
