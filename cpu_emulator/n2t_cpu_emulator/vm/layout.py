"""A linked program as the emulator holds it: each command at a pc, each static at an address."""

from collections.abc import Iterable
from typing import NamedTuple

from n2t_shared.diagnostics import SourceError, counted
from n2t_shared.hack import ARG, LCL, STACK, STATIC, THAT, THIS, WORD_MASK
from n2t_shared.vm.commands import Command, Function, Program, VMFile
from n2t_shared.vm.linker import BOOT

SEGMENT_POINTERS = {"local": LCL, "argument": ARG, "this": THIS, "that": THAT}


class VMPlace(NamedTuple):
    file: VMFile
    function: Function
    number: int  # of the command in its function

    @property
    def command(self) -> Command:
        return self.function.commands[self.number]


class Scope(NamedTuple):
    function: Function
    file: VMFile
    start: int
    first_static: int
    labels: dict[str, int]

    @property
    def end(self) -> int:
        return self.start + len(self.function.commands)


class Layout:
    """A pc counts commands, labels included, as the official emulator's return addresses do.

    The pc after the last command is the end. Each one after that stands for falling out of a function.
    """

    def __init__(self, program: Program) -> None:
        self.program = program
        self.commands: list[Command] = []
        self.scopes: list[Scope] = []
        self.scope_numbers: list[int] = []  # by pc
        statics = {file.source.path: static_count(file.functions) for file in program.files}
        first_static = STATIC
        for file in program.files:
            for function in file.functions:
                start = len(self.commands)
                labels = {c.name: pc for pc, c in enumerate(function.commands, start) if c.op == "label"}
                self.scope_numbers += [len(self.scopes)] * len(function.commands)
                self.scopes.append(Scope(function, file, start, first_static, labels))
                self.commands += function.commands
            first_static += statics[file.source.path]
        self.entries = {scope.function.name: scope.start for scope in self.scopes}
        self.entry = self.entries[BOOT] if program.boots else 0
        self.end = len(self.commands)
        self.scope_numbers += [len(self.scopes) - 1, *range(len(self.scopes))]
        self.pc_count = len(self.scope_numbers)
        if first_static > STACK:
            raise _too_many("static", statics, STACK - STATIC, "keep some in an object or an array instead")
        if self.pc_count > WORD_MASK:
            sizes = {
                file.source.path: sum(len(f.commands) + 1 for f in file.functions) for file in program.files
            }
            raise _too_many("command", sizes, WORD_MASK - 1, "a return address has to fit in one word")

    def scope(self, pc: int) -> Scope:
        return self.scopes[self.scope_numbers[pc]]

    def place(self, pc: int) -> VMPlace:
        scope = self.scope(pc)
        return VMPlace(scope.file, scope.function, pc - scope.start)

    def after(self, pc: int) -> int:
        """Where a command that does not jump leads."""
        number = self.scope_numbers[pc]
        scope = self.scopes[number]
        if pc + 1 < scope.end:
            return pc + 1
        is_last = number + 1 == len(self.scopes) or self.scopes[number + 1].file.supplied
        if is_last and not self.program.boots:
            return self.end
        return self.end + 1 + number if scope.function.name else pc + 1

    def before(self, pc: int) -> int:
        """The command that falls through to a pc."""
        return self.scope(pc).end - 1 if pc > self.end else pc - 1


def static_indexes(functions: Iterable[Function]) -> set[int]:
    commands = (command for function in functions for command in function.commands)
    return {c.number for c in commands if c.name == "static" and c.op in ("push", "pop")}


def static_count(functions: Iterable[Function]) -> int:
    return 1 + max(static_indexes(functions), default=-1)


def _too_many(noun: str, by_file: dict[str, int], room: int, hint: str) -> SourceError:
    total = sum(by_file.values())
    largest = sorted(by_file.items(), key=lambda item: -item[1])[:5]
    claim = f"the program has {counted(total, noun)}, {total - room:,} more than there is room for"
    return SourceError(claim, None, hint, (f"{count:6,} in {path}" for path, count in largest if count))
