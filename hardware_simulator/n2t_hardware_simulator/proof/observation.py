"""The state that is seen from outside a chip, by its name: in scripts, as PC[] is, or on the screen.

A proof takes it for further outputs. One further input is the address at which memories are looked at.
"""

from collections.abc import Iterator, Sequence

from n2t_hardware_simulator.builtin_chips import builtin_chip
from n2t_hardware_simulator.engine.circuit import KEY, READ, REGISTER, Circuit, Register
from n2t_hardware_simulator.hdl.chip import Chip, bit_mask
from n2t_hardware_simulator.proof.replacement import copy_into
from n2t_shared.codegen.ir import Value
from n2t_shared.diagnostics import Diagnostic

# What the course's scripts for CPU and Computer read.
_OBSERVED = {"Memory": ("Screen", "RAM16K"), "CPU": ("ARegister", "DRegister", "PC")}
_PURPOSES = {
    "Screen": "only what is in the chip Screen is drawn",
    "Keyboard": "only the chip Keyboard gives the key that is down",
    "RAM16K": "the course's scripts for Computer set and read RAM16K[0]",
    **{name: f"the course's scripts read {name}[]: use the chip {name} for it" for name in _OBSERVED["CPU"]},
}
# All of the screen, and R0 to R15. Where a Memory keeps its other words is its own affair.
_ADDRESS_WIDTHS = {"Screen": 13, "RAM16K": 4}


def observable_names(reference: Chip) -> Sequence[str]:
    """A chip with the pins of Memory or CPU is one, whatever it is called. Any chip's screen is seen."""
    found = (names for book, names in _OBSERVED.items() if reference.has_pins_of(builtin_chip(book)))
    return next(found, ("Screen",))


def with_observed(circuit: Circuit, names: Sequence[str]) -> Circuit:
    """The circuit with an output for each of these names, all of which it has."""
    if not names:
        return circuit
    new = Circuit([*circuit.input_widths, 16], [*circuit.output_widths, *[16] * len(names)])
    new.outputs = copy_into(new, circuit, new.inputs)
    words = {}
    for name in names:
        if (number := _memory_number(new, name)) is not None:
            words[name] = new.leaf(READ, number, new.low(new.inputs[-1], _ADDRESS_WIDTHS[name]))
        else:
            words[name] = new.leaf(REGISTER, [register.name for register in new.registers].index(name))
    if "PC" in words and "ARegister" in words:
        words["PC"] = _counter_as_seen(new, words["PC"], words["ARegister"])
    new.outputs += words.values()
    return new


def _counter_as_seen(circuit: Circuit, counter: Value, a: Value) -> Value:
    """A jump may take 15 bits of A or all 16. So once A has been negative, PC's top bit does not count."""
    was_negative = circuit.leaf(REGISTER, len(circuit.registers))
    circuit.registers.append(Register("", 1, circuit.bitwise("or", was_negative, circuit.shift(a, 15))))
    return circuit.choose(was_negative, counter, circuit.low(counter, 15))


def _memory_number(circuit: Circuit, name: str) -> int | None:
    """A name means the first memory that has it."""
    return next((number for number, memory in enumerate(circuit.memories) if memory.name == name), None)


def script_name(name: str, address: int) -> str:
    return f"{name}[{address & bit_mask(_ADDRESS_WIDTHS[name]) if name in _ADDRESS_WIDTHS else ''}]"


def missing_parts(
    chip: Chip, circuits: Sequence[Circuit], names: Sequence[str]
) -> Iterator[tuple[str, Diagnostic]]:
    """What the reference, which is the second circuit, has or reads, and the chip does not."""
    ours, theirs = circuits
    family = {member.name for member in chip.family()}
    for name in names:
        if name not in ours.state_names and name not in family:
            yield (
                name,
                Diagnostic(f"chip {chip.name} has no {name} among its parts", chip.span, _PURPOSES[name]),
            )
        elif name in ours.state_names and _reads(theirs, name) and not _reads(ours, name):
            hint = f"a script may set {name}[0], so a copy of its words will not do: use its output"
            yield name, Diagnostic(f"chip {chip.name} never reads its {name}", chip.span, hint)


def keyboard_cause(chip: Chip, circuits: Sequence[Circuit]) -> Iterator[Diagnostic]:
    if [circuit.uses(KEY) for circuit in circuits] == [False, True]:
        claim = f"chip {chip.name} never reads a Keyboard"
        yield Diagnostic(claim, chip.span, _PURPOSES["Keyboard"], severity="warning")


def _reads(circuit: Circuit, name: str) -> bool:
    """Whether a word of that memory can reach an output or be stored."""
    number, seen = _memory_number(circuit, name), set[int]()
    roots = [*circuit.outputs, *(register.next for register in circuit.registers)]
    roots += [word for memory in circuit.memories for word in (memory.address, memory.written, memory.load)]
    for root in roots:
        for node, op, operands in circuit.cone(root, seen.__contains__):
            if op == READ and operands[0][1] == number:
                return True
            seen.add(node)
    return False
