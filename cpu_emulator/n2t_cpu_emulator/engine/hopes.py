"""What a trace takes for granted about pointers, and the guards that check it."""

from typing import Self

from n2t_cpu_emulator.engine.path import LOWEST_ADDRESSES, STEP, Ladder, Path
from n2t_shared.codegen.arithmetic import ANY_WORD, constant, plus
from n2t_shared.codegen.ir import FALSE, LEAST_OFFSET, REASON, Bail, If, Statement, Value
from n2t_shared.hack import WORD_MASK

FIRST_GUARD = 64  # a Bail's reason from here on is a guard's number


class Guard:
    """When it fails, the trace returns, and the instructions are stepped instead."""

    __slots__ = (
        "checks_frame",
        "code",
        "entry",
        "high",
        "index",
        "low",
        "node",
        "reason",
        "rungs",
    )

    def __init__(self, entry: int, checks_frame: bool = False) -> None:
        self.entry = entry  # its trace's
        self.checks_frame = checks_frame
        self.rungs: dict[int, int] = {}  # by pc, the rung of its ladder that an access relied on
        self.low, self.high = ANY_WORD
        self.node = self.index = self.reason = 0
        self.code: list[Statement] = []

    def narrow(self, low: int, high: int) -> None:
        """Later accesses through the same base add to the one check that the first made."""
        self.low, self.high = low, high
        check = self.code[self.index]
        assert isinstance(check, If)
        self.code[self.index] = If(
            "at_least", plus((self.node, 0), -low), constant(high - low + 1), check.body
        )


class Hopes:
    """All guards, by number, and what the failed ones have taught."""

    def __init__(self) -> None:
        self.guards: list[Guard] = []
        self.rungs: dict[tuple[int, int], int] = {}  # by entry and pc, the first rung still worth trying
        self.unframed: set[int] = set()  # entries

    def reason_for(self, guard: Guard) -> int:
        if not guard.reason and FIRST_GUARD + len(self.guards) < REASON:
            guard.reason = FIRST_GUARD + len(self.guards)
            self.guards.append(guard)
        return guard.reason or STEP

    def lower(self, failed: Guard) -> None:
        if failed.checks_frame:
            self.unframed.add(failed.entry)
            return
        for pc, rung in failed.rungs.items():
            self.rungs[failed.entry, pc] = max(rung + 1, self.rungs.get((failed.entry, pc), 0))


class HopefulPath(Path):
    """Lowers for a trace: one guard for each base, on a range narrow enough to tell accesses apart."""

    def __init__(self, registers: frozenset[int], hopes: Hopes, entry: int, memory: memoryview) -> None:
        super().__init__(registers)
        self.hopes = hopes
        self.entry = entry
        self.memory = memory
        self.pc = constant(entry)
        self.guards: dict[int, Guard] = {}  # by node
        self.likelihood = 1.0
        self.in_stub = False
        self.calls: tuple[int, ...] = ()  # where those that it is thought to be in return to

    def fork(self, condition: Value) -> Self:
        taken = super().fork(condition)
        taken.guards = self.guards.copy()
        return taken

    def reason_for(self, trap: int) -> int:
        return STEP

    def guard(self, node: int, low: int, high: int, guard: Guard) -> None:
        guard.node, guard.code, guard.index = node, self.code, len(self.code)
        bail = Bail(self.pc, self.cost, self.hopes.reason_for(guard))
        self.code.append(If("ne", FALSE, FALSE, self.ending(bail)))
        guard.narrow(low, high)
        self.guards[node] = guard
        self.ranges[node] = low, high

    def checked(self, pointer: Value, ladder: Ladder, fault: int) -> Value:
        if not pointer[0]:
            return super().checked(pointer, ladder, fault)
        pc = self.pc[1]
        node, offset = address = pointer if abs(pointer[1]) <= LEAST_OFFSET else self.node_of(pointer)
        guard = self.guards.get(node)
        least, greatest = (guard.low, guard.high) if guard else self.ranges.get(node, ANY_WORD)
        lowest_seen = self.memory[LOWEST_ADDRESSES + pc] ^ WORD_MASK
        for rung in range(self.hopes.rungs.get((self.entry, pc), 0), len(ladder)):
            low, high = max(least, ladder[rung][0] - offset), min(greatest, ladder[rung][1] - offset)
            # A base that is already held to one part of memory is not sent to another.
            if low > high or lowest_seen < ladder[rung][0] or (guard and low - least > 2 * LEAST_OFFSET):
                continue
            if low != least or high != greatest:
                if guard:
                    guard.narrow(low, high)
                else:
                    self.guard(node, low, high, guard := Guard(self.entry))
                guard.rungs[pc] = rung
            self.ranges[node] = low, high
            return address
        return super().checked(pointer, ladder, fault)
