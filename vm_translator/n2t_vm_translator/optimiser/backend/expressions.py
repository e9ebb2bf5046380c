"""Chooses the shortest instructions for an expression, on a CPU with two registers.

Each function tries the ways that there are and keeps the shortest. `held` is what D is known to equal at the
start, and `depth` counts the scratch cells that are in use.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from n2t_shared.hack import WORD_MASK, signed
from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import SMALLEST, split_constant
from n2t_vm_translator.optimiser.ir import Op

type Code = tuple[str, ...]
type Held = frozenset[ir.Expression]

NOTHING: Held = frozenset()
SCRATCH = "@$scratch."
TABLE = "@$table."
MOST_STEPS = 8  # of A=A+1
ALU_CONSTANTS = (0, 1, -1)


class Way(NamedTuple):
    """After `code`, the ALU gives the value as `comp`."""

    code: Code
    comp: str
    cell: ir.Expression | None = None  # the variable or Load that M then is
    keeps_d: bool = False

    def into(self, register: str) -> Code:
        return self.code if self.comp == register else (*self.code, f"{register}={self.comp}")


def scratch(depth: int) -> str:
    return f"{SCRATCH}{depth}"


def at(variable: str) -> str:
    return "@" + variable[1:]


@cache
def operand(value: ir.Expression, most_steps: int = MOST_STEPS) -> Way | None:
    """The value as A or M, if that needs no D."""
    if isinstance(value, str):
        return Way((at(value),), "M", value, True)
    if isinstance(value, int):
        code = (f"@{value}",) if value >= 0 else ("A=-1",) if value == -1 else (f"@{~value}", "A=!A")
        return Way(code, "A", None, True)
    if isinstance(value, ir.Table):
        return Way((TABLE + ",".join(map(str, value.words)),), "A", None, True)
    if isinstance(value, ir.Load):
        address = operand(value.address, most_steps)
        return address and Way(address.into("A"), "M", value, True)
    way = _without_d(value, most_steps)
    return way and Way(way.into("A"), "A", None, True)


def _without_d(value: ir.Expression, most_steps: int) -> Way | None:
    match value:
        case ir.Unary(op, inner) if way := operand(inner):
            return way._replace(comp=op + way.comp)
        case ir.Binary(Op.ADD, inner, int(steps)) if 0 < abs(steps) <= most_steps and (way := operand(inner)):
            step = "+1" if steps > 0 else "-1"
            for _ in range(abs(steps) - 1):
                way = Way((*way.code, f"A={way.comp}{step}"), "A", None, True)
            return way._replace(comp=way.comp + step)
        case _:
            return None


@cache
def into(register: str, value: ir.Expression, held: Held, depth: int) -> Code:
    if register == "A" and isinstance(value, int) and value >= 0:
        return (f"@{value}",)
    return min((way.into(register) for way in ways(value, held, depth)), key=len)


def ways(value: ir.Expression, held: Held, depth: int) -> Iterator[Way]:
    if value in ALU_CONSTANTS:
        yield Way((), str(value), None, True)
        return
    if value in held:
        yield Way((), "D", None, True)
    if way := _without_d(value, MOST_STEPS) or operand(value):
        yield way
    match value:
        case int() if value < 0:
            yield Way((f"@{~value}",), "!A", None, True)
        case ir.Load(address):
            yield Way(into("A", address, held, depth), "M", value)
        case ir.Unary(op, inner):
            yield from _applied(op + "{}", inner, held, depth)
        case ir.Binary(Op.MUL, left, int(factor)):
            yield from _multiplied(left, factor, held, depth)
        case ir.Binary(op, left, right):
            yield from _combined(op, left, right, held, depth)


def _applied(comp: str, inner: ir.Expression, held: Held, depth: int) -> Iterator[Way]:
    for way in ways(inner, held, depth):
        if way.comp in ("A", "M", "D"):
            yield way._replace(comp=comp.format(way.comp))
    yield Way(into("D", inner, held, depth), comp.format("D"))


def _combined(op: Op, left: ir.Expression, right: ir.Expression, held: Held, depth: int) -> Iterator[Way]:
    if op == Op.ADD and isinstance(right, int):
        if right in (1, -1):
            yield from _applied("{}" + f"{right:+}", left, held, depth)
        if right in (2, -2):
            yield Way(into("D", ir.Binary(op, left, right // 2), held, depth), f"D{right // 2:+}")
        match left:  # D=M+1 adds the constant for nothing
            case ir.Binary(Op.ADD | Op.SUB as outer, first, second) if right in (1, -1):
                if not split_constant(first)[1] and not isinstance(first, int):
                    yield from _combined(outer, ir.Binary(op, first, right), second, held, depth)
        if SMALLEST < right < 0:
            op, right = Op.SUB, -right
    forward, backward = "D" + op + "{}", "{}-D" if op == Op.SUB else "D" + op + "{}"
    for first, second, comp in ((left, right, forward), (right, left, backward)):
        if way := operand(second):
            yield Way(into("D", first, held, depth) + way.code, comp.format(way.comp), way.cell)
    if not (_is_near(left) or _is_near(right)):
        match left:  # with the costly operand first, the others need no scratch cell
            case ir.Binary(inner, first, second) if (
                inner == op != Op.SUB and _is_near(first) and _is_near(second)
            ):
                yield from _combined(op, ir.Binary(op, right, first), second, held, depth)
        for first, second, comp in ((left, right, backward), (right, left, forward)):
            kept = (*into("D", first, held, depth), scratch(depth), "M=D")
            yield Way((*kept, *into("D", second, NOTHING, depth + 1), scratch(depth)), comp.format("M"))


def _is_near(value: ir.Expression) -> bool:
    way = operand(value)
    return way is not None and len(way.code) <= MOST_STEPS


def _multiplied(value: ir.Expression, factor: int, held: Held, depth: int) -> Iterator[Way]:
    """Horner's rule: double, and add or subtract the value where the factor has a digit."""
    for digits in _digit_strings(factor & WORD_MASK):
        start, again = into("D", value, held, depth), operand(value)
        spilled = (*start, scratch(depth), "M=D")
        if again is None or (len(again.code) > 2 and any(digits[1:])):
            start, again = spilled if any(digits[1:]) else start, Way((scratch(depth),), "M")
        way = Way(start, "D" if digits[0] > 0 else "-D")
        for digit in digits[1:]:
            if way.comp == "D" and start in (again.into("D"), spilled) and again.comp == "M":
                way = Way(start, "D+M", again.cell)
            else:
                way = Way(way.into("A" if way.comp == "D" else "AD"), "D+A")
            if digit:
                way = Way(way.into("D") + again.code, ("D+" if digit > 0 else "D-") + again.comp, again.cell)
        yield way


def _digit_strings(factor: int) -> Iterator[list[int]]:
    """The factor in binary, and with the fewest digits from 1, 0 and -1; the highest digit first."""
    yield [int(bit) for bit in f"{factor:b}"]
    digits = []
    factor = signed(factor)
    while factor:
        digits.append(2 - factor % 4 if factor % 2 else 0)
        factor = (factor - digits[-1]) // 2
    yield digits[::-1]
