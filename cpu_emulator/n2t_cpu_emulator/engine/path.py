"""A path through a program as it is lowered, with the checks that keep its accesses legal."""

from n2t_cpu_emulator.engine.builder import Builder
from n2t_shared.codegen.arithmetic import constant, plus
from n2t_shared.codegen.ir import FALSE, OUT_OF_FUEL, REASON, Bail, Value
from n2t_shared.hack import HEAP, KBD, STACK, STATIC

# The memory: RAM, then the cells below, which no program can address.
A_REGISTER, D_REGISTER, ERROR_FLAG, KEY_WATCH = range(KBD + 1, KBD + 5)
LOWEST_ADDRESSES = KEY_WATCH + 1  # by pc, the complement of the lowest address that a step has used there
CELL_COUNT = LOWEST_ADDRESSES + REASON

# Why code returns early. A step gives a trap's own number; a trace only asks for the step to be tried.
STEP, HOT, UNDECODED, END_OF_PROGRAM, KEY_READ, WATCH, FIRST_FAULT = range(OUT_OF_FUEL + 1, OUT_OF_FUEL + 8)

# Ever wider ranges that an address is hoped to be in. The last is the legal one.
type Ladder = tuple[tuple[int, int], ...]
POINTERS: Ladder = ((HEAP, KBD - 1), (STACK, KBD - 1), (STATIC, KBD), (0, KBD))


class DeadEnd(Exception):
    """The path has left for certain."""


class Path(Builder):
    """Lowers with an exact check on each access."""

    pc: Value = FALSE
    cost = 0

    def cell(self, number: int) -> Value:
        return self.unstored.get(number) or self.load((0, number))

    def set_cell(self, number: int, value: Value) -> None:
        if number in self.registers:
            self.unstored[number] = value
        else:
            self.store((0, number), value)

    def trap_if(self, condition: Value, trap: int) -> None:
        if condition[0]:
            self.leave_if(condition, Bail(self.pc, self.cost, self.reason_for(trap)))
        elif condition[1]:
            self.leave(Bail(self.pc, self.cost, self.reason_for(trap)))
            raise DeadEnd

    def reason_for(self, trap: int) -> int:
        return trap

    def is_outside(self, value: Value, low: int, high: int) -> Value:
        """FALSE, with no code, if its bounds are within the range."""
        least, greatest = self.bounds(value)
        if low <= least and greatest <= high:
            return FALSE
        return self.compare("at_least", plus(value, -low), constant(high - low + 1))

    def checked(self, pointer: Value, ladder: Ladder, fault: int) -> Value:
        """The address that a word points at; a trap if that is not legal."""
        low, high = ladder[-1]
        if not pointer[0] and low <= pointer[1] <= high:
            return pointer
        address = self.node_of(pointer)
        self.trap_if(self.is_outside(address, low, high), fault)
        if address[0]:
            least, greatest = self.bounds(address)
            self.ranges[address[0]] = max(low, least), min(high, greatest)
        return address

    def read(self, address: Value) -> Value:
        """Load from a checked address, which may be the keyboard's."""
        if self.bounds(address)[1] >= KBD:
            is_keyboard = self.compare("eq", address, constant(KBD))
            self.trap_if(self.bitwise("and", is_keyboard, self.cell(KEY_WATCH)), KEY_READ)
        return self.load(address)
