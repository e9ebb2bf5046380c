"""The grammar of a fragment: Jack as it is typed at a prompt, with no class or subroutine around it."""

from itertools import pairwise
from typing import NamedTuple

from n2t_jack_compiler.cursor import Derailed
from n2t_jack_compiler.nodes import (
    Block,
    Call,
    Chain,
    Class,
    Declaration,
    Do,
    Expression,
    Name,
    Return,
    Statement,
    Subroutine,
    no_mentions,
)
from n2t_jack_compiler.parser import ClassParser, parse
from n2t_jack_compiler.tokenizer import (
    IDENTIFIER,
    PRIMITIVE_TYPES,
    STATEMENT_KEYWORDS,
    SUBROUTINE_KINDS,
    Tokens,
)
from n2t_shared.diagnostics import Report


class Fragment(NamedTuple):
    classes: list[Class]
    variables: list[Declaration]
    subroutines: list[tuple[str, Subroutine]]  # each with the class that it joins
    entry: Subroutine | None  # the statements, as a function that returns the value
    value: Expression | None


def parse_fragment(tokens: Tokens, home: str, report: Report) -> Fragment:
    """fragment: class+ | (varDec | subroutineDec | statement)* expression?

    What names no class belongs to the class `home`.
    """
    texts, spans, _ = tokens
    if texts[0] != "class":
        return _FragmentParser(tokens, home, report).fragment()
    starts = [at for at in range(1, len(texts)) if texts[at - 1 : at + 1] == ["}", "class"]]
    parts = [
        tokens._replace(texts=[*texts[start:end], ""], spans=spans[start : end + 1])
        for start, end in pairwise([0, *starts, len(texts) - 1])
    ]
    return Fragment([parse(part, report) for part in parts], [], [], None, None)


class _FragmentParser(ClassParser):
    closers_at_end = 0
    whole = "the entry"

    def __init__(self, tokens: Tokens, home: str, report: Report) -> None:
        super().__init__(tokens, report)
        self.home = self.owner = home
        self.in_function = True
        self.value: Expression | None = None

    def fragment(self) -> Fragment:
        variables: list[Declaration] = []
        subroutines: list[tuple[str, Subroutine]] = []
        statements: list[Statement] = []
        mentions = no_mentions()
        while text := self.texts[self.at]:
            self.member_start, self.mentions, self.owner, self.in_function = (
                self.at,
                mentions,
                self.home,
                True,
            )
            if text in ("var", "static"):
                self.declaration("static", variables)
            elif text in SUBROUTINE_KINDS:
                self.in_function = text == "function"
                found = self.subroutine()
                subroutines += [(self.owner, subroutine) for subroutine in found]
            elif statement := self.statement(0) if text in STATEMENT_KEYWORDS else self.bare_expression():
                statements.append(statement)
        entry = None
        if statements or self.value:
            span = self.spans[0]
            body = Block((*statements, Return(self.value, span)), self.spans[-1])
            result = Name("int" if self.value else "void", span)
            entry = Subroutine(
                "function", result, "entry", (), (), body, mentions, False, span, is_entry=True
            )
        return Fragment([], variables, subroutines, entry, self.value)

    def subroutine_name(self) -> Name:
        """(className '.')? subroutineName"""
        name = super().subroutine_name()
        if self.accept("."):
            self.owner = name.text
            return super().subroutine_name()
        if not self.in_function:
            hint = f"put it in a class, or name one: ClassName.{name.text}"
            self.report.error(f"a {self.texts[self.member_start]} needs a class", name.span, hint)
        return name

    def return_(self, depth: int) -> Return:
        statement = super().return_(depth)
        if statement.value and self.texts[self.member_start] not in SUBROUTINE_KINDS:
            hint = "to see a value, end the entry with the expression alone"
            self.report.error("only a subroutine can return a value", statement.span, hint)
        return statement

    def call(self, first: Name, depth: int) -> Call:
        """Where there is no object to call a method of, a name alone is a function of the same class."""
        call = super().call(first, depth)
        if call.receiver is None and self.in_function:
            call = self.mentions.calls[-1] = call._replace(receiver=Name(self.owner, call.span))
        return call

    def bare_expression(self) -> Do | None:
        """The last expression is the fragment's value. One before it can only be a call."""
        start = self.at
        first, second = self.texts[start : start + 2]
        if first in ("class", "field"):
            where = "in an entry of its own" if first == "class" else "in a class"
            self.complain(f"'{first}' cannot stand here", f"declare a {first} {where}")
            self.skip_to(())
            return None
        try:
            is_type = first in PRIMITIVE_TYPES or self.kinds[first] == self.kinds[second] == IDENTIFIER
            if is_type or first in ("for", "else", "}", ";"):
                raise self.expected("a statement")
            expression = self.expression(0)
            if self.texts[self.at] and not self.accept(";"):
                raise self.expected("';'")
            ended = self.texts[self.at - 1] == ";"
            assigns = ended and isinstance(expression, Chain) and expression.steps[0].operator == "="
            if not self.texts[self.at] and not (
                assigns and self.kinds[first] == IDENTIFIER and second in "=["
            ):
                self.value = expression
                return None
            if isinstance(expression, Call):
                return Do(expression, expression.span)
            self.at = start
            raise self.expected("a statement")
        except Derailed:
            self.skip_statement(start, 0)
            return None
