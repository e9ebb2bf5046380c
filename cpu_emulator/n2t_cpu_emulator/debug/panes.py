"""The values that are shown beside a program's source."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from n2t_cpu_emulator.debug.code import ASM, JACK, VM
from n2t_cpu_emulator.engine.path import A_REGISTER, D_REGISTER
from n2t_cpu_emulator.vm.call_stack import Call
from n2t_cpu_emulator.vm.layout import SEGMENT_POINTERS
from n2t_shared.debugger.target import Pane
from n2t_shared.debugger.terms import evaluate
from n2t_shared.diagnostics import InputError, counted
from n2t_shared.hack import FRAME_SIZE, HEAP, KBD, SCREEN, SP, STACK, STATIC, TEMP, TEMP_SIZE, signed

if TYPE_CHECKING:
    from n2t_cpu_emulator.debug.target import ProgramTarget

POINTED_WORDS = 4  # of this and that, whose sizes nobody knows
MOST_WORDS = 64  # of a segment
# A programmer has no use for the words that the level below works in.
_OF_INTEREST = {
    JACK: [range(STATIC, STACK), range(HEAP, SCREEN)],
    VM: [range(TEMP + TEMP_SIZE), range(STATIC, SCREEN)],
    ASM: [range(SCREEN)],
}

type Rows = Iterator[tuple[str, str]]


def panes_of(target: ProgramTarget, level: str, frame: int) -> list[Pane]:
    calls = target.calls()
    variables = Pane("variables", "Variables", [*_variables(target, frame)])
    changed = Pane("changed", "Changed RAM", [*_changed(target, level)])
    if level == JACK and variables.rows:
        return [variables, changed]
    if level != ASM and frame < len(calls):
        # Between two commands, the translator leaves a value that it has just made in D.
        title = "Stack in RAM; its top may be in D" if ASM in target.code.levels else "Stack"
        stack = Pane("stack", title, [*_stack(target, calls, frame)])
        segments = Pane("segments", "Segments", [*_segments(target, calls[frame])])
        return [stack, segments, *_registers(target), changed, variables]
    addresses = [*sorted(target.code.variables.values()), *range(STATIC)]
    words = [(target.name_of(at), str(signed(target.memory[at]))) for at in addresses if at <= KBD]
    return [*_registers(target), changed, Pane("ram", "RAM", words, is_grid=True)]


def _registers(target: ProgramTarget) -> list[Pane]:
    if ASM not in target.code.levels:
        return []
    a, d = target.memory[A_REGISTER], target.memory[D_REGISTER]
    words = {
        "A": signed(a),
        "D": signed(d),
        "M": signed(target.memory[a]) if a <= KBD else "-",
        "PC": target.pc,
    }
    return [
        Pane("registers", "Registers", [(name, f"{word:<6}") for name, word in words.items()], is_grid=True)
    ]


def _variables(target: ProgramTarget, frame: int) -> Rows:
    for name, value in target.scope(frame).variables.items():
        try:
            if isinstance(value, str):
                yield name, f"({value})"
            else:
                # The fields of `this` have rows of their own.
                shown = value._replace(type="Array") if name == "this" else value
                yield name, target.describe(evaluate(value.term, target), shown)
        except InputError:
            yield name, "(outside RAM)"


def _changed(target: ProgramTarget, level: str) -> Rows:
    old, new = target.marked, target.memory
    if not old:
        return
    for address in (at for part in (*_OF_INTEREST[level], [KBD]) for at in part if old[at] != new[at]):
        yield target.name_of(address), f"{signed(old[address])} → {signed(new[address])}"
    if count := sum(map(int.__ne__, old[SCREEN:KBD], new[SCREEN:KBD], strict=True)):
        yield "SCREEN", counted(count, "word")


def _stack(target: ProgramTarget, calls: list[Call], frame: int) -> Rows:
    """The call's working values, the top first."""
    memory, call = target.memory, calls[frame]
    top = calls[frame - 1].frame.arg if frame else memory[SP]
    base = call.frame.lcl + call.place.function.local_count
    base = base if call.place.function.name and STACK <= base < HEAP else STACK
    addresses = range(min(top, HEAP) - 1, base - 1, -1)
    yield from ((f"RAM[{address}]", str(signed(memory[address]))) for address in addresses)
    if not addresses:
        yield "", "empty"


def _segments(target: ProgramTarget, call: Call) -> Rows:
    memory, function = target.memory, call.place.function
    bases = dict(zip(SEGMENT_POINTERS, (memory[pointer] for pointer in call.frame.pointers), strict=True))
    used = dict.fromkeys((*bases, "temp"), 0)
    for op, name, number, _ in function.commands:
        if op in ("push", "pop") and name in used:
            used[name] = max(used[name], number + 1)
    if function.name:
        passed = bases["local"] - bases["argument"] - FRAME_SIZE
        used["local"] = function.local_count if call.place.number else 0
        used["argument"] = passed if 0 <= passed <= MOST_WORDS else used["argument"]
    for name, base in (bases | {"temp": TEMP}).items():
        is_pointed_at = name in ("this", "that") and HEAP <= base <= KBD
        count = max(used[name], POINTED_WORDS) if is_pointed_at else used[name]
        words = memory[base : min(base + min(count, MOST_WORDS), KBD + 1)] if base else []
        if name != "temp" or words:
            yield name, " ".join([f"@{signed(base)}:", *(str(signed(word)) for word in words)])
    statics = sorted(item for item in target.code.statics.items() if item[0][0] == call.place.file.name)
    if statics:
        yield "static", " ".join(f"[{index}]{signed(memory[address])}" for (_, index), address in statics)
