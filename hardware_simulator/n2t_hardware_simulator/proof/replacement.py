"""Finds a small circuit that is proved to do just what a chip does. Names only say what to try first."""

from collections.abc import Collection, Iterator, Sequence
from copy import copy

from n2t_hardware_simulator.builtin_chips import (
    BUILTINS,
    NAMED_STATE,
    RAM_ADDRESS_WIDTHS,
    builtin_chip,
    builtin_circuit,
    ram,
)
from n2t_hardware_simulator.engine.circuit import CLOCK, INPUT, KEY, Circuit, Instance
from n2t_hardware_simulator.hdl.chip import Chip
from n2t_hardware_simulator.proof.solver import Undecided, is_never
from n2t_hardware_simulator.proof.symbolic import State, Unknowns
from n2t_shared.codegen.ir import FALSE, Value

LARGEST_PROVED = 3000  # operations; a chip whose parts were replaced has a few hundred
CONFLICTS = 100_000
DEVICES = ("Screen", "ROM32K")  # the host reads and writes their words
_NEVER_PROVED = ("ROM32K", "Keyboard", "Memory", "CPU")  # their outputs do not show all that they hold


def replacement(chip: Chip, circuit: Circuit, exposed: Collection[str]) -> Circuit | None:
    if circuit.size > LARGEST_PROVED or circuit.callees or circuit.uses(CLOCK) or circuit.uses(KEY):
        return None
    if not circuit.state_names.isdisjoint((*exposed, *DEVICES)):
        return None
    for model in _candidates(chip):
        try:
            if behaves_as(circuit, model, CONFLICTS) or _is_register_with_more_state(chip, circuit, model):
                return _in_place_of(chip, circuit, model)
        except Undecided:
            continue
    return None


def behaves_as(circuit: Circuit, model: Circuit, conflicts: int) -> bool:
    """Whether it is proved, for all sequences of inputs. The model has no state, or shows it at its output.

    What a circuit holds is taken to be what it outputs, at some address if the model is a RAM. By
    induction that is what the model holds: at the start, and after any cycle from any state.
    """
    logic = Unknowns()
    inputs = logic.unknowns(circuit.input_widths)
    widths, state = circuit.output_widths, State.arbitrary(circuit, logic)
    cycle = state.given(inputs)
    if not model.registers and not model.memories:
        ideal = State.at_start(model, logic).given(inputs)
        return is_never(logic, logic.any_differ(cycle.outputs(), ideal.outputs(), widths), conflicts)

    def held(state: State, probe: Sequence[Value]) -> Value:
        return logic.low(state.given(probe).outputs()[0], widths[0])

    def probe_at(address: Value) -> list[Value]:
        return [address if number in address_pins else FALSE for number in range(len(inputs))]

    class Ideal(State):
        def word(self, memory: int, address: Value) -> Value:
            return self.overwritten(memory, address, held(state, probe_at(address)))

    address_pins = [pin for memory in model.memories for pin in _input_numbers(model, memory.address)]
    probe = probe_at(logic.unknown(model.memories[0].address_width) if model.memories else FALSE)
    before = Ideal(model, logic, [held(state, probe)], {})
    ideal = before.given(inputs)
    faults = (
        held(State.at_start(circuit, logic), probe),
        logic.any_differ(cycle.outputs(), ideal.outputs(), widths),
        logic.differs(held(state.after(cycle), probe), held(before.after(ideal), probe)),
    )
    return all(is_never(logic, fault, conflicts) for fault in faults)


def _is_register_with_more_state(chip: Chip, circuit: Circuit, model: Circuit) -> bool:
    """A PC may hold its word twice, say. Then only the states that it can reach give a proof."""
    if chip.name not in BUILTINS or not model.registers or circuit.memories:
        return False
    from n2t_hardware_simulator.proof.contracts import Contract
    from n2t_hardware_simulator.proof.equivalence import FIRST_CYCLES, Comparer

    return Comparer(circuit, model, Contract(), iter(())).verdict(2 * FIRST_CYCLES).proved


def _candidates(chip: Chip) -> Iterator[Circuit]:
    """The built-ins that have the chip's pins, by name in any order or by width, and a RAM of any size."""
    if chip.name in BUILTINS and chip.name not in _NEVER_PROVED:
        book = builtin_chip(chip.name)
        if chip.has_pins_of(book):
            yield rewired(builtin_circuit(chip.name), book, chip)
            return
    for name in BUILTINS:
        if name not in (*_NEVER_PROVED, *RAM_ADDRESS_WIDTHS) and _shape(builtin_chip(name)) == _shape(chip):
            yield builtin_circuit(name)
    match _shape(chip):
        case [16, 1, address_width], [16], True:
            model = Circuit(chip.inputs.values(), chip.outputs.values())
            model.outputs = ram("", address_width, model, *model.inputs)
            yield model


def _shape(chip: Chip) -> tuple[list[int], list[int], bool]:
    return list(chip.inputs.values()), list(chip.outputs.values()), chip.is_clocked


def rewired(circuit: Circuit, chip: Chip, like: Chip) -> Circuit:
    """A chip's circuit, with its pins in the order of another chip's that has the same."""
    if [*chip.inputs, *chip.outputs] == [*like.inputs, *like.outputs]:
        return circuit
    new = Circuit(like.inputs.values(), like.outputs.values())
    words = dict(zip(like.inputs, new.inputs, strict=True))
    outputs = copy_into(new, circuit, [words[pin] for pin in chip.inputs])
    by_pin = dict(zip(chip.outputs, outputs, strict=True))
    new.outputs = [by_pin[pin] for pin in like.outputs]
    return new


def copy_into(new: Circuit, circuit: Circuit, inputs: Sequence[Value]) -> list[Value]:
    """Gives an empty circuit another's logic and state, fed by these words. Returns the outputs."""
    instance = Instance(
        circuit,
        new,
        lambda op, number, *address: inputs[number] if op == INPUT else new.leaf(op, number, *address),
    )
    outputs = instance.outputs()
    new.registers = [register._replace(next=instance.value(register.next)) for register in circuit.registers]
    new.memories = instance.memories()
    return outputs


def _in_place_of(chip: Chip, circuit: Circuit, model: Circuit) -> Circuit:
    """The model, answering to the chip's name, and as eager as the built-in RAMs inside the chip."""
    name = chip.name if chip.name in NAMED_STATE and chip.has_pins_of(builtin_chip(chip.name)) else ""
    model = copy(model)
    model.registers = [register._replace(name=name) for register in model.registers]
    model.memories = [
        memory._replace(name=name, eager_bits=_eager_bits(circuit, memory.address_width, pin))
        for memory in model.memories
        for pin in _input_numbers(model, memory.address)
    ]
    return model


def _eager_bits(circuit: Circuit, width: int, address_pin: int) -> int:
    """The bits of the chip's address that move the eager address bits of some memory inside it."""

    def addresses(address: int) -> list[int]:
        inputs = [(0, address if pin == address_pin else 0) for pin in range(len(circuit.inputs))]
        instance = State.at_start(circuit, Unknowns()).given(inputs)
        return [instance.value(memory.address)[1] & memory.eager_bits for memory in circuit.memories]

    return sum(1 << bit for bit in range(width) if addresses(1 << bit) != addresses(0))


def _input_numbers(circuit: Circuit, value: Value) -> list[int]:
    return [let.operands[0][1] for let in circuit.cone(value, lambda _: False) if let.op == INPUT]
