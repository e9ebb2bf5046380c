"""--schematic: a chip's parts and buses as an SVG picture, laid out by the Graphviz library."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from itertools import zip_longest

from pygraphviz import AGraph

from n2t_hardware_simulator.hdl.chip import Chip, Connection, Part, bus_name
from n2t_shared.diagnostics import SourceError

MOST_CONNECTIONS = 1000  # laying out more can take minutes, and nobody could read it
# The time of a layout grows steeply with the columns of parts that all wires pass. Beyond so many, a wire
# that is not short is named at each end.
MOST_PASSED, SHORT = 500, 2
_BUS, _BIT, _UNCONNECTED = "#1f5fa8", "#444444", "#999999"
_INPUT, _OUTPUT, _INTERNAL = "#dff2dc", "#f9dede", "#eeeeee"
_PART, _CLOCKED_PART = "#eef3fa", "#fde9c8"
_BOX = 'border="1" cellborder="0" cellspacing="0" cellpadding="3" style="rounded"'
_STYLE = """
graph [nslimit=2, mclimit=0.5, searchsize=5];
graph [rankdir=LR, nodesep=0.2, ranksep=0.7, pad=0.3, fontname="Helvetica", fontsize=18, labelloc=t];
node [fontname="Helvetica", fontsize=11, shape=plain];
edge [fontname="Helvetica", fontsize=10, arrowsize=0.5];
"""

type _TagKey = tuple[str, Connection | None]  # a pin, and the connection if it takes only some bits


def schematic(chip: Chip) -> bytes:
    count = sum(len(part.sources) + len(part.targets) for part in chip.parts)
    if count > MOST_CONNECTIONS:
        claim = f"chip {chip.name} has {count:,} connections, and at most {MOST_CONNECTIONS:,} can be drawn"
        raise SourceError(claim, chip.span, "group its parts into chips of their own")
    statements = " ".join(_Drawing(chip).statements())
    graph = AGraph(string=f'digraph "{chip.name}" {{ label="{chip.name}"; {_STYLE} {statements} }}')
    with _hushed():
        picture: bytes = graph.draw(format="svg", prog="dot")
    return picture


@contextmanager
def _hushed() -> Iterator[None]:
    """The library's C code prints remarks on the system's fonts, which say nothing about the chip."""
    saved = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


class _Drawing:
    def __init__(self, chip: Chip) -> None:
        self.chip = chip
        self.widths = chip.pins
        self.tags: dict[_TagKey, str] = {}  # the nodes that stand for the chip's own pins
        self.sources: dict[str, tuple[str, str]] = {}  # an internal pin's port, and the bits that it takes
        for number, part in enumerate(chip.parts):
            for c in (c for c in part.targets if c.wire in chip.internals):
                self.sources[c.wire] = _port(number, part, c.pin), _pin_bits(part, c)
        self.long = _long_wires(chip)

    def statements(self) -> Iterator[str]:
        chip, named = self.chip, {c.wire for c in self.long}
        for number, part in enumerate(chip.parts):
            yield f"part{number} [label=<{self._box(part)}>];"
        for number, part in enumerate(chip.parts):
            for c in part.sources:
                port, placed = _port(number, part, c.pin), _pin_bits(part, c)
                if c.wire in chip.inputs or c in self.long:
                    yield from self._tag(c, _INPUT if c.wire in chip.inputs else _INTERNAL)
                    yield _wire(f"{self.tags[self._key(c)]}:e", port, c, placed and f"to {placed}")
                elif c.wire in self.sources:
                    start, picked = self.sources[c.wire]
                    yield _wire(start, port, c, f"{picked} {c.wire} {placed and f'to {placed}'}".strip())
            for c in (c for c in part.targets if c.wire in chip.outputs or c.wire in named):
                yield from self._tag(c, _OUTPUT if c.wire in chip.outputs else _INTERNAL)
                yield _wire(_port(number, part, c.pin), f"{self.tags[self._key(c)]}:w", c, _pin_bits(part, c))
        for number, pin in enumerate(chip.inputs | chip.outputs):
            if all(pin != name for name, _ in self.tags):
                yield _tag_node(f"unused{number}", pin, _INPUT if pin in chip.inputs else _OUTPUT)

    def _key(self, c: Connection) -> _TagKey:
        """A whole pin has one tag. Bits of a bus have one at each part, or their wires would hide all."""
        return c.wire, None if c.width == self.widths[c.wire] and c not in self.long else c

    def _tag(self, c: Connection, color: str) -> Iterator[str]:
        if self._key(c) not in self.tags:
            node = self.tags[self._key(c)] = f"pin{len(self.tags)}"
            name = bus_name(c.wire, c.wire_low, c.width, self.widths[c.wire])
            yield _tag_node(
                node, f"{name}[0..{c.width - 1}]" if name == c.wire and c.width > 1 else name, color
            )

    def _box(self, part: Part) -> str:
        def cell(pin: str | None, align: str) -> str:
            if pin is None:
                return "<td></td>"
            text, width = escape(pin), part.chip.pins[pin]
            if constants := [c for c in part.inputs.get(pin, ()) if c.wire not in self.widths]:
                text = escape(
                    ", ".join(f"{bus_name(pin, c.low, c.width, width)}={c.wire}" for c in constants)
                )
            elif pin not in part.inputs and pin not in part.outputs:
                text = f'<font color="{_UNCONNECTED}">{text}</font>'
            return f'<td port="p{list(part.chip.pins).index(pin)}" align="{align}">{text}</td>'

        pins = zip_longest(part.chip.inputs, part.chip.outputs)
        rows = "".join(f"<tr>{cell(left, 'left')}{cell(right, 'right')}</tr>" for left, right in pins)
        title = f'<tr><td colspan="2"><b>{escape(part.chip.name)}</b></td></tr>'
        color = _CLOCKED_PART if part.chip.is_clocked else _PART
        return f'<table {_BOX} bgcolor="{color}">{title}{rows}</table>'


def _long_wires(chip: Chip) -> set[Connection]:
    """None, unless the chip is too tangled to draw with them."""
    columns: dict[int, int] = {}  # by part, roughly as the layout will have them

    def column_of(wire: str) -> int:
        return columns.get(chip.drivers[wire].part, 0) if wire in chip.drivers else 0

    for number in dict.fromkeys([*(net.part for net in chip.order), *range(len(chip.parts))]):
        columns[number] = 1 + max((column_of(c.wire) for c in chip.parts[number].sources), default=0)
    uses = Counter(c.wire for part in chip.parts for c in part.sources)
    lengths = {
        c: abs(columns[number] - column_of(c.wire))
        for number, part in enumerate(chip.parts)
        for c in part.sources
        if c.wire in chip.drivers or (c.width == chip.inputs.get(c.wire) and uses[c.wire] > 1)
    }
    if sum(max(length - 1, 0) for length in lengths.values()) <= MOST_PASSED:
        return set()
    return {c for c, length in lengths.items() if length > SHORT}


def _tag_node(node: str, label: str, color: str) -> str:
    return f'{node} [label="{label}", shape=cds, style=filled, fillcolor="{color}", margin=0.1, height=0.3];'


def _port(number: int, part: Part, pin: str) -> str:
    return f"part{number}:p{list(part.chip.pins).index(pin)}:{'w' if pin in part.chip.inputs else 'e'}"


def _pin_bits(part: Part, c: Connection) -> str:
    """As in [0..7]; empty for the whole pin."""
    return bus_name("", c.low, c.width, part.chip.pins[c.pin])


def _wire(start: str, end: str, c: Connection, label: str) -> str:
    color, thickness = (_BUS, 2.2) if c.width > 1 else (_BIT, 0.9)
    return f'{start} -> {end} [label="{label}", color="{color}", fontcolor="{color}", penwidth={thickness}];'
