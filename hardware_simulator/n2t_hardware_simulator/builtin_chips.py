"""The built-in chips: their pins, and what each does in word operations. Proofs take them for the book."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from n2t_hardware_simulator.engine.circuit import KEY, READ, REGISTER, Circuit, Memory, Register
from n2t_hardware_simulator.hdl.chip import Chip, bit_mask
from n2t_shared.codegen.arithmetic import plus
from n2t_shared.codegen.ir import FALSE, Value

type Behaviour = Callable[
    ..., Sequence[Value]
]  # from a circuit and a word for each input, one for each output


def _gate(op: str, c: Circuit, a: Value, b: Value) -> list[Value]:
    return [c.bitwise(op, a, b)]


def _nand(c: Circuit, a: Value, b: Value) -> list[Value]:
    return [c.invert(c.bitwise("and", a, b))]


def _mux(c: Circuit, a: Value, b: Value, sel: Value) -> list[Value]:
    """Bit by bit, so that sixteen with different selectors can share a word."""
    return [c.bitwise("xor", a, c.bitwise("and", c.bitwise("xor", a, b), sel))]


def _word_mux(c: Circuit, *pins: Value) -> list[Value]:
    *ways, sel = pins
    while len(ways) > 1:
        ways = [c.choose(sel, a, b) for a, b in zip(ways[::2], ways[1::2], strict=True)]
        sel = c.shift(sel, 1)
    return ways


def _dmux(sel_width: int, c: Circuit, value: Value, sel: Value) -> list[Value]:
    ways = [value]
    for bit in (c.shift(sel, number) for number in range(sel_width)):
        ways = [c.bitwise("and", way, side) for side in (c.invert(bit), bit) for way in ways]
    return ways


def _half_adder(c: Circuit, a: Value, b: Value) -> list[Value]:
    return [c.bitwise("xor", a, b), c.bitwise("and", a, b)]


def _full_adder(c: Circuit, a: Value, b: Value, carry_in: Value) -> list[Value]:
    half, first_carry = _half_adder(c, a, b)
    total, second_carry = _half_adder(c, half, carry_in)
    return [total, c.bitwise("or", first_carry, second_carry)]


def _alu(c: Circuit, x: Value, y: Value, *controls: Value) -> list[Value]:
    zx, nx, zy, ny, f, no = controls
    x = c.bitwise("xor", c.choose(zx, x, FALSE), c.spread(nx))
    y = c.bitwise("xor", c.choose(zy, y, FALSE), c.spread(ny))
    out = c.bitwise("xor", c.choose(f, c.bitwise("and", x, y), c.add(x, y)), c.spread(no))
    return [out, c.compare("eq", out, FALSE), c.shift(out, 15)]


def _held(c: Circuit, name: str, width: int, following: Callable[[Value], Value]) -> list[Value]:
    out = c.leaf(REGISTER, len(c.registers))
    c.registers.append(Register(name, width, following(out)))
    return [out]


def _register(name: str, c: Circuit, value: Value, load: Value) -> list[Value]:
    return _held(c, name, 16, lambda out: c.choose(load, out, value))


def _pc(c: Circuit, value: Value, load: Value, inc: Value, reset: Value) -> list[Value]:
    return _held(
        c, "PC", 16, lambda out: c.choose(reset, c.choose(load, c.add(out, c.low(inc, 1)), value), FALSE)
    )


def ram(name: str, width: int, c: Circuit, value: Value, load: Value, address: Value) -> list[Value]:
    address = c.low(address, width)
    c.memories.append(Memory(name, width, address, value, c.low(load, 1), bit_mask(width)))
    return [c.leaf(READ, len(c.memories) - 1, address)]


def _memory(c: Circuit, value: Value, load: Value, address: Value) -> list[Value]:
    low_ram, high_ram, screen, _ = _dmux(2, c, load, region := c.shift(address, 13))
    [data] = ram("RAM16K", 14, c, value, c.bitwise("or", low_ram, high_ram), address)
    [pixels] = ram("Screen", 13, c, value, screen, address)
    return _word_mux(c, data, data, pixels, c.leaf(KEY), region)


def _cpu(c: Circuit, in_m: Value, instruction: Value, reset: Value) -> list[Value]:
    bit = [c.shift(instruction, number) for number in range(16)]
    a, d = c.leaf(REGISTER, 0), c.leaf(REGISTER, 1)
    out, zr, ng = _alu(c, d, c.choose(bit[12], a, in_m), *bit[11:5:-1])
    to_m, to_d, to_a = (c.bitwise("and", bit[15], dest) for dest in bit[3:6])
    _register("ARegister", c, c.choose(bit[15], instruction, out), c.bitwise("or", c.invert(bit[15]), to_a))
    _register("DRegister", c, out, to_d)
    jump = c.bitwise("and", bit[15], c.choose(ng, c.choose(zr, bit[0], bit[1]), bit[2]))
    return [out, to_m, a, *_pc(c, a, jump, (0, 1), reset)]


RAM_ADDRESS_WIDTHS = {"RAM8": 3, "RAM64": 6, "RAM512": 9, "RAM4K": 12, "RAM16K": 14, "Screen": 13}
_WORDS = " ".join(f"{name}:16" for name in "abcdefgh")

# Inputs, outputs and behaviour. A pin that only the clock lets through ends in a quote.
BUILTINS: dict[str, tuple[str, str, Behaviour]] = {
    "Nand": ("a b", "out", _nand),
    "Not": ("in", "out", lambda c, value: [c.invert(value)]),
    "And": ("a b", "out", partial(_gate, "and")),
    "Or": ("a b", "out", partial(_gate, "or")),
    "Xor": ("a b", "out", partial(_gate, "xor")),
    "Mux": ("a b sel", "out", _mux),
    "DMux": ("in sel", "a b", partial(_dmux, 1)),
    "Not16": ("in:16", "out:16", lambda c, value: [c.invert(value)]),
    "And16": ("a:16 b:16", "out:16", partial(_gate, "and")),
    "Or16": ("a:16 b:16", "out:16", partial(_gate, "or")),
    "Mux16": ("a:16 b:16 sel", "out:16", _word_mux),
    "Or8Way": ("in:8", "out", lambda c, value: [c.compare("ne", c.low(value, 8), FALSE)]),
    "Mux4Way16": ("a:16 b:16 c:16 d:16 sel:2", "out:16", _word_mux),
    "Mux8Way16": (f"{_WORDS} sel:3", "out:16", _word_mux),
    "DMux4Way": ("in sel:2", "a b c d", partial(_dmux, 2)),
    "DMux8Way": ("in sel:3", "a b c d e f g h", partial(_dmux, 3)),
    "HalfAdder": ("a b", "sum carry", _half_adder),
    "FullAdder": ("a b c", "sum carry", _full_adder),
    "Add16": ("a:16 b:16", "out:16", lambda c, a, b: [c.add(a, b)]),
    "Inc16": ("in:16", "out:16", lambda _, value: [plus(value, 1)]),
    "ALU": ("x:16 y:16 zx nx zy ny f no", "out:16 zr ng", _alu),
    "DFF": ("in'", "out", lambda c, value: _held(c, "", 1, lambda _: value)),
    "Bit": ("in' load'", "out", lambda c, value, load: _held(c, "", 1, lambda q: _mux(c, q, value, load)[0])),
    "Register": ("in:16' load'", "out:16", partial(_register, "")),
    "ARegister": ("in:16' load'", "out:16", partial(_register, "ARegister")),
    "DRegister": ("in:16' load'", "out:16", partial(_register, "DRegister")),
    "PC": ("in:16' load' inc' reset'", "out:16", _pc),
    **{
        name: (f"in:16' load' address:{width}", "out:16", partial(ram, name, width))
        for name, width in RAM_ADDRESS_WIDTHS.items()
    },
    "ROM32K": ("address:15", "out:16", lambda c, address: ram("ROM32K", 15, c, FALSE, FALSE, address)),
    "Keyboard": ("", "out:16", lambda c: [c.leaf(KEY)]),
    "Nand16": ("a:16 b:16", "out:16", _nand),
    "Xor16": ("a:16 b:16", "out:16", partial(_gate, "xor")),
    "Memory": ("in:16' load' address:15", "out:16", _memory),
    "CPU": ("inM:16 instruction:16 reset'", "outM:16 writeM addressM:15 pc:15", _cpu),
}
WEB_IDE_ONLY = ("Nand16", "Xor16", "Memory", "CPU")
PRIMITIVES = ("Nand", "DFF", "ROM32K", "Screen", "Keyboard")  # nobody is asked to write these
NAMED_STATE = ("ARegister", "DRegister", "PC", *RAM_ADDRESS_WIDTHS, "ROM32K")  # as in PC[] and RAM8[3]
_CPU_FOLLOWS = {"writeM": frozenset(["instruction"]), "addressM": frozenset(), "pc": frozenset()}


def _widths(pins: str) -> dict[str, int]:
    pairs = (pin.rstrip("'").partition(":") for pin in pins.split())
    return {name: int(width or 1) for name, _, width in pairs}


@cache
def builtin_chip(name: str) -> Chip:
    inputs, outputs, _ = BUILTINS[name]
    chip = Chip(name, None, _widths(inputs), _widths(outputs))
    unclocked = frozenset(_widths(" ".join(pin for pin in inputs.split() if not pin.endswith("'"))))
    chip.follows = dict.fromkeys(chip.outputs, unclocked) | (_CPU_FOLLOWS if name == "CPU" else {})
    chip.is_clocked = "'" in inputs
    return chip


@cache
def builtin_circuit(name: str) -> Circuit:
    chip = builtin_chip(name)
    circuit = Circuit(chip.inputs.values(), chip.outputs.values())
    _, _, behaviour = BUILTINS[name]
    circuit.outputs = list(behaviour(circuit, *circuit.inputs))
    return circuit
