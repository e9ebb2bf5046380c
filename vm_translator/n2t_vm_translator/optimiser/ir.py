"""The intermediate representation: procedures of blocks of statements, over expression trees.

An int is a signed constant and a str is a variable. A variable named `@N` is global and lives in RAM[N];
all others belong to their procedure. Expressions have no effects, so they may be moved, copied or dropped.
"""

from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import cache, cached_property
from typing import Any, NamedTuple

from n2t_shared.source import Span

START = "the start"  # runs at reset. The procedures that we make have a space in their name, as no other can.
ENTRY = 0  # a procedure's first block; nothing jumps to it
MEMORY = "@memory"  # stands, among variables read or written, for all that a pointer can reach
STACK_POINTER = "@0"
CURSOR = "@15"  # where the next Fetch reads
LARGEST_TREE = 40  # nodes; it keeps every walk of an expression shallow


class Op(StrEnum):
    """Each is spelt as in Hack assembly, if the ALU has it."""

    ADD = "+"
    SUB = "-"
    AND = "&"
    OR = "|"
    EQ = "=="
    LT = "<"
    MUL = "*"
    DIV = "/"  # by a constant that is not 0


class UnaryOp(StrEnum):
    NEG = "-"
    NOT = "!"


class Load(NamedTuple):
    address: Expression


class Unary(NamedTuple):
    op: UnaryOp
    operand: Expression


class Binary(NamedTuple):
    op: Op
    left: Expression
    right: Expression


class Table(NamedTuple):
    """The place in ROM of some words, for CURSOR."""

    words: tuple[int, ...]


type Expression = int | str | Load | Unary | Binary | Table
type Change = Callable[[Expression], Expression]


class Assign(NamedTuple):
    target: str
    value: Expression
    span: Span

    @property
    def operands(self) -> tuple[Expression, ...]:
        return (self.value,)

    def mapped(self, change: Change) -> Assign:
        value = change(self.value)
        return self if value == self.value else Assign(self.target, value, self.span)


class Store(NamedTuple):
    address: Expression
    value: Expression
    span: Span
    target: None = None

    @property
    def operands(self) -> tuple[Expression, ...]:
        return (self.address, self.value)

    def mapped(self, change: Change) -> Store:
        address, value = change(self.address), change(self.value)
        return self if address == self.address and value == self.value else Store(address, value, self.span)


class Call(NamedTuple):
    target: str | None
    callee: str
    operands: tuple[Expression, ...]
    span: Span
    frame: int = 0  # the words at the stack pointer that must outlive a recursive call

    def mapped(self, change: Change) -> Call:
        return Call(self.target, self.callee, tuple(map(change, self.operands)), self.span, self.frame)


class Delay(NamedTuple):
    milliseconds: Expression
    span: Span
    target: None = None

    @property
    def operands(self) -> tuple[Expression, ...]:
        return (self.milliseconds,)

    def mapped(self, change: Change) -> Delay:
        return Delay(change(self.milliseconds), self.span)


class Pause(NamedTuple):
    """Lets some cycles pass."""

    cycles: int
    span: Span
    target: None = None
    operands: tuple[()] = ()

    def mapped(self, change: Change) -> Pause:
        return self


class Fetch(NamedTuple):
    """Reads the table word at CURSOR, and moves CURSOR on."""

    target: str
    span: Span
    operands: tuple[()] = ()

    def mapped(self, change: Change) -> Fetch:
        return self


type Statement = Assign | Store | Call | Delay | Pause | Fetch


class Jump(NamedTuple):
    to: int
    span: Span
    operands: tuple[()] = ()

    def mapped(self, change: Change) -> Jump:
        return self


class Branch(NamedTuple):
    condition: Expression
    yes: int  # if the condition is not 0
    no: int
    span: Span
    chance: float | None = None  # of `yes`, where the pass that made the branch knows it

    @property
    def operands(self) -> tuple[Expression, ...]:
        return (self.condition,)

    def mapped(self, change: Change) -> Branch:
        condition = change(self.condition)
        return self if condition == self.condition else Branch(condition, *self[1:])


class Return(NamedTuple):
    value: Expression | None
    span: Span
    link: Expression = 0  # the address to go back to; the `frames` pass fills it in

    @property
    def operands(self) -> tuple[Expression, ...]:
        return (self.link,) if self.value is None else (self.value, self.link)

    def mapped(self, change: Change) -> Return:
        return Return(None if self.value is None else change(self.value), self.span, change(self.link))


class Halt(NamedTuple):
    """The program's end, or the place after a call that never returns."""

    span: Span
    operands: tuple[()] = ()

    def mapped(self, change: Change) -> Halt:
        return self


type Exit = Jump | Branch | Return | Halt


class Block(NamedTuple):
    statements: list[Statement]
    exit: Exit

    @property
    def items(self) -> tuple[Statement | Exit, ...]:
        return (*self.statements, self.exit)

    def mapped(self, change: Change) -> Block:
        return Block([statement.mapped(change) for statement in self.statements], self.exit.mapped(change))

    def leading_to(self, old: int, new: int) -> Block:
        return Block(self.statements, redirected(self.exit, lambda label: new if label == old else label))


type Blocks = dict[int, Block]


class Procedure:
    """A pass never changes one, but makes another. So what has been found out about it stays true."""

    def __init__(
        self,
        name: str,
        parameters: tuple[str, ...],
        blocks: Blocks,
        numbers: Iterator[int],
        link: str | None = None,
    ) -> None:
        self.name = name
        self.parameters = parameters
        self.blocks = blocks
        self.numbers = numbers  # that no block or variable has yet
        self.link = link  # receives the return address; the `frames` pass fills it in
        self._findings: dict[object, Any] = {}

    def analysed[Finding](self, analysis: Callable[[Procedure], Finding]) -> Finding:
        if analysis not in self._findings:
            self._findings[analysis] = analysis(self)
        finding: Finding = self._findings[analysis]
        return finding

    @cached_property
    def returns(self) -> bool:
        return any(isinstance(block.exit, Return) for block in self.blocks.values())

    @cached_property
    def calls(self) -> list[Call]:
        return [each for block in self.blocks.values() for each in block.statements if isinstance(each, Call)]

    def new_label(self) -> int:
        return next(self.numbers)

    def new_variable(self) -> str:
        return f"v{next(self.numbers)}"

    def with_blocks(self, blocks: Blocks) -> Procedure:
        if blocks == self.blocks:
            return self
        return Procedure(self.name, self.parameters, blocks, self.numbers, self.link)

    def with_parameters(self, parameters: tuple[str, ...]) -> Procedure:
        if parameters == self.parameters:
            return self
        return Procedure(self.name, parameters, self.blocks, self.numbers, self.link)

    def with_link(self, link: str | None) -> Procedure:
        return Procedure(self.name, self.parameters, self.blocks, self.numbers, link)

    def with_statements(self, change: Callable[[Statement], Statement]) -> Procedure:
        blocks = self.blocks.items()
        return self.with_blocks({label: Block([*map(change, body)], exit) for label, (body, exit) in blocks})

    def with_variables(self, name_for: Callable[[str], str]) -> Procedure:
        blocks = {label: renamed_block(block, name_for) for label, block in self.blocks.items()}
        parameters, link = tuple(map(name_for, self.parameters)), self.link and name_for(self.link)
        return Procedure(self.name, parameters, blocks, self.numbers, link)


type Procedures = dict[str, Procedure]


def is_global(variable: str) -> bool:
    return variable[0] == "@"


def successors(exit: Exit) -> tuple[int, ...]:
    if isinstance(exit, Branch):
        return (exit.yes, exit.no)
    return (exit.to,) if isinstance(exit, Jump) else ()


def redirected(exit: Exit, label_for: Callable[[int], int]) -> Exit:
    if isinstance(exit, Branch):
        return Branch(exit.condition, label_for(exit.yes), label_for(exit.no), exit.span, exit.chance)
    return Jump(label_for(exit.to), exit.span) if isinstance(exit, Jump) else exit


def retargeted(statement: Statement, target: str) -> Statement:
    return statement if isinstance(statement, Store | Delay | Pause) else statement._replace(target=target)


def children(expression: Expression) -> tuple[Expression, ...]:
    if isinstance(expression, Binary):
        return (expression.left, expression.right)
    if isinstance(expression, Unary):
        return (expression.operand,)
    return (expression.address,) if isinstance(expression, Load) else ()


def with_children(expression: Expression, change: Change) -> Expression:
    if isinstance(expression, Binary):
        op, left, right = expression
        new_left, new_right = change(left), change(right)
        return expression if new_left is left and new_right is right else Binary(op, new_left, new_right)
    if isinstance(expression, Unary):
        return Unary(expression.op, change(expression.operand))
    return Load(change(expression.address)) if isinstance(expression, Load) else expression


def renamed(expression: Expression, value_of: Callable[[str], Expression]) -> Expression:
    if isinstance(expression, str):
        return value_of(expression)
    if isinstance(expression, int):
        return expression
    return with_children(expression, lambda child: renamed(child, value_of))


def replaced(expression: Expression, old: Expression, new: Expression) -> Expression:
    return new if expression == old else with_children(expression, lambda child: replaced(child, old, new))


def renamed_block(block: Block, name_for: Callable[[str], str]) -> Block:
    statements, exit = block.mapped(lambda expression: renamed(expression, name_for))
    return Block(
        [retargeted(each, name_for(each.target)) if each.target else each for each in statements], exit
    )


@cache
def nodes(expression: Expression) -> tuple[Expression, ...]:
    """Every part of an expression, the inner ones first."""
    return (*(node for child in children(expression) for node in nodes(child)), expression)


@cache
def variables(expression: Expression) -> frozenset[str]:
    """All that an expression's value depends on, MEMORY included."""
    found = [MEMORY if isinstance(node, Load) else node for node in nodes(expression)]
    return frozenset(node for node in found if isinstance(node, str))


@cache
def locals_in(expression: Expression) -> tuple[str, ...]:
    """The procedure's own variables, as often as they occur."""
    return tuple(node for node in nodes(expression) if isinstance(node, str) and not is_global(node))
