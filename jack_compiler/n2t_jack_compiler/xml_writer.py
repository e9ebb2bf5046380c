"""Chapter 10's XML. The tree gives the structure, and the tokens are its leaves, in order."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import assert_never

from n2t_jack_compiler import nodes
from n2t_jack_compiler.constants import between_quotes
from n2t_jack_compiler.tokenizer import END, STRAY, STRING, Tokens
from n2t_shared.source import Span

DEEPEST_INDENT = 100  # so that the size of the XML stays in proportion to the source
_NOT_IN_XML = [*range(9), *range(10, 32), 0xFFFE, 0xFFFF]
_ESCAPES = str.maketrans({"<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;"})
_ESCAPES.update(dict.fromkeys(_NOT_IN_XML, "\ufffd"))


def tokens_xml(tokens: Tokens) -> str:
    return "\n".join(["<tokens>", *_leaves(tokens, {}), "</tokens>", ""])


def tree_xml(tree: nodes.Class, tokens: Tokens, attributes: Mapping[Span, str]) -> str:
    writer = _TreeWriter(tokens, attributes)
    writer.class_(tree)
    return "\n".join([*writer.lines, ""])


def _leaves(tokens: Tokens, attributes: Mapping[Span, str]) -> Iterator[str]:
    for text, span in zip(tokens.texts, tokens.spans, strict=True):
        if (kind := tokens.kinds[text]) not in (STRAY, END):
            content = (between_quotes(text) if kind == STRING else text).translate(_ESCAPES)
            yield f"<{kind}{attributes.get(span, '')}> {content} </{kind}>"


class _TreeWriter:
    def __init__(self, tokens: Tokens, attributes: Mapping[Span, str]) -> None:
        self.texts = tokens.texts
        self.leaves = list(_leaves(tokens, attributes))
        self.at = 0
        self.depth = 0
        self.lines: list[str] = []

    def line(self, text: str) -> None:
        self.lines.append("  " * min(self.depth, DEEPEST_INDENT) + text)

    def copy(self, count: int = 1) -> None:
        for leaf in self.leaves[self.at : self.at + count]:
            self.line(leaf)
        self.at += count

    def copy_until(self, text: str) -> None:
        self.copy(self.texts.index(text, self.at) - self.at)

    @contextmanager
    def element(self, tag: str) -> Iterator[None]:
        self.line(f"<{tag}>")
        self.depth += 1
        yield
        self.depth -= 1
        self.line(f"</{tag}>")

    def class_(self, tree: nodes.Class) -> None:
        with self.element("class"):
            self.copy(3)  # class Name {
            for _ in tree.variables:
                self.declaration("classVarDec")
            for subroutine in tree.subroutines:
                self.subroutine(subroutine)
            self.copy()

    def declaration(self, tag: str) -> None:
        with self.element(tag):
            self.copy_until(";")
            self.copy()

    def subroutine(self, subroutine: nodes.Subroutine) -> None:
        with self.element("subroutineDec"):
            self.copy(4)  # function void name (
            with self.element("parameterList"):
                self.copy_until(")")
            self.copy()
            with self.element("subroutineBody"):
                self.copy()
                for _ in subroutine.locals:
                    self.declaration("varDec")
                self.statements(subroutine.body)

    def statements(self, block: nodes.Block) -> None:
        """The statements, and the brace that closes them."""
        with self.element("statements"):
            for statement in block.statements:
                with self.element(f"{self.texts[self.at]}Statement"):
                    self.copy()
                    self.statement(statement)
        self.copy()

    def statement(self, statement: nodes.Statement) -> None:
        match statement:
            case nodes.Let(target, value):
                self.term_content(target)
                self.enclosed(value)
            case nodes.If(condition, then, otherwise):
                self.guarded(condition, then)
                if otherwise:
                    self.copy(2)  # else {
                    self.statements(otherwise)
            case nodes.While(condition, body):
                self.guarded(condition, body)
            case nodes.Do(call):
                self.term_content(call)
                self.copy()
            case nodes.Return(result):
                if result:
                    self.expression(result)
                self.copy()
            case _:
                assert_never(statement)

    def guarded(self, condition: nodes.Expression, block: nodes.Block) -> None:
        self.enclosed(condition)
        self.copy()
        self.statements(block)

    def enclosed(self, expression: nodes.Expression) -> None:
        """An expression with a symbol on each side."""
        self.copy()
        self.expression(expression)
        self.copy()

    def expression(self, expression: nodes.Expression) -> None:
        with self.element("expression"):
            if isinstance(expression, nodes.Chain):
                self.term(expression.first)
                for step in expression.steps:
                    self.copy()
                    self.term(step.operand)
            else:
                self.term(expression)

    def term(self, term: nodes.Term) -> None:
        with self.element("term"):
            self.term_content(term)

    def term_content(self, term: nodes.Term) -> None:
        match term:
            case nodes.Integer() | nodes.String() | nodes.KeywordConstant() | nodes.Name():
                self.copy()
            case nodes.Element(_, subscript):
                self.copy()
                self.enclosed(subscript)
            case nodes.Group(inner):
                self.enclosed(inner)
            case nodes.Unary(_, operand):
                self.copy()
                self.term(operand)
            case nodes.Call(receiver, _, arguments):
                self.copy(4 if receiver else 2)
                with self.element("expressionList"):
                    for argument in arguments:
                        self.expression(argument)
                        if self.texts[self.at] == ",":
                            self.copy()
                self.copy()
            case _:
                assert_never(term)
