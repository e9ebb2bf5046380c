"""Expressions whose names are resolved. Python can evaluate one, and a simulator can compile it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, assert_never

from n2t_shared.codegen import ir
from n2t_shared.codegen.arithmetic import Arithmetic, constant
from n2t_shared.hack import WORD_MASK
from n2t_shared.simulation.simulator import Variable


@dataclass(frozen=True)
class Number:
    word: int


@dataclass(frozen=True)
class Cell:
    """The word of RAM at an address."""

    address: Term


@dataclass(frozen=True)
class Operation:
    op: str  # one of the IR's
    left: Term
    right: Term


@dataclass(frozen=True)
class At:
    """True while the next instruction is one of these."""

    pcs: frozenset[int]


@dataclass(frozen=True)
class Named:
    """A variable that is not in RAM, such as a register or a pin."""

    name: str
    variable: Variable = field(compare=False)


type Term = Number | Cell | Operation | At | Named
ZERO, ALWAYS = Number(0), Number(WORD_MASK)


class Value(NamedTuple):
    term: Term
    type: str = "int"  # a Jack type, or `text` or `count` for a variable that is no word
    width: int = 16


class Machine(Protocol):
    @property
    def pc(self) -> int: ...

    def peek(self, address: int) -> int: ...


def operation(op: str, left: Term, right: Term) -> Term:
    if isinstance(left, Number) and isinstance(right, Number):
        return Number(ir.MEANINGS[op](left.word, right.word) & WORD_MASK)
    if op == "and" and ZERO in (left, right):
        return ZERO
    return left if op == "add" and right == ZERO else Operation(op, left, right)


def truth(term: Term) -> Term:
    return operation("ne", term, ZERO)


def evaluate(term: Term, machine: Machine) -> int:
    """An unsigned word. Raises InputError for an address outside RAM."""
    match term:
        case Number(word):
            return word
        case Cell(address):
            return machine.peek(evaluate(address, machine))
        case Operation(op, left, right):
            return ir.MEANINGS[op](evaluate(left, machine), evaluate(right, machine)) & WORD_MASK
        case At(pcs):
            return WORD_MASK if machine.pc in pcs else 0
        case Named(_, variable):
            return int(variable.get()) & WORD_MASK
        case _:
            assert_never(term)


def leaves(term: Term) -> Iterator[Cell | Named]:
    """What a term reads."""
    if isinstance(term, Operation):
        yield from (*leaves(term.left), *leaves(term.right))
    elif isinstance(term, Cell):
        yield from (term, *leaves(term.address))
    elif isinstance(term, Named):
        yield term


def lower(term: Term, code: Arithmetic, read: Callable[[Cell | Named], ir.Value]) -> ir.Value:
    """As the IR. The simulator has already folded each At, for the pc that it compiles."""
    assert not isinstance(term, At)
    if not isinstance(term, Operation):
        return constant(term.word) if isinstance(term, Number) else read(term)
    left, right = lower(term.left, code, read), lower(term.right, code, read)
    if term.op in ir.OPPOSITES:
        return code.compare(term.op, left, right)
    if term.op in ("add", "sub"):
        return code.add(left, right) if term.op == "add" else code.sub(left, right)
    return code.scale(term.op, left, right) if term.op == "mul" else code.bitwise(term.op, left, right)
