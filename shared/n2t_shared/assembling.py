"""Has the Assembler, a program of its own, turn assembly into the words of a ROM."""

import os
from subprocess import Popen
lazy from tempfile import TemporaryDirectory

from n2t_shared.diagnostics import Report, SourceError
from n2t_shared.rom import read_hack
from n2t_shared.source import Span, read_source
from n2t_shared.source_map import SourceMaps
from n2t_shared.stages import ASSEMBLER, not_an_option, run_each, run_stage, start_assembler

MOST_SHARED_BYTES = 4 << 20  # a larger file could hold up a whole batch


def assemble_together(paths: list[str]) -> dict[str, list[int]]:
    """In one process. Those of which it has anything to say are left out."""
    readable = [
        path for path in paths if os.access(path, os.R_OK) and os.path.getsize(path) < MOST_SHARED_BYTES
    ]
    with TemporaryDirectory() as folder:
        outputs = {path: os.path.join(folder, f"{number}.hack") for number, path in enumerate(readable)}
        commands = [["-o", output, not_an_option(path)] for path, output in outputs.items()]
        return {
            path: read_hack(outputs[path], Report()).words
            for path, is_clean in zip(outputs, run_each(ASSEMBLER, commands), strict=False)
            if is_clean
        }


def assemble(path: str, report: Report, span: Span | None, started: Popen[str] | None) -> list[int]:
    with started or start_assembler(path) as assembler:
        words, messages = assembler.communicate()
    if assembler.returncode:
        raise SourceError(f"{path} does not assemble", span, notes=messages.splitlines())
    if messages:
        report.warning(f"the Assembler has doubts about {path}", notes=messages.splitlines())
    return [int(word, 2) for word in words.split()]


def places(path: str) -> list[Span | None]:
    """Each instruction's line. Only a message needs them, so they cost an ordinary run nothing."""
    with TemporaryDirectory() as folder:
        output = os.path.join(folder, "program.hack")
        if run_stage(ASSEMBLER, "-g", "-o", output, not_an_option(path))[0]:
            return []
        binary, source, maps = read_source(output), read_source(path), SourceMaps()
        origins = (maps.origin(binary.line_span(line + 1)) for line in range(binary.text.count("\n")))
        return [origin and Span(source, origin.start, origin.end) for origin in origins]
