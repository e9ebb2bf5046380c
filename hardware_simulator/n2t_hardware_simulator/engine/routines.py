"""Lowers a circuit to the IR's routines: one that evaluates it, and those that run its clock."""

from collections.abc import Callable, Iterator
from itertools import chain, count

from n2t_hardware_simulator.engine.circuit import INPUT, KEY, Circuit, Instance
from n2t_hardware_simulator.engine.layout import Layout, Probe
from n2t_hardware_simulator.engine.lowering import (
    CLOCK_CALLED,
    ENTRIES,
    EVALUATE,
    SUBROUTINES,
    WATCH,
    Lowering,
    Subroutine,
)
from n2t_hardware_simulator.engine.pieces import in_pieces
from n2t_shared.codegen.ir import FALSE, TRUE, Bail, Goto, Repeat, Routine, Store, Value
from n2t_shared.hack import LARGEST_CONSTANT

# Why a routine stops with fuel left.
FINISHED, PROGRAM_ENDED, KEY_NOTICED, LANDMARK_REACHED, PROBE_OUT_OF_RANGE = range(2, 7)


def routines(
    circuit: Circuit, layout: Layout, entry: int, guard: Callable[[Lowering], None] | None
) -> Iterator[Routine]:
    """A guard adds code that may leave before each cycle."""
    code = Lowering(circuit, layout)
    if entry == EVALUATE:
        _evaluate(code)
    elif entry == CLOCK_CALLED:
        _clock_called_parts(code)
        code.code.append(Bail(FALSE, 0, FINISHED))
    else:
        if guard:
            guard(code)
        _cycle(code, entry)
    return in_pieces(code.code, count(entry, len(ENTRIES)), layout.spare, layout.return_entry)


def subroutines(circuit: Circuit, layout: Layout) -> Iterator[Routine]:
    """What the routines call."""
    entries = Lowering(circuit, layout).subroutines
    later_entries = count(SUBROUTINES + len(entries) * len(ENTRIES), len(ENTRIES))
    for subroutine, entry in entries.items():
        code = Lowering(subroutine.circuit, layout)
        _subroutine(code, subroutine)
        yield from in_pieces(
            code.code, chain([entry], later_entries), layout.called_spare, layout.return_entry
        )


def _subroutine(code: Lowering, subroutine: Subroutine) -> None:
    layout, origin = code.layout, subroutine.origin
    state, _ = code.cell(layout.called_state)

    def register(number: int) -> tuple[Value, int, int]:
        return (state, origin + number), origin, layout.size - 1

    def surroundings(op: str, number: int, *_: Value) -> Value:
        return code.cell(layout.called_inputs + number) if op == INPUT else code.load(*register(number))

    part = Instance(code.circuit, code, surroundings)
    if subroutine.is_cycle:
        stores = [Store(word, *register(number)) for number, word in enumerate(part.next_registers())]
        code.code += stores
    else:
        code.store(layout.called_output, part.outputs())
    code.code.append(Goto(code.cell(layout.return_entry), 0))


def _clock_called_parts(code: Lowering) -> None:
    """This follows the storing of the registers, which have latched the parts' inputs."""
    code.loaded.clear()
    chip = code.instance()
    for number, memory in enumerate(code.circuit.memories):
        if memory.called:
            code.call(number, [chip.value(word) for word in memory.called.latched_inputs], is_cycle=True)


def _evaluate(code: Lowering) -> None:
    """Computes every pin, and what a tick would take in. Changes no state."""
    chip, layout = code.instance(), code.layout
    code.store(
        layout.internals, (code.shift(chip.value(word), low) for word, low in code.circuit.internals.values())
    )
    code.store(layout.outputs, chip.outputs())
    code.store(layout.next_registers, chip.next_registers())
    code.store(layout.writes, (word for m in chip.memories() for word in (m.address, m.written, m.load)))
    code.code.append(Bail(FALSE, 0, FINISHED))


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
            element = code.element(number, memory.address)
            stores.append(Store(code.select(memory.load, memory.written, code.load(*element)), *element))
    code.code += stores
    code.store(layout.registers, registers)
    _clock_called_parts(code)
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
    changes = list(map(code.differs, chip.next_registers(), other.next_registers(), strict=True))
    for first, second in zip(chip.memories(), other.memories(), strict=True):
        written = code.any_of(
            (code.differs(first.address, second.address), code.differs(first.written, second.written))
        )
        changes += [code.differs(first.load, second.load), code.select(first.load, written, FALSE)]
    noticed = code.any_of(changes)
    code.leave_if("ne", code.bitwise("and", noticed, code.cell(layout.heeds_key)), FALSE, KEY_NOTICED)
    code.store(layout.key_was_noticed, [code.bitwise("or", noticed, code.cell(layout.key_was_noticed))])
