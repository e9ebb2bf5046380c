"""The parser's place in the tokens: taking what is expected, and finding its feet after an error."""

import re
from collections.abc import Container

from n2t_jack_compiler.nodes import Name
from n2t_jack_compiler.tokenizer import (
    IDENTIFIER,
    MEMBER_KEYWORDS,
    STATEMENT_KEYWORDS,
    SUBROUTINE_KINDS,
    Tokens,
)
from n2t_shared.diagnostics import Diagnostic, Report, SourceError
from n2t_shared.display import MOST_DIAGNOSTICS
from n2t_shared.source import Span

DEEPEST_NESTING = 10_000  # of brackets, blocks and unary operators together
LEADING_KEYWORDS = STATEMENT_KEYWORDS | MEMBER_KEYWORDS | {"var"}
_BRACE_SIGNS = {"{": -1, "}": 1}
_BEFORE_A_LIST = ("=", ",", "(", "]", "return")  # braces after these hold no statements, as in {1, 2}


class Derailed(Exception):
    """A syntax error has been reported, and the rule that met it cannot go on."""


class Cursor:
    closers_at_end = 1  # the class's own '}'
    whole = "the file"  # what messages call all that is being read

    def __init__(self, tokens: Tokens, report: Report) -> None:
        self.tokens = tokens
        self.texts, self.spans, self.kinds = tokens
        self.report = report
        self.at = 0
        self.last_fault_at = -1
        self.last_loss_at = -1  # where an error last cost the tree a part of the source
        self.maybe_declared: set[str] = set()
        self.member_start = 0
        self._spare_closers: dict[int, int] = {}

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

    def semicolon(self) -> None:
        """Where it is plain that the semicolon was only forgotten, go on as if it were there."""
        text = self.texts[self.at]
        if text == ";":
            self.at += 1
            return
        derailed = self.expected("';'")
        if text not in LEADING_KEYWORDS and (text != "}" or self.has_spare("}")):
            raise derailed

    def expected(self, what: str) -> Derailed:
        from n2t_jack_compiler.syntax_errors import explain

        self.fault(explain(what, self.tokens, self.at, self.whole))
        return Derailed()

    def complain(self, message: str, hint: str | None = None) -> None:
        self.fault(Diagnostic(message, self.spans[self.at], hint))

    def unclosed(self, opening: int) -> None:
        """Report that a brace is missing, at or after the one with this index."""
        from n2t_jack_compiler.syntax_errors import unclosed_brace

        if self.at > self.last_fault_at:
            self.fault(unclosed_brace(self.tokens, opening, self.at, self.whole))
        self.last_loss_at = self.at

    def fault(self, diagnostic: Diagnostic) -> None:
        """Report a syntax error, unless the parser has not moved since the last."""
        if self.at > self.last_fault_at:
            self.report.extend([diagnostic])
        self.last_fault_at = self.at
        if self.report.error_count >= MOST_DIAGNOSTICS - 1:
            raise SourceError(f"too many errors; the rest of {self.spans[0].source.path} was not read")

    def too_deep(self) -> SourceError:
        message = f"this is nested more than {DEEPEST_NESTING:,} deep"
        return SourceError(message, self.spans[self.at], "move a part into a variable or a subroutine")

    def has_spare(self, brace: str) -> bool:
        """Whether this subroutine has such a brace without a partner, which tells what an error means."""
        start = self.member_start
        if start not in self._spare_closers:
            following = (at for at in range(start + 1, len(self.texts)) if self.texts[at] in SUBROUTINE_KINDS)
            end = next(following, None)
            texts = self.texts[start:end]
            self._spare_closers[start] = (
                texts.count("}") - texts.count("{") - (end is None) * self.closers_at_end
            )
        return self._spare_closers[start] * _BRACE_SIGNS.get(brace, 0) > 0

    def claim_spare(self, brace: str) -> bool:
        """A spare brace explains only one error."""
        if spare := self.has_spare(brace):
            self._spare_closers[self.member_start] -= _BRACE_SIGNS[brace]
        return spare

    def skip_to(self, stops: Container[str]) -> None:
        while (text := self.texts[self.at]) and text not in stops:
            self.at += 1
        self._lost()

    def skip_construct(self, start: int) -> None:
        """Pass over the rest of a broken statement or declaration, as far as its block if it has one."""
        if self.claim_spare(self.texts[self.at]):
            self.at += 1
        self.at = max(self.at, start + 1)
        open_lists = 0
        while text := self.texts[self.at]:
            fresh_line, ended = self.tokens.starts_line(self.at), self.texts[self.at - 1] == ";"
            if (fresh_line and ended) or (text in LEADING_KEYWORDS and (fresh_line or ended)):
                break
            if text == "{" and (open_lists or self.texts[self.at - 1] in _BEFORE_A_LIST):
                open_lists += 1
            elif text == "}" and open_lists:
                open_lists -= 1
            elif text in ("{", "}"):
                break
            self.at += 1
        self._lost()

    def excuse_names(self, start: int) -> None:
        """The tokens from `start` may have declared any of their words, so a use of one is no new error."""
        self.maybe_declared.update(re.findall(r"\w+", " ".join(self.texts[start : self.at])))

    def _lost(self) -> None:
        self.last_loss_at = self.at
        if not self.texts[self.at]:
            self.last_fault_at = self.at  # what the file now lacks was lost with the same error
