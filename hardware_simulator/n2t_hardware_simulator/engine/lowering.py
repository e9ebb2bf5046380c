"""Writes a circuit's operations as the IR's statements, with its pins and its state in cells."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from n2t_hardware_simulator.engine.circuit import CLOCK, INPUT, READ, REGISTER, Circuit, Instance, Logic
from n2t_hardware_simulator.engine.layout import Layout
from n2t_hardware_simulator.engine.pieces import store_in
from n2t_shared.codegen.ir import FALSE, Bail, Goto, If, Load, Value
from n2t_shared.hack import WORD_MASK

# A routine's later pieces have the entries that leave the same remainder, and so have all subroutines.
EVALUATE, RUN, WATCH, CLOCK_CALLED, SUBROUTINES = ENTRIES = range(5)


class Subroutine(NamedTuple):
    """It gives a called part's output, or takes the part through a clock cycle."""

    circuit: Circuit
    is_cycle: bool
    origin: int  # a word can only tell where the part's registers are if they are near this cell


class Lowering(Logic):
    """State is loaded before any of it is stored, so all of a cycle sees one state."""

    def __init__(self, circuit: Circuit, layout: Layout) -> None:
        super().__init__()
        self.circuit = circuit
        self.layout = layout
        self.loaded: dict[Value, Value] = {}
        self.called_outputs: dict[tuple[int, Sequence[Value]], Value] = {}
        subroutines = dict.fromkeys(
            self._subroutine(number, is_cycle)
            for number, memory in enumerate(circuit.memories)
            if memory.called
            for is_cycle in (False, True)
        )
        self.subroutines = dict(zip(subroutines, count(SUBROUTINES, len(ENTRIES))))  # and their entries

    def instance(self, clock: Value | None = None, key: Value | None = None) -> Instance:
        layout = self.layout

        def surroundings(op: str, number: int, *operands: Value) -> Value:
            if op == READ and self.circuit.memories[number].called:
                return self._called_output(number, operands)
            if op == READ:
                return self.load(*self.element(number, *operands))
            if op == REGISTER:
                return self.cell(layout.registers + number)
            if op == INPUT:
                return self.cell(layout.inputs + number)
            return (clock or self.cell(layout.clock)) if op == CLOCK else (key or self.cell(layout.key))

        return Instance(self.circuit, self, surroundings)

    def cell(self, cell: int) -> Value:
        return self.load((0, cell), cell, cell)

    def element(self, memory: int, address: Value) -> tuple[Value, int, int]:
        """The cell of a memory's word, and the first and last that it can be."""
        node, offset = self.node_of(address)
        first = self.layout.memories[memory]
        return (node, first + offset), first, first + self.circuit.memories[memory].size - 1

    def load(self, address: Value, low: int, high: int) -> Value:
        if address not in self.loaded:
            self.loaded[address] = (node := self.new_node(), 0)
            self.code.append(Load(node, address, low, high))
        return self.loaded[address]

    def store(self, first_cell: int, values: Iterable[Value]) -> None:
        for cell, value in enumerate(values, first_cell):
            self.code.append(store_in(cell, value))

    def leave_if(self, op: str, left: Value, right: Value, reason: int, cost: int = 0) -> None:
        self.code.append(If(op, left, right, [Bail(FALSE, cost, reason)]))

    def call(self, memory: int, inputs: Sequence[Value], is_cycle: bool) -> None:
        layout, subroutine = self.layout, self._subroutine(memory, is_cycle)
        self.store(layout.called_inputs, inputs)
        self.store(layout.called_state, [(0, layout.memories[memory] - subroutine.origin)])
        self.code.append(Goto((0, self.subroutines[subroutine]), 0))

    def _called_output(self, memory: int, inputs: Sequence[Value]) -> Value:
        if (memory, inputs) not in self.called_outputs:
            self.call(memory, inputs, is_cycle=False)
            self.called_outputs[memory, inputs] = self.cell(self.layout.called_output)
            del self.loaded[0, self.layout.called_output]  # the next call changes it
        return self.called_outputs[memory, inputs]

    def _subroutine(self, memory: int, is_cycle: bool) -> Subroutine:
        part, first = self.circuit.memories[memory].called, self.layout.memories[memory]
        assert part
        return Subroutine(part.circuit, is_cycle, first - (first - self.layout.registers & WORD_MASK))
