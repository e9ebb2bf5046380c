"""--verilog: a module for each chip, in synthesisable Verilog-2005. The clock's rising edge is tock."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from n2t_hardware_simulator.hdl.chip import (
    CLOCK_WIRE,
    FALSE_WIRE,
    TRUE_WIRE,
    Chip,
    Connection,
    Part,
    bus_name,
)
from n2t_hardware_simulator.views.verilog_builtins import builtin_body
from n2t_hardware_simulator.views.verilog_syntax import (
    CLOCK,
    KEY,
    SCREEN_ADDRESS,
    SCREEN_WORD,
    identifier,
    literal,
    sized,
)
from n2t_shared.diagnostics import SourceError


class _Port(NamedTuple):
    direction: Literal["input", "output"]
    width: int


type Ports = dict[str, _Port]

# What a chip needs from outside beyond its pins, if it holds one of these built-ins.
_DEVICE_PORTS = {
    "Keyboard": {KEY: _Port("input", 16)},
    "Screen": {SCREEN_ADDRESS: _Port("input", 13), SCREEN_WORD: _Port("output", 16)},
}
_DEVICE_PORTS["Memory"] = _DEVICE_PORTS["Keyboard"] | _DEVICE_PORTS["Screen"]


def verilog(top: Chip, program: Sequence[int]) -> str:
    """`program` is what a ROM32K holds."""
    family = top.family()
    own_names = {chip.name for chip in family if not chip.is_builtin}
    names = {
        chip: identifier(chip.name + "$builtin" * (chip.is_builtin and chip.name in own_names))
        for chip in family
    }
    extra: dict[Chip, Ports] = {}
    lines = [f"// The chip {top.name} and its parts. All state starts at 0.", "`default_nettype none"]
    lines.append("/* verilator lint_off SYMRSVDWORD */")  # it renames a port that is a word of C++ by itself
    for chip in family:
        extra[chip] = {CLOCK: _Port("input", 1)} if chip.is_clocked else {}
        extra[chip] |= _DEVICE_PORTS.get(chip.name, {}) if chip.is_builtin else {}
        for part in chip.parts:
            extra[chip] |= extra[part.chip]
        ports = {identifier(pin): _Port("input", width) for pin, width in chip.inputs.items()}
        ports |= {identifier(pin): _Port("output", width) for pin, width in chip.outputs.items()}
        ports |= extra[chip]
        heading = ",\n".join(f"    {way} wire {sized(name, width)}" for name, (way, width) in ports.items())
        body = builtin_body(chip, program) if chip.is_builtin else _Module(chip, names, extra).body()
        lines += [
            "",
            f"module {names[chip]} (\n{heading}\n);",
            *(f"    {line}" for line in body),
            "endmodule",
        ]
    return "\n".join([*lines, "`default_nettype wire", ""])


class _Module:
    """Names that are made up here have a '$', which no name in HDL can have."""

    def __init__(self, chip: Chip, names: dict[Chip, str], extra: dict[Chip, Ports]) -> None:
        self.chip = chip
        self.names = names
        self.extra = extra
        self.widths = chip.pins
        self.wires = [f"wire {sized(identifier(name), width)};" for name, width in chip.internals.items()]
        self.unfed = {(pin, bit) for pin, width in chip.outputs.items() for bit in range(width)}
        self.shows_screen = False

    def body(self) -> list[str]:
        parts = [line for number, part in enumerate(self.chip.parts, 1) for line in self._part(number, part)]
        zeros = [
            f"assign {bus_name(identifier(pin), bit, 1, self.widths[pin])} = 1'b0;"
            for pin, bit in sorted(self.unfed)
        ]
        return [*self.wires, *parts, *zeros]

    def _part(self, number: int, part: Part) -> Iterator[str]:
        ports = {
            identifier(pin): self._joined(part.inputs.get(pin, []), n) for pin, n in part.chip.inputs.items()
        }
        assignments = []
        for pin, width in part.chip.outputs.items():
            targets = part.outputs.get(pin, [])
            self.unfed -= {(c.wire, c.wire_low + bit) for c in targets for bit in range(c.width)}
            if len(targets) == 1 and targets[0].width == width:
                ports[identifier(pin)] = self._wire(targets[0])
                continue
            whole = ports[identifier(pin)] = identifier(f"part${number}${pin}") if targets else ""
            if targets:
                self.wires.append(f"wire {sized(whole, width)};")
            assignments += [
                f"assign {self._wire(c)} = {_slice(whole, c.low, c.width, width)};" for c in targets
            ]
        ports |= {port: port for port in self.extra[part.chip]}
        if SCREEN_WORD in ports:  # the first screen is the one that is seen
            ports[SCREEN_WORD], self.shows_screen = "" if self.shows_screen else SCREEN_WORD, True
        connections = ", ".join(f".{port}({value})" for port, value in ports.items())
        yield f"{self.names[part.chip]} part${number} ({connections});"
        yield from assignments

    def _joined(self, sources: list[Connection], width: int) -> str:
        pieces, filled = [], 0
        for c in sorted(sources, key=lambda c: c.low):
            if c.low > filled:
                pieces.append(literal(0, c.low - filled))
            pieces.append(self._wire(c))
            filled = c.low + c.width
        if width > filled:
            pieces.append(literal(0, width - filled))
        return pieces[0] if len(pieces) == 1 else f"{{{', '.join(reversed(pieces))}}}"

    def _wire(self, c: Connection) -> str:
        if c.wire in (TRUE_WIRE, FALSE_WIRE):
            return literal(-(c.wire == TRUE_WIRE), c.width)
        if c.wire not in self.widths:
            claim = f"'{CLOCK_WIRE}' cannot be used as data in synthesisable Verilog"
            raise SourceError(claim, c.span, "take the signal from an input pin, or from a DFF that toggles")
        return _slice(identifier(c.wire), c.wire_low, c.width, self.widths[c.wire])


def _slice(name: str, low: int, width: int, whole: int) -> str:
    return f"{name}[{low + width - 1}:{low}]" if 1 < width < whole else bus_name(name, low, width, whole)
