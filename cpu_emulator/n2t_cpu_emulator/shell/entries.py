"""Cuts typed text into entries. Only brackets and first words count here; the grammar is the compiler's."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

COMMAND_MARK = ":"
BLOCK_WORDS = frozenset(("class", "constructor", "function", "method", "if", "else", "while"))
STATEMENT_WORDS = frozenset(("var", "static", "field", "let", "do", "return"))
TYPE_WORDS = frozenset(("int", "char", "boolean", "void"))
CONSTANT_WORDS = frozenset(("true", "false", "null", "this"))
_NO_TOKENS = ("comment", "open_comment", "space")
_UNFINISHED = frozenset("+-*/&|<>=~,.")

_PIECE = re.compile(
    r"""(?P<comment>//.*|/\*.*?\*/)|(?P<open_comment>/\*.*)|(?P<string>"(?:(?:[^"\\]|\\.)*+"|[^"]*"?))
    |(?P<number>[0-9]+)|(?P<word>\w+)|(?P<space>\s+)|(?P<symbol>.)""",
    re.VERBOSE,
)


class Entry(NamedTuple):
    text: str
    line: int  # its first


def pieces(line: str, in_comment: bool) -> Iterator[tuple[str, str]]:
    """The kind and the text of each. The last is an open_comment if that goes on in the next line."""
    start = 0
    if in_comment:
        if "*/" not in line:
            yield "open_comment", line
            return
        start = line.index("*/") + 2
        yield "comment", line[:start]
    for match in _PIECE.finditer(line, start):
        yield match.lastgroup or "", match[0]


class Draft:
    """An entry as far as it has been typed."""

    def __init__(self, text: str | None = None) -> None:
        self.lines: list[str] = []
        self.in_comment = False
        self.braces = self.brackets = 0  # how many are open
        self.leader = self.last = ""  # the first word of the outermost statement, and the last of all
        for line in [] if text is None else text.split("\n"):
            self.add(line)

    def add(self, line: str) -> None:
        self.lines.append(line)
        for kind, text in pieces(line, self.in_comment):
            self.in_comment = kind == "open_comment"
            if kind in _NO_TOKENS:
                continue
            if self.braces <= 0 and self.last in ("", ";", "}"):
                self.leader = text
            self.braces += (text == "{") - (text == "}")
            self.brackets = 0 if text in "{};" else self.brackets + (text in "([") - (text in ")]")
            self.last = text

    @property
    def is_open(self) -> bool:
        """Whether whatever comes next must be a part of it."""
        return self.in_comment or self.braces > 0

    @property
    def is_complete(self) -> bool:
        if self.is_open:
            return False
        if self.last in ("", ";", "}") or not self.lines[-1].strip():
            return True
        breaks_off = self.leader in STATEMENT_WORDS and self.last in _UNFINISHED
        return not (self.brackets > 0 or self.leader in BLOCK_WORDS or breaks_off)

    @property
    def may_take_else(self) -> bool:
        return self.leader == "if" and self.last == "}"

    def is_ended_by(self, line: str) -> bool:
        """An entry with a bracket too few must not swallow all those that follow."""
        if is_command(line) and not self.in_comment:
            return True
        tokens = (text for kind, text in pieces(line, in_comment=False) if kind not in _NO_TOKENS)
        first = next(tokens, "")
        if self.is_open or not first:
            return False
        return first != "else" if self.may_take_else else first in (BLOCK_WORDS | STATEMENT_WORDS) - {"if"}


def is_command(text: str) -> bool:
    return text.lstrip().startswith(COMMAND_MARK)


def entries(lines: Iterable[str]) -> Iterator[Entry]:
    """Each as soon as it is known to be whole."""
    draft, first = Draft(), 1
    for number, line in enumerate(lines, 1):
        if draft.last and draft.is_ended_by(line):
            yield Entry("\n".join(draft.lines), first)
            draft, first = Draft(), number
        if is_command(line) and not draft.in_comment:
            yield Entry(line, number)
        else:
            draft.add(line)
            if not draft.is_complete or draft.may_take_else:
                continue
            if draft.last:
                yield Entry("\n".join(draft.lines), first)
        draft, first = Draft(), number + 1
    if draft.last or draft.in_comment:
        yield Entry("\n".join(draft.lines), first)
