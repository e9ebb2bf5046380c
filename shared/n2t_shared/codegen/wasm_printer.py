"""Prints groups of routines as a WebAssembly module, in its text format.

Each group is a function of the pc and the fuel. They chain by tail calls, through a table with a slot for
every pc. A slot with no routine returns to the host.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from n2t_shared.codegen.ir import REASON, Routine
from n2t_shared.codegen.wasm_function import Function
from n2t_shared.codegen.wasm_words import FIRST_BYTE

PAGE_BYTES = 1 << 16
_SIGNATURE = "(type $routines) (param $pc i32) (param $fuel i32) (result i64)"

Groups = Sequence[Sequence[Routine]]


class Target(NamedTuple):
    """What the modules of one memory agree on. After its cells come two tables."""

    cell_count: int
    registers: Collection[int]  # cells that a function keeps in locals

    @property
    def places_byte(self) -> int:
        """By pc, the place of its routine. All routines that were ever added are numbered, from 1."""
        return -(-(FIRST_BYTE + 2 * self.cell_count) // PAGE_BYTES) * PAGE_BYTES

    @property
    def waivers_byte(self) -> int:
        """By reason, whether a Bail is to be a Goto."""
        return self.places_byte + 4 * REASON

    @property
    def byte_count(self) -> int:
        return self.waivers_byte + REASON


def wasm_module(groups: Groups, target: Target, places_used: int) -> str:
    """The first module owns the memory and the table, and has the way in; later ones import them."""
    pages = target.byte_count // PAGE_BYTES
    memory, table = f"{pages} {pages})", f"{REASON} {REASON} funcref)"
    lines = ["(module (type $routines (func (param i32 i32) (result i64)))"]
    setting_up = []
    if places_used:
        lines.append(f'(import "" "memory" (memory {memory}) (import "" "table" (table {table})')
    else:
        lines += [
            f'(memory (export "memory") {memory} (table (export "table") {table}',
            # The pc and the fuel pass through the first eight bytes: arguments slow a call from Python.
            '(func (export "run") i32.const 0 i32.const 0 i32.load i32.const 4 i32.load',
            "i32.const 0 i32.load call_indirect (type $routines) i64.store)",
        ]
        setting_up.append(f"i32.const 0 ref.func $leave i32.const {REASON} table.fill 0")
    lines += [
        f"(func $leave {_SIGNATURE} local.get $pc i32.const {REASON} i32.div_u",
        f"i32.load8_u offset={target.waivers_byte} if local.get $pc i32.const {REASON} i32.rem_u",
        "local.tee $pc local.get $fuel local.get $pc return_call_indirect (type $routines) end",
        "local.get $pc i64.extend_i32_u local.get $fuel i64.extend_i32_u i64.const 32 i64.shl i64.or)",
        "(elem declare func $leave)",
    ]
    first_place = places_used + 1
    for number, group in enumerate(groups):
        function = Function(group, target.registers, target.places_byte, first_place)
        lines.append(f"(func $f{number} {_SIGNATURE} {function.text()}) (elem declare func $f{number})")
        for entry in function.plan.entries:
            place = first_place + function.plan.places[entry]
            setting_up.append(f"i32.const {entry} ref.func $f{number} table.set 0")
            setting_up.append(f"i32.const {target.places_byte + 4 * entry} i32.const {place} i32.store")
        first_place += len(group)
    return "\n".join([*lines, "(start $set_up) (func $set_up", *setting_up, "))"])
