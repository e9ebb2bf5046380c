"""Compiles counters into a program, so that a profile is exact and runs as machine code.

A cell has 16 bits, so a count is a low part of 15 bits, whose top bit catches the carry, and a high part.
"""

from collections.abc import Hashable
from typing import NamedTuple

from n2t_cpu_emulator.debug.code import Code
from n2t_cpu_emulator.engine.instruction_set import Flow
from n2t_cpu_emulator.engine.path import CELL_COUNT, Path
from n2t_cpu_emulator.engine.watch import Wrapped
from n2t_shared.codegen.arithmetic import constant, plus
from n2t_shared.codegen.ir import FALSE, TRUE, Value
from n2t_shared.hack import ARG, HEAP, LCL, SP

LOW_BITS = 15
TABLE = 1 << LOW_BITS
COUNT_RANGE = 1 << LOW_BITS + 16
LONGEST_BLOCK = 4096  # instructions between two carries

(
    CLOCK,
    CLOCK_HIGH,
    CURRENT,  # the number of the function that runs
    FRAME,  # its LCL
    HIGHEST_SP,
    ALLOCATED,  # words of the heap
    MOST_ALLOCATED,
    OWN,  # the first table
) = range(CELL_COUNT, CELL_COUNT + 8)
# By function. Each table of counts is followed by that of their high parts.
INCLUSIVE = OWN + 2 * TABLE
CALLS = INCLUSIVE + 2 * TABLE
DEPTH = CALLS + 2 * TABLE  # its calls in progress
# By LCL.
CALLER = DEPTH + TABLE
REQUEST = CALLER + TABLE  # the size that Memory.alloc was asked for
# By address.
BLOCK_SIZE = REQUEST + TABLE

ALLOC, DEALLOC = "memory.alloc", "memory.dealloc"  # in lower case, as the course's translator writes them

type Count = tuple[Value, Value]


class PlaceShape(NamedTuple):
    inner: Hashable
    ends_block: bool
    part: int  # that the block counts for


class CallShape(NamedTuple):
    inner: Hashable
    ends_block: bool
    function: int  # the one that begins here, or 0
    role: str  # ALLOC or DEALLOC, if it is one of those
    resumes: bool  # a call may return to here
    allocator: int  # the number of Memory.alloc, if that may be the call


class Counted[Shape: Hashable](Wrapped[Shape]):
    cell_count = BLOCK_SIZE + TABLE

    def __init__(self, code: Code) -> None:
        super().__init__(code.program)
        self.code = code
        self.registers |= {CLOCK, CLOCK_HIGH, HIGHEST_SP}

    def ends_block(self, pc: int) -> bool:
        return self.program.successors(pc) != (pc + 1,) or not pc % LONGEST_BLOCK


class CountedByPlace(Counted[PlaceShape]):
    """For code with no frames: each instruction counts for the function or label that it belongs to."""

    def __init__(self, code: Code) -> None:
        super().__init__(code)
        self.places = [code.function_at(pc) for pc in range(code.size + 1)]
        if code.is_optimised:
            self.places = [
                name if code.vm_place(pc) else "(shared code)" for pc, name in enumerate(self.places)
            ]
        self.names = list(dict.fromkeys(self.places))
        self.numbers = {name: number for number, name in enumerate(self.names)}

    def part(self, pc: int) -> int:
        return self.numbers[self.places[min(pc, self.code.size)]]

    def decode(self, pc: int) -> tuple[PlaceShape, int]:
        inner, operand = self.program.decode(pc)
        ends = self.ends_block(pc) or self.part(pc) != self.part(pc + 1)
        return PlaceShape(inner, ends, self.part(pc) if ends else 0), operand

    def lower(self, path: Path, shape: PlaceShape, pc: Value, operand: Value) -> Flow:
        flow = self.program.lower(path, shape.inner, pc, operand)
        path.set_cell(CLOCK, plus(path.cell(CLOCK), flow.cost))
        if shape.ends_block:
            _add(path, OWN, constant(shape.part), (path.cell(CLOCK), FALSE), TRUE)
            path.set_cell(CLOCK, FALSE)
        return flow


class CountedByCall(Counted[CallShape]):
    """A function is entered when LCL has risen at its first instruction, and left when LCL has fallen.

    Each then takes the clock from, or adds it to, the counts that begin or end there.
    """

    def __init__(self, code: Code) -> None:
        super().__init__(code)
        self.names = ["(outside any function)", *code.entries]
        self.functions = {pc: number for number, pc in enumerate(code.entries.values(), 1)}
        self.allocator = next((number for number, name in enumerate(self.names) if name.lower() == ALLOC), 0)

    def decode(self, pc: int) -> tuple[CallShape, int]:
        inner, operand = self.program.decode(pc)
        function, resumes = self.functions.get(pc, 0), pc in self.code.return_sites
        role = name if (name := self.names[function].lower()) in (ALLOC, DEALLOC) else ""
        call = self.code.vm_place(pc - 1) if resumes else None
        if call and call.command.op != "call":
            resumes = False  # a comparison comes back here
        allocator = self.allocator if resumes and (not call or call.command.name.lower() == ALLOC) else 0
        return CallShape(inner, self.ends_block(pc), function, role, resumes, allocator), operand

    def lower(self, path: Path, shape: CallShape, pc: Value, operand: Value) -> Flow:
        """A guard may fail and the instruction be tried again: what comes before it must bear repeating."""
        if shape.resumes:
            _leave(path, shape.allocator)
        if shape.function:
            _enter(path, constant(shape.function), shape.role)
        before = path.cell(SP)
        flow = self.program.lower(path, shape.inner, pc, operand)
        path.set_cell(CLOCK, plus(path.cell(CLOCK), flow.cost))
        if shape.ends_block:
            _clock(path)
        sp = path.cell(SP)
        if sp[0] != before[0] or sp[1] > before[1]:  # it may have risen
            _raise_to(path, HIGHEST_SP, sp)
        return flow


# What follows has no branches. A condition is 0 or -1, so it masks a word, and to subtract it adds 1.


def _enter(path: Path, function: Value, role: str) -> None:
    lcl, clock = path.cell(LCL), _clock(path)
    is_call = path.compare("lt", path.cell(FRAME), lcl)
    depth = _entry(path, DEPTH, function)
    _add(path, CALLS, function, (constant(1), FALSE), is_call)
    _add(path, INCLUSIVE, function, clock, _both(path, is_call, "eq", path.load(depth), FALSE), sign=-1)
    path.store(depth, path.sub(path.load(depth), is_call))
    _set_if(path, is_call, _entry(path, CALLER, lcl), path.cell(CURRENT))
    if role:
        argument = _stacked(path, path.cell(ARG))
        if role == ALLOC:
            _set_if(path, is_call, _entry(path, REQUEST, lcl), argument)
        else:
            _resize(path, is_call, argument, FALSE)
    _switch(path, is_call, function, clock)


def _leave(path: Path, allocator: int) -> None:
    frame, function, clock = path.cell(FRAME), path.cell(CURRENT), _clock(path)
    is_return = _both(path, path.compare("lt", path.cell(LCL), frame), "ne", function, FALSE)
    depth = _entry(path, DEPTH, function)
    _add(path, INCLUSIVE, function, clock, _both(path, is_return, "eq", path.load(depth), constant(1)))
    path.store(depth, path.add(path.load(depth), is_return))
    if allocator:
        block, size = _stacked(path, plus(path.cell(SP), -1)), path.load(_entry(path, REQUEST, frame))
        _resize(path, _both(path, is_return, "eq", function, constant(allocator)), block, size)
    _switch(path, is_return, path.load(_entry(path, CALLER, frame)), clock)


def _switch(path: Path, when: Value, function: Value, clock: Count) -> None:
    _add(path, OWN, path.cell(CURRENT), clock, when)
    _add(path, OWN, function, clock, when, sign=-1)
    _set_if(path, when, (0, CURRENT), function)
    _set_if(path, when, (0, FRAME), path.cell(LCL))


def _resize(path: Path, when: Value, block: Value, size: Value) -> None:
    """A block of the heap is now held with this size; 0 if it is free."""
    entry = _entry(path, BLOCK_SIZE, block)
    growth = path.bitwise("and", when, path.sub(size, path.load(entry)))
    path.store(entry, path.add(path.load(entry), growth))
    path.set_cell(ALLOCATED, path.add(path.cell(ALLOCATED), growth))
    _raise_to(path, MOST_ALLOCATED, path.cell(ALLOCATED))


def _clock(path: Path) -> Count:
    """Carry, and give the time."""
    low, carry = _split(path, path.cell(CLOCK))
    path.set_cell(CLOCK, low)
    path.set_cell(CLOCK_HIGH, path.add(path.cell(CLOCK_HIGH), carry))
    return low, path.cell(CLOCK_HIGH)


def _add(path: Path, table: int, index: Value, count: Count, when: Value, sign: int = 1) -> None:
    combine = path.add if sign > 0 else path.sub
    low_cell, high_cell = _entry(path, table, index), _entry(path, table + TABLE, index)
    low, high = (path.bitwise("and", part, when) for part in count)
    low, carry = _split(path, combine(path.load(low_cell), low))
    path.store(low_cell, low)
    path.store(high_cell, combine(path.load(high_cell), path.add(high, carry)))


def _split(path: Path, word: Value) -> Count:
    return path.bitwise("and", word, constant(TABLE - 1)), path.scale("shr", word, constant(LOW_BITS))


def _entry(path: Path, table: int, index: Value) -> Value:
    return path.element(table, path.bitwise("and", index, constant(TABLE - 1)))


def _stacked(path: Path, address: Value) -> Value:
    """A word of the stack. The mask keeps a wild pointer inside memory."""
    return path.load(path.bitwise("and", address, constant(HEAP - 1)))


def _both(path: Path, condition: Value, op: str, left: Value, right: Value) -> Value:
    return path.bitwise("and", condition, path.compare(op, left, right))


def _set_if(path: Path, when: Value, address: Value, value: Value) -> None:
    path.store(address, path.select(when, value, path.load(address)))


def _raise_to(path: Path, cell: int, value: Value) -> None:
    _set_if(path, path.compare("lt", path.cell(cell), value), (0, cell), value)
