"""Recognises the supplied OS by its code. A name alone proves nothing: the class may be a student's."""

from functools import cache

from n2t_shared.diagnostics import Report
from n2t_shared.hack import NOMINAL_CLOCK
from n2t_shared.source import read_source
from n2t_shared.vm.commands import Command, Function, Program, VMFile, class_of
from n2t_shared.vm.linker import supplied_class
from n2t_shared.vm.parser import parse

MULTIPLY = "Math.multiply"
DIVIDE = "Math.divide"
WAIT = "Sys.wait"
DELAY = "delay"  # a command of our own: pops a count of milliseconds, and lets them pass
_PASSES_PER_MILLISECOND = (NOMINAL_CLOCK // 1000 - 8) // 3  # three cycles each, and eight around them


def is_supplied(name: str, program: Program) -> bool:
    """Whether a function, and all in its class that can affect it, is as the supplied OS has it."""
    function = program.functions.get(name)
    if function is None:
        return False
    file = next(file for file in program.files if file.source is function.commands[0].span.source)
    if file.supplied:
        return True
    ours = _supplied_code(class_of(name))
    stands_alone = not any(
        command.name == "static" or (command.op == "call" and command.name != "Sys.error")
        for command in function.commands
    )
    return _code(file).get(name) == ours.get(name) if stands_alone else _code(file) == ours


def with_timed_wait(program: Program) -> Program:
    """Give the supplied Sys.wait a fixed cost: the speed of its own loop depends on how it is translated."""
    if not is_supplied(WAIT, program):
        return program
    old = program.functions[WAIT]
    body = [
        ("function", WAIT, 0),
        *[("push", "argument", 0), ("push", "constant", 0), ("lt", "", 0), ("if-goto", "NEGATIVE", 0)],
        *[("push", "argument", 0), (DELAY, "", 0), ("push", "constant", 0), ("return", "", 0)],
        *[("label", "NEGATIVE", 0), ("push", "constant", 1), ("call", "Sys.error", 1), ("return", "", 0)],
    ]
    new = Function(WAIT, [Command(*fields, old.commands[0].span) for fields in body])
    files = [
        file._replace(functions=[new if function is old else function for function in file.functions])
        for file in program.files
    ]
    return program._replace(files=files, functions={**program.functions, WAIT: new})


def delay_code(label: str) -> list[str]:
    """Spend D milliseconds at the nominal clock, counting them in R13."""
    return (
        f"@R13 M=D ({label}.next) @R13 MD=M-1 @{label}.done D;JLT "
        f"@{_PASSES_PER_MILLISECOND} D=A ({label}.spin) D=D-1 @{label}.spin D;JGT "
        f"@{label}.next 0;JMP ({label}.done)"
    ).split()


type _Code = dict[str, list[tuple[str, str, int]]]


def _code(file: VMFile) -> _Code:
    return {function.name: [command[:3] for command in function.commands] for function in file.functions}


@cache
def _supplied_code(class_name: str) -> _Code:
    return _code(parse(read_source(supplied_class(class_name)), Report()))
