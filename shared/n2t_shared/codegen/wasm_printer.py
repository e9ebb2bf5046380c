"""Prints groups of routines as a WebAssembly module, in its text format.

Each group is a function of the pc and the fuel. They chain by tail calls, through a table with a slot for
every pc. A slot with no routine returns to the host.
"""

from collections.abc import Collection, Sequence

from n2t_shared.codegen.ir import REASON, Routine
from n2t_shared.codegen.wasm_function import PACK, Function
from n2t_shared.codegen.wasm_words import FIRST_BYTE

PAGE_BYTES = 1 << 16


def wasm_module(
    groups: Sequence[Sequence[Routine]], cell_count: int, first: bool, registers: Collection[int]
) -> str:
    """The `first` module owns the memory and the table, and has the way in; later ones import them."""
    cell_pages = -(-(FIRST_BYTE + 2 * cell_count) // PAGE_BYTES)
    places_byte, pages = cell_pages * PAGE_BYTES, cell_pages + 4 * REASON // PAGE_BYTES
    memory, table = f"{pages} {pages})", f"{REASON} {REASON} funcref)"
    lines = ["(module (type $routines (func (param i32 i32) (result i64)))"]
    if first:
        lines += [
            f'(memory (export "memory") {memory} (table (export "table") {table}',
            # The pc and the fuel pass through the first eight bytes: arguments slow a call from Python.
            '(func (export "run") i32.const 0 i32.const 0 i32.load i32.const 4 i32.load',
            "i32.const 0 i32.load call_indirect (type $routines) i64.store)",
        ]
    else:
        lines.append(f'(import "" "memory" (memory {memory}) (import "" "table" (table {table})')
    lines.append("(func $leave (type $routines) (param $pc i32) (param $fuel i32) (result i64)")
    lines.append(f"local.get $pc {PACK})")
    functions = [Function(group, registers, places_byte) for group in groups]
    lines += [function.text() for function in functions]
    lines.append(f"(elem declare func $leave {' '.join(f'$f{function.tag}' for function in functions)})")
    lines.append("(start $install) (func $install")
    if first:
        lines.append(f"i32.const 0 ref.func $leave i32.const {REASON} table.fill 0")
    for function in functions:
        for entry in function.plan.entries:
            place = function.tag + function.plan.places[entry]
            lines.append(f"i32.const {entry} ref.func $f{function.tag} table.set 0")
            lines.append(f"i32.const {places_byte + 4 * entry} i32.const {place} i32.store")
    lines.append("))")
    return "\n".join(lines)
