"""Prints a routine as a Python function `routine(m, fuel, *arguments) -> (outcome, fuel)`."""

from typing import Any, assert_never

from n2t_shared.codegen.ir import (
    OPPOSITES,
    OUT_OF_FUEL,
    REASON,
    Bail,
    Compiled,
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
from n2t_shared.hack import SIGN_BIT

_OPS = {
    "add": "{} + {} & 65535",
    "sub": "{} - {} & 65535",
    "mul": "{} * {} & 65535",
    "div": "int((({} ^ 32768) - 32768) / (({} ^ 32768) - 32768 or 1)) & 65535",
    "and": "{} & {}",
    "or": "{} | {}",
    "xor": "{} ^ {}",
    "shl": "{} << {} & 65535",
    "shr": "{} >> {}",
    "select": "{1} if {0} else {2}",
}
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "ge": ">=", "below": "<", "at_least": ">="}


def compile_python(routine: Routine) -> Compiled:
    namespace: dict[str, Any] = {}
    exec(python_source(routine), namespace)
    compiled: Compiled = namespace["routine"]
    return compiled


def python_source(routine: Routine) -> str:
    parameters = "".join(f", v{node + 1}" for node in range(routine.parameter_count))
    lines = [f"def routine(m, fuel{parameters}):"]
    _print(routine.prologue, " ", lines)
    if routine.reserve:
        lines.append(f" while fuel >= {routine.reserve}:")
        _print(routine.body, "  ", lines)
        lines.append(f" return {routine.entry + OUT_OF_FUEL * REASON}, fuel")
    else:
        _print(routine.body, " ", lines)
    return "\n".join(lines)


def _print(code: list[Statement], indent: str, lines: list[str]) -> None:
    for statement in code:
        if isinstance(statement, Let):
            node, op, operands = statement
            if op in OPPOSITES:
                lines.append(f"{indent}v{node} = 65535 if {_comparison(op, *operands)} else 0")
            else:
                lines.append(f"{indent}v{node} = {_OPS[op].format(*map(_word, operands))}")
        elif isinstance(statement, Store):
            lines.append(f"{indent}m[{_address(statement.address)}] = {_word(statement.value)}")
        elif isinstance(statement, Load):
            lines.append(f"{indent}v{statement.node} = m[{_address(statement.address)}]")
        elif isinstance(statement, If):
            lines.append(f"{indent}if {_comparison(statement.op, statement.left, statement.right)}:")
            _print(statement.body, indent + " ", lines)
        elif isinstance(statement, Goto):
            lines.append(f"{indent}return {_word(statement.target)}, fuel - {statement.cost}")
        elif isinstance(statement, Bail):
            outcome = f"{_word(statement.pc)} + {statement.reason * REASON}"
            lines.append(f"{indent}return {outcome}, fuel - {statement.cost}")
        elif isinstance(statement, Repeat):
            lines.append(f"{indent}fuel -= {statement.cost}; continue")
        else:
            assert_never(statement)


def _word(value: Value) -> str:
    node, offset = value
    if not node:
        return str(offset)
    return f"(v{node} + {offset} & 65535)" if offset else f"v{node}"


def _address(address: Value) -> str:
    node, offset = address
    return f"v{node} + {offset}" if node and offset else _word(address)


def _comparison(op: str, left: Value, right: Value) -> str:
    if op in ("lt", "ge"):  # flipping the sign bit turns signed order into unsigned
        return f"{_word(left)} ^ {SIGN_BIT} {_COMPARISONS[op]} {_word(right)} ^ {SIGN_BIT}"
    return f"{_word(left)} {_COMPARISONS[op]} {_word(right)}"
