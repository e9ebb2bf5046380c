"""Where a circuit's pins and state lie in the cells of the IR's memory."""

from itertools import accumulate
from typing import NamedTuple

from n2t_hardware_simulator.engine.circuit import Circuit

SPARE_CELLS = 8  # for each operation, register and memory: more than the nodes that lowering makes of one
WRITE_CELLS = 3  # for each memory
ADDRESS, WRITTEN, LOAD = range(WRITE_CELLS)


class Probe(NamedTuple):
    """Some bits of a pin or of a word of state."""

    cell: int
    low: int
    width: int


class Layout:
    """The first cell of each group. Those from `registers` on are all that the chip remembers."""

    clock, key, program_length, heeds_key, key_was_noticed, range_start, range_span = range(7)
    return_entry, called_state, called_output, inputs = range(7, 11)

    def __init__(self, circuit: Circuit) -> None:
        registers, callees = len(circuit.registers), set(circuit.callees)
        self.outputs = self.inputs + len(circuit.inputs)
        self.internals = self.outputs + len(circuit.outputs)
        self.next_registers = self.internals + len(circuit.internals)
        self.writes = self.next_registers + registers
        self.landmark = self.writes + WRITE_CELLS * len(circuit.memories)  # the registers at an earlier time
        self.spare = self.landmark + registers
        self.called_inputs = self.spare + _spare_cells(circuit)
        self.called_spare = self.called_inputs + max((len(callee.inputs) for callee in callees), default=0)
        self.registers = self.called_spare + max(map(_spare_cells, callees), default=0)
        sizes = (memory.size for memory in circuit.memories)
        *self.memories, self.size = accumulate(sizes, initial=self.registers + registers)


def _spare_cells(circuit: Circuit) -> int:
    return SPARE_CELLS * (circuit.size + len(circuit.registers) + len(circuit.memories))
