"""An .hdl file as it is written."""

from typing import NamedTuple

from n2t_shared.source import Span

WIDEST_BUS = 16


class Name(NamedTuple):
    text: str
    span: Span


class Declaration(NamedTuple):
    name: str
    width: int
    span: Span


class Bus(NamedTuple):
    """A pin, or its bits first to last."""

    name: str
    bits: tuple[int, int] | None
    span: Span


class PartStatement(NamedTuple):
    name: Name
    connections: list[tuple[Bus, Bus]]  # the part's pin, and what it is connected to


class Definition(NamedTuple):
    name: Name
    inputs: list[Declaration]
    outputs: list[Declaration]
    parts: list[PartStatement]
    builtin: Name | None
    clocked: list[Name]
    unparsed: set[str]  # the words of faulty statements, about which nothing can be said
