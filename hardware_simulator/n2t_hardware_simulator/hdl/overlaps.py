"""Decides what a part's input gets where two connections name the same bits.

The Java tool sets constants once, in no fixed order, and a wire sets its bits whenever it changes. So a
wire always beats `false`, but beats `true` only after its first change, and of two wires the latest wins.
"""

from collections.abc import Iterator, Sequence

from n2t_hardware_simulator.hdl.chip import (
    CONSTANTS,
    FALSE_WIRE,
    Chip,
    Connection,
    bit_mask,
    bit_runs,
    bus_name,
)
from n2t_shared.diagnostics import Diagnostic, Report, SourceError


def without_overlaps(connections: Sequence[Connection], part: Chip, report: Report) -> list[Connection]:
    """The connections of one of the part's inputs, cut so that each bit has one source."""
    accepted: dict[tuple[int, int], Connection] = {}  # one for each range of bits, which bounds the work
    for later in connections:
        overlapping = (earlier for earlier in accepted.values() if _mask(earlier) & _mask(later))
        try:
            warnings = [_judged(earlier, later, part) for earlier in overlapping]
        except SourceError as error:
            report.extend(error.diagnostics)
            continue
        report.extend(warnings[:1])
        bits = (later.low, later.width)
        accepted[bits] = min(accepted.get(bits, later), later, key=_precedence)
    pieces: list[Connection] = []
    taken = 0
    for connection in sorted(accepted.values(), key=_precedence):
        pieces += _without(connection, taken)
        taken |= _mask(connection)
    return sorted(pieces, key=lambda piece: piece.span.start)


def _judged(earlier: Connection, later: Connection, part: Chip) -> Diagnostic:
    """A warning if the meaning is plain, and an error if it is not, or the Java tool gives another."""
    shared, whole = _mask(earlier) & _mask(later), part.inputs[later.pin]
    [bits] = _bus_names(later.pin, shared, whole)
    subject = f"'{bits}' of {part.name}"
    narrow, wide = sorted((earlier, later), key=lambda connection: connection.width)
    is_nested = _mask(narrow) == shared != _mask(wide)
    winner, loser = sorted((earlier, later), key=_precedence)
    if _are_alike(earlier, later):
        hint = f"leave out {narrow.span.text}" if _mask(narrow) == shared else "name each bit once"
        return Diagnostic(f"{subject} is fed twice by '{later.wire}'", later.span, hint, severity="warning")
    if winner.wire in CONSTANTS and is_nested:
        claim = f"{subject} is given true and false: it is {winner.wire}, but the Java tool may take either"
    elif winner.wire not in CONSTANTS and loser.wire == FALSE_WIRE and not (is_nested and loser is narrow):
        claim = f"{subject} is given false and '{winner.wire}': it follows '{winner.wire}'"
    else:
        hint = "an input has one source"
        if is_nested:
            others = " and ".join(_bus_names(wide.pin, _mask(wide) & ~shared, whole))
            hint += f": beside {narrow.span.text}, connect only {others}"
        raise SourceError(f"{subject} is already fed, by {earlier.span.text}", later.span, hint)
    rest = ", ".join(f"{bus}={loser.wire}" for bus in _bus_names(loser.pin, _mask(loser) & ~shared, whole))
    hint = f"in place of {loser.span.text}, write {rest}" if rest else f"leave out {loser.span.text}"
    return Diagnostic(claim, later.span, hint, severity="warning")


def _precedence(connection: Connection) -> tuple[bool, int]:
    """Wires come before constants, and few bits before many."""
    return connection.wire in CONSTANTS, connection.width


def _are_alike(first: Connection, second: Connection) -> bool:
    is_aligned = first.low - first.wire_low == second.low - second.wire_low
    return first.wire == second.wire and (is_aligned or first.wire in CONSTANTS)


def _without(connection: Connection, mask: int) -> Iterator[Connection]:
    for low, width in bit_runs(_mask(connection) & ~mask):
        skipped = 0 if connection.wire in CONSTANTS else low - connection.low
        yield connection._replace(low=low, width=width, wire_low=connection.wire_low + skipped)


def _bus_names(pin: str, mask: int, whole: int) -> list[str]:
    return [bus_name(pin, *run, whole) for run in bit_runs(mask)]


def _mask(connection: Connection) -> int:
    return bit_mask(connection.width, connection.low)
