"""Breakpoints and watchpoints, and how the user is told that one has been hit."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from n2t_shared.debugger.stops import Stop, Write, is_watch
from n2t_shared.debugger.target import short_place
from n2t_shared.debugger.terms import Value
from n2t_shared.debugger.timeline import Hit
from n2t_shared.source import Span

if TYPE_CHECKING:
    from n2t_shared.debugger.session import Session


class Point(NamedTuple):
    """A breakpoint or a watchpoint."""

    stop: Stop
    description: str
    place: Span | None = None
    value: Value | None = None  # what is watched
    exists: Callable[[], bool] | None = None  # whether that is still a variable


def tell_of_hits(session: "Session", hits: list[Hit], backwards: bool) -> bool:
    """True if there is nothing to tell."""
    told, stops = len(session.output), session.stops()
    for hit in {hit.stop: hit for hit in hits}.values():
        if stops.get(hit.stop):
            session.say(f"Stopped by {stops[hit.stop]}.", "bold")
        elif hit.stop in session.target.mishaps() and (failure := session.target.failure()):
            session.has_failed = True
            session.complain([failure])
        for number, point in [item for item in session.points.items() if item[1].stop == hit.stop]:
            if not is_watch(point.stop):
                session.say(f"{title(number, point)}: {point.description}", "bold")
            elif point.exists and not point.exists():
                del session.points[number]
                session.say(f"{title(number, point)} is deleted: {point.description} is gone with its call.")
            else:
                session.say(
                    f"{title(number, point)}: {_looking_back(session, point, hit, not backwards)}", "bold"
                )
    return len(session.output) == told


def _looking_back(session: "Session", point: Point, hit: Hit, is_past: bool) -> str:
    moment = session.timeline.moment
    session.timeline.seek(moment - is_past)
    text = describe_change(session, point, hit)
    session.timeline.seek(moment)
    return text


def describe_change(session: "Session", point: Point, hit: Hit) -> str:
    """What the next move does to a watched value."""
    assert point.value
    index, name = 0, point.description
    if isinstance(point.stop, Write) and hit.address is not None and len(point.stop.addresses) > 1:
        index, name = point.stop.addresses.index(hit.address), session.target.name_of(hit.address)
    value = point.value if point.value.type in ("boolean", "char") else point.value._replace(type="int")
    old, new = (
        session.target.describe(words[index], value) if words else "?" for words in (hit.before, hit.after)
    )
    change = f"is set to {new} again" if old == new else f"goes from {old} to {new}"
    return f"{name} {change}, by {_mover(session)}"


def _mover(session: "Session") -> str:
    if edit := session.timeline.edits.get(session.timeline.moment):
        return f"your '{edit.text}'"
    command = session.script and session.script.command
    if command and not session.target.simulator.cycles_in([command.name]):
        return f"the script's '{command.span.text}' at {short_place(command.span)}"
    if not session.target.has_calls:
        return "a tock" if session.target.phase else "a tick"
    return session.frames()[0].description


def title(number: int, point: Point) -> str:
    return f"{'Watchpoint' if is_watch(point.stop) else 'Breakpoint'} {number}"
