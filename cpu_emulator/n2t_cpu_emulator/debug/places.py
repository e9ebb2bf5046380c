"""Turns a line, a name or a stride into the condition that holds when the run is there."""

from n2t_cpu_emulator.debug.cells import cell, element
from n2t_cpu_emulator.debug.code import ASM, JACK, VM, Code
from n2t_shared.debugger.terms import ALWAYS, At, Number, Term, operation
from n2t_shared.diagnostics import SourceError, did_you_mean
from n2t_shared.hack import FRAME_SIZE, HEAP, LCL, SP, WORD_MASK
from n2t_shared.source import Source


def pcs_at_line(code: Code, source: Source, line: int) -> list[int]:
    """Those of the first line, from this one on, that has code."""
    level = code.sources[source]
    places = ((pc, code.place(pc, level)) for pc in sorted(code.starts(level)))
    lines = [
        (place.line, pc) for pc, place in places if place and place.source is source and place.line >= line
    ]
    if not lines:
        raise SourceError(f"there is no code on line {line} of {source.path}, or after it")
    first, pc = min(lines)
    if (wanted := _function_of_line(code, source, line)) not in (None, code.function_at(pc)):
        raise _left_out(wanted)
    return [pc for number, pc in lines if number == first]


def _function_of_line(code: Code, source: Source, line: int) -> str | None:
    for file in code.files:
        for function in file.functions:
            spans = [command.span for command in function.commands]
            if source is not file.source:
                spans = [*filter(None, map(code.classes[file.name].lines.get, spans))]
            lines = [span.line for span in spans if span.source is source]
            if lines and function.name and min(lines) <= line <= max(lines):
                return function.name
    return None


def pc_of_name(code: Code, name: str, level: str, function: str) -> int:
    """A function, a label, or *address. A Jack function stops at its first statement, unless that loops."""
    if name.startswith("*"):
        if not (name[1:].isdecimal() and len(name) < 8 and int(name[1:]) < code.size):
            raise SourceError(
                f"there is no instruction at {name[1:]}", hint=f"they run from 0 to {code.size - 1}"
            )
        return code.resolved(int(name[1:]))
    if name in code.entries:
        pc = code.entries[name]
        if level == JACK and code.has_frames:
            first = min((start for start in code.starts(JACK) if start >= pc), default=pc)
            return first if code.function_at(first) == name and not _heads_loop(code, first) else pc
        return pc
    inner = [label for label in code.labels if label.endswith(f"${name}")]
    only_inner = inner if len(inner) == 1 else []
    for label in (name, f"{function}${name}", *only_inner):
        if label in code.labels:
            return code.resolved(code.labels[label])
    if inner:
        raise SourceError(f"several functions have a label {name}", hint=f"say which, as in {inner[0]}")
    if any(each.name == name for file in code.files for each in file.functions):
        raise _left_out(name)
    raise SourceError(f"there is no function or label '{name}'", hint=did_you_mean(name, code.labels))


def _left_out(function: str) -> SourceError:
    claim = f"{function} has no code of its own in this program"
    return SourceError(claim, hint="it is never called, or inlined")


def _refuse_optimised(code: Code) -> None:
    if code.is_optimised:
        claim = "optimised code keeps no frames, so calls cannot be followed"
        raise SourceError(claim, hint="use 'step' or 'until', or translate without -O")


def _heads_loop(code: Code, pc: int) -> bool:
    place = code.vm_place(pc)
    return bool(place and place.function.commands[place.number - 1].op == "label")


def next_start(code: Code, level: str, frame: int) -> Term:
    """The next statement or command of the call whose LCL is `frame`, or else the way back in its caller."""
    _refuse_optimised(code)
    in_caller = _within(At(code.commands_with_source(level)), frame - 1)
    return operation("or", _within(At(code.starts(level)), frame), in_caller)


def after_return(code: Code, frame: int, backwards: bool) -> Term:
    _refuse_optimised(code)
    if not code.entries:
        raise SourceError("this program has no functions to finish")
    if code.has_frames:
        return _within(At(code.starts(VM)), frame - 1)
    if backwards:
        return _within(At(frozenset(code.entries.values())), frame)
    return _within(At(code.return_sites), frame - 1)


def next_instruction(code: Code, memory: memoryview, pc: int, backwards: bool) -> Term:
    """Over a jump whose next address the program holds, as a call does."""
    site, frame = pc if backwards else pc + 1, memory[LCL]
    if site not in code.return_sites or ASM not in code.levels:
        return ALWAYS
    there = At(frozenset([site - 1 if backwards else site]))
    if code.is_optimised or not code.entries:
        return there
    if backwards:  # by the jump, the call may have built its frame already
        saved_lcl = element(cell(LCL), 1 - FRAME_SIZE)
        frames = (operation("eq", term, Number(frame)) for term in (cell(LCL), saved_lcl))
        return operation("and", there, operation("or", *frames))
    is_built = FRAME_SIZE <= frame == memory[SP] < HEAP and memory[frame - FRAME_SIZE] == site
    return _within(there, frame - 1 if is_built else frame)


def _within(place: Term, frame: int) -> Term:
    """At a place, in the call whose LCL is `frame` or in one of its callers."""
    return operation("and", place, operation("ge", Number(frame & WORD_MASK), cell(LCL)))
