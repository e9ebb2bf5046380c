"""Tells the user what has stopped the run."""

from n2t_shared.debugger.session import Point, Session
from n2t_shared.debugger.stops import Write, is_watch
from n2t_shared.debugger.target import short_place
from n2t_shared.debugger.timeline import Hit


def tell_of_hits(session: Session, hits: list[Hit], backwards: bool) -> bool:
    """True if there was anything to tell: the end of a stride is not."""
    told, stops = len(session.output), session.stops()
    for stop, hit in {hit.stop: hit for hit in hits}.items():
        if stops.get(stop):
            session.say(f"Stopped by {stops[stop]}.", "bold")
        elif stop in session.target.mishaps() and (failure := session.target.failure()):
            session.fail([failure])
        points = session.points.items()
        for number in [n for n, p in points if p.stop == stop and p.program in (None, session.program)]:
            _tell_of_point(session, number, hit, backwards)
    return len(session.output) > told


def _tell_of_point(session: Session, number: int, hit: Hit, backwards: bool) -> None:
    point, moment = session.points[number], session.timeline.moment
    if not is_watch(point.stop):
        session.say(f"{point.title(number)}: {point.description}", "bold")
    elif point.exists and not point.exists():
        del session.points[number]
        session.say(f"{point.title(number)} is deleted: {point.description} is gone with its call.")
    else:
        session.timeline.seek(moment if backwards else moment - 1)  # to just before the change
        session.say(f"{point.title(number)}: {describe_change(session, point, hit)}", "bold")
        session.timeline.seek(moment)


def describe_change(session: Session, point: Point, hit: Hit) -> str:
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


def _mover(session: Session) -> str:
    if edit := session.timeline.edits.get(session.timeline.moment):
        return f"your '{edit.text}'"
    command = session.script and session.script.command
    if command and not session.target.simulator.cycles_in([command.name]):
        return f"the script's '{command.span.text}' at {short_place(command.span)}"
    if not session.target.has_calls:
        return "a tock" if session.target.phase else "a tick"
    return session.frames()[0].description
