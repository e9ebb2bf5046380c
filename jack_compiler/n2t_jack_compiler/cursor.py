"""The parser's place in the tokens: taking what is expected, and finding its feet after an error."""

import sys
from collections.abc import Container

from n2t_jack_compiler.nodes import Name
from n2t_jack_compiler.tokenizer import IDENTIFIER, Tokens
from n2t_shared.diagnostics import Diagnostic, Report, SourceError
from n2t_shared.source import Span

DEEPEST_NESTING = 10_000  # of brackets, blocks and unary operators together
_FRAMES_PER_LEVEL = 6  # the most that any pass over the tree needs


class Derailed(Exception):
    """A syntax error has been reported, and the rule that met it cannot go on."""


class Cursor:
    def __init__(self, tokens: Tokens, report: Report) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), DEEPEST_NESTING * _FRAMES_PER_LEVEL + 1000))
        self.tokens = tokens
        self.texts, self.spans, self.kinds = tokens
        self.report = report
        self.at = 0
        self.fault_count = 0
        self.last_fault_at = -1

    def take(self) -> Span:
        self.at += 1
        return self.spans[self.at - 1]

    def accept(self, text: str) -> bool:
        if self.texts[self.at] != text:
            return False
        self.at += 1
        return True

    def expect(self, text: str) -> None:
        if self.texts[self.at] != text:
            raise self.expected(f"'{text}'")
        self.at += 1

    def name(self, what: str) -> Name:
        at = self.at
        if self.kinds[self.texts[at]] != IDENTIFIER:
            raise self.expected(what)
        self.at = at + 1
        return Name(self.texts[at], self.spans[at])

    def expected(self, what: str) -> Derailed:
        from n2t_jack_compiler.syntax_errors import explain

        self.fault(explain(what, self.tokens, self.at))
        return Derailed()

    def fault(self, diagnostic: Diagnostic) -> None:
        """Report a syntax error, unless the parser has not moved since the last."""
        if self.at > self.last_fault_at:
            self.report.extend([diagnostic])
        self.last_fault_at = self.at
        self.fault_count += 1

    def skip_to(self, stops: Container[str]) -> None:
        """Pass over what an error made unreadable. Whatever stops this is no new error."""
        while (text := self.texts[self.at]) and text not in stops:
            self.at += 1
        if not text:
            self.last_fault_at = self.at

    def too_deep(self) -> SourceError:
        message = f"this is nested more than {DEEPEST_NESTING:,} deep"
        return SourceError(message, self.spans[self.at], "move a part into a variable or a subroutine")
