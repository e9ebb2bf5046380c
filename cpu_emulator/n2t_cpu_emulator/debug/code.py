"""A loaded program as the user wrote it: each pc's place in assembly, VM code and Jack."""

import os
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any

from n2t_cpu_emulator.debug.assembly import assembly_of
from n2t_cpu_emulator.debug.jack import JackClass, Subroutine
from n2t_cpu_emulator.emulator import Emulator
from n2t_cpu_emulator.engine.instruction_set import InstructionSet
from n2t_cpu_emulator.hack.emulator import CPUEmulator
from n2t_cpu_emulator.hack.instructions import JMP, JUMP_BITS, HackProgram
from n2t_cpu_emulator.vm.call_stack import Call, frames_in
from n2t_cpu_emulator.vm.emulator import VMEmulator
from n2t_cpu_emulator.vm.instructions import VMProgram
from n2t_cpu_emulator.vm.layout import Layout, VMPlace, static_indexes
from n2t_shared.diagnostics import Report
from n2t_shared.hack import SIGN_BIT
from n2t_shared.rom import Rom
from n2t_shared.source import Source, Span
from n2t_shared.source_map import SourceMaps, map_of
from n2t_shared.vm.commands import VMFile
from n2t_shared.vm.linker import supplied_class
from n2t_shared.vm.parser import parse
from n2t_shared.vm.symbols import escaped, static_symbol

JACK, VM, ASM = "jack", "vm", "asm"
TOP_LEVEL = "(top level)"
LONGEST_ROUTINE = 200  # instructions of a translator's shared call or return


class Code:
    program: InstructionSet[Any]
    size: int
    vm: list[VMPlace | None]  # by pc
    files: list[VMFile]
    labels: dict[str, int]
    entries: dict[str, int]  # the functions' first pcs
    return_sites: frozenset[int]  # where a call may come back to
    statics: dict[tuple[str, int], int]  # by file and index, the addresses of those that exist
    has_frames = True  # wherever a pc has a VM command, the pointers and the frames are the book's
    is_optimised = False

    def __init__(self) -> None:
        self.maps = SourceMaps()
        self.asm: list[Span] = []
        self.variables: dict[str, int] = {}

    @cached_property
    def classes(self) -> dict[str, JackClass]:
        return {file.name: JackClass(file, self.maps) for file in self.files}

    @cached_property
    def levels(self) -> list[str]:
        has_jack = any(jack.statements for jack in self.classes.values())
        has = {JACK: has_jack, VM: self.files or not self.asm, ASM: self.asm}
        return [level for level in (JACK, VM, ASM) if has[level]]

    def vm_place(self, pc: int) -> VMPlace | None:
        return self.vm[pc] if pc < len(self.vm) else None

    def subroutine(self, place: VMPlace) -> Subroutine | None:
        return self.classes[place.file.name].symbols.subroutines.get(place.function.name)

    def place(self, pc: int, level: str) -> Span | None:
        if level == ASM:
            return self.asm[pc] if pc < len(self.asm) else None
        if not (place := self.vm_place(pc)):
            return None
        span = place.command.span
        return span if level == VM else self.classes[place.file.name].lines.get(span)

    def nearest_place(self, pc: int, level: str) -> Span | None:
        """At this level, or else at the first below it that has one."""
        places = (self.place(pc, lower) for lower in self.levels[self.levels.index(level) :])
        return next(filter(None, places), None)

    def starts(self, level: str) -> frozenset[int]:
        """Where the code of an instruction, a command or a statement begins."""
        return self._statements if level == JACK else self._commands if level == VM else self._instructions

    def commands_with_source(self, level: str) -> frozenset[int]:
        return self._compiled_commands if level == JACK else self._commands

    @cached_property
    def _compiled_commands(self) -> frozenset[int]:
        return frozenset(pc for pc in self._commands if self.place(pc, JACK))

    @cached_property
    def _instructions(self) -> frozenset[int]:
        return frozenset(range(self.size))

    @cached_property
    def _commands(self) -> frozenset[int]:
        pairs = enumerate(pairwise([None, *self.vm]))
        return frozenset(pc for pc, (last, at) in pairs if at and at is not last and at.command.op != "label")

    @cached_property
    def _statements(self) -> frozenset[int]:
        if self.is_optimised:  # a line's code may be anywhere, and in pieces
            lines = [None, *(self.place(pc, JACK) for pc in range(self.size))]
            targets, pairs = set(self.labels.values()), enumerate(pairwise(lines))
            return frozenset(pc for pc, (last, line) in pairs if line and (line != last or pc in targets))
        places = ((pc, self.vm[pc]) for pc in self._commands)
        return frozenset(
            pc for pc, at in places if at and at.command.span in self.classes[at.file.name].statements
        )

    @cached_property
    def sources(self) -> dict[Source, str]:
        """Each with its level."""
        jack = {line.source: JACK for each in self.classes.values() for line in each.lines.values()}
        return jack | {file.source: VM for file in self.files} | {span.source: ASM for span in self.asm[:1]}

    def function_at(self, pc: int) -> str:
        """With no map, the last function's label before it, or else the last label."""
        if place := self.vm_place(pc):
            return place.function.name or TOP_LEVEL
        starts, names = self._landmarks
        return "(the end)" if pc >= self.size else names[bisect_right(starts, pc)]

    @cached_property
    def _landmarks(self) -> tuple[list[int], list[str]]:
        labels = self.labels if self.files or not self.entries else self.entries
        return list(labels.values()), ["(the start)", *labels]

    def resolved(self, pc: int) -> int:
        """The pc of what runs next from here."""
        return pc

    def calls(self, memory: memoryview, pc: int) -> Iterator[Call]:
        """The innermost first, as far as each frame is what a call of that function would have left."""
        callee = None
        for frame in frames_in(memory, pc) if self.has_frames else ():
            place = self.vm_place(frame.pc)
            if not place or (callee is not None and place.command[:2] != ("call", callee)):
                return
            yield Call(place, frame)
            callee = place.function.name


class VMCode(Code):
    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.layout = layout
        self.program = VMProgram(layout)
        self.size, self.files = layout.end, layout.program.files
        self.vm = [*_places(self.files)]
        self.entries = {name: pc for name, pc in layout.entries.items() if name}
        self.labels = self.entries | {
            f"{scope.function.name}${name}": pc
            for scope in layout.scopes
            for name, pc in scope.labels.items()
        }
        self.return_sites = frozenset(
            layout.after(pc) for pc, c in enumerate(layout.commands) if c.op == "call"
        )
        self.statics = {
            (scope.file.name, index): scope.first_static + index
            for scope in layout.scopes
            for index in static_indexes([scope.function])
        }

    def resolved(self, pc: int) -> int:
        while pc < self.size and self.layout.commands[pc].op == "label":
            pc = self.layout.after(pc)
        return pc


class HackCode(Code):
    def __init__(self, rom: Rom) -> None:
        super().__init__()
        self.words, self.size = rom.words, len(rom.words)
        self.program = HackProgram(rom.words)
        self.asm, self.labels, self.variables, used, self.is_disassembled = assembly_of(rom, self.maps)
        origins = [self.maps.origin(span) for span in self.asm]
        sources = dict.fromkeys(span.source for span in origins if span)
        self.files = [*map(vm_file, sources)]
        by_line = {(place.file.source, place.command.span.line): place for place in _places(self.files)}
        self.vm = [span and by_line.get((span.source, span.line)) for span in origins]
        self.has_frames = bool(self.files) and map_of(self.asm[0].source).get("standard_mapping") is True
        self.is_optimised = bool(self.files) and not self.has_frames
        self.entries = self._entries(has_calls="LCL" in used)
        self.return_sites = _return_sites(self.words)
        self.statics = {
            (file.name, index): self.variables[symbol]
            for file in (self.files if self.has_frames else ())
            for index in static_indexes(file.functions)
            if (symbol := static_symbol(file.name, index)) in self.variables
        }

    def _entries(self, has_calls: bool) -> dict[str, int]:
        """With no map, a function is known by the book's form of its label: Class.name."""
        if self.files:
            names = (function.name for file in self.files for function in file.functions)
            return {name: self.labels[escaped(name)] for name in names if escaped(name) in self.labels}
        found: dict[int, str] = {}
        function = ""
        for name, pc in self.labels.items() if has_calls else ():
            owner, _, own = name.partition(".")
            is_inner = bool(function) and name.endswith(function)  # such as LOOP_Main.main
            if owner and own.isidentifier() and "$" not in name and not is_inner:
                found[pc] = function = name
        return {name: pc for pc, name in found.items()}


def code_of(emulator: Emulator) -> Code:
    if isinstance(emulator, VMEmulator):
        return VMCode(emulator.layout)
    assert isinstance(emulator, CPUEmulator)
    return HackCode(emulator.rom)


def loaded_in(emulator: Emulator) -> object:
    """What its code is made from. It is another object after each load, and after a change to ROM."""
    return emulator.rom if isinstance(emulator, CPUEmulator) else getattr(emulator, "layout", None)


def vm_file(source: Source) -> VMFile:
    """One that a map names."""
    is_ours = os.path.realpath(source.path) == os.path.realpath(supplied_class(source.stem))
    return parse(source, Report())._replace(supplied=is_ours)


def _return_sites(words: list[int]) -> frozenset[int]:
    """A call puts its return address in A for an instruction that does not jump, and ends in a jump."""
    taken = {word for word, then in pairwise(words) if word < SIGN_BIT <= then and not then & JUMP_BITS}
    after_jumps = (pc for pc, word in enumerate(words, 1) if word & SIGN_BIT and word & JUMP_BITS == JMP)
    return frozenset(taken.intersection(after_jumps))


def _places(files: Iterable[VMFile]) -> Iterator[VMPlace]:
    for file in files:
        for function in file.functions:
            yield from (VMPlace(file, function, number) for number in range(len(function.commands)))
