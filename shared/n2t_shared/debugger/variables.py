"""The commands that show and change values."""

import re
from collections.abc import Iterator
from functools import partial

from n2t_shared.debugger.devices import typed_keys
from n2t_shared.debugger.expressions import parse_value, parse_word
from n2t_shared.debugger.session import Session
from n2t_shared.debugger.target import Pane
from n2t_shared.debugger.terms import Cell, Named, Value, evaluate
from n2t_shared.diagnostics import InputError, SourceError, counted
from n2t_shared.hack import KBD, WORD_MASK, signed
from n2t_shared.simulation.simulator import Word

FORMS = {"d": "decimal", "u": "unsigned", "x": "hex", "b": "binary", "c": "character", "s": "string"}


def print_values(session: Session, text: str) -> None:
    for name, shown in _shown(session, text):
        session.say(f"{name} = {shown}")


def display(session: Session, text: str) -> None:
    if text:
        print_values(session, text)
    session.displays = [*session.displays, text] if text else []


def displayed(session: Session) -> Pane:
    rows: list[tuple[str, str]] = []
    for text in session.displays:
        try:
            rows += _shown(session, text)
        except InputError:
            rows.append((text, "(not here)"))
    return Pane("display", "Display", rows)


def split_range(text: str, session: Session) -> list[str] | None:
    """`a[2..4]` as its three elements."""
    match = re.fullmatch(r"(.+)\[([^\[\]]+?)\.\.([^\[\]]+)\]", text)
    if not match:
        return None
    scope = session.target.scope(session.frame)
    first, last = (signed(evaluate(parse_word(end, scope).term, session.target)) for end in match.group(2, 3))
    if not 0 <= last - first <= KBD:
        raise SourceError(f"{first}..{last} is not a range of words")
    return [f"{match[1]}[{index}]" for index in range(first, last + 1)]


def _shown(session: Session, text: str) -> Iterator[tuple[str, str]]:
    """shown: ('/' form)? expression (',' expression)*"""
    form = ""
    if text.startswith("/"):
        form, _, text = text[1:].partition(" ")
        if form not in FORMS:
            hint = ", ".join(f"/{letter} {name}" for letter, name in FORMS.items())
            raise SourceError(f"/{form} is not a way to print", hint=hint)
    scope = session.target.scope(session.frame)
    for item in re.split(r",(?!')", text):
        for name in split_range(item.strip(), session) or [item.strip()]:
            yield name, _formatted(session, parse_value(name, scope), form)


def _formatted(session: Session, value: Value, form: str) -> str:
    if isinstance(value.term, Named) and value.type in ("text", "count"):
        return str(value.term.variable.get()).strip()
    word = evaluate(value.term, session.target) & (1 << value.width) - 1
    match form:
        case "d":
            return str(signed(word))
        case "u":
            return str(word)
        case "x":
            return f"0x{word:0{-(-value.width // 4)}X}"
        case "b":
            return f"0b{word:0{value.width}b}"
    type_name = {"c": "char", "s": "String"}.get(form, value.type)
    return session.target.describe(word, value._replace(type=type_name))


def set_value(session: Session, text: str) -> None:
    """set: variable '='? expression"""
    match = re.fullmatch(r"([^=]+?)\s*=\s*(.+)", text) or re.fullmatch(r"(\S+)\s+(.+)", text)
    if not match:
        raise SourceError("'set' needs a variable and a value", hint="as in: set x = 5")
    target, scope = session.target, session.target.scope(session.frame)
    variable = parse_value(match[1], scope)
    word, mask = evaluate(parse_word(match[2], scope).term, target), (1 << variable.width) - 1
    is_short_negative = word | mask == WORD_MASK
    if word > mask and not is_short_negative:
        bits = counted(variable.width, "bit")
        raise SourceError(f"{match[2]} does not fit in '{match[1]}', which has {bits}")
    if isinstance(variable.term, Cell):
        change = partial(target.poke, evaluate(variable.term.address, target))
    elif isinstance(variable.term, Named) and variable.term.variable.set:
        change = partial(variable.term.variable.set)
    else:
        raise SourceError(f"'{match[1]}' can be read, but not set")
    session.edit(f"set {text}", partial(change, word & mask))


def press_keys(session: Session, text: str) -> None:
    strokes = typed_keys(text, session.target.simulator.nominal_rate)
    session.edit(f"key {text}", partial(session.timeline.drive.press_keys, strokes))


def clock(session: Session, command: str) -> None:
    """tick, tock or eval, as a script would do it."""
    simulator = session.target.simulator
    if session.target.moves_per_cycle == 1 or not (action := simulator.action([Word(command, None)])):
        raise SourceError(f"'{command}' is for chips", hint="'stepi' runs one instruction")
    session.edit(command, action)
    session.has_moved = True
