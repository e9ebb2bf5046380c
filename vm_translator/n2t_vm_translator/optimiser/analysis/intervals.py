"""Arithmetic on ranges of values."""

from n2t_shared.hack import signed
from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import EVALUATE, LARGEST, SMALLEST, is_power_of_two
from n2t_vm_translator.optimiser.ir import Op, UnaryOp

type Range = tuple[int, int]  # the least value and the greatest
type Known = dict[str, Range]  # nothing is known of a variable that is not there

ANY = (SMALLEST, LARGEST)


def joined(first: Range, second: Range) -> Range:
    return min(first[0], second[0]), max(first[1], second[1])


def bounds(expression: ir.Expression, known: Known, statics: Known) -> Range:
    if isinstance(expression, str):
        return known.get(expression) or statics.get(expression, ANY)
    if isinstance(expression, int):
        return expression, expression
    if isinstance(expression, ir.Binary):
        op, left, right = expression
        return _binary(op, bounds(left, known, statics), bounds(right, known, statics))
    if isinstance(expression, ir.Unary):
        low, high = operand = bounds(expression.operand, known, statics)
        return _inverted(operand) if expression.op == UnaryOp.NOT else _wrapped(-high, -low)
    return ANY


def _binary(op: Op, x: Range, y: Range) -> Range:
    if x[0] == x[1] and y[0] == y[1]:
        return (signed(EVALUATE[op](x[0], y[0])),) * 2
    match op:
        case Op.ADD:
            return _wrapped(x[0] + y[0], x[1] + y[1])
        case Op.SUB:
            return _wrapped(x[0] - y[1], x[1] - y[0])
        case Op.AND:
            return _and(x, y)
        case Op.OR:
            return _inverted(_and(_inverted(x), _inverted(y)))
        case Op.LT:
            return -(x[0] < y[1]), -(x[1] < y[0])
        case Op.EQ:
            return -(x[0] <= y[1] and y[0] <= x[1]), 0
        case _:
            corners = [EVALUATE[op](left, right) for left in x for right in y]
            return _wrapped(min(corners), max(corners))


def _wrapped(low: int, high: int) -> Range:
    return (signed(low), signed(high)) if signed(high) - signed(low) == high - low else ANY


def _inverted(x: Range) -> Range:
    return ~x[1], ~x[0]


def _and(x: Range, y: Range) -> Range:
    if x[0] >= 0 or y[0] >= 0:
        return 0, min(high for low, high in (x, y) if low >= 0)
    return -1 << (~min(x[0], y[0])).bit_length(), max(x[1], y[1])


def assume(condition: ir.Expression, holds: bool, known: Known, statics: Known) -> bool:
    """Narrow `known` by the outcome of a branch. False if that outcome cannot be."""

    def within(expression: ir.Expression, low: int, high: int) -> bool:
        least, greatest = bounds(expression, known, statics)
        low, high = max(low, least), min(high, greatest)
        if low > high:
            return False
        match expression:
            case str():
                known[expression] = low, high
            case ir.Binary(Op.ADD, rest, int(constant)):
                return within(rest, *_wrapped(low - constant, high - constant))
            case ir.Binary(Op.OR, left, right) if low >= 0:
                return within(left, 0, high) and within(right, 0, high)
            case ir.Binary(Op.AND, rest, int(mask)) if low == high == 0 and is_power_of_two(-mask):
                return within(rest, 0, ~mask)
        return True

    def differs(expression: ir.Expression, other: Range) -> bool:
        low, high = bounds(expression, known, statics)
        return within(expression, low + (other == (low, low)), high - (other == (high, high)))

    match condition:
        case ir.Binary(Op.LT | Op.EQ as op, left, right):
            x, y = bounds(left, known, statics), bounds(right, known, statics)
            if op == Op.EQ and holds:
                return within(left, *y) and within(right, *x)
            if op == Op.EQ:
                return differs(left, y) and differs(right, x)
            if holds:
                return within(left, SMALLEST, y[1] - 1) and within(right, x[0] + 1, LARGEST)
            return within(left, y[0], LARGEST) and within(right, SMALLEST, x[1])
        case _:
            return differs(condition, (0, 0)) if holds else within(condition, 0, 0)
