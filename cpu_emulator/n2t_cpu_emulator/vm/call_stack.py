"""The book's call frames in RAM: laying the first, and reading the calls in progress from them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from n2t_cpu_emulator.vm.instructions import SAVED_POINTERS
from n2t_cpu_emulator.vm.layout import Layout, VMPlace
from n2t_shared.hack import ARG, FRAME_SIZE, HEAP, LCL, SP, STACK
from n2t_shared.source_map import SourceMaps

ERROR_FUNCTION, HALT_FUNCTION = "Sys.error", "Sys.halt"
FIRST_LINES, LAST_LINES = 14, 5  # that are kept of a long list of calls


class Frame(NamedTuple):
    """A call in progress, in VM code or in its translation."""

    pc: int  # a caller's is the one before its return address
    pointers: tuple[int, ...]  # where its LCL, ARG, THIS and THAT are kept
    lcl: int
    arg: int


class Call(NamedTuple):
    place: VMPlace  # the command that it has come to
    frame: Frame


def lay_first_frame(memory: memoryview, return_address: int, arguments: Sequence[int] = ()) -> None:
    """Make the stack what a call would leave on an empty one."""
    stack = [*arguments, return_address, *(0 for _ in SAVED_POINTERS)]
    for address, word in enumerate(stack, STACK):
        memory[address] = word
    memory[ARG] = STACK
    memory[LCL] = memory[SP] = STACK + len(stack)


def frames_in(memory: memoryview, pc: int) -> Iterator[Frame]:
    """The innermost first, for as long as each lies in the stack below the last.

    Whether there is a call at a caller's pc is for the owner of the code to check.
    """
    pointers: tuple[int, ...] = SAVED_POINTERS
    highest = HEAP
    while True:
        lcl, arg, _, _ = (memory[address] for address in pointers)
        yield Frame(pc, pointers, lcl, arg)
        if not STACK + FRAME_SIZE <= lcl <= highest or not (return_address := memory[lcl - FRAME_SIZE]):
            return
        pc, pointers, highest = return_address - 1, tuple(range(lcl - len(pointers), lcl)), lcl - 1


def calls_in_progress(layout: Layout, memory: memoryview, pc: int) -> Iterator[Call]:
    """The innermost first. A damaged frame ends the list."""
    callee = None
    for frame in frames_in(memory, pc if pc < layout.end else layout.before(pc)):
        if not 0 < frame.pc + 1 < layout.pc_count:
            return
        pc = layout.before(frame.pc + 1)  # a function's last call returns to a pc past the end
        if callee is not None and layout.commands[pc][:2] != ("call", callee):
            return
        yield Call(layout.place(pc), frame)
        callee = layout.scope(pc).function.name


def depth_of_sys_error(functions: Sequence[str]) -> int | None:
    """Among calls in progress, its outermost: printing one error may cause another."""
    return max((depth for depth, name in enumerate(functions) if name == ERROR_FUNCTION), default=None)


def is_ending(calls: Iterable[Call]) -> bool:
    """Whether a loop here is meant to be endless, however it is written."""
    return any(call.place.function.name in (HALT_FUNCTION, ERROR_FUNCTION) for call in calls)


def describe(calls: Iterable[VMPlace]) -> list[str]:
    """A line for each call, with its Jack line where a map gives one."""
    maps = SourceMaps()

    def description(call: VMPlace) -> str:
        span = call.command.span
        jack = None if call.file.supplied else maps.origin(span)
        place = f"{jack.place}: {jack.text}" if jack else "the OS" if call.file.supplied else span.place
        return f"{call.function.name or 'the top level'} ({place})"

    return folded(map(description, calls))


def folded(calls: Iterable[str]) -> list[str]:
    """A line for each call, but one for a whole recursion, and none for the middle of a long list."""
    lines = []
    for call, alike in groupby(calls):
        depth = len(list(alike))
        lines.append(f"in {call}" + (f", {depth} calls deep" if depth > 1 else ""))
    if (left_out := len(lines) - FIRST_LINES - LAST_LINES) > 1:
        lines[FIRST_LINES:-LAST_LINES] = [f"... {left_out} more ..."]
    return lines
