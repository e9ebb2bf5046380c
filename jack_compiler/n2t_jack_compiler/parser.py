"""Jack's grammar, a method for each rule."""

from n2t_jack_compiler import nodes
from n2t_jack_compiler.constants import integer_value, string_value
from n2t_jack_compiler.cursor import DEEPEST_NESTING, Cursor, Derailed
from n2t_jack_compiler.nodes import Block, Call, Declaration, Expression, Mentions, Name, Statement, Term
from n2t_jack_compiler.tokenizer import (
    CLASS_VARIABLE_KINDS,
    IDENTIFIER,
    INTEGER,
    KEYWORD_CONSTANTS,
    OPERATORS,
    PRIMITIVE_TYPES,
    STRING,
    SUBROUTINE_KINDS,
    Tokens,
)
from n2t_shared.diagnostics import Report


def parse(tokens: Tokens, report: Report) -> nodes.Class:
    try:
        return _Parser(tokens, report).class_()
    except Derailed:
        report.stop_on_errors()
        raise


class _Parser(Cursor):
    def class_(self) -> nodes.Class:
        """class: 'class' className '{' classVarDec* subroutineDec* '}'"""
        self.expect("class")
        name = self.name("the class's name")
        self.expect("{")
        variables, subroutines = [], []
        while self.texts[self.at] in CLASS_VARIABLE_KINDS:
            variables.append(self.declaration())
        while self.texts[self.at] in SUBROUTINE_KINDS:
            subroutines.append(self.subroutine())
        self.expect("}")
        self.expect("")
        return nodes.Class(name.text, tuple(variables), tuple(subroutines), True, frozenset(), name.span)

    def declaration(self) -> Declaration:
        """classVarDec, varDec: ('static' | 'field' | 'var') type varName (',' varName)* ';'"""
        kind, span = self.texts[self.at], self.take()
        declared_type = self.type()
        names = [self.name("a variable's name")]
        while self.accept(","):
            names.append(self.name("a variable's name"))
        self.expect(";")
        return Declaration(kind, declared_type, tuple(names), span)

    def type(self) -> Name:
        """type: 'int' | 'char' | 'boolean' | className"""
        text = self.texts[self.at]
        return Name(text, self.take()) if text in PRIMITIVE_TYPES else self.name("a type")

    def subroutine(self) -> nodes.Subroutine:
        kind = self.texts[self.at]
        self.take()
        return_type = Name("void", self.take()) if self.texts[self.at] == "void" else self.type()
        name = self.name("the subroutine's name")
        self.expect("(")
        parameters = []
        while self.texts[self.at] != ")":
            if parameters:
                self.expect(",")
            t = self.type()
            parameters.append(Declaration("argument", t, (self.name("a name"),), t.span))
        self.expect(")")
        self.expect("{")
        self.mentions = Mentions([], [], [], [])
        variables = []
        while self.texts[self.at] == "var":
            variables.append(self.declaration())
        body = self.statements(0)
        return nodes.Subroutine(
            kind,
            return_type,
            name.text,
            tuple(parameters),
            tuple(variables),
            body,
            self.mentions,
            True,
            name.span,
        )

    def block(self, depth: int) -> Block:
        self.expect("{")
        return self.statements(depth + 1)

    def statements(self, depth: int) -> Block:
        statements = []
        while self.texts[self.at] != "}":
            statements.append(self.statement(depth))
        return Block(tuple(statements), self.take())

    def statement(self, depth: int) -> Statement:
        text = self.texts[self.at]
        if text not in ("let", "do", "if", "while", "return"):
            raise self.expected("a statement")
        span = self.take()
        if text == "let":
            target = self.variable(self.name("a variable"), depth)
            self.expect("=")
            value = self.expression(depth)
            self.expect(";")
            return nodes.Let(target, value, span)
        if text == "do":
            call = self.call(self.name("a call"), depth)
            self.expect(";")
            return nodes.Do(call, span)
        if text == "return":
            result = None if self.texts[self.at] == ";" else self.expression(depth)
            self.expect(";")
            return nodes.Return(result, span)
        self.expect("(")
        condition = self.expression(depth)
        self.expect(")")
        body = self.block(depth)
        if text == "while":
            return nodes.While(condition, body, span)
        return nodes.If(condition, body, self.block(depth) if self.accept("else") else None, span)

    def expression(self, depth: int) -> Expression:
        """expression: term (op term)*"""
        first = self.term(depth)
        if self.texts[self.at] not in OPERATORS:
            return first
        steps = []
        while (operator := self.texts[self.at]) in OPERATORS:
            span = self.take()
            steps.append(nodes.Step(operator, self.term(depth), span))
        chain = nodes.Chain(first, tuple(steps), span)
        if len(steps) > 1:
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
            return nodes.Integer(integer_value(text, span, self.report), span)
        if text == "(":
            inner = self.expression(depth + 1)
            self.expect(")")
            return nodes.Group(inner, span)
        if text in ("-", "~"):
            return nodes.Unary(text, self.term(depth + 1), span)
        if text in KEYWORD_CONSTANTS:
            constant = nodes.KeywordConstant(text, span)
            if text == "this":
                self.mentions.this.append(constant)
            return constant
        if kind == STRING:
            return nodes.String(string_value(text, span, self.report), span)
        self.at = at
        raise self.expected("an expression")

    def variable(self, name: Name, depth: int) -> Name | nodes.Element:
        """variable: varName ('[' expression ']')?"""
        self.mentions.variables.append(name)
        if not self.accept("["):
            return name
        subscript = self.expression(depth + 1)
        self.expect("]")
        return nodes.Element(name, subscript, name.span)

    def call(self, first: Name, depth: int) -> Call:
        """subroutineCall: ((className | varName) '.')? subroutineName '(' expressionList ')'"""
        receiver, name = (first, self.name("a subroutine's name")) if self.accept(".") else (None, first)
        self.expect("(")
        arguments = [] if self.texts[self.at] == ")" else [self.expression(depth + 1)]
        while self.accept(","):
            arguments.append(self.expression(depth + 1))
        self.expect(")")
        call = Call(receiver, name.text, tuple(arguments), name.span)
        self.mentions.calls.append(call)
        return call
