"""The commands that choose what is in view, and print it."""

from shutil import get_terminal_size

from n2t_shared.debugger.devices import draw_screen, save_screen
from n2t_shared.debugger.expressions import parse_count
from n2t_shared.debugger.points import source_line
from n2t_shared.debugger.session import SCRIPT, Session
from n2t_shared.debugger.target import Pane, short_place
from n2t_shared.debugger.variables import displayed
from n2t_shared.diagnostics import SourceError, did_you_mean
from n2t_shared.script.columns import row
from n2t_shared.simulation.braille import SCREEN_STYLE
from n2t_shared.source import Span

LISTED_LINES = 5  # on each side


def place_in_view(session: Session) -> Span | None:
    if session.script and session.level == SCRIPT:
        return session.script.command and session.script.command.span
    return session.frames()[session.frame].place


def whereabouts(session: Session) -> str:
    """One line, for when there are no panels."""
    place = place_in_view(session)
    if session.level == SCRIPT:
        where = short_place(place) if place else "the end of the script"
    else:
        where = session.frames()[session.frame].description
    return f"[{session.clock}] {where}" + (f": {place.text}" if place else "")


def backtrace(session: Session) -> Pane:
    rows = [
        (f"{'>' if number == session.frame else '#'}{number}", frame.description)
        for number, frame in enumerate(session.frames())
    ]
    return Pane("calls", "Calls" if session.target.has_calls else "Chips", rows)


def comparison(session: Session) -> Pane:
    script = session.script
    if not script or not script.rows:
        return Pane("output", "Output", [])
    title = "Output"
    if compared := script.runner.comparison:
        title += f": {compared.matched} of {len(compared.rows)} rows match"
    header = row([column.header() for column in script.runner.columns])
    rows = [("", header), *(("", printed) for printed in script.rows if printed != header)]
    if script.expected:
        rows[-1:] = [("got", rows[-1][1]), ("want", script.expected)]
    return Pane("output", title, rows)


def all_panes(session: Session) -> list[Pane]:
    own = session.target.panes(session.code_level, session.frame)
    return [displayed(session), *own[:1], backtrace(session), *own[1:], comparison(session)]


def show_panes(session: Session, text: str) -> None:
    panes = {pane.name: pane for pane in all_panes(session)}
    if text and text not in panes:
        hint = did_you_mean(text, panes) or f"the panels are {', '.join(panes)}"
        raise SourceError(f"there is no panel '{text}' here", hint=hint)
    for pane in [panes[text]] if text else [pane for pane in panes.values() if pane.rows]:
        session.say(pane.title, "bold")
        _say_rows(session, pane)


def show_backtrace(session: Session, _: str) -> None:
    _say_rows(session, backtrace(session))


def _say_rows(session: Session, pane: Pane) -> None:
    width = max((len(name) for name, _ in pane.rows), default=0)
    for name, value in pane.rows:
        session.say(f"  {name:{width}}  {value}".rstrip())


def list_source(session: Session, text: str) -> None:
    here = place = place_in_view(session)
    if line := source_line(session, text):
        source, number = line
    else:
        place = session.target.at_name(text, session.code_level, session.frame).place if text else here
        if not place:
            raise SourceError("there is no source to list here")
        source, number = place.source, place.line
    count = len(source.line_starts) - 1
    first, last = max(1, min(number, count) - LISTED_LINES), min(count, number + LISTED_LINES)
    for line_number in range(first, last + 1):
        is_here = here and (here.source, here.line) == (source, line_number)
        text = source.line_text(line_number).expandtabs(4)
        session.say(f"{'>' if is_here else ' '}{line_number:5}  {text}".rstrip(), "bold" if is_here else "")


def move_frame(session: Session, text: str, direction: int) -> None:
    frame = session.frame + direction * (parse_count(text, "a count") if text else 1)
    if frame not in range(len(session.frames())):
        raise SourceError(
            f"there is nothing so far {'up' if direction > 0 else 'down'}", hint="see 'backtrace'"
        )
    session.select_frame(frame)


def enter_part(session: Session, text: str) -> None:
    session.target.enter(text, session.frame)
    session.select_frame(0)


def choose_level(session: Session, text: str) -> None:
    if text in session.levels:
        session.chosen_level = text
        session.select_own_frame()
    elif text:
        hint = " ".join([f"the levels are {', '.join(session.levels)}.", *session.target.remarks()])
        raise SourceError(f"there is no level '{text}' in this run", hint=hint)
    else:
        session.say(f"The level is {session.level}, of {', '.join(session.levels)}.")


def show_screen(session: Session, text: str) -> None:
    screen = session.target.simulator.screen()
    if text:
        save_screen(screen, text)
    else:
        columns, rows = get_terminal_size()
        session.say(draw_screen(screen, columns, rows - 3), SCREEN_STYLE)
