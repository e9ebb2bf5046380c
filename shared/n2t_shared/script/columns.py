"""The columns of an output-list, and how they print."""

import re

from n2t_shared.diagnostics import SourceError
from n2t_shared.hack import WORD_MASK
from n2t_shared.light_typing import NamedTuple
from n2t_shared.simulation.simulator import Variable, Word

_FORMAT = re.compile(r"([BDXS])([0-9]{1,3})\.([0-9]{1,3})\.([0-9]{1,3})")


class Format(NamedTuple):
    style: str  # B, D, X or S
    left: int
    width: int
    right: int


def parse_column(word: Word) -> tuple[Word, Format | None]:
    """column: name ('%' style left '.' width '.' right)?"""
    name, percent, text = word.text.partition("%")
    if not percent:
        return word, None
    match = _FORMAT.fullmatch(text)
    if not match or not name or not int(match[3]):
        hint = "write a name, %, one of B D X S, then left padding, width and right padding: out%D1.6.1"
        raise SourceError(f"'{word.text}' is not a column", word.span, hint)
    span = word.span and word.span._replace(end=word.span.start + len(name))
    return Word(name, span), Format(match[1], int(match[2]), int(match[3]), int(match[4]))


class Column:
    def __init__(self, name: Word, form: Format | None, variable: Variable) -> None:
        self.name = name.text
        self.get = variable.get
        is_text = isinstance(variable.get(), str)
        self.format = form or Format("S" if is_text else "B", 1, variable.width, 1)
        if is_text and self.format.style != "S":
            raise SourceError(f"'{name.text}' is text, not a number", name.span, "print it with %S")

    def header(self) -> str:
        room = sum(self.format[1:])
        name = self.name[:room]
        return (" " * ((room - len(name)) // 2) + name).ljust(room)

    def cell(self) -> str:
        style, left, width, right = self.format
        value = self.get()
        if style in "BX":
            value = format(int(value) & WORD_MASK, "016b" if style == "B" else "04x")
        text = str(value)[-width:]
        return " " * left + (text.ljust(width) if style == "S" else text.rjust(width)) + " " * right


def row(cells: list[str]) -> str:
    return f"|{'|'.join(cells)}|"
