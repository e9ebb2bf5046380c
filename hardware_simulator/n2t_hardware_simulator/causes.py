"""What can be seen in a chip's wiring that may explain a wrong output."""

from collections.abc import Iterable, Iterator, Sequence

from n2t_hardware_simulator.builtin_chips import BUILTINS, PRIMITIVES, builtin_chip
from n2t_hardware_simulator.engine.elaborate import Elaborator
from n2t_hardware_simulator.hdl.chip import Chip, Part, bit_mask, bit_runs, bus_name
from n2t_shared.diagnostics import Diagnostic
from n2t_shared.source import Span

MOST_CAUSES = 6


def likely_causes(top: Chip, wrong_columns: Sequence[str], prover: Elaborator) -> list[Diagnostic]:
    """Only the parts that feed a wrong column are looked at, and the nearest come first."""
    pins = {column.partition("[")[0] for column in wrong_columns}
    wanted: dict[Chip, set[str] | None] = {top: pins if pins <= top.pins.keys() else None}
    causes: list[Diagnostic] = []
    for chip in reversed(top.family()):
        if chip.is_builtin or chip not in wanted:
            continue
        outputs = wanted[chip]
        parts = chip.parts if outputs is None else list(_feeding(chip, outputs))
        causes += doubts(chip, chip.outputs if outputs is None else sorted(outputs), parts)
        for part in parts:
            used = wanted.setdefault(part.chip, set())
            wanted[part.chip] = None if outputs is None or used is None else used | part.outputs.keys()
    return causes[:MOST_CAUSES] + unproved_part(top, prover)


def unproved_part(top: Chip, prover: Elaborator) -> list[Diagnostic]:
    """The lowest part that has the name and pins of one of the book's chips, and is not proved to be it."""
    for chip in top.family()[:-1]:
        if not chip.span or chip.name not in BUILTINS or chip.name in (*PRIMITIVES, "Memory", "CPU"):
            continue
        if not chip.parts:
            break  # a stub, which is told of as that
        if chip.has_pins_of(builtin_chip(chip.name)) and not prover.is_replaced(chip):
            hint = f"begin there: HardwareSimulator {chip.span.source.path} --prove"
            return [_warning(f"the part {chip.name} does not seem to do what the book says", chip.span, hint)]
    return []


def doubts(chip: Chip, outputs: Iterable[str], parts: Iterable[Part]) -> Iterator[Diagnostic]:
    if not chip.parts:
        hint = f"build it, or give --builtin {chip.name}" if chip.name in BUILTINS else None
        yield _warning(f"chip {chip.name} has no parts yet, so its outputs are always 0", chip.span, hint)
        return
    fed: dict[str, int] = {}
    for c in (c for part in chip.parts for c in part.targets):
        fed[c.wire] = fed.get(c.wire, 0) | bit_mask(c.width, c.wire_low)
    for pin in filter(chip.outputs.__contains__, outputs):
        if gap := _gap(pin, chip.outputs[pin], fed.get(pin, 0)):
            hint = _unread_hint(chip) or f"name it at a part's output, as in out={gap}"
            yield _warning(
                f"no part feeds the output '{gap}' of {chip.name}, so it is always 0", chip.span, hint
            )
    for part in parts:
        for pin, width in part.chip.inputs.items():
            if gap := _gap(pin, width, sum(bit_mask(c.width, c.low) for c in part.inputs.get(pin, ()))):
                claim = f"the input '{gap}' of this {part.chip.name} is not connected, so it is always 0"
                yield _warning(claim, part.span, f"if that is meant, write {gap}=false")
    read = _wires_read(chip)
    for pin in (pin for pin in chip.inputs if pin not in read):
        yield _warning(f"no part reads the input '{pin}' of {chip.name}", chip.span)


def _feeding(chip: Chip, wires: set[str]) -> Iterator[Part]:
    numbers = [number for number, part in enumerate(chip.parts) if any(c.wire in wires for c in part.targets)]
    seen = set(numbers)
    for number in numbers:
        yield (part := chip.parts[number])
        for source in part.sources:
            if source.wire in chip.drivers and (driver := chip.drivers[source.wire].part) not in seen:
                seen.add(driver)
                numbers.append(driver)


def _wires_read(chip: Chip) -> set[str]:
    return {c.wire for part in chip.parts for c in part.sources}


def _unread_hint(chip: Chip) -> str | None:
    """A misspelt output becomes an internal pin that nothing reads."""
    read = _wires_read(chip)
    for name in reversed(chip.internals):
        if name not in read:
            line = chip.parts[chip.drivers[name].part].span.line
            return f"nothing reads '{name}', on line {line}: is it meant?"
    return None


def _gap(pin: str, width: int, connected: int) -> str | None:
    """The first run of bits that is not connected."""
    return next((bus_name(pin, *run, width) for run in bit_runs(bit_mask(width) & ~connected)), None)


def _warning(claim: str, span: Span | None, hint: str | None = None) -> Diagnostic:
    return Diagnostic(claim, span, hint, severity="warning")
