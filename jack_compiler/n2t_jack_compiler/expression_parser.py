"""The grammar of expressions, a method for each rule. `depth` counts how deep the rule is nested."""

from n2t_jack_compiler.constants import integer_value, is_closed, string_value
from n2t_jack_compiler.cursor import DEEPEST_NESTING, Cursor, Derailed
from n2t_jack_compiler.nodes import (
    Call,
    Chain,
    Element,
    Expression,
    Group,
    Integer,
    KeywordConstant,
    Mentions,
    Name,
    Step,
    String,
    Term,
    Unary,
)
from n2t_jack_compiler.tokenizer import (
    AFTER_A_STRING,
    IDENTIFIER,
    INTEGER,
    KEYWORD_CONSTANTS,
    OPERATORS,
    STRING,
)
from n2t_shared.source import Span


class ExpressionParser(Cursor):
    mentions: Mentions  # of the subroutine being read

    def expression(self, depth: int) -> Expression:
        """expression: term (op term)*"""
        first = self.term(depth)
        if self.texts[self.at] not in OPERATORS:
            return first
        steps = []
        while (operator := self.texts[self.at]) in OPERATORS:
            span = self.take()
            steps.append(Step(operator, self.term(depth), span))
        chain = Chain(first, tuple(steps), steps[0].span)
        self.mentions.chains.append(chain)
        return chain

    def term(self, depth: int) -> Term:
        """term: constant | variable | subroutineCall | '(' expression ')' | unaryOp term"""
        if depth > DEEPEST_NESTING:
            raise self.too_deep()
        at = self.at
        text, span = self.texts[at], self.spans[at]
        kind = self.kinds[text]
        self.at = at + 1
        if kind == IDENTIFIER:
            if self.texts[at + 1] in (".", "("):
                return self.call(Name(text, span), depth)
            return self.variable(Name(text, span), depth)
        if kind == INTEGER:
            return Integer(integer_value(text, span, self.report), span)
        if text == "(":
            inner = self.expression(depth + 1)
            self.expect(")")
            return Group(inner, span)
        if text in ("-", "~"):
            return Unary(text, self.term(depth + 1), span)
        if text in KEYWORD_CONSTANTS:
            constant = KeywordConstant(text, span)
            if text == "this":
                self.mentions.this.append(constant)
            return constant
        if kind == STRING:
            return self.string(text, span)
        self.at = at
        raise self.expected("an expression")

    def string(self, text: str, span: Span) -> String:
        """stringConstant. The official compiler lets the line's end close it, if the code goes on rightly."""
        if not is_closed(text):
            fault = ("this string is not closed", span, 'end it with " on the same line')
            if self.texts[self.at] not in AFTER_A_STRING:
                self.report.error(*fault)
                self.last_fault_at = self.at
                raise Derailed
            self.report.warning(*fault)
        return String(string_value(text, span, self.report), span)

    def variable(self, name: Name, depth: int) -> Name | Element:
        """variable: varName ('[' expression ']')?"""
        self.mentions.variables.append(name)
        if self.texts[self.at] != "[":
            return name
        self.at += 1
        subscript = self.expression(depth + 1)
        self.expect("]")
        element = Element(name, subscript, name.span)
        self.mentions.elements.append(element)
        return element

    def call(self, first: Name, depth: int) -> Call:
        """subroutineCall: ((className | varName) '.')? subroutineName '(' expressionList ')'"""
        receiver, name = (first, self.name("a subroutine's name")) if self.accept(".") else (None, first)
        self.expect("(")
        arguments = self.expression_list(depth + 1)
        self.expect(")")
        call = Call(receiver, name.text, arguments, name.span)
        self.mentions.calls.append(call)
        return call

    def expression_list(self, depth: int) -> tuple[Expression, ...]:
        """expressionList: (expression (',' expression)*)?"""
        if self.texts[self.at] in (")", ";"):
            return ()
        expressions = [self.expression(depth)]
        while self.accept(","):
            expressions.append(self.expression(depth))
        return tuple(expressions)
