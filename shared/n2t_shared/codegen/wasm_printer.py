"""Prints routines as a WebAssembly module, in its text format.

Each routine is a function of the pc, the fuel and the carried words. They chain by tail calls: directly
within a module, else through a table with a slot for every pc. A slot with no routine returns to the host.
"""

from collections.abc import Collection, Sequence
from typing import assert_never

from n2t_shared.codegen.ir import (
    LEAST_OFFSET,
    OPPOSITES,
    OUT_OF_FUEL,
    REASON,
    Bail,
    Goto,
    If,
    Let,
    Load,
    Repeat,
    Routine,
    Statement,
    Store,
    Value,
)
from n2t_shared.hack import signed

# Wasm's constant offsets cannot be negative, so cell 0 lies this many bytes into its memory.
FIRST_BYTE = 2 * LEAST_OFFSET
PAGE_BYTES = 1 << 16

_MASK = " i32.const 65535 i32.and"
_WRAPPING_OPS = {"add": "i32.add", "sub": "i32.sub", "mul": "i32.mul", "shl": "i32.shl"}
_OPS = {"and": "i32.and", "or": "i32.or", "xor": "i32.xor", "shr": "i32.shr_u"}
_COMPARISONS = {"eq": "eq", "ne": "ne", "lt": "lt_s", "ge": "ge_s", "below": "lt_u", "at_least": "ge_u"}
_PACK = "i64.extend_i32_u i64.const 32 i64.shl i64.or"  # the fuel, above the outcome
_FUEL = 1  # local 0 is the pc, and node n is local n + 1


def wasm_module(routines: Sequence[Routine], cell_count: int, first: bool, carried: Sequence[int]) -> str:
    """The `first` module owns the memory and the table, and has the way in; later ones import them."""
    pages = -(-(FIRST_BYTE + 2 * cell_count) // PAGE_BYTES)
    memory, table = f"{pages} {pages})", f"{REASON} {REASON} funcref)"
    lines = [f"(module (type $routine (func (param i32 i32{' i32' * len(carried)}) (result i64)))"]
    if first:
        lines += [
            f'(memory (export "memory") {memory} (table (export "table") {table}',
            # The pc and the fuel pass through the first eight bytes: arguments slow a call from Python.
            '(func (export "run") i32.const 0 i32.const 0 i32.load i32.const 4 i32.load',
            *(f"i32.const {FIRST_BYTE + 2 * cell} i32.load16_u" for cell in carried),
            "i32.const 0 i32.load call_indirect (type $routine) i64.store)",
            f"(func $leave (type $routine) local.get 0 i64.extend_i32_u local.get 1 {_PACK})",
        ]
    else:
        lines.append(f'(import "" "memory" (memory {memory}) (import "" "table" (table {table})')
    entries = {routine.entry for routine in routines}
    for routine in routines:
        _Function(entries, lines).print(routine)
    lines.append(f"(elem declare func {'$leave ' * first}{' '.join(f'$r{entry}' for entry in entries)})")
    lines.append("(start $install) (func $install")
    if first:
        lines.append(f"i32.const 0 ref.func $leave i32.const {REASON} table.fill 0")
    lines += [f"i32.const {entry} ref.func $r{entry} table.set 0" for entry in entries]
    lines.append("))")
    return "\n".join(lines)


class _Function:
    def __init__(self, entries: Collection[int], lines: list[str]) -> None:
        self.entries = entries
        self.lines = lines
        self.node_count = 0

    def print(self, routine: Routine) -> None:
        header = len(self.lines)
        self.lines.append("")
        self._statements(routine.prologue)
        self.lines.append(f"loop $again local.get {_FUEL} i32.const {routine.reserve} i32.lt_u if")
        self._statements([Bail((0, routine.entry), 0, OUT_OF_FUEL)])
        self.lines.append("end")
        self._statements(routine.body)
        self.lines.append("end unreachable)")
        self.lines[header] = f"(func $r{routine.entry} (type $routine) (local{' i32' * self.node_count})"

    def _statements(self, code: list[Statement]) -> None:
        emit = self.lines.append
        for statement in code:
            if isinstance(statement, Let | Load):
                self.node_count = max(self.node_count, statement.node)
                if isinstance(statement, Let):
                    emit(f"{_expression(statement)} local.set {statement.node + 1}")
                else:
                    base, offset = _address(statement.address)
                    emit(f"{base} i32.load16_u {offset} local.set {statement.node + 1}")
            elif isinstance(statement, Store):
                base, offset = _address(statement.address)
                emit(f"{base} {_unwrapped(statement.value)} i32.store16 {offset}")
            elif isinstance(statement, If):
                emit(f"{_comparison(statement.op, statement.left, statement.right)} if")
                self._statements(statement.body)
                emit("end")
            elif isinstance(statement, Goto):
                emit(self._goto(statement))
            elif isinstance(statement, Repeat):
                emit(f"{_fuel_after(statement.cost)} local.set {_FUEL}")
                self.lines += map(_word, statement.carried)
                self.lines += [f"local.set {node + 1}" for node in range(len(statement.carried), 0, -1)]
                emit("br $again")
            elif isinstance(statement, Bail):
                outcome = (
                    f"{_word(statement.pc)} i32.const {statement.reason * REASON} i32.add i64.extend_i32_u"
                )
                emit(f"{outcome} {_fuel_after(statement.cost)} {_PACK} return")
            else:
                assert_never(statement)

    def _goto(self, goto: Goto) -> str:
        arguments = f"{_word(goto.target)} {_fuel_after(goto.cost)} {' '.join(map(_word, goto.carried))}"
        if not goto.target[0] and goto.target[1] in self.entries:
            return f"{arguments} return_call $r{goto.target[1]}"
        return f"{arguments} {_word(goto.target)} return_call_indirect (type $routine)"


def _fuel_after(cost: int) -> str:
    return f"local.get {_FUEL} i32.const {cost} i32.sub"


def _expression(let: Let) -> str:
    _, op, operands = let
    if op in _WRAPPING_OPS:
        second = _word(operands[1]) if op == "shl" else _unwrapped(operands[1])
        return f"{_unwrapped(operands[0])} {second} {_WRAPPING_OPS[op]}{_MASK}"
    if op in OPPOSITES:
        return f"i32.const 0 {_comparison(op, *operands)} i32.sub{_MASK}"
    if op == "div":
        divisor = f"{_signed(operands[1])} i32.const 1 {_word(operands[1])} select"
        return f"{_signed(operands[0])} {divisor} i32.div_s{_MASK}"
    if op == "select":
        return f"{_word(operands[1])} {_word(operands[2])} {_word(operands[0])} select"
    return f"{_word(operands[0])} {_word(operands[1])} {_OPS[op]}"


def _unwrapped(value: Value) -> str:
    """A value that is right in its low 16 bits."""
    node, offset = value
    if not node:
        return f"i32.const {offset}"
    return f"local.get {node + 1} i32.const {offset} i32.add" if offset else f"local.get {node + 1}"


def _word(value: Value) -> str:
    return _unwrapped(value) + (_MASK if value[0] and value[1] else "")


def _signed(value: Value) -> str:
    return f"{_unwrapped(value)} i32.extend16_s" if value[0] else f"i32.const {signed(value[1])}"


def _address(address: Value) -> tuple[str, str]:
    node, offset = address
    base = f"local.get {node + 1} i32.const 1 i32.shl" if node else "i32.const 0"
    return base, f"offset={FIRST_BYTE + 2 * offset}"


def _comparison(op: str, left: Value, right: Value) -> str:
    operand = _signed if op in ("lt", "ge") else _word
    return f"{operand(left)} {operand(right)} i32.{_COMPARISONS[op]}"
