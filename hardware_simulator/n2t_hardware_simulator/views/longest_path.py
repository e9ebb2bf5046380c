"""The most built-in chips that a signal passes in one cycle, traced bit by bit for each kind of chip."""

from collections.abc import Callable
from typing import NamedTuple

from n2t_hardware_simulator.hdl.chip import Chip, Part, bus_name

type Bit = tuple[str, int]
STATE: Bit = ("", 0)  # where a path starts or ends at the clock
_BIT_FOR_BIT = ("Not16", "And16", "Or16", "Nand16", "Xor16", "Mux16", "Mux4Way16", "Mux8Way16")


class Arrival(NamedTuple):
    depth: int
    part: Part | None = None  # the last that was passed
    before: Arrival | None = None


type Arrivals = dict[Bit, Arrival]  # at one bit, from each bit that reaches it
type Delays = dict[Bit, Arrivals]  # for each output bit, and STATE


class Path(NamedTuple):
    length: int
    start: str
    end: str
    parts: list[tuple[Part, int]]  # the chip's own, and the length after each


def longest_path(top: Chip) -> Path | None:
    delays: dict[Chip, Delays] = {}
    for chip in top.family():
        delays[chip] = _builtin_delays(chip) if chip.is_builtin else _delays(chip, delays, chip is top)
    paths = [
        (start, end, arrival) for end, starts in delays[top].items() for start, arrival in starts.items()
    ]
    if not paths:
        return None
    start, end, last = max(paths, key=lambda path: path[2].depth)
    parts: list[tuple[Part, int]] = []
    arrival: Arrival | None = last
    while arrival and arrival.part:
        parts.append((arrival.part, arrival.depth))
        arrival = arrival.before
    names = (bus_name(pin, bit, 1, top.pins[pin]) if pin else "a clocked part" for pin, bit in (start, end))
    return Path(last.depth, next(names), next(names), parts[::-1])


def _builtin_delays(chip: Chip) -> Delays:
    inputs = [(pin, bit) for pin, width in chip.inputs.items() for bit in range(width)]
    delays: Delays = {STATE: dict.fromkeys(inputs, Arrival(0))} if chip.is_clocked else {}
    for output, width in chip.outputs.items():
        for lane in range(width):
            delays[output, lane] = {STATE: Arrival(0)} if chip.is_clocked else {}
            for pin, bit in inputs:
                apart = chip.name in _BIT_FOR_BIT and pin != "sel" and bit != lane
                if pin in chip.follows[output] and not apart:
                    delays[output, lane][pin, bit] = Arrival(1)
    return delays


def _delays(chip: Chip, known: dict[Chip, Delays], is_top: bool) -> Delays:
    """Nothing comes before the top chip's inputs, so there only the longest way to each bit matters."""
    wires: Delays = {
        (pin, bit): {(pin, bit): Arrival(0)} for pin, width in chip.inputs.items() for bit in range(width)
    }

    def at_input(part: Part, pin: str, bit: int) -> Arrivals:
        for c in part.inputs.get(pin, ()):
            if c.low <= bit < c.low + c.width:
                return wires.get((c.wire, c.wire_low + bit - c.low), {})
        return {STATE: Arrival(0)} if (pin, bit) == STATE else {}

    for number, pin in chip.order:
        part = chip.parts[number]
        for c in part.outputs[pin]:
            for bit in range(c.width):
                inside = known[part.chip].get((pin, c.low + bit), {})
                arrivals = _through(part, inside, at_input, {})
                if is_top and arrivals:
                    arrivals = dict([max(arrivals.items(), key=lambda item: item[1].depth)])
                wires[c.wire, c.wire_low + bit] = arrivals
    delays: Delays = {bit: arrivals for bit, arrivals in wires.items() if bit[0] in chip.outputs}
    delays[STATE] = {}
    for part in chip.parts:
        _through(part, known[part.chip].get(STATE, {}), at_input, delays[STATE])
    return delays


def _through(
    part: Part, inside: Arrivals, at_input: Callable[[Part, str, int], Arrivals], latest: Arrivals
) -> Arrivals:
    for (pin, bit), delay in inside.items():
        for start, before in at_input(part, pin, bit).items():
            if start not in latest or latest[start].depth < before.depth + delay.depth:
                latest[start] = Arrival(before.depth + delay.depth, part, before)
    return latest
