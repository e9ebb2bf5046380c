"""The syntax tree. A node's span is the token that best stands for it: its name, keyword or operator."""

from typing import NamedTuple

from n2t_shared.source import Span


class Integer(NamedTuple):
    value: int
    span: Span


class String(NamedTuple):
    value: str
    span: Span


class KeywordConstant(NamedTuple):
    keyword: str  # true, false, null or this
    span: Span


class Name(NamedTuple):
    """A variable, or a type, or what stands before the dot of a call."""

    text: str
    span: Span


class Element(NamedTuple):
    array: Name
    subscript: Expression
    span: Span


class Call(NamedTuple):
    receiver: Name | None  # a class or a variable; None for a method of this object
    name: str
    arguments: tuple[Expression, ...]
    span: Span

    @property
    def is_bare(self) -> bool:
        """Nothing is written before its name. In a fragment, the parser then supplies a class."""
        return self.receiver is None or self.receiver.span == self.span


class Group(NamedTuple):
    """An expression in parentheses."""

    inner: Expression
    span: Span


class Unary(NamedTuple):
    operator: str
    operand: Term
    span: Span


class Step(NamedTuple):
    operator: str
    operand: Term
    span: Span


class Chain(NamedTuple):
    """Terms joined by operators. Jack has no precedence, so this is a list and not a tree."""

    first: Term
    steps: tuple[Step, ...]
    span: Span


type Term = Integer | String | KeywordConstant | Name | Element | Call | Group | Unary
type Expression = Term | Chain


class Block(NamedTuple):
    statements: tuple[Statement, ...]
    span: Span  # the closing brace


class Let(NamedTuple):
    target: Name | Element
    value: Expression
    span: Span


class If(NamedTuple):
    condition: Expression
    then: Block
    otherwise: Block | None
    span: Span


class While(NamedTuple):
    condition: Expression
    body: Block
    span: Span


class Do(NamedTuple):
    call: Call
    span: Span


class Return(NamedTuple):
    value: Expression | None
    span: Span


type Statement = Let | If | While | Do | Return


class Declaration(NamedTuple):
    kind: str  # static, field, argument or var
    type: Name
    names: tuple[Name, ...]
    span: Span


class Mentions(NamedTuple):
    """An index of a subroutine's body, so that no check has to search its expressions."""

    variables: list[Name]
    calls: list[Call]
    chains: list[Chain]
    this: list[KeywordConstant]
    elements: list[Element]
    lets: list[Let]


def no_mentions() -> Mentions:
    return Mentions([], [], [], [], [], [])


class Subroutine(NamedTuple):
    kind: str  # constructor, function or method
    return_type: Name
    name: str
    parameters: tuple[Declaration, ...]
    locals: tuple[Declaration, ...]
    body: Block
    mentions: Mentions
    intact: bool  # no syntax error has cost it a statement or moved its end
    span: Span
    is_entry: bool = False  # it only wraps statements typed at a prompt, so no message may name it


class Class(NamedTuple):
    name: str
    variables: tuple[Declaration, ...]
    subroutines: tuple[Subroutine, ...]
    maybe_declared: frozenset[str]  # words of declarations that a syntax error made unreadable
    span: Span
