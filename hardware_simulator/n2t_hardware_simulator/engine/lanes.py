"""Moves bits between words, and finds the one-bit parts that can share a word as its lanes."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from n2t_hardware_simulator.engine.circuit import BITWISE, KEY, LEAVES, Circuit, Logic
from n2t_hardware_simulator.hdl.chip import Chip, Net, bit_mask
from n2t_shared.codegen.ir import FALSE, TRUE, Value

MOST_LANES = 16
LEAST_LANES = 4  # fewer do not repay packing them


class Piece(NamedTuple):
    """So many bits of a word, from `low` up, which go to the bits from `target` up."""

    word: Value
    low: int
    width: int
    target: int


class Batch(NamedTuple):
    parts: list[int]
    only_pin: str | None  # the output to compute; None for all


def gather(logic: Logic, pieces: list[Piece], width: int) -> Value:
    """One word of so many bits. Those that no piece fills are 0."""
    if len(pieces) == 1 and pieces[0].width == width:
        word, low, _, _ = pieces[0]
        return word if word == TRUE or not low else logic.shift(word, low)
    targets: dict[tuple[Value, int, int], list[int]] = {}
    for word, low, count, target in pieces:
        targets.setdefault((word, low, count), []).append(target)
    masks: dict[Value, int] = {}  # bits that move by one distance move together
    for (word, low, count), places in targets.items():
        for target in places:
            if word == TRUE:
                moved = word
            elif count == 1 and len(places) > 2:
                moved = logic.spread(logic.shift(word, low))
            else:
                moved = logic.shift(word, low - target)
            masks[moved] = masks.get(moved, 0) | bit_mask(count, target)
    if list(masks.values()) == [bit_mask(width)]:
        return next(iter(masks))
    return logic.any_of(logic.bitwise("and", word, (0, mask)) for word, mask in masks.items())


def works_in_lanes(circuit: Circuit) -> bool:
    """Whether every bit of the circuit's words is a separate copy of it."""
    widths = (*circuit.input_widths, *circuit.output_widths, *(width for _, width, _ in circuit.registers))
    if circuit.memories or circuit.uses(KEY) or any(width != 1 for width in widths):
        return False
    lets = [let for let in circuit.definitions if let and let.op not in LEAVES]
    values = (
        *circuit.outputs,
        *(register.next for register in circuit.registers),
        *(operand for let in lets for operand in let.operands),
    )
    return all(let.op in BITWISE for let in lets) and all(_is_plain(value) for value in values)


def _is_plain(value: Value) -> bool:
    return not value[1] or value in (FALSE, TRUE)


def batches(chip: Chip, in_lanes: Mapping[Chip, bool]) -> Iterable[Batch]:
    """Parts that can be computed side by side, in the order of flow. A lone part comes once for each output.

    Parts are side by side if they are one kind of chip and each input comes from the same batch, so
    a batch follows just what each of its parts does, and no loop can come of joining them.
    """
    found: dict[object, Batch] = {}
    batch_of: dict[Net, Net] = {}  # the same pin of the first part in the net's batch
    for net in chip.order:
        number, pin = net
        part = chip.parts[number]
        if net in batch_of:
            continue
        if not in_lanes[part.chip]:
            found[net], batch_of[net] = Batch([number], pin), net
            continue
        sources = frozenset(
            (source.pin, batch_of[chip.drivers[source.wire]] if source.wire in chip.drivers else source.wire)
            for source in chip.sources(net)
        )
        members = found.setdefault((part.chip, sources), Batch([], None)).parts
        members.append(number)
        for output in part.outputs:
            batch_of[Net(number, output)] = Net(members[0], output)
    return found.values()
