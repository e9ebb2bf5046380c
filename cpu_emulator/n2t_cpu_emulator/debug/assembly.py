"""The assembly of a program in ROM, and its symbols."""

import os
import re
from bisect import bisect_left
from tempfile import TemporaryDirectory
from typing import NamedTuple

from n2t_shared import hack
from n2t_shared.comments import code_lines
from n2t_shared.diagnostics import Report
from n2t_shared.files import has_extension, write_whole
from n2t_shared.rom import Rom
from n2t_shared.source import Source, Span, read_source
from n2t_shared.source_map import SourceMaps
from n2t_shared.stages import ASSEMBLER, run_stage

POINTERS = {name: getattr(hack, name) for name in ("SP", "LCL", "ARG", "THIS", "THAT")}
REGISTERS = {f"R{number}": number for number in range(hack.STATIC)}
_PREDEFINED = {*POINTERS, *REGISTERS, "SCREEN", "KBD"}
_SYMBOL = re.compile(r"[@\[](?![+-]?[0-9]+\]?$)([^\]]+)")  # in @name, or in a macro's M[name]


class Assembly(NamedTuple):
    lines: list[Span]  # by pc
    labels: dict[str, int]
    variables: dict[str, int]
    used: set[str]  # every symbol of an A-instruction
    is_disassembled: bool


def assembly_of(rom: Rom, maps: SourceMaps) -> Assembly:
    lines, is_disassembled = _lines(rom, maps)
    if not lines:
        return Assembly([], {}, {}, set(), is_disassembled)
    texts = ["".join(text.split()) for text in code_lines(lines[0].source, Report())]
    numbers = [span.line for span in lines]
    labels = {
        name: bisect_left(numbers, number)
        for number, text in enumerate(texts, 1)
        if text.startswith("(")
        for name in re.findall(r"\(([^)]+)\)", text)
    }
    values: dict[str, int] = {}
    for number, word in zip(numbers, rom.words, strict=True):
        if word < hack.SIGN_BIT and (symbol := _SYMBOL.search(texts[number - 1])):
            values.setdefault(symbol[1], word)
    variables = {name: at for name, at in values.items() if name not in labels and name not in _PREDEFINED}
    return Assembly(lines, labels, variables, set(values), is_disassembled)


def _lines(rom: Rom, maps: SourceMaps) -> tuple[list[Span], bool]:
    """Each instruction's line, and whether those are a disassembly's."""
    if not rom.is_patched and len(lines := _written_lines(rom, maps)) == len(rom.words):
        return lines, False
    return _instructions(Source("disassembly", _disassembly(rom.words))), True


def _written_lines(rom: Rom, maps: SourceMaps) -> list[Span]:
    """Those that are known."""
    first = rom.place(0)
    if not first or not has_extension(first.source.path, ".hack"):
        return [*filter(None, map(rom.place, range(len(rom.words))))]
    return [*filter(None, map(maps.origin, _instructions(first.source)))] if maps.origin(first) else []


def _disassembly(words: list[int]) -> str:
    """The words themselves, if assembly cannot spell one of them."""
    binary = "".join(f"{word:016b}\n" for word in words)
    with TemporaryDirectory() as folder:
        program, output = (os.path.join(folder, name) for name in ("program.hack", "program.asm"))
        write_whole(program, binary)
        has_failed = run_stage(ASSEMBLER, "--disassemble", "-o", output, program)[0]
        return binary if has_failed else read_source(output).text


def _instructions(source: Source) -> list[Span]:
    spans = map(source.line_span, range(1, len(source.line_starts)))
    return [span for span in spans if span.text[:1] not in ("", "(")]
