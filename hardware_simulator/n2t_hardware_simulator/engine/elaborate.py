"""Turns a chip into a circuit. The work is done once for each kind of chip, and parts are copies of it."""

from collections.abc import Collection, Mapping
from itertools import accumulate

from n2t_hardware_simulator.builtin_chips import builtin_circuit
from n2t_hardware_simulator.engine.calls import LARGEST_COPIED, caller_of, can_be_called
from n2t_hardware_simulator.engine.circuit import (
    CLOCK,
    INPUT,
    READ,
    REGISTER,
    Circuit,
    Instance,
    Placement,
    Register,
)
from n2t_hardware_simulator.engine.lanes import (
    LEAST_LANES,
    MOST_LANES,
    Piece,
    batches,
    gather,
    works_in_lanes,
)
from n2t_hardware_simulator.hdl.chip import CLOCK_WIRE, FALSE_WIRE, TRUE_WIRE, Chip, Net
from n2t_shared.codegen.ir import FALSE, TRUE, Value
from n2t_shared.diagnostics import SourceError

MOST_OPERATIONS = 600_000  # of a chip and each kind of chip in it
MOST_CALLED = 2_000_000  # operations that a cycle calls; a RAM16K with no proof has up to 400,000
MOST_WORDS = 1 << 24  # of all memories together


class Elaborator:
    def __init__(self, proving: bool, exposed: Collection[str] = ()) -> None:
        """If `proving`, a part that is proved to do what a built-in does is replaced by it.

        No replacement swallows the state of a chip that is `exposed`.
        """
        self.proving = proving
        self.exposed = exposed
        self.wired: dict[Chip, Circuit] = {}
        self.parts: dict[Chip, Circuit] = {}
        self.in_lanes: dict[Chip, bool] = {}

    def as_wired(self, top: Chip) -> Circuit:
        """With the chip's internal pins, whatever has become of its parts'."""
        if top not in self.wired:
            operations = 0
            for chip in top.family(self.parts.__contains__):
                if chip.is_builtin:
                    self.wired[chip] = builtin_circuit(chip.name)
                elif chip not in self.wired:
                    circuits = self._circuits_in(chip)
                    _check_size(chip, circuits, operations)
                    self.wired[chip] = _Assembly(chip, circuits, self.in_lanes).circuit
                    operations += self.wired[chip].size
                if chip is not top:
                    self.as_part(chip)
        return self.wired[top]

    def as_part(self, chip: Chip) -> Circuit:
        if chip not in self.parts:
            circuit = self.as_wired(chip)
            if self.proving and not chip.is_builtin:
                from n2t_hardware_simulator.proof.replacement import replacement

                circuit = replacement(chip, circuit, self.exposed) or circuit
            self.parts[chip] = circuit
            self.in_lanes[chip] = len(set(chip.follows.values())) == 1 and works_in_lanes(circuit)
        return self.parts[chip]

    def is_replaced(self, chip: Chip) -> bool:
        return self.as_part(chip) is not self.wired[chip]

    def _circuits_in(self, chip: Chip) -> dict[Chip, Circuit]:
        """What to copy for each kind of part."""
        circuits = {part.chip: self.parts[part.chip] for part in chip.parts}
        if sum(circuits[part.chip].size for part in chip.parts) > LARGEST_COPIED:
            for kind, circuit in circuits.items():
                if can_be_called(circuit) and not self.in_lanes[kind]:
                    circuits[kind] = caller_of(kind, circuit)
        return circuits


def _check_size(chip: Chip, circuits: Mapping[Chip, Circuit], operations: int) -> None:
    words = called = 0
    for part in chip.parts:
        circuit = circuits[part.chip]
        operations += circuit.size - len(circuit.inputs)
        words += sum(memory.size for memory in circuit.memories)
        called += sum(callee.size for callee in circuit.callees)
        for needed, most, unit in (
            (words, MOST_WORDS, "words"),
            (operations, MOST_OPERATIONS, "operations"),
            (called, MOST_CALLED, "operations in a cycle"),
        ):
            if needed > most:
                claim = f"chip {chip.name} is too large: it needs over {most:,} {unit}"
                raise SourceError(claim, part.span, "--builtin NAME takes a built-in chip for a large part")


class _Assembly:
    """Builds one chip's circuit out of those of its parts."""

    def __init__(self, chip: Chip, circuits: Mapping[Chip, Circuit], in_lanes: Mapping[Chip, bool]) -> None:
        self.chip = chip
        self.circuits = circuits
        self.circuit = circuit = Circuit(chip.inputs.values(), chip.outputs.values())
        self.wires = {name: (word, 0) for name, word in zip(chip.inputs, circuit.inputs, strict=True)}
        self.wires |= {TRUE_WIRE: (TRUE, 0), FALSE_WIRE: (FALSE, 0)}
        self.output_pieces: dict[str, list[Piece]] = {name: [] for name in chip.outputs}
        self.copies: dict[int, tuple[Instance, list[int]]] = {}  # by their first part
        self.register_count = 0
        self.first_memories = [0, *accumulate(len(circuits[part.chip].memories) for part in chip.parts)]
        for members, pin in batches(chip, in_lanes):
            for lanes in self._words_of(members):
                self._connect_outputs(lanes, pin)
        self._connect_state()
        circuit.outputs = [gather(circuit, self.output_pieces[pin], n) for pin, n in chip.outputs.items()]
        circuit.internals = {name: self.wires[name] for name in chip.internals}
        circuit.finish()

    def _words_of(self, members: list[int]) -> list[list[int]]:
        """Parts in the order of the bits that they read, sixteen to a word."""
        if len(members) >= LEAST_LANES:
            members.sort(key=lambda number: (self._bits_read(number), number))
        words = [members[first : first + MOST_LANES] for first in range(0, len(members), MOST_LANES)]
        if len(words[-1]) < LEAST_LANES:
            words += [[number] for number in words.pop()]
        return words

    def _bits_read(self, number: int) -> list[tuple[str, int]]:
        sources = self.chip.sources(Net(number, next(iter(self.chip.parts[number].outputs))))
        return sorted((c.pin, self._wire(c.wire)[1] + c.wire_low) for c in sources)

    def _wire(self, name: str) -> tuple[Value, int]:
        if name == CLOCK_WIRE and name not in self.wires:
            return self.circuit.leaf(CLOCK), 0
        return self.wires[name]

    def _connect_outputs(self, lanes: list[int], only_pin: str | None) -> None:
        instance = self._instance(lanes)
        for lane, number in enumerate(lanes):
            part = self.chip.parts[number]
            for pin, output in zip(part.chip.outputs, instance.circuit.outputs, strict=True):
                for c in part.outputs.get(pin, ()) if only_pin in (pin, None) else ():
                    word = instance.value(output)
                    if c.wire in self.output_pieces:
                        self.output_pieces[c.wire].append(Piece(word, lane + c.low, c.width, c.wire_low))
                    else:
                        self.wires[c.wire] = (word, lane + c.low)

    def _instance(self, lanes: list[int]) -> Instance:
        first = lanes[0]
        if first in self.copies:
            return self.copies[first][0]
        circuit, part_chip = self.circuit, self.chip.parts[first].chip
        pins = list(part_chip.inputs.items())
        first_register = self.register_count

        def surroundings(op: str, number: int, *address: Value) -> Value:
            if op == INPUT:
                return self._input(lanes, *pins[number])
            offset = first_register if op == REGISTER else self.first_memories[first] if op == READ else 0
            return circuit.leaf(op, offset + number, *address)

        instance = Instance(self.circuits[part_chip], circuit, surroundings)
        self.register_count += len(instance.circuit.registers)
        self.copies[first] = (instance, lanes)
        for lane, number in enumerate(lanes):
            circuit.placements[number] = Placement(
                instance.circuit, first_register, lane, self.first_memories[first]
            )
        return instance

    def _input(self, lanes: list[int], pin: str, width: int) -> Value:
        pieces = []
        for lane, number in enumerate(lanes):
            for c in self.chip.parts[number].inputs.get(pin, ()):
                word, low = self._wire(c.wire)
                pieces.append(Piece(word, low + c.wire_low, c.width, lane + c.low))
        return gather(self.circuit, pieces, width * len(lanes))

    def _connect_state(self) -> None:
        """Only now are all wires known, and with them what the clock will take in."""
        for number, part in enumerate(self.chip.parts):
            if not part.outputs:
                self._instance([number])
        registers: dict[int, Register] = {}
        named: set[str] = set()
        for first in sorted(self.copies):
            instance, lanes = self.copies[first]
            self.circuit.memories += instance.memories()
            first_register = self.circuit.placements[first].first_register
            for number, (name, width, word) in enumerate(instance.circuit.registers, first_register):
                own_name = "" if name in named else name  # a script's PC[] means the first PC in the source
                registers[number] = Register(own_name, width * len(lanes), instance.value(word))
                named.add(name)
        self.circuit.registers = [registers[number] for number in range(self.register_count)]
