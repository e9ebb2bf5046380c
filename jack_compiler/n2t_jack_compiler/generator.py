"""Turns a checked class into VM code, line for line as the official compiler does."""

from itertools import count
from typing import NamedTuple, assert_never

from n2t_jack_compiler.nodes import (
    Block,
    Call,
    Chain,
    Do,
    Element,
    Expression,
    Group,
    If,
    Integer,
    KeywordConstant,
    Let,
    Name,
    Return,
    String,
    Unary,
    While,
)
from n2t_jack_compiler.symbols import Scope, SymbolTable
from n2t_shared.source import Span

BINARY = {
    "+": "add",
    "-": "sub",
    "*": "call Math.multiply 2",
    "/": "call Math.divide 2",
    "&": "and",
    "|": "or",
    "<": "lt",
    ">": "gt",
    "=": "eq",
}
UNARY = {"-": "neg", "~": "not"}
KEYWORD_CONSTANTS = {
    "true": ("push constant 0", "not"),
    "false": ("push constant 0",),
    "null": ("push constant 0",),
    "this": ("push pointer 0",),
}


class Code(NamedTuple):
    commands: list[str]
    marks: dict[int, Span]  # from this command on, the code stems from that place

    @property
    def text(self) -> str:
        return "\n".join([*self.commands, ""])

    @property
    def origins(self) -> list[Span]:
        origins: list[Span] = []
        for index in range(len(self.commands)):
            origins.append(self.marks.get(index) or origins[-1])
        return origins


def generate(table: SymbolTable) -> Code:
    code = Code([], {})
    field_count = sum(symbol.kind == "field" for symbol in table.own)
    for scope in table.scopes:
        _SubroutineWriter(scope, code).subroutine(field_count)
    return code


class _SubroutineWriter:
    def __init__(self, scope: Scope, code: Code) -> None:
        self.scope = scope
        self.commands, self.marks = code
        self.if_numbers = count()
        self.while_numbers = count()

    def write(self, origin: Span, *commands: str) -> None:
        self.marks[len(self.commands)] = origin
        self.commands += commands

    def address(self, variable: Name) -> str:
        symbol = self.scope.find(variable.text)
        assert symbol, "the checker lets no unknown variable through"
        return symbol.address

    def subroutine(self, field_count: int) -> None:
        subroutine = self.scope.subroutine
        local_count = len(self.scope.own) - len(subroutine.parameters)
        self.write(subroutine.span, f"function {self.scope.class_name}.{subroutine.name} {local_count}")
        if subroutine.kind == "constructor":
            self.commands += f"push constant {field_count}", "call Memory.alloc 1", "pop pointer 0"
        elif subroutine.kind == "method":
            self.commands += "push argument 0", "pop pointer 0"
        self.block(subroutine.body)

    def block(self, block: Block) -> None:
        for statement in block.statements:
            self.marks[len(self.commands)] = statement.span
            if isinstance(statement, Let):
                self.let(statement)
            elif isinstance(statement, Do):
                self.call(statement.call)
                self.commands.append("pop temp 0")
            elif isinstance(statement, If):
                self.if_(statement)
            elif isinstance(statement, While):
                self.while_(statement)
            elif isinstance(statement, Return):
                self.expression(statement.value or Integer(0, statement.span))
                self.commands.append("return")
            else:
                assert_never(statement)

    def let(self, statement: Let) -> None:
        target, value, _ = statement
        if isinstance(target, Name):
            self.expression(value)
            self.commands.append("pop " + self.address(target))
        else:
            self.element_address(target)
            self.expression(value)
            self.commands += "pop temp 0", "pop pointer 1", "push temp 0", "pop that 0"

    def if_(self, statement: If) -> None:
        condition, then, otherwise, _ = statement
        n = next(self.if_numbers)
        self.expression(condition)
        self.commands += f"if-goto IF_TRUE{n}", f"goto IF_FALSE{n}", f"label IF_TRUE{n}"
        self.block(then)
        if otherwise:
            self.write(then.span, f"goto IF_END{n}", f"label IF_FALSE{n}")
            self.block(otherwise)
            self.write(otherwise.span, f"label IF_END{n}")
        else:
            self.write(then.span, f"label IF_FALSE{n}")

    def while_(self, statement: While) -> None:
        n = next(self.while_numbers)
        self.commands.append(f"label WHILE_EXP{n}")
        self.expression(statement.condition)
        self.commands += "not", f"if-goto WHILE_END{n}"
        self.block(statement.body)
        self.write(statement.body.span, f"goto WHILE_EXP{n}", f"label WHILE_END{n}")

    def expression(self, node: Expression) -> None:
        # The commonest kinds come first, and `match` on classes would take twice as long.
        if isinstance(node, Integer):
            self.commands.append(f"push constant {node.value}")
        elif isinstance(node, Name):
            self.commands.append("push " + self.address(node))
        elif isinstance(node, Chain):
            self.expression(node.first)
            for step in node.steps:
                self.expression(step.operand)
                self.commands.append(BINARY[step.operator])
        elif isinstance(node, Group):
            self.expression(node.inner)
        elif isinstance(node, Unary):
            self.expression(node.operand)
            self.commands.append(UNARY[node.operator])
        elif isinstance(node, Call):
            self.call(node)
        elif isinstance(node, Element):
            self.element_address(node)
            self.commands += "pop pointer 1", "push that 0"
        elif isinstance(node, KeywordConstant):
            self.commands += KEYWORD_CONSTANTS[node.keyword]
        elif isinstance(node, String):
            self.commands += f"push constant {len(node.value)}", "call String.new 1"
            for character in node.value:
                self.commands += f"push constant {ord(character)}", "call String.appendChar 2"
        else:
            assert_never(node)

    def element_address(self, element: Element) -> None:
        self.expression(element.subscript)
        self.commands += "push " + self.address(element.array), "add"

    def call(self, call: Call) -> None:
        class_name, target = self.scope.callee(call)
        if target:
            self.commands.append("push " + target)
        for argument in call.arguments:
            self.expression(argument)
        self.commands.append(f"call {class_name}.{call.name} {len(call.arguments) + bool(target)}")
