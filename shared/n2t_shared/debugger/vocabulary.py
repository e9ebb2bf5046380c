"""Every command of the prompt: its names, its help and what it does."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from n2t_shared.debugger import moves, points, variables, views
from n2t_shared.debugger.expressions import parse_count
from n2t_shared.debugger.session import Session
from n2t_shared.debugger.target import Stride
from n2t_shared.diagnostics import SourceError, did_you_mean


class Quit(Exception):
    pass


class Command(NamedTuple):
    names: str  # the first is the one that help gives
    operands: str  # those in brackets may be left out
    purpose: str
    do: Callable[[Session, str], object]
    details: str = ""
    repeats: bool = False  # an empty line does it again

    @property
    def name(self) -> str:
        return self.names.split()[0]


def _count(text: str) -> int:
    if not (count := parse_count(text, "a count") if text else 1):
        raise SourceError("the count must be at least 1")
    return count


def _striding(names: str, purpose: str, stride: Stride, backwards: bool = False) -> Command:
    def do(session: Session, text: str) -> None:
        moves.take_strides(session, stride, _count(text), backwards)

    return Command(names, "[N]", purpose, do, repeats=True)


def _moving(names: str, purpose: str, direction: int) -> Command:
    def do(session: Session, text: str) -> None:
        moves.make_moves(session, direction * _count(text))

    return Command(names, "[N]", purpose, do, repeats=True)


def _running(names: str, purpose: str, backwards: bool) -> Command:
    return Command(names, "", purpose, lambda session, _: moves.run(session, None, backwards), repeats=True)


def _clocking(name: str, purpose: str) -> Command:
    return Command(name, "", purpose, lambda session, _: variables.clock(session, name))


def _go_to(session: Session, text: str) -> None:
    if text in ("start", "latest"):
        moves.go_to_moment(session, 0 if text == "start" else session.timeline.latest)
    else:
        moves.go_to_time(session, parse_count(text, "a time, 'start' or 'latest'"))


def _help(session: Session, text: str) -> None:
    if text:
        command = _find(text)
        session.say(f"{command.name} {command.operands}".strip() + f": {command.purpose}", "bold")
        session.say(command.details)
        if others := command.names.split()[1:]:
            session.say(f"Also called {', '.join(others)}.")
        return
    for title, commands in GROUPS.items():
        session.say(title, "bold")
        cells = [f"{' '.join(command.names.split()[:2])} {command.operands}".strip() for command in commands]
        for start in range(0, len(cells), 3):
            session.say("  " + "".join(f"{cell:26}" for cell in cells[start : start + 3]).rstrip())
    session.say("'help COMMAND' says more. Tab completes, and an empty line repeats a move.")


def _quit(session: Session, _: str) -> None:
    raise Quit


_PLACES = """\
A place is a line (12, Main.jack:12), a function, a label or a ROM address (*100).
  break Main.fill if i > 9    stops there, when the condition holds
  break if RAM[0] > 2000      stops wherever the condition becomes true
With nothing after it, it lists the breakpoints."""
_EXPRESSIONS = """\
  print x, a[i + 1], p.next.value, &x     names, elements, fields, an address
  print RAM[256..260]                     a range
  print/x D                               /x hex, /b binary, /u unsigned, /c character, /s string
Numbers are written 17, 0x1F, 0b101 or 'A'. The operators are + - * & | ~ = <> < > <= >=."""
_WATCHING = """\
A word of RAM, or a range such as a[0..9], is watched at the address that it has now, and every write counts.
A number is an address. A register, a pin or any other expression is watched for a change."""

GROUPS = {
    "Forwards": [
        _striding("step s", "run to the next line, into calls", "step"),
        _striding("next n", "run to the next line, over calls", "next"),
        _striding("finish f", "run until this call returns", "finish"),
        _running("continue c run", "run until something stops it; Ctrl-C does", backwards=False),
        _moving("stepi si", "run one instruction, clock edge or script command", 1),
        Command("until", "PLACE", "run to a place, once", points.run_until, _PLACES),
    ],
    "Backwards": [
        _striding("reverse-step rs back", "go back a line, into calls", "step", backwards=True),
        _striding("reverse-next rn", "go back a line, over calls", "next", backwards=True),
        _striding("reverse-finish rf", "go back to where this call was made", "finish", backwards=True),
        _running("reverse-continue rc", "go back to the last breakpoint or watched write", backwards=True),
        _moving("reverse-stepi rsi", "undo one instruction, clock edge or command", -1),
        Command("who", "VALUE", "go back to the last write of an address", points.who_wrote, _WATCHING, True),
        Command("goto", "TIME|start|latest", "go to a cycle or step, past all breakpoints", _go_to),
    ],
    "Stopping": [
        Command("break b", "[PLACE] [if TEST]", "set a breakpoint", points.add_breakpoint, _PLACES),
        Command("watch w", "VALUE", "stop when it is written", points.add_watchpoint, _WATCHING),
        Command("delete d", "[N]", "delete a breakpoint or watchpoint, or all", points.delete),
    ],
    "Values": [
        Command("print p", "VALUE", "show values", variables.print_values, _EXPRESSIONS),
        Command("display", "[VALUE]", "show a value at every stop; alone, none", variables.display),
        Command("set", "NAME = VALUE", "change a variable, a register or a pin", variables.set_value),
        Command("key", "KEYS", "press keys, written as for --keys", variables.press_keys),
    ],
    "Looking": [
        Command("backtrace bt where", "", "show the calls in progress", views.show_backtrace),
        Command(
            "up", "[N]", "look at the caller, or the chip around", partial(views.move_frame, direction=1)
        ),
        Command("down", "[N]", "look at the callee, or the part", partial(views.move_frame, direction=-1)),
        Command("list l", "[PLACE]", "show source", views.list_source),
        Command("show", "[PANEL]", "print a panel whole, or all of them", views.show_panes),
        Command("screen", "[F.png]", "draw the screen, or save it", views.show_screen),
        Command("level", "[LEVEL]", "step by jack, vm, asm, clock or script", views.choose_level),
        Command("help h ?", "[COMMAND]", "explain the commands", _help),
        Command("quit q exit", "", "leave", _quit),
    ],
    "Chips": [
        _clocking("eval", "compute the pins from the inputs"),
        _clocking("tick", "raise the clock"),
        _clocking("tock", "lower the clock"),
        Command("into", "PART", "look inside a part: its name, or its number", views.enter_part),
    ],
}
COMMANDS = {name: command for group in GROUPS.values() for command in group for name in command.names.split()}


def _find(name: str) -> Command:
    if name not in COMMANDS:
        hint = did_you_mean(name, [command.name for command in COMMANDS.values()])
        raise SourceError(f"'{name}' is not a command", hint=hint or "'help' lists them")
    return COMMANDS[name]


def split(line: str) -> tuple[str, str]:
    """A command's name, and the rest."""
    name = re.split(r"[\s/]", line, maxsplit=1)[0]
    return name, line[len(name) :].strip()


def obey(session: Session, line: str) -> Command:
    name, text = split(line)
    command = _find(name)
    if text and not command.operands:
        raise SourceError(f"'{command.name}' takes nothing after it")
    if not text and command.operands[:1] not in ("", "["):
        raise SourceError(f"'{command.name}' needs more", hint=f"{command.name} {command.operands}")
    command.do(session, text)
    return command
