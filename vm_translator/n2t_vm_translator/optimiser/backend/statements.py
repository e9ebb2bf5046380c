"""Chooses the shortest instructions for an assignment, a store or a test, and tells what D then holds."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import binary
from n2t_vm_translator.optimiser.backend.code import comp_of, dest_of
from n2t_vm_translator.optimiser.backend.expressions import (
    ALU_CONSTANTS,
    NOTHING,
    Code,
    Held,
    into,
    operand,
    scratch,
    ways,
)
from n2t_vm_translator.optimiser.ir import Op

type Place = str | ir.Load


class Choice(NamedTuple):
    code: Code
    held: Held  # by D, afterwards


@cache
def assignment(place: Place, value: ir.Expression, held: Held) -> Choice:
    choices = [*_direct(place, value, held, 0)]
    if isinstance(place, ir.Load):
        choices += _through_pointer(place, value, held)
    # Of equals, one that ends without reading its place: that store may turn out to be needless.
    return min(choices, key=lambda choice: (len(choice.code), "M" in comp_of(choice.code[-1])))


def branch_test(condition: ir.Expression) -> tuple[ir.Expression, str]:
    """What to put in D, and the jump that is taken if the condition holds."""
    match condition:
        case ir.Binary(Op.LT, value, 0):
            return value, "JLT"
        case ir.Binary(Op.LT, 0, value):
            return value, "JGT"
        case ir.Binary(Op.EQ, left, right):
            return binary(Op.SUB, left, right), "JEQ"
        case _:
            return condition, "JNE"


def after_loading(value: ir.Expression, held: Held) -> Held:
    return held if value in held else frozenset([value])


def _direct(place: Place, value: ir.Expression, held: Held, depth: int) -> Iterator[Choice]:
    """The ways in which reaching the place needs no D, or D has nothing else to hold."""
    written = place if isinstance(place, str) else ir.MEMORY
    still_value = _unchanged(frozenset([value]), written)
    itself = frozenset(
        [place] if isinstance(place, str) or written not in ir.variables(place.address) else []
    )
    reach = operand(place)
    for form in _forms(place, value):
        for way in ways(form, held, depth):
            if way.cell == place and "A" not in way.comp:
                yield Choice((*way.code, f"MD={way.comp}"), itself)
                continue
            if reach is None:
                continue
            if way.comp == "D" or form in ALU_CONSTANTS:
                kept = _unchanged(held, written) if way.keeps_d else NOTHING
                yield Choice(
                    (*way.code, *reach.code, f"M={way.comp}"),
                    kept | (itself if way.comp == "D" else NOTHING),
                )
            elif "A" in way.comp or "M" in way.comp:
                yield Choice((*way.into("D"), *reach.code, "M=D"), itself | still_value)
            else:
                yield Choice((*way.code, *reach.code, f"MD={way.comp}"), itself | still_value)
    if reach and value in (binary(Op.ADD, place, 2), binary(Op.SUB, place, 2)):
        step = "M+1" if value == binary(Op.ADD, place, 2) else "M-1"
        yield Choice((*reach.code, f"M={step}", f"MD={step}"), itself)


def _unchanged(values: Held, written: str) -> Held:
    return frozenset(each for each in values if written not in ir.variables(each))


def _forms(place: Place, value: ir.Expression) -> list[ir.Expression]:
    """Adding to the place where it stands saves reaching it twice."""
    if isinstance(value, ir.Binary) and value.op in (Op.ADD, Op.SUB) and place in ir.nodes(value):
        gain = binary(Op.SUB, value, place)
        if place not in ir.nodes(gain) and not isinstance(gain, int):
            loss = binary(Op.SUB, place, value)
            return [value, ir.Binary(Op.ADD, gain, place), ir.Binary(Op.SUB, place, loss)]
    return [value]


def _through_pointer(place: ir.Load, value: ir.Expression, held: Held) -> Iterator[Choice]:
    address = place.address
    if value in ALU_CONSTANTS:
        reach = into("A", address, held, 0)
        keeps_d = not any("D" in dest_of(text) for text in reach)
        yield Choice((*reach, f"M={value}"), _unchanged(held, ir.MEMORY) if keeps_d else NOTHING)
    # With address + value in D, subtracting either gives the other.
    if isinstance(value, int) and value >= 0:
        yield Choice(
            (*into("D", binary(Op.ADD, address, value), held, 0), f"@{value}", "A=D-A", "M=D-A"), NOTHING
        )
    elif source := operand(value):
        both = (*into("D", address, held, 0), *source.code, f"D=D+{source.comp}")
        yield Choice((*both, f"A=D-{source.comp}", "M=D-A"), NOTHING)
    pointer = scratch(0)
    kept = (*into("D", address, held, 0), pointer, "M=D")
    for code, _ in _direct(
        ir.Load(pointer), ir.replaced(value, place, ir.Load(pointer)), frozenset([pointer]), 1
    ):
        yield Choice(kept + code, NOTHING)
