"""The columns of an output-list, and how they print."""

from typing import NamedTuple

from n2t_shared.diagnostics import SourceError
from n2t_shared.hack import WORD_MASK
from n2t_shared.simulation.simulator import Variable, Word
from n2t_shared.source import decimal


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
    style, sizes = text[:1], text[1:].split(".")
    is_whole = len(sizes) == 3 and all(decimal(size, 3) is not None for size in sizes)
    if not name or style not in ("B", "D", "X", "S") or not is_whole or not int(sizes[1]):
        hint = "write a name, %, one of B D X S, then left padding, width and right padding: out%D1.6.1"
        raise SourceError(f"'{word.text}' is not a column", word.span, hint)
    span = word.span and word.span._replace(end=word.span.start + len(name))
    return Word(name, span), Format(style, *map(int, sizes))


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
