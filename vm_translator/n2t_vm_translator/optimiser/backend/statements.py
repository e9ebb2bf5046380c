"""Chooses the shortest instructions for an assignment or a store, and tells what D holds afterwards."""

from collections.abc import Iterator
from functools import cache

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import binary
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

Place = str | ir.Load
Choice = tuple[Code, Held]


@cache
def assignment(place: Place, value: ir.Expression, held: Held) -> Choice:
    choices = [*_direct(place, value, held, 0)]
    if isinstance(place, ir.Load):
        choices += _through_pointer(place, value, held)
    # Of equals, one that ends without reading its place: that store may turn out to be needless.
    return min(choices, key=lambda choice: (len(choice[0]), "M" in choice[0][-1].partition("=")[2]))


def branch_test(condition: ir.Expression) -> tuple[ir.Expression, str]:
    """What to put in D, and the jump that is taken if the condition holds."""
    match condition:
        case ir.Binary("lt", value, 0):
            return value, "JLT"
        case ir.Binary("lt", 0, value):
            return value, "JGT"
        case ir.Binary("eq", left, right):
            return binary("sub", left, right), "JEQ"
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
                yield (*way.code, f"MD={way.comp}"), itself
                continue
            if reach is None:
                continue
            if way.comp == "D" or form in ALU_CONSTANTS:
                kept = _unchanged(held, written) if way.keeps_d else NOTHING
                yield (
                    (*way.code, *reach.code, f"M={way.comp}"),
                    kept | (itself if way.comp == "D" else NOTHING),
                )
            elif "A" in way.comp or "M" in way.comp:
                yield (*way.into("D"), *reach.code, "M=D"), itself | still_value
            else:
                yield (*way.code, *reach.code, f"MD={way.comp}"), itself | still_value
    if reach and value in (binary("add", place, 2), binary("sub", place, 2)):
        step = "M+1" if value == binary("add", place, 2) else "M-1"
        yield (*reach.code, f"M={step}", f"MD={step}"), itself


def _unchanged(values: Held, written: str) -> Held:
    return frozenset(each for each in values if written not in ir.variables(each))


def _forms(place: Place, value: ir.Expression) -> list[ir.Expression]:
    """Adding to the place where it stands saves reaching it twice."""
    if isinstance(value, ir.Binary) and value.op in ("add", "sub") and place in ir.nodes(value):
        gain = binary("sub", value, place)
        if place not in ir.nodes(gain) and not isinstance(gain, int):
            loss = binary("sub", place, value)
            return [value, ir.Binary("add", gain, place), ir.Binary("sub", place, loss)]
    return [value]


def _through_pointer(place: ir.Load, value: ir.Expression, held: Held) -> Iterator[Choice]:
    address = place.address
    if value in ALU_CONSTANTS:
        reach = into("A", address, held, 0)
        keeps_d = not any("D" in text.rpartition("=")[0] for text in reach)
        yield (*reach, f"M={value}"), _unchanged(held, ir.MEMORY) if keeps_d else NOTHING
    # With address + value in D, subtracting either gives the other.
    if isinstance(value, int) and value >= 0:
        yield (*into("D", binary("add", address, value), held, 0), f"@{value}", "A=D-A", "M=D-A"), NOTHING
    elif source := operand(value):
        both = (*into("D", address, held, 0), *source.code, f"D=D+{source.comp}")
        yield (*both, f"A=D-{source.comp}", "M=D-A"), NOTHING
    pointer = scratch(0)
    kept = (*into("D", address, held, 0), pointer, "M=D")
    for code, _ in _direct(
        ir.Load(pointer), ir.replaced(value, place, ir.Load(pointer)), frozenset([pointer]), 1
    ):
        yield kept + code, NOTHING
