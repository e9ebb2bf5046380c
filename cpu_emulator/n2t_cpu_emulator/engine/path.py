"""A path through a program as it is lowered, with the checks that keep its accesses legal."""

from typing import Self

from n2t_shared.codegen.arithmetic import ANY_WORD, constant, plus
from n2t_shared.codegen.builder import Builder
from n2t_shared.codegen.ir import FALSE, LEAST_OFFSET, OUT_OF_FUEL, REASON, Bail, If, Statement, Value
from n2t_shared.hack import HEAP, KBD, STACK, STATIC

# The memory: RAM, then the cells below, which no program can address.
A_REGISTER, D_REGISTER, KEY_WATCH = range(KBD + 1, KBD + 4)
CELL_COUNT = KEY_WATCH + 1

# Why code returns early. A step gives a trap's own number; a trace only asks for the step to be tried.
STEP, END_OF_PROGRAM, KEY_READ, FIRST_FAULT = range(OUT_OF_FUEL + 1, OUT_OF_FUEL + 5)
FIRST_GUARD = 64

# Ever wider ranges that an address is hoped to be in. The last is the legal one.
Ladder = tuple[tuple[int, int], ...]
POINTERS: Ladder = ((HEAP, KBD - 1), (STACK, KBD - 1), (STATIC, KBD), (0, KBD))


class DeadEnd(Exception):
    """The path has left for certain."""


class Path(Builder):
    """Lowers with an exact check on each access, as a single step needs."""

    pc: Value = FALSE
    cost = 0

    def cell(self, number: int) -> Value:
        return self.load((0, number))

    def set_cell(self, number: int, value: Value) -> None:
        self.store((0, number), value)

    def trap_if(self, condition: Value, trap: int) -> None:
        if condition[0]:
            self.leave_if(condition, Bail(self.pc, self.cost, self.reason_for(trap)))
        elif condition[1]:
            self.leave(Bail(self.pc, self.cost, self.reason_for(trap)))
            raise DeadEnd

    def reason_for(self, trap: int) -> int:
        return trap

    def checked(self, pointer: Value, ladder: Ladder, fault: int) -> Value:
        """The address that a word points at; a trap if that is not legal."""
        low, high = ladder[-1]
        address = self.node_of(pointer)
        least, greatest = self.bounds(address)
        if least < low or greatest > high:
            self.trap_if(self.compare("at_least", plus(address, -low), constant(high - low + 1)), fault)
            self.ranges[address[0]] = max(low, least), min(high, greatest)
        return address

    def read(self, address: Value) -> Value:
        """Load from a checked address, which may be the keyboard's."""
        is_keyboard = self.compare("eq", address, constant(KBD))
        if is_keyboard != FALSE:
            self.trap_if(self.bitwise("and", is_keyboard, self.cell(KEY_WATCH)), KEY_READ)
        return self.load(address)


class Guard:
    """A check of what a trace takes for granted. When it fails, the instructions are stepped instead."""

    __slots__ = ("code", "failures", "high", "index", "low", "node", "rungs", "unframes")

    def __init__(self, unframes: int | None = None) -> None:
        self.failures = 0
        self.rungs: dict[int, int] = {}  # by pc, the rung of its ladder that an access relied on
        self.unframes = unframes  # the entry whose frame layout it checks
        self.low, self.high = ANY_WORD
        self.node = self.index = 0
        self.code: list[Statement] = []

    def narrow(self, low: int, high: int) -> None:
        """Later accesses through the same base add to the one check that the first made."""
        self.low, self.high = low, high
        check = self.code[self.index]
        assert isinstance(check, If)
        self.code[self.index] = If(
            "at_least", plus((self.node, 0), -low), constant(high - low + 1), check.body
        )


class Lessons:
    """What failed guards have taught, and the guards themselves, by number."""

    def __init__(self) -> None:
        self.guards: list[Guard] = []
        self.rungs: dict[int, int] = {}  # by pc, the first rung still worth trying
        self.unframed: set[int] = set()

    def reason_for(self, guard: Guard) -> int:
        self.guards.append(guard)
        reason = FIRST_GUARD + len(self.guards) - 1
        return reason if reason < REASON else STEP


class HopefulPath(Path):
    """Lowers for a trace: one guard for each base, on a range narrow enough to tell accesses apart."""

    def __init__(self, registers: frozenset[int], lessons: Lessons) -> None:
        super().__init__(registers)
        self.lessons = lessons
        self.guards: dict[int, Guard] = {}  # by node
        self.first_rung = 0
        self.likelihood = 1.0

    def fork(self, condition: Value) -> Self:
        taken = super().fork(condition)
        taken.guards = self.guards.copy()
        return taken

    def reason_for(self, trap: int) -> int:
        return STEP

    def guard(self, node: int, low: int, high: int, guard: Guard) -> None:
        guard.node, guard.code, guard.index = node, self.code, len(self.code)
        bail = Bail(self.pc, self.cost, self.lessons.reason_for(guard))
        self.code.append(If("ne", FALSE, FALSE, self.ending(bail)))
        guard.narrow(low, high)
        self.guards[node] = guard
        self.ranges[node] = low, high

    def checked(self, pointer: Value, ladder: Ladder, fault: int) -> Value:
        pc = self.pc[1]
        rungs = range(max(self.lessons.rungs.get(pc, 0), min(self.first_rung, len(ladder) - 1)), len(ladder))
        if pointer[0] and rungs:
            node, offset = address = pointer if abs(pointer[1]) <= LEAST_OFFSET else self.node_of(pointer)
            guard = self.guards.get(node)
            least, greatest = (guard.low, guard.high) if guard else self.ranges.get(node, ANY_WORD)
            for rung in rungs:
                low, high = max(least, ladder[rung][0] - offset), min(greatest, ladder[rung][1] - offset)
                if high - low < (greatest - least) // 2 and guard:
                    continue  # the base is already held to another part of memory
                if low > high:
                    continue
                if (low, high) != (least, greatest):
                    if guard:
                        guard.narrow(low, high)
                    else:
                        self.guard(node, low, high, guard := Guard())
                    guard.rungs[pc] = rung
                self.ranges[node] = low, high
                return address
        return super().checked(pointer, ladder, fault)
