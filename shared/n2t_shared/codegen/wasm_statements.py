"""Prints the IR's statements as WebAssembly. What an exit does is left to a subclass."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from typing import assert_never

from n2t_shared.codegen.ir import Bail, Goto, If, Let, Load, Repeat, Statement, Store
from n2t_shared.codegen.wasm_words import FIRST_BYTE, Words
from n2t_shared.hack import ARG


class Statements(ABC):
    """The body of a function of `$pc` and `$fuel`, with one more local, `$place`."""

    def __init__(self, registers: Collection[int]) -> None:
        self.registers = registers
        self.held = dict.fromkeys(registers, True)  # the cells now in locals, and whether they can change
        self.ever_held = set(registers)
        self.words = Words(first_local=3)
        self.lines: list[str] = []

    @abstractmethod
    def _leave(self, way: Goto | Repeat | Bail) -> None:
        """Print an exit, whose cost has been paid."""

    def _text(self, *more_locals: str) -> str:
        cells = (f"(local $cell{cell} i32)" for cell in self.ever_held)
        return "\n".join(["(local $place i32)", self.words.locals(), *cells, *more_locals, *self.lines])

    def _fetch(self, cells: Iterable[int]) -> None:
        self.lines += (f"i32.const {FIRST_BYTE + 2 * c} i32.load16_u local.set $cell{c}" for c in cells)

    def _put_back(self, cells: Iterable[int]) -> None:
        changed = [cell for cell in cells if self.held[cell]]
        self.lines += (f"i32.const {FIRST_BYTE + 2 * c} local.get $cell{c} i32.store16" for c in changed)

    def _statements(self, code: list[Statement]) -> None:
        emit, words = self.lines.append, self.words
        for statement in code:
            if isinstance(statement, Let):
                emit(words.let(statement))
            elif isinstance(statement, Load):
                self._load(statement)
            elif isinstance(statement, Store):
                self._store(statement)
            elif isinstance(statement, If):
                condition, origins = words.fork(statement)
                emit(f"{condition} if")
                self._statements(statement.body)
                emit("end")
                words.origins = origins
            elif isinstance(statement, Goto | Repeat | Bail):
                if statement.cost:
                    emit(f"local.get $fuel i32.const {statement.cost} i32.sub local.set $fuel")
                self._leave(statement)
            else:
                assert_never(statement)

    def _load(self, load: Load) -> None:
        node, address, low, high = load
        if not address[0] and low in self.held:
            self.lines.append(self.words.define(node, f"local.get $cell{low}", self._stays_clean(low)))
            return
        self._put_back(cell for cell in self.held if low <= cell <= high)
        base, offset = self.words.access(address)
        self.lines.append(self.words.define(node, f"{base} i32.load16_u {offset}", clean=True))

    def _store(self, store: Store) -> None:
        value, address, low, high = store
        if not address[0] and low in self.held:
            word = self.words.word(value) if self._stays_clean(low) else self.words.raw(value)
            self.lines.append(f"{word} local.set $cell{low}")
            return
        reached = [cell for cell in self.held if low <= cell <= high]
        self._put_back(reached)
        base, offset = self.words.access(address)
        self.lines.append(f"{base} {self.words.raw(value)} i32.store16 {offset}")
        self._fetch(reached)

    def _stays_clean(self, cell: int) -> bool:
        """The frame's pointers are read more often than they are written."""
        return cell <= ARG or not self.held[cell]
