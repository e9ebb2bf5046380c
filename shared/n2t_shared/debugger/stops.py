"""The reasons for which a run stops. Each is a property of one move, so it can be sought both ways."""

from dataclasses import dataclass

from n2t_shared.debugger.terms import Term
from n2t_shared.source import Span


@dataclass(frozen=True)
class Arrival:
    """A cycle ends with the term true."""

    term: Term


@dataclass(frozen=True)
class Change:
    """The term's value changes; for a condition, to true."""

    term: Term
    is_condition: bool = False


@dataclass(frozen=True)
class Write:
    """One of these addresses is written, even with the value that it has."""

    addresses: range


@dataclass(frozen=True)
class ScriptPoint:
    """The script comes to one of these commands or loops; or, `after`, it has just done one."""

    spans: frozenset[Span]
    after: bool = False


type MachineStop = Arrival | Change | Write
type Stop = MachineStop | ScriptPoint


class Paused(Exception):
    """Compiled code has seen what may be a stop."""


def is_watch(stop: Stop) -> bool:
    """Going backwards, a watchpoint stops before its move, where the cause is in view."""
    return isinstance(stop, Write) or (isinstance(stop, Change) and not stop.is_condition)
