"""Prints WebAssembly modules, in its text format.

All code is functions of the pc and the fuel, which chain by tail calls through the slots of one table. A
place is a slot, and a number within its function. A Bail goes to slot 0, with its reason in the pc, and so
does a pc that has no place. At first that slot returns to the host.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from n2t_shared.codegen.ir import REASON
from n2t_shared.codegen.wasm_words import FIRST_BYTE

PAGE_BYTES = 1 << 16
SLOT_COUNT = PLACES_IN_SLOT = 1 << 16
RETURN = "local.get $pc i64.extend_i32_u local.get $fuel i64.extend_i32_u i64.const 32 i64.shl i64.or return"

_TYPE = "(type $code (func (param i32 i32) (result i64)))"
_SIGNATURE = "(type $code) (param $pc i32) (param $fuel i32) (result i64)"
_TABLE = f"{SLOT_COUNT} {SLOT_COUNT} funcref"


class Target(NamedTuple):
    """What the modules of one memory agree on."""

    cell_count: int
    registers: Collection[int]  # cells that a function keeps in locals

    @property
    def places_byte(self) -> int:
        """By pc, the place of its routine. This table ends the memory."""
        return -(-(FIRST_BYTE + 2 * self.cell_count) // PAGE_BYTES) * PAGE_BYTES

    @property
    def place_of_pc(self) -> str:
        return f"local.get $pc i32.const 2 i32.shl i32.load offset={self.places_byte}"

    @property
    def page_count(self) -> int:
        return (self.places_byte + 4 * REASON) // PAGE_BYTES


def go_on(place: str, pc: str = "local.get $pc") -> str:
    return (
        f"{pc} local.get $fuel {place} i32.const {PLACES_IN_SLOT} i32.div_u return_call_indirect (type $code)"
    )


def first_module(target: Target) -> str:
    """It owns the memory and the table, and has the way in.

    The pc and the fuel pass through the first eight bytes: arguments slow a call from Python.
    """
    return f"""(module {_TYPE}
        (memory (export "memory") {target.page_count} {target.page_count}) (table (export "table") {_TABLE})
        (func (export "run") i32.const 0 i32.const 0 i32.load i32.const 4 i32.load call $start i64.store)
        (func $start {_SIGNATURE} {go_on(target.place_of_pc)})
        (func $return {_SIGNATURE} {RETURN}) (elem (i32.const 0) $return))"""


def module(functions: Mapping[int, str], target: Target) -> str:
    """The functions are by slot."""
    lines = [
        f'(module {_TYPE} (import "" "memory" (memory {target.page_count} {target.page_count}))',
        f'(import "" "table" (table {_TABLE})) (func $leave {_SIGNATURE} {go_on("i32.const 0")})',
    ]
    for slot, text in functions.items():
        lines.append(f"(func $f{slot} {_SIGNATURE} {text}) (elem (i32.const {slot}) $f{slot})")
    return "\n".join([*lines, ")"])
