"""Prints steps as WebAssembly: an interpreter that notes its way, and hands over to traces where it can."""

from collections.abc import Sequence
from typing import NamedTuple

from n2t_cpu_emulator.engine.hopes import FIRST_GUARD
from n2t_cpu_emulator.engine.path import HOT, STEP, UNDECODED
from n2t_cpu_emulator.engine.steps import OPERAND, PC
from n2t_shared.codegen.arithmetic import plus
from n2t_shared.codegen.ir import OUT_OF_FUEL, REASON, Bail, Goto, Repeat, Routine
from n2t_shared.codegen.wasm_printer import PLACES_IN_SLOT, RETURN, Target, go_on
from n2t_shared.codegen.wasm_statements import Statements


class Tables(NamedTuple):
    """The first byte of each. They have 32 bits for each pc."""

    steps: int  # the place of its shape's code, or 0
    operands: int
    visits: int
    jumps: int  # those taken from it
    heats: int  # arrivals, by a jump or from a trace
    failures: int  # by a guard's reason, not by pc; negative once the guard is waived


_INDEX = "local.get $pc i32.const 2 i32.shl"
_SPLIT_PC = f"""local.get $pc i32.const {REASON} i32.div_u local.set $reason
    local.get $pc i32.const {REASON} i32.rem_u local.set $pc"""
_PC_WITH_REASON = f"local.get $reason i32.const {REASON} i32.mul local.get $pc i32.add"


def _add(table: int, amount: str = "i32.const 1", index: str = _INDEX) -> str:
    return f"{index} {index} i32.load offset={table} {amount} i32.add i32.store offset={table}"


def _return(reason: int) -> str:
    return f"local.get $pc i32.const {reason * REASON} i32.add local.set $pc {RETURN}"


def gate(target: Target, tables: Tables, hot: int, tolerated_failures: int) -> str:
    """For slot 0, where code comes that has no trace to go on with. It returns if the host has work."""
    guard = "local.get $reason i32.const 2 i32.shl"
    failures = f"{guard} i32.load offset={tables.failures}"
    step = f"{_INDEX} i32.load offset={tables.steps}"
    return f"""(local $reason i32) {_SPLIT_PC}
        local.get $reason i32.const {FIRST_GUARD} i32.ge_u if
            {failures} i32.const 0 i32.lt_s if {go_on(target.place_of_pc)} end
            {_add(tables.failures, f"{failures} i32.const {tolerated_failures} i32.le_u", guard)}
            {failures} i32.const {tolerated_failures} i32.eq if {_PC_WITH_REASON} local.set $pc {RETURN} end
            i32.const {STEP} local.set $reason
        end
        local.get $reason i32.eqz if
            {_add(tables.heats)} i32.const {STEP} local.set $reason
            {_INDEX} i32.load offset={tables.heats} i32.const {hot} i32.gt_u if {_return(HOT)} end
        end
        {step} i32.eqz if {_return(UNDECODED)} end
        {go_on(step, _PC_WITH_REASON)}"""


class StepFunction(Statements):
    """Some shapes. Its pc comes with the reason STEP, or with OUT_OF_FUEL if no trace has fuel enough."""

    def __init__(self, steps: Sequence[Routine], target: Target, tables: Tables, slot: int) -> None:
        super().__init__(())
        self.steps = steps
        self.target = target
        self.tables = tables
        self.first_place = slot * PLACES_IN_SLOT

    def text(self) -> str:
        emit, tables, words = self.lines.append, self.tables, self.words
        shapes = [f"$shape{number}" for number in range(len(self.steps))]
        emit(f"{_SPLIT_PC} loop $step block $jump block $onward block $elsewhere")
        emit(" ".join(f"block {shape}" for shape in reversed(shapes)))
        emit(f"local.get $fuel i32.eqz if {_return(OUT_OF_FUEL)} end")
        emit(words.define(PC[0], "local.get $pc", clean=True))
        emit(words.define(OPERAND[0], f"{_INDEX} i32.load offset={tables.operands}", clean=True))
        emit(f"{_INDEX} i32.load offset={tables.steps} i32.const {self.first_place} i32.sub")
        emit(f"br_table {' '.join(shapes)} $elsewhere")
        for step in self.steps:
            emit("end")
            words.origins.clear()
            self._statements(step.body)
        emit(f"end {_PC_WITH_REASON} local.get $fuel return_call $leave")
        emit(f"end {_add(tables.visits)} local.get $pc i32.const 1 i32.add local.set $pc br $step")
        emit(f"end {_add(tables.visits)} {_add(tables.jumps)} local.get $place local.set $pc")
        emit(f"local.get $reason i32.const {OUT_OF_FUEL} i32.eq br_if $step")
        # A jump back counts twice, so that a loop's trace starts at its head.
        emit(_add(tables.heats, f"local.get $pc {words.word(PC)} i32.le_u"))
        emit(f"{go_on(self.target.place_of_pc)} end unreachable")
        return self._text("(local $reason i32)")

    def _leave(self, way: Goto | Repeat | Bail) -> None:
        assert not isinstance(way, Repeat)
        if isinstance(way, Bail):
            self.lines.append(_return(way.reason))
            return
        if way.target != plus(PC, 1):
            self.lines.append(f"{self.words.word(way.target)} local.tee $place")
            self.lines.append("local.get $pc i32.const 1 i32.add i32.ne br_if $jump")
        self.lines.append("br $onward")
