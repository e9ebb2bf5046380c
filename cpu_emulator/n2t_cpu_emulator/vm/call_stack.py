"""Reads the calls in progress from the frames in RAM."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from n2t_cpu_emulator.vm.layout import Layout, Scope
from n2t_shared.hack import ARG, FRAME_SIZE, HEAP, LCL, STACK
from n2t_shared.source import Span
from n2t_shared.source_map import SourceMaps

MOST_LINES = 20


class Call(NamedTuple):
    scope: Scope
    span: Span  # the command that it has come to
    arguments: int  # their address


def calls_in_progress(layout: Layout, memory: memoryview, pc: int) -> Iterator[Call]:
    """The innermost first. A damaged frame ends the list."""
    frame, arguments = memory[LCL], memory[ARG]
    pc = layout.before(pc) if pc >= layout.end else pc
    while pc >= 0:
        scope = layout.scope(pc)
        yield Call(scope, layout.commands[pc].span, arguments)
        if not STACK + FRAME_SIZE <= frame < HEAP or not 0 < memory[frame - FRAME_SIZE] < layout.pc_count:
            return
        pc = layout.before(memory[frame - FRAME_SIZE])
        if layout.commands[pc][:2] != ("call", scope.function.name) or memory[frame - 4] >= frame:
            return
        frame, arguments = memory[frame - 4], memory[frame - 3]


def describe(calls: list[Call]) -> list[str]:
    """A line for each call, with its Jack line where a map gives one. Recursion is folded."""
    maps = SourceMaps()
    lines = []
    for (name, span, supplied), alike in groupby(
        (c.scope.function.name, c.span, c.scope.file.supplied) for c in calls
    ):
        jack = None if supplied else maps.origin(span)
        place = "the OS" if supplied else f"{jack.place}: {jack.text}" if jack else span.place
        times = len(list(alike))
        lines.append(
            f"in {name or 'the top level'} ({place})" + (f", {times} calls deep" if times > 1 else "")
        )
    if len(lines) > MOST_LINES:
        lines[MOST_LINES - 6 : -5] = [f"... {len(lines) - MOST_LINES + 1} more ..."]
    return lines
