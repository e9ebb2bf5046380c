"""The JackShell command."""

import os
import signal
import sys
from contextlib import closing
from functools import partial
from importlib import import_module
from io import TextIOWrapper
from threading import Thread

from n2t_cpu_emulator.shell.commands import Shell
from n2t_cpu_emulator.shell.entries import entries
from n2t_cpu_emulator.shell.machine import Machine
from n2t_cpu_emulator.shell.session import Session
from n2t_cpu_emulator.shell.stages import Stages
from n2t_shared import VERSION
from n2t_shared.command_line import FAILED, INTERRUPTED, Namespace, new_parser, run_command
from n2t_shared.debugger.interrupts import flagging_ctrl_c
from n2t_shared.diagnostics import Report, SourceError
from n2t_shared.files import has_extension
from n2t_shared.simulation.options import parse_positive, parse_speed
from n2t_shared.simulation.plain_run import may_have_display

EXAMPLES = """\
  JackShell                          a machine with the OS
  JackShell Pong                     with Pong's classes too; then type: do Main.main();
  JackShell work.image               go on from where :save work.image left off
  echo 'Math.sqrt(144) + 1' | JackShell
"""


def main() -> int:
    parser = new_parser(Machine.name, "Type Jack: it is compiled to machine code, and run at once.", EXAMPLES)
    add = parser.add_argument
    add("path", metavar="DIR|IMAGE", nargs="?", help="a folder of classes, or a machine that :save wrote")
    add("--cycles", metavar="N", type=parse_positive, help="stop an entry that runs for longer")
    add(
        "--speed",
        metavar="HZ|max",
        type=parse_speed,
        help=f"in a window; {Machine.nominal_rate:,} by default",
    )
    view = parser.add_mutually_exclusive_group().add_argument
    view("--headless", action="store_true", help="open no window")
    view("--window", action="store_true", help="open a window, even for piped entries")
    return run_command(parser, _run)


def _run(arguments: Namespace, report: Report) -> int:
    if not sys.stdin:
        raise SourceError("standard input is closed, so there are no entries to read")
    for name in ("SIGTERM", "SIGHUP"):  # leave in good order, so that no temporary folder stays
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    is_interactive = sys.stdin.isatty() and sys.stdout.isatty()
    bound = arguments.cycles or (None if is_interactive else Machine.default_bound)
    with closing(Stages()) as stages:
        if is_interactive:  # this takes as long as the boot, most of which is waiting for the stages
            Thread(target=import_module, args=["prompt_toolkit"]).start()
        shell = Shell(Session(stages, arguments.speed, bound))
        with closing(shell.session.viewer) as viewer:
            _boot(shell, arguments.path)
            if arguments.window and not viewer.open():
                raise SourceError("there is no display to open a window on")
            viewer.is_due = is_interactive and not arguments.headless and may_have_display()
            if not is_interactive:
                return _read_pipe(shell)
            with flagging_ctrl_c(shell.session.machine):  # no stray Ctrl-C may cost the session
                return _converse(shell)


def _boot(shell: Shell, path: str | None) -> None:
    session = shell.session
    if path is None or os.path.isdir(path):
        session.load_system(path, shell.report)
        shell.attempt(lambda: session.restart(shell.report))  # the prompt is where a faulty OS can be mended
    elif has_extension(path, ".jack", ".vm"):
        raise SourceError(f"{path} is not a folder", hint=f"give its folder, or type :load {path}")
    else:
        session.resume(path)


def _read_pipe(shell: Shell) -> int:
    if isinstance(sys.stdin, TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)
    for entry in entries(line.removesuffix("\n") for line in sys.stdin):
        with flagging_ctrl_c(shell.session.machine):
            shell.take("stdin", entry)
        if shell.session.machine.is_interrupted:
            return INTERRUPTED
        if shell.has_quit:
            break
    return FAILED if shell.failures else 0


def _converse(shell: Shell) -> int:
    from n2t_cpu_emulator.shell.prompt import new_prompt

    session, read = shell.session, new_prompt(shell)
    print(f"{Machine.name} {VERSION}. Type Jack; :help lists the commands, and Ctrl-D leaves.")
    knows_of_screen = False
    while not shell.has_quit:
        try:
            text, screen = read(), session.machine.screen()
            with flagging_ctrl_c(session.machine):
                shell.attempt(partial(shell.take_all, "entry", list(entries(text.split("\n")))))
        except KeyboardInterrupt:
            continue
        except EOFError:
            break
        if not knows_of_screen and not session.viewer.window and session.machine.screen() != screen:
            print("(that drew on the Hack screen, which :screen shows)")
            knows_of_screen = True
    return 0
