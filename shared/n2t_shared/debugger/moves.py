"""The commands that move the run, forwards or backwards."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count

from n2t_shared.debugger.drive import Ended
from n2t_shared.debugger.hits import describe_change, tell_of_hits
from n2t_shared.debugger.session import SCRIPT, Point, Session
from n2t_shared.debugger.stops import Stop, Write
from n2t_shared.debugger.target import Stride
from n2t_shared.debugger.timeline import Found, Interrupted
from n2t_shared.diagnostics import InputError
from n2t_shared.script.comparison import ComparisonFailure

MOST_STRETCHES = 1_000_000  # of one command's run: a bound for what goes a move at a time
NEVER = 1 << 62  # a moment
AT_START = "This is the start of the run."


class _TooLong(Exception):
    """A command has run for as long as one may."""


def take_strides(session: Session, stride: Stride, times: int, backwards: bool) -> None:
    with _moving(session, backwards):
        for _ in range(times):
            if session.script and session.level == SCRIPT:
                goal: Stop | None = session.script.goal(stride)
            else:
                goal = session.target.goal(stride, session.level, session.frame, backwards)
            if goal is None:
                _by_moves(session, -times if backwards else times)
                return
            if not (_backward if backwards else _forward)(session, goal):
                return
            session.select_own_frame()


def make_moves(session: Session, moves: int) -> None:
    """Backwards, if the count is negative."""
    with _moving(session, backwards=moves < 0):
        _by_moves(session, moves)


def run(session: Session, goal: Stop | None, backwards: bool) -> None:
    with _moving(session, backwards):
        (_backward if backwards else _forward)(session, goal)


def go_to_moment(session: Session, moment: int) -> None:
    with _moving(session):
        session.timeline.seek(moment)


def go_to_time(session: Session, time: int) -> None:
    """Breakpoints are passed over."""
    timeline, target = session.timeline, session.target
    with _moving(session):
        if time <= target.simulator.time:
            timeline.rewind_to_time(time)
        while (left := (time - target.simulator.time) * target.moves_per_cycle - target.phase) > 0:
            timeline.forward(timeline.moment + left, _bounded(session, _no_stops), stop_when_idle=False)


def go_to_last_write(session: Session, point: Point) -> None:
    """Go back to just before the move that last touched what a watchpoint would watch."""
    now = session.timeline.moment
    with _moving(session, backwards=True):
        if hits := session.timeline.backward(lambda: [point.stop]):
            session.say(describe_change(session, point, hits[0]), "bold")
        else:
            session.timeline.seek(now)
            verb = "written" if isinstance(point.stop, Write) else "changed"
            session.say(f"Nothing has {verb} {point.description} since the start.")


@contextmanager
def _moving(session: Session, backwards: bool = False) -> Iterator[None]:
    """However a move ends, it leaves the run at a place that can be shown."""
    timeline = session.timeline
    start = timeline.moment
    session.target.mark()
    session.has_failed = False
    try:
        yield
    except Interrupted:
        timeline.is_interrupted = False
        session.say("Interrupted.")
        if backwards:
            timeline.seek(start)
        else:
            _settle(session)
    except _TooLong:
        _settle(session)
        session.say("It is still running; 'continue' goes further.")
    except Ended as end:
        session.say(end.args[0], "bold green")
    session.select_own_frame()


def _by_moves(session: Session, moves: int) -> None:
    end = session.timeline.moment + moves
    if moves > 0:
        _forward(session, None, end)
        return
    if end < 0:
        session.say(AT_START)
    session.timeline.seek(max(0, end))


def _forward(session: Session, goal: Stop | None, end: int | None = None) -> bool:
    """True if nothing but the goal, or the moment `end`, stopped it."""
    timeline, start = session.timeline, session.timeline.moment
    stops = _bounded(session, lambda: _stops(session, goal))
    limit = NEVER if session.script else start + session.bound * session.target.moves_per_cycle
    try:
        with _narrating(session):
            found = timeline.forward(end or limit, stops, stop_when_idle=not end)
    except InputError as error:
        _tell_of_fault(session, error)
        return False
    if found == Found([]) and not end:
        raise _TooLong
    if found.status != "running":
        _tell_of_idling(session, has_halted=found.status == "halted")
    has_told = tell_of_hits(session, found.hits, backwards=False)
    return found.status == "running" and not has_told


def _backward(session: Session, goal: Stop | None) -> bool:
    """True if nothing but the goal stopped it."""
    if not (session.points or _stops(session, goal)):
        session.timeline.seek(0)
    elif hits := session.timeline.backward(lambda: _stops(session, goal)):
        return not tell_of_hits(session, hits, backwards=True)
    session.say(AT_START)
    return False


def _stops(session: Session, goal: Stop | None) -> list[Stop]:
    return [*session.stops(), goal] if goal else [*session.stops()]


def _no_stops() -> list[Stop]:
    return []


def _bounded(session: Session, stops: Callable[[], list[Stop]]) -> Callable[[], list[Stop]]:
    """The timeline asks for the stops before each stretch, which is the time to give up."""
    simulator, stretches = session.target.simulator, count()
    end = simulator.time + session.bound

    def bounded_stops() -> list[Stop]:
        if next(stretches) >= MOST_STRETCHES or simulator.time >= end:
            raise _TooLong
        return stops()

    return bounded_stops


@contextmanager
def _narrating(session: Session) -> Iterator[None]:
    """Tell of the echoes and the user's changes that a run passes. A search or a seek does not."""
    timeline, script, start = session.timeline, session.script, session.timeline.moment
    if script:
        script.on_echo = lambda text: session.say(f"echo: {text}", "cyan")
    try:
        yield
    finally:
        if script:
            script.on_echo = None
        for moment, edit in timeline.edits.items():
            if start <= moment < timeline.moment:
                session.say(f"Replayed: {edit.text}", "dim")


def _settle(session: Session) -> None:
    timeline = session.timeline
    with suppress(InputError, Ended, Interrupted):
        session.target.settle(lambda: timeline.forward(timeline.moment + 1, _no_stops, stop_when_idle=False))


def _tell_of_fault(session: Session, error: InputError) -> None:
    diagnostics = error.diagnostics
    if isinstance(error, ComparisonFailure):
        session.say(f"Comparison failure at line {error.line}", "bold red")
        if session.has_panels:  # the rows are in one
            diagnostics = [each._replace(span=None, notes=()) for each in diagnostics]
    session.fail(diagnostics)


def _tell_of_idling(session: Session, has_halted: bool) -> None:
    _settle(session)
    if failure := session.target.failure():
        session.fail([failure])
    elif has_halted:
        session.say("The program has halted.", "bold")
    else:
        advice = "If it waits for a key, press one: 'key K', then 'continue'."
        session.say(f"Nothing changes any more. {advice}", "bold")
