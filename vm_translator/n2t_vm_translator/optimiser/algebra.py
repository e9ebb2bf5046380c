"""Builds expressions in their simplest form, wrapping as the Hack ALU does.

A sum has each of its terms once, the costly ones first and its constant last.
"""

from collections.abc import Callable
from functools import cache

from n2t_shared.hack import signed
from n2t_vm_translator.optimiser.ir import Binary, Expression, Load, Unary, nodes, with_children

SMALLEST, LARGEST = -32768, 32767
COMPARISONS = ("eq", "lt")
EVALUATE: dict[str, Callable[[int, int], int]] = {
    "add": lambda x, y: x + y,
    "sub": lambda x, y: x - y,
    "and": lambda x, y: x & y,
    "or": lambda x, y: x | y,
    "eq": lambda x, y: -(x == y),
    "lt": lambda x, y: -(x < y),
    "mul": lambda x, y: x * y,
    "div": lambda x, y: int(x / y),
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


def unary(op: str, operand: Expression) -> Expression:
    if op == "neg":
        return sum_of(*terms_of(Unary(op, operand)))
    if isinstance(operand, int):
        return ~operand
    return operand.operand if isinstance(operand, Unary) and operand.op == "not" else Unary(op, operand)


def binary(op: str, left: Expression, right: Expression) -> Expression:
    if isinstance(left, int) and isinstance(right, int):
        return signed(EVALUATE[op](left, right))
    if isinstance(left, int) and op in ("and", "or", "eq", "mul"):
        left, right = right, left
    if op in ("add", "sub") or (op == "mul" and isinstance(right, int)):
        return sum_of(*terms_of(Binary(op, left, right)))
    if op in ("and", "or"):
        return _bitwise(op, left, right)
    if op == "div" and right in (1, -1):
        return binary("mul", left, right)
    if op in COMPARISONS and left == right:
        return -(op == "eq")
    if op == "eq" and right in (0, -1) and is_boolean(left):
        return left if right else unary("not", left)
    return Binary(op, left, right)


def is_boolean(expression: Expression) -> bool:
    """Whether its form alone shows that it is 0 or -1."""
    match expression:
        case Binary("and" | "or", left, right):
            return is_boolean(left) and is_boolean(right)
        case Unary("not", operand):
            return is_boolean(operand)
        case _:
            return is_comparison(expression)


def is_comparison(expression: Expression) -> bool:
    return isinstance(expression, Binary) and expression.op in COMPARISONS


def split_constant(expression: Expression) -> tuple[Expression, int]:
    match expression:
        case Binary("add", rest, int(constant)):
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


def _bitwise(op: str, left: Expression, right: Expression) -> Expression:
    neutral = -1 if op == "and" else 0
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
        total = Unary("neg", terms.pop(0)[0])
    for term, is_negative in terms:
        total = Binary("sub" if is_negative else "add", total, term)
    return Binary("add", total, constant) if constant else total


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
        case Unary("neg", operand):
            return _collect(operand, -factor, factors)
        case Binary("mul", left, int(right)):
            return _collect(left, factor * right, factors)
        case Binary("add" | "sub" as op, left, right) if (
            abs(factor) == 1 or isinstance(left, int) or isinstance(right, int)  # else multiply it only once
        ):
            sign = 1 if op == "add" else -1
            return _collect(left, factor, factors) + _collect(right, sign * factor, factors)
        case _:
            factors[expression] = factors.get(expression, 0) + factor
            return 0


def _term(atom: Expression, factor: int) -> tuple[Expression, bool]:
    """A multiple of an atom, and whether it is to be subtracted."""
    size = abs(factor)
    match atom:
        case Binary("div", x, int(divisor)) if (
            is_power_of_two(divisor) and size % divisor == 0 and len(nodes(x)) <= 5
        ):
            toward_zero = binary("add", x, binary("and", binary("lt", x, 0), divisor - 1))
            atom, size = binary("and", toward_zero, -divisor), size // divisor
    return atom if size == 1 else Binary("mul", atom, signed(size)), factor < 0
