"""The IR: a tree of straight-line code over 16-bit words and one memory of them.

Each node is a word that one statement defines. Code forks at an If and never joins again, so every
list of statements ends in an exit. A routine is given fuel, and each exit pays what its path cost.
"""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from n2t_shared.hack import WORD_MASK, signed

# A node plus a constant, wrapped to 16 bits. Node 0 is zero, so (0, n) is the constant n.
# As an address it does not wrap: the offset may be any cell's number, or down to -LEAST_OFFSET.
type Value = tuple[int, int]
LEAST_OFFSET = 256

FALSE: Value = (0, 0)
TRUE: Value = (0, WORD_MASK)

# A comparison gives TRUE or FALSE. lt and ge are signed; below and at_least are unsigned.
OPPOSITES = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "below": "at_least", "at_least": "below"}
# The comparisons that users write. Two of them swap their operands.
SIGNS = {"=": "eq", "<>": "ne", "<": "lt", ">": "lt", "<=": "ge", ">=": "ge"}
SWAPPING_SIGNS = (">", "<=")
MEANINGS: dict[str, Callable[[int, int], int]] = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: int(signed(a) / signed(b or 1)),  # signed, toward zero; by 0 as by 1
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "shl": lambda a, b: a << b,  # by 0 to 15
    "shr": lambda a, b: a >> b,  # likewise; zeros come in
    "eq": lambda a, b: -(a == b),
    "ne": lambda a, b: -(a != b),
    "lt": lambda a, b: -(signed(a) < signed(b)),
    "ge": lambda a, b: -(signed(a) >= signed(b)),
    "below": lambda a, b: -(a < b),
    "at_least": lambda a, b: -(a >= b),
}

# A routine returns the pc to go on at, plus REASON times a Bail's reason, and the fuel left.
REASON = 1 << 16
OUT_OF_FUEL = 1
type Compiled = Callable[..., tuple[int, int]]  # a routine as a Python function


class Let(NamedTuple):
    """An op of MEANINGS on two operands, or `select`: the second if the first is not 0, else the third."""

    node: int
    op: str
    operands: tuple[Value, ...]


class Load(NamedTuple):
    node: int
    address: Value
    low: int  # the cells that the address can be
    high: int


class Store(NamedTuple):
    value: Value
    address: Value
    low: int
    high: int


class If(NamedTuple):
    op: str  # a comparison
    left: Value
    right: Value
    body: list[Statement]


class Goto(NamedTuple):
    """Go on with the routine whose entry is the target, or return to the host if there is none."""

    target: Value
    cost: int
    context: int = 0  # the routine for this context is preferred
    ensures: Hashable = None  # if this is what that routine `assumes`, its prologue is sure to pass


class Repeat(NamedTuple):
    """Run the body again, without the prologue."""

    cost: int


class Bail(NamedTuple):
    """Return to the host."""

    pc: Value
    cost: int
    reason: int


type Statement = Let | Load | Store | If | Goto | Repeat | Bail


class Routine(NamedTuple):
    entry: int
    prologue: list[Statement]  # only checks: it stores nothing, and the body uses none of its nodes
    body: list[Statement]
    reserve: int  # with less fuel than this, the body does not start; 0 for no check
    parameter_count: int = 0  # nodes 1 to this are arguments, which only Python code can have
    assumes: Hashable = None  # a name for what the prologue checks
    context: int = 0  # routines of one entry do the same, but each is quickest in its own context
    is_hot: bool = False  # a sample of the run has shown that it is

    @property
    def label(self) -> int:
        return self.entry + self.context * REASON
