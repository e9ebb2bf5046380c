"""What the book leaves open about a chip, which a proof must not hold against it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from n2t_hardware_simulator.engine.circuit import Logic
from n2t_shared.codegen.ir import FALSE, TRUE, Value
from n2t_shared.hack import KBD


class Contract(NamedTuple):
    """Each function gives words that are 0 for "no". What is observed follows the pins, in each list."""

    proviso: str = ""  # the same in words
    allowed: Callable[[Logic, Sequence[Value]], Value] = lambda logic, inputs: TRUE
    compared: Callable[[Sequence[Value]], Sequence[Value]] = lambda expected: [TRUE] * len(expected)


def _is_hack_instruction(logic: Logic, inputs: Sequence[Value]) -> Value:
    _, instruction, *_ = inputs
    begins_with_ones = logic.compare("eq", logic.shift(instruction, 13), (0, 0b111))
    return logic.select(logic.shift(instruction, 15), begins_with_ones, TRUE)


def _cpu_outputs_that_count(expected: Sequence[Value]) -> list[Value]:
    _, write_m, *_ = expected
    return [write_m, *[TRUE] * (len(expected) - 1)]


def _is_legal_access(logic: Logic, inputs: Sequence[Value]) -> Value:
    _, load, address, *_ = inputs
    is_past_screen = logic.compare("eq", logic.shift(address, 13), (0, KBD >> 13))
    reads_key = logic.select(load, FALSE, logic.compare("eq", address, (0, KBD)))
    return logic.select(is_past_screen, reads_key, TRUE)


CONTRACTS = {
    "CPU": Contract(
        "C-instructions begin with 111, and outM counts only when writeM is 1",
        _is_hack_instruction,
        _cpu_outputs_that_count,
    ),
    "Memory": Contract(f"addresses end at {KBD}, which is only read", _is_legal_access),
}
