"""The VM language as data."""

from typing import NamedTuple

from n2t_shared.source import Source, Span

UNARY = ("neg", "not")
BINARY = ("add", "sub", "and", "or")
COMPARISONS = ("eq", "gt", "lt")
SEGMENTS = ("argument", "local", "static", "constant", "this", "that", "pointer", "temp")


class Command(NamedTuple):
    op: str  # the first word: push, add, if-goto, ...
    name: str  # the segment, label or function; else empty
    number: int  # the index, or the count of locals or arguments; else 0
    span: Span


class Function(NamedTuple):
    """A `function` command and all up to the next. Commands before a file's first function have no name."""

    name: str
    commands: list[Command]

    @property
    def local_count(self) -> int:
        return self.commands[0].number if self.name else 0


class VMFile(NamedTuple):
    source: Source
    functions: list[Function]
    supplied: bool = False  # an OS class of ours, not the user's file

    @property
    def name(self) -> str:
        return self.source.stem


class Program(NamedTuple):
    files: list[VMFile]  # the user's, by name; then those supplied
    functions: dict[str, Function]
    boots: bool  # it starts at Sys.init, not at its first command
    reachable: set[str]  # the functions that calls from the start can lead to; all, if it does not boot


def class_of(function_name: str) -> str:
    return function_name.partition(".")[0]
