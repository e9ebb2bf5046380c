"""Builds expressions in their simplest form, wrapping as the Hack ALU does.

A sum has each of its terms once, the costly ones first and its constant last.
"""

from collections.abc import Callable
from functools import cache

from n2t_shared.hack import signed
from n2t_vm_translator.optimiser.ir import Binary, Expression, Load, Op, Unary, UnaryOp, nodes, with_children

SMALLEST, LARGEST = -32768, 32767
COMPARISONS = (Op.EQ, Op.LT)
EVALUATE: dict[Op, Callable[[int, int], int]] = {
    Op.ADD: lambda x, y: x + y,
    Op.SUB: lambda x, y: x - y,
    Op.AND: lambda x, y: x & y,
    Op.OR: lambda x, y: x | y,
    Op.EQ: lambda x, y: -(x == y),
    Op.LT: lambda x, y: -(x < y),
    Op.MUL: lambda x, y: x * y,
    Op.DIV: lambda x, y: int(x / y),
}


@cache
def folded(expression: Expression) -> Expression:
    match with_children(expression, folded):
        case Binary(op, left, right):
            return binary(op, left, right)
        case Unary(op, operand):
            return unary(op, operand)
        case other:
            return other


def unary(op: UnaryOp, operand: Expression) -> Expression:
    if op == UnaryOp.NEG:
        return sum_of(*terms_of(Unary(op, operand)))
    if isinstance(operand, int):
        return ~operand
    return operand.operand if isinstance(operand, Unary) and operand.op == UnaryOp.NOT else Unary(op, operand)


@cache
def binary(op: Op, left: Expression, right: Expression) -> Expression:
    if isinstance(left, int) and isinstance(right, int):
        return signed(EVALUATE[op](left, right))
    if isinstance(left, int) and op in (Op.AND, Op.OR, Op.EQ, Op.MUL):
        left, right = right, left
    if op in (Op.ADD, Op.SUB) or (op == Op.MUL and isinstance(right, int)):
        return sum_of(*terms_of(Binary(op, left, right)))
    if op in (Op.AND, Op.OR):
        return _bitwise(op, left, right)
    if op == Op.DIV and right in (1, -1):
        return binary(Op.MUL, left, right)
    if op in COMPARISONS and left == right:
        return -(op == Op.EQ)
    if op == Op.EQ and right in (0, -1) and is_boolean(left):
        return left if right else unary(UnaryOp.NOT, left)
    return Binary(op, left, right)


def is_boolean(expression: Expression) -> bool:
    """Whether its form alone shows that it is 0 or -1."""
    match expression:
        case Binary(Op.AND | Op.OR, left, right):
            return is_boolean(left) and is_boolean(right)
        case Unary(UnaryOp.NOT, operand):
            return is_boolean(operand)
        case _:
            return is_comparison(expression)


def is_comparison(expression: Expression) -> bool:
    return isinstance(expression, Binary) and expression.op in COMPARISONS


def split_constant(expression: Expression) -> tuple[Expression, int]:
    match expression:
        case Binary(Op.ADD, rest, int(constant)):
            return rest, constant
        case _:
            return expression, 0


@cache
def is_free(value: Expression) -> bool:
    """Whether it costs no more than a variable: the ALU adds or subtracts 1 as it reads one."""
    rest, constant = split_constant(value)
    return isinstance(rest, str) and abs(constant) <= 1


def is_power_of_two(number: int) -> bool:
    return number > 0 and number & (number - 1) == 0


def _bitwise(op: Op, left: Expression, right: Expression) -> Expression:
    neutral = -1 if op == Op.AND else 0
    if right in (neutral, left):
        return left
    if right == ~neutral:
        return right
    match left, right:
        case Binary(inner, rest, int(first)), int(second) if inner == op:
            return binary(op, rest, EVALUATE[op](first, second))
        case _:
            return Binary(op, left, right)


def terms_of(expression: Expression) -> tuple[dict[Expression, int], int]:
    """An expression as a sum: the factor of each term, and the constant."""
    factors: dict[Expression, int] = {}
    return factors, signed(_collect(expression, 1, factors))


def sum_of(factors: dict[Expression, int], constant: int) -> Expression:
    terms = [_term(atom, signed(factor)) for atom, factor in factors.items() if signed(factor)]
    terms.sort(key=lambda term: (_cheapness(term[0]), term[1]))
    if not terms:
        return constant
    first_positive = next((term for term in terms[:2] if not term[1]), None)
    total: Expression
    if first_positive:
        terms.remove(first_positive)
        total = first_positive[0]
    elif constant:
        total, constant = constant, 0
    else:
        total = Unary(UnaryOp.NEG, terms.pop(0)[0])
    for term, is_negative in terms:
        total = Binary(Op.SUB if is_negative else Op.ADD, total, term)
    return Binary(Op.ADD, total, constant) if constant else total


def _cheapness(term: Expression) -> int:
    """A variable, or a word near where one points, can be added without putting the sum so far aside."""
    if isinstance(term, Load):
        return isinstance(split_constant(term.address)[0], str | int)
    return 2 * isinstance(term, str)


def _collect(expression: Expression, factor: int, factors: dict[Expression, int]) -> int:
    """Add a multiple of an expression's terms to `factors`, and return that of its constant."""
    match expression:
        case int():
            return factor * expression
        case Unary(UnaryOp.NEG, operand):
            return _collect(operand, -factor, factors)
        case Binary(Op.MUL, left, int(right)):
            return _collect(left, factor * right, factors)
        case Binary(Op.ADD | Op.SUB as op, left, right) if (
            abs(factor) == 1 or isinstance(left, int) or isinstance(right, int)  # else multiply it only once
        ):
            sign = 1 if op == Op.ADD else -1
            return _collect(left, factor, factors) + _collect(right, sign * factor, factors)
        case _:
            factors[expression] = factors.get(expression, 0) + factor
            return 0


def _term(atom: Expression, factor: int) -> tuple[Expression, bool]:
    """A multiple of an atom, and whether it is to be subtracted."""
    size = abs(factor)
    match atom:
        case Binary(Op.DIV, x, int(divisor)) if (
            is_power_of_two(divisor) and size % divisor == 0 and len(nodes(x)) <= 5
        ):
            toward_zero = binary(Op.ADD, x, binary(Op.AND, binary(Op.LT, x, 0), divisor - 1))
            atom, size = binary(Op.AND, toward_zero, -divisor), size // divisor
    return atom if size == 1 else Binary(Op.MUL, atom, signed(size)), factor < 0
