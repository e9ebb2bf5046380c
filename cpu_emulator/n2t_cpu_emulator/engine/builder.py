"""Builds one path of a routine: memory accesses, with stores forwarded to loads, and forks."""

from collections.abc import Collection
from typing import Self

from n2t_cpu_emulator.engine.cells import Cells
from n2t_shared.codegen.arithmetic import ANY_WORD, Arithmetic
from n2t_shared.codegen.ir import (
    FALSE,
    OPPOSITES,
    TRUE,
    Bail,
    Goto,
    If,
    Load,
    Repeat,
    Statement,
    Store,
    Value,
)


class Builder(Arithmetic):
    def __init__(self, registers: Collection[int] = ()) -> None:
        """`registers` are cells that change so often that they are best stored only at an exit."""
        super().__init__()
        self.registers = registers
        self.unstored: dict[int, Value] = {}
        self.known: Cells[Value] = Cells()  # what memory holds

    def element(self, first_cell: int, index: Value) -> Value:
        """The address of an array's element."""
        node, offset = self.node_of(index)
        return node, first_cell + offset

    def load(self, address: Value) -> Value:
        if not address[0] and address[1] in self.unstored:
            return self.unstored[address[1]]
        value = self.known.get(address)
        if value is None:
            low, high = self._reach(address)
            value = (self.new_node(), 0)
            self.code.append(Load(value[0], address, low, high))
            self.known.put(address, low, high, value)
        return value

    def store(self, address: Value, value: Value) -> None:
        if not address[0] and address[1] in self.registers:
            self.unstored[address[1]] = value
        else:
            self._store(address, value, *self._reach(address))

    def fork(self, condition: Value) -> Self:
        """Split the path: the builder returned goes on where a word that is not constant is not 0."""
        op, (left, right) = test = self._test(condition)
        taken = object.__new__(type(self))
        taken.__dict__.update(self.__dict__)
        taken.code = []
        taken.definitions = self.definitions.copy()
        taken.numbered = self.numbered | {test: TRUE, (OPPOSITES[op], test[1]): FALSE}
        taken.ranges = self.ranges.copy()
        taken.unstored = self.unstored.copy()
        taken.known = self.known.copy()
        self.numbered |= {test: FALSE, (OPPOSITES[op], test[1]): TRUE}
        self.code.append(If(op, left, right, taken.code))
        return taken

    def leave(self, way_out: Goto | Repeat | Bail) -> None:
        self.code += self.ending(way_out)

    def leave_if(self, condition: Value, way_out: Goto | Bail) -> None:
        """A fork whose other path does nothing but leave."""
        op, (left, right) = test = self._test(condition)
        self.numbered[test] = FALSE
        self.code.append(If(op, left, right, self.ending(way_out)))

    def ending(self, way_out: Goto | Repeat | Bail) -> list[Statement]:
        changed = [
            (cell, value) for cell, value in self.unstored.items() if self.known.get((0, cell)) != value
        ]
        return [*(Store(value, (0, cell), cell, cell) for cell, value in changed), way_out]

    def _test(self, condition: Value) -> tuple[str, tuple[Value, ...]]:
        made = self._definition(condition)
        return (made.op, made.operands) if made and made.op in OPPOSITES else ("ne", (condition, FALSE))

    def _reach(self, address: Value) -> tuple[int, int]:
        """The cells that an address can be. Any register among them is brought up to date first."""
        node, offset = address
        if not node:
            return offset, offset
        low, high = self.ranges.get(node, ANY_WORD)
        for cell in [cell for cell in self.unstored if low <= cell - offset <= high]:
            self._store((0, cell), self.unstored.pop(cell), cell, cell)
        return low + offset, high + offset

    def _store(self, address: Value, value: Value, low: int, high: int) -> None:
        if self.known.get(address) != value:
            self.known.forget(address, low, high)
            self.known.put(address, low, high, value)
            self.code.append(Store(value, address, low, high))
