"""Checks a definition's connections against the pins of its parts, and makes a Chip of it."""

from collections.abc import Iterable, Sequence

from n2t_hardware_simulator.hdl.chip import (
    CLOCK_WIRE,
    FALSE_WIRE,
    TRUE_WIRE,
    Chip,
    Connection,
    Net,
    Part,
    bit_mask,
    declared,
)
from n2t_hardware_simulator.hdl.nodes import Bus, Definition, PartStatement
from n2t_hardware_simulator.hdl.ordering import put_in_order
from n2t_shared.diagnostics import Report, SourceError, counted, did_you_mean
from n2t_shared.source import Span

MOST_NEAR_NAMES = 30  # looking for one takes time in proportion to the chip
_CONSTANTS = (TRUE_WIRE, FALSE_WIRE)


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
    for part, statement in zip(chip.parts, statements, strict=True):
        wiring.connect_inputs(part, statement)
    put_in_order(chip, report)
    chip.size = sum(part.chip.size for part in chip.parts)
    chip.is_clocked = any(part.chip.is_clocked for part in chip.parts)
    return chip


class _Wiring:
    def __init__(self, definition: Definition, report: Report) -> None:
        self.report = report
        self.chip = chip = Chip(definition.name.span.source.stem, definition.name.span, {}, {})
        self.doubtful = set(definition.unparsed)  # wires that a faulty connection may have fed
        self.fed: dict[str, list[Connection]] = {}  # the chip's own output and internal pins
        self.near_names = 0
        self.underscore_seen = False
        self._check_name(*definition.name)
        for pins, declarations in ((chip.inputs, definition.inputs), (chip.outputs, definition.outputs)):
            for name, width, span in declarations:
                self._check_name(name, span)
                if name in chip.inputs or name in chip.outputs:
                    report.error(f"chip {chip.name} already has a pin '{name}'", span)
                    self.doubtful.add(name)
                elif name in _CONSTANTS:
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
                part.outputs.setdefault(pin.name, []).append(self._output(number, pin, wire))
            except SourceError as error:
                self.report.extend(error.diagnostics)
                if not part.outputs[pin.name]:
                    del part.outputs[pin.name]
                self.doubtful.add(wire.name)

    def connect_inputs(self, part: Part, statement: PartStatement) -> None:
        for pin, wire in statement.connections:
            try:
                if pin.name in part.chip.inputs and (connection := self._input(part, pin, wire)):
                    part.inputs.setdefault(pin.name, []).append(connection)
            except SourceError as error:
                self.report.extend(error.diagnostics)

    def _output(self, number: int, pin: Bus, wire: Bus) -> Connection:
        chip, part_chip = self.chip, self.chip.parts[number].chip
        if pin.name not in part_chip.outputs:
            pins = part_chip.inputs | part_chip.outputs
            listed = ", ".join(declared(name, width) for name, width in pins.items())
            hint = self._near(pin.name, pins) or f"its pins are {listed}; they go on the left of '='"
            raise SourceError(f"chip {part_chip.name} has no pin '{pin.name}'", pin.span, hint)
        low, width = _bits(pin, part_chip.outputs[pin.name])
        if wire.name in _CONSTANTS:
            hint = "true and false need no source, and an output that you do not need is simply left out"
            raise SourceError(f"a part's output cannot feed the constant '{wire.name}'", wire.span, hint)
        if wire.name in chip.inputs:
            claim = f"a part's output cannot feed '{wire.name}', which is an input of {chip.name}"
            raise SourceError(claim, wire.span, "give the result a new name")
        if wire.name in chip.outputs:
            connection = _joined(pin, low, width, wire, chip.outputs[wire.name])
        else:
            self._check_name(wire.name, wire.span)
            if wire.bits:
                hint = self._near(wire.name, chip.outputs) or (
                    "join bits at the input that needs them, as in Or16(a[0..7]=low, a[8..15]=high, ...)"
                )
                raise SourceError(f"the internal pin '{wire.name}' cannot be fed in parts", wire.span, hint)
            connection = _joined(pin, low, width, wire, width)
        earlier = self.fed.setdefault(wire.name, [])
        for other in earlier:
            if bit_mask(other.width, other.wire_low) & bit_mask(width, connection.wire_low):
                claim = f"'{wire.span.text}' is already fed, on line {other.span.line}"
                raise SourceError(claim, wire.span, "a pin has one source: use a new name, or an Or or a Mux")
        earlier.append(connection)
        if wire.name not in chip.outputs:
            chip.internals[wire.name] = width
            chip.drivers[wire.name] = Net(number, pin.name)
        return connection

    def _input(self, part: Part, pin: Bus, wire: Bus) -> Connection | None:
        chip = self.chip
        low, width = _bits(pin, part.chip.inputs[pin.name])
        if wire.name in chip.inputs:
            whole = chip.inputs[wire.name]
        elif wire.name in _CONSTANTS:
            if wire.bits:
                raise SourceError(
                    f"'{wire.name}' has no bits to pick", wire.span, "alone, it fills any width"
                )
            whole = width
        elif wire.name in self.doubtful:
            return None
        elif wire.name in chip.internals:
            whole = chip.internals[wire.name]
            if wire.bits:
                raise self._sliced_internal(wire)
        elif wire.name in chip.outputs:
            claim = f"'{wire.name}' is an output of {chip.name}, so it cannot feed a part"
            hint = f"connect its source twice, as in out={wire.name}, out={wire.name}Copy, and use the copy"
            raise SourceError(claim, wire.span, hint)
        elif wire.name == CLOCK_WIRE:
            whole = 1
        else:
            self.doubtful.add(wire.name)
            known = self._near(wire.name, (*chip.inputs, *chip.internals, *_CONSTANTS))
            hint = known or "it must be an IN pin, or be named by a part's output"
            raise SourceError(f"nothing feeds the pin '{wire.name}'", wire.span, hint)
        connection = _joined(pin, low, width, wire, whole)
        for other in part.inputs.get(pin.name, ()):
            if bit_mask(other.width, other.low) & bit_mask(width, low):
                claim = f"'{pin.span.text}' of {part.chip.name} is already fed, by {other.span.text}"
                raise SourceError(claim, connection.span, "an input has one source")
        return connection

    def _sliced_internal(self, wire: Bus) -> SourceError:
        source = self.fed[wire.name][0]
        first, last = (source.low + bit for bit in wire.bits or ())
        bits = f"{first}" if first == last else f"{first}..{last}"
        hint = f"pick them at its source, on line {source.span.line}: add {source.pin}[{bits}]=newName there"
        return SourceError(f"bits cannot be picked from the internal pin '{wire.name}'", wire.span, hint)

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
        raise SourceError("the lower bit comes first", bus.span, f"write {bus.name}[{last}..{first}]")
    if last >= whole:
        hint = f"its bits are 0..{whole - 1}" if whole > 1 else "it is a single bit"
        raise SourceError(f"'{bus.name}' has no bit {last}", bus.span, hint)
    return first, last - first + 1


def _joined(pin: Bus, low: int, width: int, wire: Bus, whole: int) -> Connection:
    wire_low, wire_width = _bits(wire, whole)
    span = pin.span.through(wire.span)
    if wire_width != width:
        claim = f"'{pin.span.text}' has {counted(width, 'bit')}, but '{wire.span.text}' has {wire_width}"
        narrow = min(width, wire_width)
        example = f"{(pin if width > wire_width else wire).name}[{f'0..{narrow - 1}' if narrow > 1 else 0}]"
        raise SourceError(claim, span, f"both sides need one width: pick bits, as in {example}")
    return Connection(pin.name, low, wire.name, wire_low, width, span)
