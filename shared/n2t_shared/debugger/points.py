"""The commands that make and delete breakpoints and watchpoints."""

import os
import re

from n2t_shared.debugger.expressions import parse_count, parse_word
from n2t_shared.debugger.moves import go_to_last_write, run
from n2t_shared.debugger.session import SCRIPT, Point, Session
from n2t_shared.debugger.stops import Arrival, Change, ScriptPoint, Write
from n2t_shared.debugger.target import short_place
from n2t_shared.debugger.terms import Cell, Number, evaluate, operation, truth
from n2t_shared.debugger.variables import split_range
from n2t_shared.diagnostics import SourceError, did_you_mean
from n2t_shared.source import Source


def add_breakpoint(session: Session, text: str) -> None:
    if text:
        session.add_point(_breakpoint(session, text))
        return
    for number, point in session.points.items():
        session.say(f"{number:3}  {'watch' if point.value else 'break'} {point.description}")
    for _, description in session.timeline.drive.own_stops():
        session.say(f"     {description}")
    if not session.output:
        session.say("There are no breakpoints or watchpoints.")


def run_until(session: Session, text: str) -> None:
    run(session, _breakpoint(session, text).stop, backwards=False)


def add_watchpoint(session: Session, text: str) -> None:
    session.add_point(_watchpoint(session, text))


def who_wrote(session: Session, text: str) -> None:
    go_to_last_write(session, _watchpoint(session, text))


def delete(session: Session, text: str) -> None:
    numbers = [parse_count(word, "a breakpoint's number") for word in text.split()]
    for number in numbers:
        if number not in session.points:
            raise SourceError(f"there is no breakpoint {number}", hint="'break' alone lists them")
    for number in numbers or list(session.points):
        session.points.pop(number, None)


def _breakpoint(session: Session, text: str) -> Point:
    """breakpoint: place | place? 'if' condition"""
    place, *condition = (part.strip() for part in re.split(r"(?:^|\s)if\b", text, maxsplit=1))
    if not place:
        term = truth(parse_word(condition[0], session.target.scope(session.frame)).term)
        return Point(Change(term, is_condition=True), f"if {condition[0]}")
    line = source_line(session, place)
    if line and session.script and line[0] is session.script.script.source:
        span = session.script.at_line(line[1])
        if not span:
            raise SourceError(f"the script has no command on line {line[1]} or after it")
        if condition:
            raise SourceError("a script's line takes no condition", hint="'break if' alone takes one")
        return Point(ScriptPoint(frozenset([span])), short_place(span), span)
    target = session.target
    location = target.at_line(*line) if line else target.at_name(place, session.code_level, session.frame)
    term, description, span, scope = location
    if condition:
        term = operation("and", term, truth(parse_word(condition[0], scope).term))
        description += f" if {condition[0]}"
    return Point(Arrival(term), description, span, program=session.program)


def all_sources(session: Session) -> list[Source]:
    return [*session.target.sources(), *([session.script.script.source] if session.script else [])]


def source_line(session: Session, text: str) -> tuple[Source, int] | None:
    """line: (file ':')? number. With no file, it is the last of the user's that was in view."""
    match = re.fullmatch(r"(?:(.+):)?([0-9]{1,9})", text)
    if not match:
        return None
    if match[1]:
        sources = {os.path.basename(source.path): source for source in reversed(all_sources(session))}
        name = os.path.basename(match[1])
        by_stem = (source for source in all_sources(session) if source.stem == name)
        if not (source := sources.get(name) or next(by_stem, None)):
            hint = did_you_mean(name, sources) or f"the files are {', '.join(sorted(sources))}"
            raise SourceError(f"there is no file {name} in this run", hint=hint)
    elif session.script and session.level == SCRIPT:
        source = session.script.script.source
    elif place := session.own_place or session.frames()[session.frame].place:
        source = place.source
    else:
        raise SourceError("no file is in view", hint="name one, as in Main.jack:12")
    return source, int(match[2])


def _watchpoint(session: Session, text: str) -> Point:
    """What is in RAM is watched at the address that it has now. A bare number is an address."""
    target, scope = session.target, session.target.scope(session.frame)
    names = split_range(text, session) or [text]
    first, last = (parse_word(name, scope) for name in (names[0], names[-1]))
    if isinstance(first.term, Number):
        first = last = first._replace(term=Cell(first.term))
    if not (isinstance(first.term, Cell) and isinstance(last.term, Cell)):
        if len(names) > 1:
            raise SourceError("only words of RAM can be watched as a range")
        return Point(Change(first.term), text, value=first)
    low, high = (evaluate(term.address, target) for term in (first.term, last.term))
    target.peek(max(low, high))  # it must be in RAM
    if high < low:
        raise SourceError("this range wraps round the end of RAM")
    where = f"RAM[{low}]" if low == high else f"RAM[{low}..{high}]"
    description = where if text in (where, str(low)) else f"{text} ({where})"
    exists = None if description == where else scope.lifetime(low)
    return Point(Write(range(low, high + 1)), description, value=first, exists=exists)
