"""Puts a run-time fault into words."""

from n2t_cpu_emulator.vm import instructions as traps
from n2t_cpu_emulator.vm.call_stack import (
    ERROR_FUNCTION,
    Call,
    calls_in_progress,
    depth_of_sys_error,
    describe,
)
from n2t_cpu_emulator.vm.layout import SEGMENT_POINTERS, Layout, VMPlace
from n2t_shared.diagnostics import Diagnostic, counted
from n2t_shared.hack import ARG, FRAME_SIZE, HEAP, KBD, LCL, SP, STACK, signed
from n2t_shared.source_map import SourceMaps
from n2t_shared.vm.commands import class_of
from n2t_shared.vm.linker import OS_CLASSES

OS_ERRORS = {
    1: "Sys.wait was given a negative time",
    2: "an array's size must be positive",
    3: "division by zero",
    4: "the square root of a negative number",
    5: "Memory.alloc was given a negative size",
    6: "the heap is full",
    7: "the pixel is off the screen",
    8: "the line is off the screen",
    9: "the rectangle is off the screen, or its corners are swapped",
    12: "the circle's centre is off the screen",
    13: "the circle does not fit on the screen",
    14: "a string's capacity cannot be negative",
    15: "charAt was given an index outside the string",
    16: "setCharAt was given an index outside the string",
    17: "the string is full",
    18: "the string is empty, so it has no last character to erase",
    19: "the number does not fit in the string",
    20: "the cursor's place is off the screen",
}
OS_HINTS = {6: "dispose of what is no longer needed; each use of a string constant makes a new String"}
NULL_OBJECT = "a field of a null object is used", "an object variable is null until it is given a new object"
SETTING_UP = "with no call to set it, set it in the script, or with --set"


def explain_trap(trap: int, layout: Layout, memory: memoryview, pc: int) -> Diagnostic:
    calls = [call.place for call in calls_in_progress(layout, memory, pc)]
    claim, hint = _words(trap, layout, memory, pc)
    return _diagnostic(claim, hint, calls)


def explain_sys_error(calls: list[Call], memory: memoryview) -> Diagnostic | None:
    """The error that the program is stopping with, if it is inside Sys.error."""
    depth = depth_of_sys_error([call.place.function.name for call in calls])
    if depth is None or calls[depth].frame.arg >= HEAP:
        return None
    code = signed(memory[calls[depth].frame.arg])
    callers = [call.place for call in calls[depth + 1 :] or calls]
    claim, hint = sys_error(code, callers[0].function.name)
    return _diagnostic(f"the program {claim}", hint, callers)


def explain_stuck_loop(head: VMPlace, test: int, callers: list[VMPlace]) -> Diagnostic:
    """`test` is the number of the command that would leave the loop."""
    if head.file.supplied:
        claim = f"a loop in {head.function.name} never ends: its test can never change"
        hint = "look for a bad argument, or for a store outside an array or into a disposed object"
        return _diagnostic(claim, hint, [head, *callers])
    hint = "change what it tests inside the loop; to stop on purpose, use 'while (true)' or Sys.halt"
    found = _diagnostic("this loop never ends: its test can never change", hint, [head, *callers])
    line = SourceMaps().chain(head.function.commands[test].span)[-1]
    if found.span and found.span.place == line.place:
        return found
    return found._replace(notes=(f"the test is at {line.place}: {line.text}", *found.notes))


def sys_error(code: int, caller: str) -> tuple[str, str | None]:
    """A claim and a hint. A program's own call of Sys.error may mean anything by its code."""
    is_os_code = code in OS_ERRORS and class_of(caller) in OS_CLASSES
    claim = f"stopped with {ERROR_FUNCTION}({code})" + (f": {OS_ERRORS[code]}" if is_os_code else "")
    return claim, OS_HINTS.get(code) if is_os_code else None


def _diagnostic(claim: str, hint: str | None, calls: list[VMPlace]) -> Diagnostic:
    """Point at the user's own code, in Jack where a map allows."""
    own = next((call.command.span for call in calls if not call.file.supplied), None)
    in_function = any(call.function.name for call in calls)
    return Diagnostic(
        claim, own and SourceMaps().chain(own)[-1], hint, tuple(describe(calls) if in_function else ())
    )


def _words(trap: int, layout: Layout, memory: memoryview, pc: int) -> tuple[str, str | None]:
    function = layout.scope(pc).function
    if trap == traps.MISSING_RETURN:
        return (
            f"{function.name} ran past its last command",
            "every way through a function must end in 'return'",
        )
    op, name, number, _ = layout.commands[pc]
    if trap in (traps.OVERFLOW, traps.UNDERFLOW) and not STACK <= memory[SP] < HEAP:
        return f"SP is {signed(memory[SP])}, outside the stack", f"the stack is RAM[{STACK}..{HEAP - 1}]"
    match trap:
        case traps.OVERFLOW:
            return (
                "stack overflow",
                "look for recursion that does not end, or a loop that pushes more than it pops",
            )
        case traps.UNDERFLOW:
            return f"stack underflow: '{op}' needs more values than the stack has", None
        case traps.NO_SUCH_LOCAL:
            return f"{function.name} has {counted(function.local_count, 'local')}, so no local {number}", None
        case traps.NO_SUCH_ARGUMENT:
            passed = counted(memory[LCL] - memory[ARG] - FRAME_SIZE, "argument")
            hint = "a method takes its object as argument 0, so call it on an object"
            return f"{function.name} was called with {passed}, so it has no argument {number}", hint
        case traps.NULL_OBJECT:
            return NULL_OBJECT
        case traps.BAD_SEGMENT:
            base = signed(memory[SEGMENT_POINTERS[name]])
            claim = f"'{name} {number}' is at address {signed(base + number)}"
            if name in ("this", "that") and 0 <= (address := signed(base + number)) < HEAP:
                return _low_store(name, base, address)
            if name in ("this", "that"):
                return (
                    f"{claim}, outside RAM (0 to {KBD})",
                    "look for an index out of range, or a damaged pointer",
                )
            return f"{claim}, outside the stack", f"the {name} segment starts at {base}; {SETTING_UP}"
        case traps.NO_CALLER:
            return f"there is no call to return from: LCL is {signed(memory[LCL])}", None
        case traps.BAD_FRAME:
            return "this call's frame has been overwritten", "look for a store through a bad array or object"
    return f"{name} is not defined", None


def _low_store(segment: str, base: int, address: int) -> tuple[str, str | None]:
    where = f"RAM[{address}] is below the heap"
    if segment == "that":
        hint = (
            "an array is null until it is made, as in: let a = Array.new(10); Memory.poke can store anywhere"
        )
        return f"this stores into a null or wild array: {where}", hint
    if not base:
        return NULL_OBJECT
    return (
        f"this stores into a field of a wild object: {where}",
        "look for a number that is used as an object",
    )
