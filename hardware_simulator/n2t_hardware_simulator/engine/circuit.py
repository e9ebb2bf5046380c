"""A chip as word operations of the shared IR, and how one circuit is copied into another.

A pin lives in a word's low bits, and the bits above them hold anything. So a one-bit gate needs
no mask, and computes sixteen gates at once when its words are full.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from n2t_hardware_simulator.hdl.chip import bit_mask
from n2t_shared.codegen.arithmetic import Arithmetic, constant, plus
from n2t_shared.codegen.ir import FALSE, OPPOSITES, Let, Value

# Ops beyond the IR's, for what comes from outside. Each has a number as its first operand.
INPUT, REGISTER, READ, CLOCK, KEY = LEAVES = ("input", "register", "read", "clock", "key")
BITWISE = ("and", "or", "xor")


class Logic(Arithmetic):
    """Word operations, with the folding that gates call for."""

    def leaf(self, op: str, number: int = 0, *operands: Value) -> Value:
        return self._let(op, (0, number), *operands)

    def low(self, value: Value, width: int) -> Value:
        mask = bit_mask(width)
        return value if self.bounds(value)[1] <= mask else self.bitwise("and", value, (0, mask))

    def shift(self, value: Value, down: int) -> Value:
        """Move bits down, or up if `down` is negative."""
        made = self._definition(value)
        if down > 0 and made and made.op == "shr":
            value, down = made.operands[0], down + made.operands[1][1]
        return FALSE if down > 15 else self.scale("shr" if down > 0 else "shl", value, constant(abs(down)))

    def spread(self, bit: Value) -> Value:
        """The lowest bit, sixteen times."""
        return self.sub(FALSE, self.low(bit, 1))

    def choose(self, bit: Value, if_zero: Value, if_set: Value) -> Value:
        return self.select(self.low(bit, 1), if_set, if_zero)

    def apply(self, op: str, operands: Sequence[Value]) -> Value:
        if op in BITWISE:
            return self.bitwise(op, *operands)
        if op == "select":
            return self.select(*operands)
        if op in ("shr", "shl"):
            return self.shift(operands[0], operands[1][1] if op == "shr" else -operands[1][1])
        if op in OPPOSITES:
            return self.compare(op, *operands)
        return self.add(*operands) if op == "add" else self.sub(*operands)

    def any_of(self, values: Iterable[Value]) -> Value:
        """A word that is 0 only if all of these are."""
        result = FALSE
        for value in values:
            result = self.bitwise("or", result, value)
        return result

    def differs(self, left: Value, right: Value, width: int = 16) -> Value:
        return self.low(self.bitwise("xor", left, right), width)

    def cone(self, value: Value, done: Callable[[int], bool]) -> Iterator[Let]:
        """What a value is made of, operands first. The caller makes each node `done` as it gets it."""
        definitions, stack = self.definitions, [value[0]]
        while stack:
            node = stack.pop()
            if node < 0:
                yield definitions[-node]  # type: ignore[misc]
            elif node and not done(node):
                stack.append(-node)
                stack += [operand for operand, _ in definitions[node].operands]  # type: ignore[union-attr]


class Circuit(Logic):
    def __init__(self, input_widths: Iterable[int], output_widths: Iterable[int]) -> None:
        super().__init__()
        self.input_widths = list(input_widths)
        self.output_widths = list(output_widths)
        self.inputs = [self.leaf(INPUT, number) for number in range(len(self.input_widths))]
        self.outputs: list[Value] = []
        self.registers: list[Register] = []
        self.memories: list[Memory] = []
        self.placements: dict[int, Placement] = {}  # by part
        self.internals: dict[str, tuple[Value, int]] = {}  # the word that holds each pin, and its lowest bit

    @property
    def size(self) -> int:
        return len(self.definitions)

    @property
    def callees(self) -> list[Circuit]:
        """One for each part that is called."""
        return [memory.called.circuit for memory in self.memories if memory.called]

    @property
    def state_names(self) -> set[str]:
        return {register.name for register in self.registers} | {memory.name for memory in self.memories}

    def finish(self) -> None:
        """Let go of what only served to build it, which is half of its memory."""
        self.numbered = {key: value for key, value in self.numbered.items() if key[0] in (CLOCK, KEY)}
        self.code, self.ranges = [], {}

    def uses(self, leaf: str) -> bool:
        return (leaf, ((0, 0),)) in self.numbered


class Register(NamedTuple):
    name: str  # what scripts call it, if anything
    width: int
    next: Value


class CalledPart(NamedTuple):
    circuit: Circuit
    latched_inputs: list[Value]


class Memory(NamedTuple):
    name: str
    address_width: int
    address: Value  # with no bits above its width
    written: Value
    load: Value  # 0 or 1
    # Between tick and tock, a built-in RAM shows what it has stored once these address bits have changed.
    eager_bits: int
    # Or its words are the registers of this part. A READ then takes the part's inputs, and gives its output.
    called: CalledPart | None = None

    @property
    def size(self) -> int:
        return 1 << self.address_width


class Placement(NamedTuple):
    """Where a part's state lies in that of its chip."""

    circuit: Circuit
    first_register: int
    lane: int  # its lowest bit in each register
    first_memory: int


class Surroundings(Protocol):
    """Where a copy of a circuit gets what is not computed inside it."""

    def __call__(self, op: str, number: int, *address: Value) -> Value: ...


class Instance:
    """A copy of a circuit in other logic, made only as far as its values are asked for."""

    __slots__ = ("circuit", "copied", "logic", "surroundings")

    def __init__(self, circuit: Circuit, logic: Logic, surroundings: Surroundings) -> None:
        self.circuit = circuit
        self.logic = logic
        self.surroundings = surroundings
        self.copied: dict[int, Value] = {0: FALSE}

    def value(self, value: Value) -> Value:
        copied = self.copied
        if value[0] not in copied:
            apply = self.logic.apply
            for node, op, operands in self.circuit.cone(value, copied.__contains__):
                if op in LEAVES:
                    copied[node] = self.surroundings(op, operands[0][1], *map(self.value, operands[1:]))
                else:
                    copied[node] = apply(op, [plus(copied[n], k) if k else copied[n] for n, k in operands])
        return plus(copied[value[0]], value[1])

    def outputs(self) -> list[Value]:
        return [self.value(output) for output in self.circuit.outputs]

    def next_registers(self) -> Iterator[Value]:
        return (self.logic.low(self.value(word), width) for _, width, word in self.circuit.registers)

    def memories(self) -> list[Memory]:
        value = self.value
        return [
            Memory(name, width, value(address), value(written), value(load), eager_bits, self._called(part))
            for name, width, address, written, load, eager_bits, part in self.circuit.memories
        ]

    def _called(self, part: CalledPart | None) -> CalledPart | None:
        return part and CalledPart(part.circuit, [self.value(word) for word in part.latched_inputs])
