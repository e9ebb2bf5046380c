"""The grammar of statements and variable declarations, a method for each rule."""

from n2t_jack_compiler.cursor import DEEPEST_NESTING, LEADING_KEYWORDS, Derailed
from n2t_jack_compiler.expression_parser import ExpressionParser
from n2t_jack_compiler.nodes import (
    Block,
    Declaration,
    Do,
    Expression,
    If,
    Let,
    Name,
    Return,
    Statement,
    While,
)
from n2t_jack_compiler.tokenizer import (
    CLASS_VARIABLE_KINDS,
    IDENTIFIER,
    PRIMITIVE_TYPES,
    STATEMENT_KEYWORDS,
    SUBROUTINE_KINDS,
)


class StatementParser(ExpressionParser):
    def declaration(self, kind: str, declarations: list[Declaration]) -> None:
        """classVarDec, varDec: ('static' | 'field' | 'var') type varName (',' varName)* ';'"""
        start = self.at
        try:
            span = self.take()
            declared_type = self.type()
            names = [self.name("a variable's name")]
            while self.accept(","):
                names.append(self.name("a variable's name"))
            if self.kinds[self.texts[self.at]] == IDENTIFIER and not self.tokens.starts_line(self.at):
                raise self.expected("',' or ';'")
            self.semicolon()
            declarations.append(Declaration(kind, declared_type, tuple(names), span))
        except Derailed:
            self.skip_construct(start)
            self.excuse_names(start)

    def type(self) -> Name:
        """type: 'int' | 'char' | 'boolean' | className"""
        text = self.texts[self.at]
        return Name(text, self.take()) if text in PRIMITIVE_TYPES else self.name("a type")

    def block(self, depth: int) -> Block:
        """block: '{' statements '}'"""
        if depth >= DEEPEST_NESTING:
            raise self.too_deep()
        if self.accept("{"):
            return self.statements(self.at - 1, depth + 1)
        text = self.texts[self.at]
        if text == "if" and self.texts[self.at - 1] == "else":
            self.complain("Jack has no 'else if'", "write else { if (...) { ... } }")
        elif text not in STATEMENT_KEYWORDS and text != "}":
            raise self.expected("'{'")
        else:
            self.expected("'{'")
        self.last_loss_at = self.at
        if self.claim_spare("}"):
            return self.statements(self.at - 1, depth + 1)
        only = self.statement(depth + 1) if text != "}" else None
        return Block((only,) if only else (), self.spans[self.at])

    def statements(self, opening: int, depth: int) -> Block:
        """statements: statement*, and the brace that closes the one at `opening`"""
        statements: list[Statement] = []
        while (text := self.texts[self.at]) != "}":
            if not text or text in SUBROUTINE_KINDS or (text == "else" and self.claim_spare("{")):
                self.unclosed(opening)
                return Block(tuple(statements), self.spans[self.at])
            if statement := self.statement(depth):
                statements.append(statement)
        return Block(tuple(statements), self.take())

    def statement(self, depth: int) -> Statement | None:
        """statement: letStatement | ifStatement | whileStatement | doStatement | returnStatement"""
        start = self.at
        text = self.texts[start]
        try:
            if text == "let":
                return self.let(depth)
            if text == "do":
                return self.do(depth)
            if text == "if":
                return self.if_(depth)
            if text == "return":
                return self.return_(depth)
            if text == "while":
                return self.while_(depth)
            self.misplaced_declaration()
        except Derailed:
            self.skip_statement(start, depth)
        return None

    def let(self, depth: int) -> Let:
        """letStatement: 'let' variable '=' expression ';'"""
        span = self.take()
        name = self.name("a variable's name")
        if self.texts[self.at] in (".", "("):
            raise self.expected("'='")  # before the name is taken for a variable's
        target = self.variable(name, depth)
        self.expect("=")
        value = self.expression(depth)
        self.semicolon()
        statement = Let(target, value, span)
        self.mentions.lets.append(statement)
        return statement

    def if_(self, depth: int) -> If:
        """ifStatement: 'if' condition block ('else' block)?"""
        span = self.take()
        condition, then = self.condition(depth), self.block(depth)
        return If(condition, then, self.block(depth) if self.accept("else") else None, span)

    def while_(self, depth: int) -> While:
        """whileStatement: 'while' condition block"""
        span = self.take()
        return While(self.condition(depth), self.block(depth), span)

    def condition(self, depth: int) -> Expression:
        """condition: '(' expression ')'"""
        self.expect("(")
        condition = self.expression(depth)
        self.expect(")")
        return condition

    def do(self, depth: int) -> Do:
        """doStatement: 'do' subroutineCall ';'"""
        span = self.take()
        call = self.call(self.name("a subroutine call"), depth)
        self.semicolon()
        return Do(call, span)

    def return_(self, depth: int) -> Return:
        """returnStatement: 'return' expression? ';'"""
        span = self.take()
        text = self.texts[self.at]
        bare = text in (";", "}") or (text in LEADING_KEYWORDS and self.tokens.starts_line(self.at))
        value = None if bare else self.expression(depth)
        self.semicolon()
        return Return(value, span)

    def misplaced_declaration(self) -> None:
        text = self.texts[self.at]
        if text == "var":
            self.complain("'var' comes after a statement", "declare variables at the top of the subroutine")
        elif text in CLASS_VARIABLE_KINDS:
            self.complain(f"'{text}' is inside a subroutine", "use 'var', or move it to the top of the class")
        else:
            raise self.expected("a statement")
        start = self.at
        self.declaration("var", [])
        self.excuse_names(start)
        self.last_loss_at = self.at

    def skip_statement(self, start: int, depth: int) -> None:
        """Pass over a broken statement. Its blocks are still read, for the errors that they hold."""
        for mentioned in self.mentions:  # what it seemed to mention may be misread
            while mentioned and mentioned[-1].span.start >= self.spans[start].start:
                mentioned.pop()
        if self.texts[start] != "{" or self.has_spare("{"):
            self.skip_construct(start)
        first, second = self.texts[start : start + 2]
        names_follow = second in PRIMITIVE_TYPES or self.kinds[second] == IDENTIFIER
        if first == "for" or (first not in STATEMENT_KEYWORDS and names_follow):
            self.excuse_names(start)  # a declaration without its 'var'
        try:
            if self.texts[self.at] == "{":
                self.block(depth)
                self.last_loss_at = self.at
            if first not in ("let", "do", "return") and self.accept("else"):
                self.block(depth)
        except Derailed:
            self.skip_construct(self.at - 1)
