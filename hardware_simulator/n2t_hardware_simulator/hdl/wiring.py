"""Checks a definition's connections against the pins of its parts, and makes a Chip of it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from n2t_hardware_simulator.hdl.chip import (
    CLOCK_WIRE,
    CONSTANTS,
    TRUE_WIRE,
    Chip,
    Connection,
    Net,
    Part,
    bit_mask,
    bus_name,
    declared,
)
from n2t_hardware_simulator.hdl.hints import OPERATOR_HINTS, is_number, number_hint, width_hint
from n2t_hardware_simulator.hdl.nodes import Bus, Definition, PartStatement
from n2t_hardware_simulator.hdl.ordering import put_in_order
from n2t_hardware_simulator.hdl.overlaps import without_overlaps
from n2t_shared.diagnostics import Report, SourceError, counted, did_you_mean
from n2t_shared.source import Span

MOST_NEAR_NAMES = 30  # looking for one takes time in proportion to the chip


def wire_up(definition: Definition, part_chips: Sequence[Chip | None], report: Report) -> Chip:
    """`part_chips` has None for a part whose pins are unknown, for a reason that is already reported."""
    wiring = _Wiring(definition, report)
    chip, statements = wiring.chip, []
    for statement, part_chip in zip(definition.parts, part_chips, strict=True):
        if part_chip:
            chip.parts.append(Part(part_chip, statement.name.span, {}, {}))
            statements.append(statement)
        else:
            wiring.doubtful.update(wire.name for _, wire in statement.connections)
    # Outputs come first: they give the internal pins their widths, in whatever order the parts stand.
    for number, statement in enumerate(statements):
        wiring.connect_outputs(number, statement)
    wiring.check_discarded()
    for part, statement in zip(chip.parts, statements, strict=True):
        wiring.connect_inputs(part, statement)
    put_in_order(chip, report)
    chip.size = sum(part.chip.size for part in chip.parts)
    chip.is_clocked = any(part.chip.is_clocked for part in chip.parts)
    return chip


class _Feed(NamedTuple):
    connection: Connection
    pin_width: int  # of the part's whole output


class _Wiring:
    def __init__(self, definition: Definition, report: Report) -> None:
        self.report = report
        self.chip = chip = Chip(definition.name.span.source.stem, definition.name.span, {}, {})
        self.doubtful = set(definition.unparsed)  # wires that a faulty connection may have fed
        self.fed: dict[str, list[_Feed]] = {}  # the chip's own output and internal pins
        self.discarded: list[tuple[Bus, Bus]] = []  # parts' outputs that are sent to true or false
        self.near_names = 0
        self.underscore_seen = False
        self._check_name(*definition.name)
        for pins, declarations in ((chip.inputs, definition.inputs), (chip.outputs, definition.outputs)):
            for name, width, span in declarations:
                self._check_name(name, span)
                if name in chip.inputs or name in chip.outputs:
                    report.error(f"chip {chip.name} already has a pin '{name}'", span)
                    self.doubtful.add(name)
                elif name in CONSTANTS:
                    report.error(f"'{name}' is a constant, and cannot name a pin", span)
                else:
                    pins[name] = width
        for name, span in definition.clocked:
            if name not in chip.pins:
                report.error(f"chip {chip.name} has no pin '{name}'", span, self._near(name, chip.pins))

    def connect_outputs(self, number: int, statement: PartStatement) -> None:
        part = self.chip.parts[number]
        for pin, wire in statement.connections:
            if pin.name in part.chip.inputs:
                continue
            try:
                if connection := self._output(number, pin, wire):
                    part.outputs.setdefault(pin.name, []).append(connection)
            except SourceError as error:
                self.report.extend(error.diagnostics)
                self.doubtful.add(wire.name)

    def check_discarded(self) -> None:
        """As in the Java tool, they feed nothing. Whoever writes out=true may hope to set an OUT pin."""
        unfed = [
            name
            for name, width in self.chip.outputs.items()
            if name not in self.doubtful and sum(c.width for c, _ in self.fed.get(name, ())) < width
        ]
        for pin, wire in self.discarded:
            if wire.name == TRUE_WIRE and unfed:
                hint = (
                    f"to set bits of '{unfed[0]}', feed them from a part, such as Not(in=false, ...); "
                    "an output that you do not need is simply left out"
                )
                self.report.error("a part's output cannot feed the constant 'true'", wire.span, hint)
            else:
                claim = f"'{pin.span.text}' is an output, so '{wire.name}' only throws it away"
                self.report.warning(claim, wire.span, "an output that you do not need is simply left out")

    def connect_inputs(self, part: Part, statement: PartStatement) -> None:
        for pin, wire in statement.connections:
            try:
                if pin.name in part.chip.inputs and (connection := self._input(part, pin, wire)):
                    part.inputs.setdefault(pin.name, []).append(connection)
            except SourceError as error:
                self.report.extend(error.diagnostics)
        for name, connections in part.inputs.items():
            if len(connections) > 1:
                part.inputs[name] = without_overlaps(connections, part.chip, self.report)

    def _output(self, number: int, pin: Bus, wire: Bus) -> Connection | None:
        chip, part_chip = self.chip, self.chip.parts[number].chip
        if pin.name not in part_chip.outputs:
            pins = part_chip.inputs | part_chip.outputs
            listed = ", ".join(declared(name, width) for name, width in pins.items())
            hint = self._near(pin.name, pins) or f"its pins are {listed}; they go on the left of '='"
            raise SourceError(f"chip {part_chip.name} has no pin '{pin.name}'", pin.span, hint)
        low, width = _bits(pin, part_chip.outputs[pin.name])
        if wire.name in CONSTANTS:
            _require_no_bits(pin, wire)
            self.discarded.append((pin, wire))
            return None
        if is_number(wire.name):
            hint = "name the pin that it feeds; an output that you do not need is simply left out"
            raise SourceError(f"expected a pin's name, not '{wire.name}'", wire.span, hint)
        if wire.name in chip.inputs:
            claim = f"a part's output cannot feed '{wire.name}', which is an input of {chip.name}"
            raise SourceError(claim, wire.span, "give the result a new name")
        if wire.name in chip.outputs:
            connection = _joined(pin, low, width, wire, chip.outputs[wire.name], is_input=False)
        else:
            self._check_name(wire.name, wire.span)
            if wire.bits:
                hint = self._near(wire.name, chip.outputs) or (
                    "join bits at the input that needs them, as in Or16(a[0..7]=low, a[8..15]=high, ...)"
                )
                raise SourceError(f"the internal pin '{wire.name}' cannot be fed in parts", wire.span, hint)
            connection = _joined(pin, low, width, wire, width, is_input=False)
        earlier = self.fed.setdefault(wire.name, [])
        for other, _ in earlier:
            if bit_mask(other.width, other.wire_low) & bit_mask(width, connection.wire_low):
                claim = f"'{wire.span.text}' is already fed, on line {other.span.line}"
                raise SourceError(claim, wire.span, "a pin has one source: use a new name, or an Or or a Mux")
        earlier.append(_Feed(connection, part_chip.outputs[pin.name]))
        if wire.name not in chip.outputs:
            chip.internals[wire.name] = width
            chip.drivers[wire.name] = Net(number, pin.name)
        return connection

    def _input(self, part: Part, pin: Bus, wire: Bus) -> Connection | None:
        chip = self.chip
        low, width = _bits(pin, part.chip.inputs[pin.name])
        if wire.name in chip.inputs:
            whole = chip.inputs[wire.name]
        elif wire.name in CONSTANTS:
            _require_no_bits(pin, wire)
            whole = width
        elif is_number(wire.name):
            hint = number_hint(wire.name, pin.name, low, width, part.chip.inputs[pin.name])
            raise SourceError(f"expected a pin's name, true or false, not '{wire.name}'", wire.span, hint)
        elif wire.name in self.doubtful:
            return None
        elif wire.name in chip.internals:
            whole = chip.internals[wire.name]
            if wire.bits:
                claim = f"bits cannot be picked from the internal pin '{wire.name}'"
                raise SourceError(claim, wire.span, self._copy_hint(wire, whole))
        elif wire.name in chip.outputs:
            claim = f"'{wire.name}' is an output of {chip.name}, so it cannot feed a part"
            raise SourceError(claim, wire.span, self._copy_hint(wire, chip.outputs[wire.name]))
        elif wire.name == CLOCK_WIRE:
            whole = 1
        else:
            self.doubtful.add(wire.name)
            raise SourceError(f"nothing feeds the pin '{wire.name}'", wire.span, self._unfed_hint(wire.name))
        return _joined(pin, low, width, wire, whole, is_input=True)

    def _copy_hint(self, wire: Bus, whole: int) -> str:
        """How to get bits that cannot be read from the pin that holds them."""
        low, width = _bits(wire, whole)
        for source, pin_width in self.fed.get(wire.name, ()):
            if source.wire_low <= low <= source.wire_low + source.width - width:
                first = source.low + low - source.wire_low
                bits = bus_name(source.pin, first, width, pin_width)
                copy = "newName" if wire.bits else f"{wire.name}Copy"
                return f"add {bits}={copy} to the part on line {source.span.line}, and use {copy} here"
        return "at each part that feeds it, connect the same bits to a new name too, and use those names here"

    def _unfed_hint(self, name: str) -> str:
        """A near name may as well be another wire, whose twin's part is missing."""
        wires = self.chip.inputs | self.chip.internals
        if "-" in name and name.partition("-")[0] in wires:
            return OPERATOR_HINTS["-"]
        rule = "it must be an IN pin, or be named by a part's output"
        near = self._near(name, (*wires, *CONSTANTS))
        return f"{near} If not, {rule}" if near else rule

    def _check_name(self, name: str, span: Span) -> None:
        if "_" in name and not self.underscore_seen:
            self.underscore_seen = True
            self.report.warning(
                f"the official tools refuse the '_' in '{name}'", span, "write it in camelCase"
            )

    def _near(self, name: str, known: Iterable[str]) -> str | None:
        self.near_names += 1
        return did_you_mean(name, known) if self.near_names <= MOST_NEAR_NAMES else None


def _bits(bus: Bus, whole: int) -> tuple[int, int]:
    """The lowest bit that a bus names, and how many."""
    if bus.bits is None:
        return 0, whole
    first, last = bus.bits
    if first > last:
        hint = f"write {bus.name}[{last}..{first}]; to reverse bits, connect them one by one"
        raise SourceError("the lower bit comes first", bus.span, hint)
    if last >= whole:
        hint = f"its bits are 0..{whole - 1}" if whole > 1 else "it is a single bit"
        raise SourceError(f"'{bus.name}' has no bit {last}", bus.span, hint)
    return first, last - first + 1


def _require_no_bits(pin: Bus, constant: Bus) -> None:
    if constant.bits:
        hint = f"alone, it fills any width; pick bits on the left, as in {pin.name}[0]={constant.name}"
        raise SourceError(f"'{constant.name}' has no bits to pick", constant.span, hint)


def _joined(pin: Bus, low: int, width: int, wire: Bus, whole: int, *, is_input: bool) -> Connection:
    wire_low, wire_width = _bits(wire, whole)
    span = pin.span.through(wire.span)
    if wire_width != width:
        claim = f"'{pin.span.text}' has {counted(width, 'bit')}, but '{wire.span.text}' has {wire_width}"
        if width > wire_width:
            raise SourceError(claim, span, width_hint(pin, width, wire, wire_width, is_input))
        raise SourceError(claim, span, width_hint(wire, wire_width, pin, width, not is_input))
    return Connection(pin.name, low, wire.name, wire_low, width, span)
