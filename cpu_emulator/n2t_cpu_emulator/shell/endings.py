"""Puts into words why a call did not return."""

from typing import NamedTuple

from n2t_cpu_emulator.engine.path import A_REGISTER
from n2t_cpu_emulator.hack.instructions import BAD_ADDRESS
from n2t_cpu_emulator.shell.dictionary import Dictionary
from n2t_cpu_emulator.shell.guarded_program import NULL_OBJECT, STACK_OVERFLOW
from n2t_cpu_emulator.shell.machine import Call, Ending, Machine
from n2t_cpu_emulator.shell.stages import ENTRY_FUNCTION, HOME
from n2t_cpu_emulator.vm.call_stack import HALT_FUNCTION, depth_of_sys_error, folded
from n2t_cpu_emulator.vm.faults import sys_error
from n2t_shared.diagnostics import Diagnostic, counted
from n2t_shared.hack import HEAP, KBD, STATIC, signed
from n2t_shared.vm.linker import OS_CLASSES

HEAP_IS_FULL = 6
_NULL_HINT = "a variable is null until it is given an object, as in: let a = Array.new(10);"


class Explanation(NamedTuple):
    diagnostic: Diagnostic
    ran_out_of_room: bool = False  # then only going back to before the entry leaves the machine usable


def explain(ending: Ending, machine: Machine, cycles: int) -> Explanation:
    calls = machine.calls()
    names = [call.name for call in calls]
    if (depth := depth_of_sys_error(names)) is not None:
        return _sys_error(signed(machine.ram[calls[depth].frame.arg % HEAP]), calls[depth + 1 :])
    if ending == "halted" and HALT_FUNCTION in names:
        return Explanation(Diagnostic(f"the program has ended with {HALT_FUNCTION}", severity="warning"))
    claim, hint = _words(ending, machine, cycles)
    return Explanation(Diagnostic(claim, None, hint, _described(calls)), ending == STACK_OVERFLOW)


def why_trapped(dictionary: Dictionary, name: str) -> tuple[str, str | None]:
    if name not in dictionary.words:
        return f"{short_name(name)} is not defined", None
    call = next(dictionary.outdated_calls(dictionary.words[name]))
    claim = f"{short_name(name)} was compiled when {short_name(call.name)} took other arguments"
    return claim, f"define {short_name(name)} again"


def short_name(name: str) -> str:
    return name.removeprefix(f"{HOME}.")


def _sys_error(code: int, callers: list[Call]) -> Explanation:
    claim, hint = sys_error(code, callers[0].name if callers else "")
    diagnostic = Diagnostic(claim, None, hint, _described(callers))
    return Explanation(
        diagnostic, code == HEAP_IS_FULL and bool(callers) and callers[0].word.file in OS_CLASSES
    )


def _words(ending: Ending, machine: Machine, cycles: int) -> tuple[str, str | None]:
    if ending == "interrupted":
        return f"interrupted after {counted(cycles, 'cycle')}", None
    if ending == "endless":
        return f"still running after {counted(cycles, 'cycle')}", "--cycles N sets how long an entry may run"
    if ending == "halted":
        return "this loop can never end: it changes nothing", None
    if ending == "waiting":
        return (
            "this waits for a key, and there is no window to press one in",
            "type them first: :keys H,I,enter",
        )
    if ending == STACK_OVERFLOW:
        return "stack overflow", "look for recursion that does not end"
    if ending == NULL_OBJECT:
        return "a null array or object is used", _NULL_HINT
    if ending == BAD_ADDRESS:
        address = signed(machine.engine.memory[A_REGISTER])
        if 0 <= address < STATIC:
            claim = f"a null array or object is used: RAM[{address}] is one of the machine's registers"
            return claim, _NULL_HINT
        if 0 <= address < HEAP:
            claim = f"this stores into a null or wild array or object: RAM[{address}] is below the heap"
            return claim, _NULL_HINT
        hint = "look for an index out of range, or a damaged pointer"
        return f"there is no RAM at address {address}; the last is {KBD}", hint
    for name, address in machine.dictionary.traps.items():
        if address == machine.engine.pc:
            return why_trapped(machine.dictionary, name)
    return "the machine has jumped out of its code", "look for a store into the stack through a bad array"


def _described(calls: list[Call]) -> tuple[str, ...]:
    return tuple(folded(short_name(call.name) for call in calls if call.name != ENTRY_FUNCTION))
