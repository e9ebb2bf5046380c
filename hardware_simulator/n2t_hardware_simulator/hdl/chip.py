"""A chip whose parts have been found and whose wiring has been checked."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from n2t_shared.source import Span

TRUE_WIRE, FALSE_WIRE, CLOCK_WIRE = "true", "false", "clk"
CONSTANTS = (TRUE_WIRE, FALSE_WIRE)


class Net(NamedTuple):
    part: int  # its number in the chip
    pin: str  # one of its outputs


class Connection(NamedTuple):
    """pin[low..] = wire[wire_low..], so many bits wide."""

    pin: str
    low: int
    wire: str
    wire_low: int
    width: int
    span: Span


class Chip:
    def __init__(self, name: str, span: Span | None, inputs: dict[str, int], outputs: dict[str, int]) -> None:
        self.name = name
        self.span = span  # None for a built-in
        self.inputs = inputs  # each pin's width
        self.outputs = outputs
        self.internals: dict[str, int] = {}
        self.drivers: dict[str, Net] = {}  # of the internal pins
        self.parts: list[Part] = []
        self.order: list[Net] = []  # each net comes after those that it follows at once
        self.follows: dict[str, frozenset[str]] = {}  # the inputs that reach an output with no clock between
        self.size = 1  # built-in parts, at any depth
        self.is_clocked = False

    @property
    def is_builtin(self) -> bool:
        return self.span is None

    @property
    def pins(self) -> dict[str, int]:
        return self.inputs | self.outputs | self.internals

    def has_pins_of(self, other: Chip) -> bool:
        """By name and width, in any order."""
        return (self.inputs, self.outputs) == (other.inputs, other.outputs)

    def sources(self, net: Net) -> Iterator[Connection]:
        """The connections whose changes reach a net with no clock between."""
        part = self.parts[net.part]
        followed = part.chip.follows.get(net.pin, ())
        return (source for pin, sources in part.inputs.items() if pin in followed for source in sources)

    def family(self, known: Callable[[Chip], bool] = lambda _: False) -> list[Chip]:
        """This chip and those below it, each once and after its parts. A `known` one is left out, whole."""
        found, seen = [], {self}
        stack = [(self, iter(self.parts))]
        while stack:
            for part in stack[-1][1]:
                if part.chip not in seen and not known(part.chip):
                    seen.add(part.chip)
                    stack.append((part.chip, iter(part.chip.parts)))
                    break
            else:
                found.append(stack.pop()[0])
        return found


class Part(NamedTuple):
    chip: Chip
    span: Span
    inputs: dict[str, list[Connection]]  # by the part's pin; only those that are connected
    outputs: dict[str, list[Connection]]

    @property
    def sources(self) -> list[Connection]:
        return [connection for connections in self.inputs.values() for connection in connections]

    @property
    def targets(self) -> list[Connection]:
        return [connection for connections in self.outputs.values() for connection in connections]


def bit_mask(width: int, low: int = 0) -> int:
    return (1 << width) - 1 << low


def bit_runs(mask: int) -> Iterator[tuple[int, int]]:
    """The lowest bit and the width of each run of ones, from the lowest run up."""
    while mask:
        lowest = mask & -mask
        run = mask & ~(mask + lowest)
        yield lowest.bit_length() - 1, run.bit_count()
        mask ^= run


def bus_name(name: str, low: int, width: int, whole_width: int) -> str:
    """As HDL writes it."""
    if width == whole_width:
        return name
    return f"{name}[{low}]" if width == 1 else f"{name}[{low}..{low + width - 1}]"


def declared(name: str, width: int) -> str:
    return name if width == 1 else f"{name}[{width}]"
