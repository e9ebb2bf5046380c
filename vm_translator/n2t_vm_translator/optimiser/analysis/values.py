"""The values that an expression is seen to take: a few ranges, to tell 16 or 16384 from all between."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from n2t_shared.hack import HEAP
from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import LARGEST, SMALLEST
from n2t_vm_translator.optimiser.analysis.intervals import ANY, Range, assume, bounds
from n2t_vm_translator.optimiser.ir import Op

MOST_RANGES = 8
NULLS = frozenset([(0, 0), (-1, -1)])  # what programs keep in a pointer that points nowhere


class Values(NamedTuple):
    ranges: frozenset[Range]
    parameters: frozenset[str] = frozenset()  # those whose arguments could tell more
    is_unset: bool = False  # a local that still has the 0 that it started with


UNKNOWN = Values(frozenset([ANY]))
UNSET = Values(frozenset([(0, 0)]), is_unset=True)


@cache
def exactly(constant: int) -> Values:
    return Values(frozenset([(constant, constant)]))


def is_low(found: Range) -> bool:
    return found[0] >= 0 and found[1] < HEAP


def is_bounded(found: Range) -> bool:
    """A test against an unknown limit takes only one value off the end of a range."""
    return found[0] > SMALLEST + 1 and found[1] < LARGEST - 1


def hull(ranges: Iterable[Range]) -> Range:
    lows, highs = zip(*ranges, strict=True)
    return min(lows), max(highs)


def few(ranges: Iterable[Range]) -> frozenset[Range]:
    """Beside an unknown value, a heap address tells nothing. Of too many, the lowest are kept apart."""
    distinct = set(ranges)
    if ANY in distinct:
        distinct = {ANY, *(found for found in distinct if is_bounded(found) and found[0] < HEAP)}
    if len(distinct) <= MOST_RANGES:
        return frozenset(distinct)
    ordered = sorted(distinct, key=lambda found: (not is_low(found), found))
    return frozenset([*ordered[: MOST_RANGES - 1], hull(ordered[MOST_RANGES - 1 :])])


@cache
def merged(*ways: Values) -> Values:
    """A null among computed pointers, or a local not yet set, is taken not to be used as an address."""
    ranges = {found for way in ways for found in way.ranges}
    others = ranges - NULLS
    is_null = UNSET in ways or any(low != high for low, high in others)
    if others and others != ranges and is_null and not any(map(is_low, others)):
        ranges = others | {ANY}
    return Values(few(ranges), frozenset().union(*(way.parameters for way in ways)))


@cache
def of_unary(op: ir.UnaryOp, x: Values) -> Values:
    return Values(few(bounds(ir.Unary(op, "x"), {"x": found}, {}) for found in x.ranges), x.parameters)


@cache
def of_binary(op: Op, x: Values, y: Values) -> Values:
    def result(left: Range, right: Range) -> Range:
        if op == Op.DIV and right[0] <= 0 <= right[1]:
            return ANY
        return bounds(ir.Binary(op, "x", "y"), {"x": left, "y": right}, {})

    ranges = few(result(left, right) for left in x.ranges for right in y.ranges)
    return (
        Values(ranges) if _settles(op, x) or _settles(op, y) else Values(ranges, x.parameters | y.parameters)
    )


def _settles(op: Op, operand: Values) -> bool:
    """Whether the result is no low address, whatever is learnt of the other operand: it is an offset."""
    return not operand.parameters and all(
        not is_bounded(found) or (op == Op.ADD and found[0] >= HEAP) for found in operand.ranges
    )


@cache
def assuming(
    condition: ir.Expression, holds: bool, variables: tuple[tuple[str, Values], ...]
) -> dict[str, Values] | None:
    """What is left of the variables' values after a branch. None if it cannot go that way."""
    hulls = {name: hull(values.ranges) for name, values in variables}
    if not assume(condition, holds, dict(hulls), {}):
        return None
    narrowed = {}
    for name, values in variables:
        trials = [hulls | {name: found} for found in values.ranges]
        if not (left := [known[name] for known in trials if assume(condition, holds, known, {})]):
            return None
        narrowed[name] = values._replace(ranges=frozenset(left))
    return narrowed
