"""Lays a circuit's pins and state out in cells, and lowers it to the IR's routines."""

from itertools import accumulate

from n2t_hardware_simulator.engine.circuit import CLOCK, INPUT, KEY, READ, REGISTER, Circuit, Instance, Logic
from n2t_shared.codegen.ir import FALSE, Bail, If, Load, Repeat, Routine, Store, Value
from n2t_shared.hack import LARGEST_CONSTANT

RUN, WATCH = 0, 1  # the entries of the routines that run whole cycles
PROGRAM_ENDED, KEY_NOTICED, LANDMARK_REACHED = 2, 3, 4  # why they stop with fuel left
WRITE_CELLS = 3  # a memory's address, the word to write, and load


class Layout:
    """The first cell of each group. Those from `registers` on are all that the chip remembers."""

    def __init__(self, circuit: Circuit) -> None:
        count = len(circuit.registers)
        self.clock, self.key, self.program_length, self.heeds_key, self.key_was_noticed, self.inputs = range(
            6
        )
        self.outputs = self.inputs + len(circuit.inputs)
        self.internals = self.outputs + len(circuit.outputs)
        self.next_registers = self.internals + len(circuit.internals)
        self.writes = self.next_registers + count
        self.landmark = self.writes + WRITE_CELLS * len(circuit.memories)
        self.registers = self.landmark + count
        sizes = (1 << memory.address_width for memory in circuit.memories)
        *self.memories, self.size = accumulate(sizes, initial=self.registers + count)


class _Lowering(Logic):
    """Every load comes before the first store, so all of a cycle sees one state."""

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

    def store(self, first_cell: int, values: list[Value]) -> None:
        self.code += [Store(value, (0, cell), cell, cell) for cell, value in enumerate(values, first_cell)]

    def leave_if(self, op: str, left: Value, right: Value, reason: int, cost: int = 0) -> None:
        self.code.append(If(op, left, right, [Bail(FALSE, cost, reason)]))

    def _load(self, address: Value, low: int, high: int) -> Value:
        if address not in self.loaded:
            self.loaded[address] = (node := self.new_node(), 0)
            self.code.append(Load(node, address, low, high))
        return self.loaded[address]


def evaluation(circuit: Circuit, layout: Layout) -> Routine:
    """Computes every pin, and what a tick would take in. Changes no state."""
    code = _Lowering(circuit, layout)
    chip = code.instance()
    internals = [code.shift(chip.value(word), low) for word, low in circuit.internals.values()]
    writes = [value for memory in chip.memories() for value in (memory.address, memory.written, memory.load)]
    code.store(layout.outputs, [*chip.outputs(), *internals, *chip.next_registers(), *writes])
    return Routine(0, [], [*code.code, Bail(FALSE, 0, 0)], 0)


def cycling(circuit: Circuit, layout: Layout, entry: int) -> Routine:
    """Runs a tick and a tock for each unit of fuel. WATCH also looks out for the key and the landmark."""
    code = _Lowering(circuit, layout)
    chip = code.instance(clock=FALSE)
    registers, memories = chip.next_registers(), chip.memories()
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
    return Routine(entry, [], [*code.code, Repeat(1)], 1)


def _watch_key(code: _Lowering, chip: Instance) -> None:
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
