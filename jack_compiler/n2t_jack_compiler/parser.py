"""The grammar of a class, a method for each rule. The parser reports every syntax error that it can find."""

from n2t_jack_compiler.cursor import Derailed
from n2t_jack_compiler.nodes import Block, Class, Declaration, Name, Subroutine, no_mentions
from n2t_jack_compiler.statement_parser import StatementParser
from n2t_jack_compiler.tokenizer import (
    CLASS_VARIABLE_KINDS,
    MEMBER_KEYWORDS,
    STATEMENT_KEYWORDS,
    SUBROUTINE_KINDS,
    Tokens,
)
from n2t_shared.diagnostics import Report


def parse(tokens: Tokens, report: Report) -> Class:
    """After a syntax error the tree holds what could be read, so that the rest can still be checked."""
    return ClassParser(tokens, report).class_()


class ClassParser(StatementParser):
    def class_(self) -> Class:
        """class: 'class' className '{' classVarDec* subroutineDec* '}'"""
        name = self.class_header()
        opening, closing = max(self.at - 1, 0), self.last_brace()
        self.member_start = self.at
        variables: list[Declaration] = []
        subroutines: list[Subroutine] = []
        while (text := self.texts[self.at]) and (text != "}" or self.at < closing):
            if text in CLASS_VARIABLE_KINDS:
                if subroutines:
                    self.complain(f"'{text}' comes after a subroutine", "move it to the top of the class")
                self.declaration(text, variables)
            elif text in SUBROUTINE_KINDS:
                subroutines += self.subroutine()
            else:
                self.stray_member(subroutines, closing)
        if not self.accept("}"):
            self.unclosed(opening)
            _distrust_last(subroutines)
        self.end_of_file()
        maybe_declared = frozenset(self.maybe_declared)
        return Class(name.text, tuple(variables), tuple(subroutines), maybe_declared, name.span)

    def class_header(self) -> Name:
        try:
            self.expect("class")
            name = self.name("the class's name")
            self.expect("{")
        except Derailed:
            self.skip_to(MEMBER_KEYWORDS | {"{"})
            self.accept("{")
            name = Name(self.spans[0].source.stem, self.spans[0])
        return name

    def last_brace(self) -> int:
        """Where the class should end: at the last closing brace before any second class."""
        end = len(self.texts)
        if self.texts.count("class") > 1:
            starts = (at for at in range(self.at, end) if self.texts[at - 1 : at + 1] == ["}", "class"])
            end = next(starts, end)
        return next((at for at in reversed(range(end)) if self.texts[at] == "}"), end)

    def subroutine(self) -> list[Subroutine]:
        """subroutineDec: kind ('void' | type) subroutineName '(' parameterList ')' subroutineBody

        The list is empty if the heading cannot be read.
        """
        start = self.member_start = self.at
        kind = self.texts[start]
        try:
            self.take()
            return_type = Name("void", self.take()) if self.texts[self.at] == "void" else self.type()
            name = self.subroutine_name()
            self.expect("(")
            parameters = self.parameter_list()
            self.expect(")")
            if self.texts[self.at] not in STATEMENT_KEYWORDS | {"{", "var"}:
                raise self.expected("'{'")
        except Derailed:
            self.skip_member(start)
            return []
        variables, body = self.subroutine_body()
        intact = self.last_loss_at <= start
        return [
            Subroutine(
                kind, return_type, name.text, parameters, variables, body, self.mentions, intact, name.span
            )
        ]

    def subroutine_name(self) -> Name:
        return self.name("the subroutine's name")

    def parameter_list(self) -> tuple[Declaration, ...]:
        """parameterList: (type varName (',' type varName)*)?"""
        parameters: list[Declaration] = []
        while self.accept(",") if parameters else self.texts[self.at] not in (")", "{"):
            declared_type = self.type()
            name = self.name("a parameter's name")
            parameters.append(Declaration("argument", declared_type, (name,), declared_type.span))
        return tuple(parameters)

    def subroutine_body(self) -> tuple[tuple[Declaration, ...], Block]:
        """subroutineBody: '{' varDec* statements '}'"""
        if not self.accept("{"):
            self.expected("'{'")
            self.claim_spare("}")
        opening = self.at - 1
        self.mentions = no_mentions()
        variables: list[Declaration] = []
        while self.texts[self.at] == "var":
            self.declaration("var", variables)
        return tuple(variables), self.statements(opening, 0)

    def stray_member(self, subroutines: list[Subroutine], closing: int) -> None:
        start = self.at
        text = self.texts[start]
        if text in STATEMENT_KEYWORDS or text in ("}", "else"):
            if text == "}":
                self.complain(
                    "this '}' ends the class, but more follows", "remove it, or add the '{' that it closes"
                )
            else:
                hint = "there may be a '}' too many, or a '{' too few, above it" if subroutines else None
                self.complain(f"'{text}' is outside any subroutine", hint)
            _distrust_last(subroutines)
            self.skip_to(MEMBER_KEYWORDS)
            self.at = min(self.at, max(closing, start + 1))
            return
        if text == "{" and start == self.last_loss_at:  # of a heading taken for a static variable
            self.subroutine_body()
            return
        if text == "var":
            self.complain("'var' is outside any subroutine", "a class's variables are 'field' or 'static'")
        else:
            self.expected("a declaration")
        if self.texts[start + 1] in SUBROUTINE_KINDS:
            self.at += 1
        else:
            self.skip_member(start)

    def skip_member(self, start: int) -> None:
        """Pass over a broken heading. Its body is still read, for the errors that it holds."""
        self.skip_construct(start)
        self.excuse_names(start)
        if self.texts[self.at] in STATEMENT_KEYWORDS | {"{", "var"} and self.texts[self.at - 1] != ";":
            self.last_fault_at = self.at
            self.subroutine_body()

    def end_of_file(self) -> None:
        text = self.texts[self.at]
        if text.startswith("/*"):
            from n2t_jack_compiler.syntax_errors import unclosed_comment

            self.report.extend([unclosed_comment(self.spans[self.at])._replace(severity="warning")])
        elif text == "class":
            self.complain("a file holds only one class", "move this one to a file of its own name")
        elif text:
            self.expected("nothing after the class's last '}'")


def _distrust_last(subroutines: list[Subroutine]) -> None:
    """With a brace too many or too few, the subroutine before may have ended in the wrong place."""
    if subroutines:
        subroutines[-1] = subroutines[-1]._replace(intact=False)
