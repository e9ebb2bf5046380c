"""Lays a circuit's pins and state out in cells, and lowers it to the IR's routines."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, count
from typing import NamedTuple

from n2t_hardware_simulator.engine.circuit import CLOCK, INPUT, KEY, READ, REGISTER, Circuit, Instance, Logic
from n2t_hardware_simulator.engine.pieces import in_pieces
from n2t_shared.codegen.ir import FALSE, TRUE, Bail, If, Load, Repeat, Routine, Store, Value
from n2t_shared.hack import LARGEST_CONSTANT

EVALUATE, RUN, WATCH = ENTRIES = range(3)
# Why a routine stops with fuel left.
EVALUATED, PROGRAM_ENDED, KEY_NOTICED, LANDMARK_REACHED, PROBE_OUT_OF_RANGE = range(2, 7)
SPARE_CELLS = 8  # for each operation, register and memory: more than the nodes that lowering makes of one
WRITE_CELLS = 3  # a memory's address, the word to write, and load


class Probe(NamedTuple):
    """Some bits of a pin or of a word of state."""

    cell: int
    low: int
    width: int


class Layout:
    """The first cell of each group. Those from `registers` on are all that the chip remembers."""

    clock, key, program_length, heeds_key, key_was_noticed, range_start, range_span, inputs = range(8)

    def __init__(self, circuit: Circuit) -> None:
        registers = len(circuit.registers)
        self.outputs = self.inputs + len(circuit.inputs)
        self.internals = self.outputs + len(circuit.outputs)
        self.next_registers = self.internals + len(circuit.internals)
        self.writes = self.next_registers + registers
        self.landmark = self.writes + WRITE_CELLS * len(circuit.memories)
        self.spare = self.landmark + registers
        self.registers = self.spare + SPARE_CELLS * (circuit.size + registers + len(circuit.memories))
        sizes = (1 << memory.address_width for memory in circuit.memories)
        *self.memories, self.size = accumulate(sizes, initial=self.registers + registers)


class Lowering(Logic):
    """State is loaded before any of it is stored, so all of a cycle sees one state."""

    def __init__(self, circuit: Circuit, layout: Layout) -> None:
        super().__init__()
        self.circuit = circuit
        self.layout = layout
        self.loaded: dict[Value, Value] = {}

    def instance(self, clock: Value | None = None, key: Value | None = None) -> Instance:
        layout = self.layout

        def surroundings(op: str, number: int, *address: Value) -> Value:
            if op == READ:
                return self.word(number, *address)
            if op == REGISTER:
                return self.cell(layout.registers + number)
            if op == INPUT:
                return self.cell(layout.inputs + number)
            return (clock or self.cell(layout.clock)) if op == CLOCK else (key or self.cell(layout.key))

        return Instance(self.circuit, self, surroundings)

    def cell(self, cell: int) -> Value:
        return self._load((0, cell), cell, cell)

    def word(self, memory: int, address: Value) -> Value:
        return self._load(*self.element(memory, address))

    def element(self, memory: int, address: Value) -> tuple[Value, int, int]:
        node, offset = self.node_of(address)
        first = self.layout.memories[memory]
        return (node, first + offset), first, first + (1 << self.circuit.memories[memory].address_width) - 1

    def store(self, first_cell: int, values: Iterable[Value]) -> None:
        for cell, value in enumerate(values, first_cell):
            self.code.append(Store(value, (0, cell), cell, cell))

    def leave_if(self, op: str, left: Value, right: Value, reason: int, cost: int = 0) -> None:
        self.code.append(If(op, left, right, [Bail(FALSE, cost, reason)]))

    def _load(self, address: Value, low: int, high: int) -> Value:
        if address not in self.loaded:
            self.loaded[address] = (node := self.new_node(), 0)
            self.code.append(Load(node, address, low, high))
        return self.loaded[address]


def routines(
    circuit: Circuit, layout: Layout, entry: int, guard: Callable[[Lowering], None] | None
) -> Iterator[Routine]:
    """A guard adds code that may leave before each cycle."""
    code = Lowering(circuit, layout)
    if entry == EVALUATE:
        _evaluate(code)
    else:
        if guard:
            guard(code)
        _cycle(code, entry)
    return in_pieces(code.code, count(entry, len(ENTRIES)), layout.spare)


def _evaluate(code: Lowering) -> None:
    """Computes every pin, and what a tick would take in. Changes no state."""
    chip, layout = code.instance(), code.layout
    code.store(
        layout.internals, (code.shift(chip.value(word), low) for word, low in code.circuit.internals.values())
    )
    code.store(layout.outputs, chip.outputs())
    code.store(layout.next_registers, chip.next_registers())
    code.store(layout.writes, (word for m in chip.memories() for word in (m.address, m.written, m.load)))
    code.code.append(Bail(FALSE, 0, EVALUATED))


def probed(code: Lowering, probe: Probe) -> Value:
    """Pins are not stored while cycles run, so one is computed as the last tock would have left it."""
    circuit, layout = code.circuit, code.layout
    if layout.outputs <= probe.cell < layout.next_registers:
        pins = [*((output, 0) for output in circuit.outputs), *circuit.internals.values()]
        word, low = pins[probe.cell - layout.outputs]
        word = code.shift(code.instance(clock=TRUE).value(word), low)
    else:
        word = code.cell(probe.cell)
    return code.low(code.shift(word, probe.low), probe.width)


def leave_if_out_of_range(probe: Probe, code: Lowering) -> None:
    distance = code.sub(probed(code, probe), code.cell(code.layout.range_start))
    code.leave_if("below", code.cell(code.layout.range_span), distance, PROBE_OUT_OF_RANGE)


def _cycle(code: Lowering, entry: int) -> None:
    """Runs a tick and a tock for each unit of fuel. WATCH also looks out for the key and the landmark."""
    circuit, layout = code.circuit, code.layout
    chip = code.instance(clock=FALSE)
    registers, memories = list(chip.next_registers()), chip.memories()
    for memory in [memory for memory in memories if memory.name == "ROM32K"][:1]:
        code.leave_if("at_least", memory.address, code.cell(layout.program_length), PROGRAM_ENDED)
    if entry == WATCH and circuit.uses(KEY):
        _watch_key(code, chip)
    stores = []
    for number, memory in enumerate(memories):
        if memory.load != FALSE:
            kept = code.select(memory.load, memory.written, code.word(number, memory.address))
            stores.append(Store(kept, *code.element(number, memory.address)))
    code.code += stores
    code.store(layout.registers, registers)
    if entry == WATCH:
        changes = (
            code.differs(word, code.cell(cell)) for cell, word in enumerate(registers, layout.landmark)
        )
        code.leave_if("eq", code.any_of(changes), FALSE, LANDMARK_REACHED, cost=1)
    code.code.append(Repeat(1))


def _watch_key(code: Lowering, chip: Instance) -> None:
    """Gates read the keyboard all the time. A cycle notices it if it would end otherwise with another key."""
    layout = code.layout
    other = code.instance(FALSE, code.select(code.cell(layout.key), FALSE, (0, LARGEST_CONSTANT)))
    changes = list(map(code.differs, chip.next_registers(), other.next_registers()))
    for first, second in zip(chip.memories(), other.memories(), strict=True):
        written = code.any_of(
            (code.differs(first.address, second.address), code.differs(first.written, second.written))
        )
        changes += [code.differs(first.load, second.load), code.select(first.load, written, FALSE)]
    noticed = code.any_of(changes)
    code.leave_if("ne", code.bitwise("and", noticed, code.cell(layout.heeds_key)), FALSE, KEY_NOTICED)
    code.store(layout.key_was_noticed, [code.bitwise("or", noticed, code.cell(layout.key_was_noticed))])
