"""--debug: starts a session on a script or a program, and holds the conversation."""

import sys
from typing import Protocol

from n2t_shared.batch.jobs import Job, checked_simulator
from n2t_shared.command_line import FAILED
from n2t_shared.debugger.drive import ProgramDrive
from n2t_shared.debugger.interrupts import flagging_ctrl_c
from n2t_shared.debugger.moves import take_strides
from n2t_shared.debugger.script_drive import ScriptDrive
from n2t_shared.debugger.session import Session
from n2t_shared.debugger.variables import displayed
from n2t_shared.debugger.views import whereabouts
from n2t_shared.debugger.vocabulary import Quit, obey
from n2t_shared.diagnostics import InputError, Report, as_diagnostics
from n2t_shared.display import Styled, show
from n2t_shared.rom_loader import RomLoader
from n2t_shared.simulation.options import RunOptions, apply_settings, show_results
from n2t_shared.simulation.simulator import Simulator


class Prompt(Protocol):
    def read(self) -> str | None:
        """The next command; None at the end of the input. A line that starts with # is none."""

    def show(self, output: list[Styled]) -> None: ...


class PipedPrompt:
    """Prints a transcript, with no panels."""

    def __init__(self, session: Session) -> None:
        self.session = session

    def read(self) -> str | None:
        while sys.stdin and (data := sys.stdin.buffer.readline()):
            if (line := data.decode("utf-8-sig", errors="replace").strip()) and not line.startswith("#"):
                show([(f"(n2t) {line}\n", "dim")], sys.stdout)
                return line
        return None

    def show(self, output: list[Styled]) -> None:
        if self.session.has_moved:
            values = [(f"{name} = {value}", "") for name, value in displayed(self.session).rows]
            output = [*output, (whereabouts(self.session), ""), *values]
        show([(f"{text}\n", style) for text, style in output], sys.stdout)
        sys.stdout.flush()


def debug_program(simulator: Simulator, options: RunOptions) -> int:
    """The program is loaded already."""
    apply_settings(simulator, options)
    target = simulator.debug_target()
    return _converse(Session(target, ProgramDrive(target, options.keys), options.cycles), options)


def debug_script(job: Job, kind: type[Simulator], options: RunOptions, report: Report) -> int:
    report.extend(job.faults)
    kind.set_up(options)
    target = checked_simulator(job.script, kind, options, RomLoader(), report).debug_target()
    drive = ScriptDrive(target, job.script, options)
    return _converse(Session(target, drive, options.cycles), options)


def _converse(session: Session, options: RunOptions) -> int:
    """It fails if it is left at a fault, or if a piped command was wrong."""
    is_piped = not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())
    prompt: Prompt = PipedPrompt(session)
    if not is_piped:
        from n2t_shared.debugger.prompt import TerminalPrompt

        prompt = TerminalPrompt(session)
    _begin(session, is_piped)
    line: str | None = ""
    repeated, had_error = "", False
    while line is not None:
        try:
            if (line := line.strip() or repeated) and not line.startswith("#"):
                with flagging_ctrl_c(session.timeline):
                    repeated = line if obey(session, line).repeats else ""
        except Quit:
            break
        except (InputError, OSError) as error:
            session.complain(as_diagnostics(error))
            had_error = True
        prompt.show(session.output)
        session.output, session.has_moved = [], False
        line = prompt.read()
    show_results(session.target.simulator, options)
    return FAILED if session.has_failed or (is_piped and had_error) else 0


def _begin(session: Session, is_piped: bool) -> None:
    warnings = session.target.simulator.context.report.diagnostics
    session.complain(warnings)
    warnings.clear()  # or they would be shown again at the end
    session.say("\n".join(session.target.remarks()))
    if not is_piped:
        session.say("'help' lists the commands.")
    if session.level == "jack":  # through the OS, to the program's first line
        with flagging_ctrl_c(session.timeline):
            take_strides(session, "step", 1, backwards=False)
        session.target.mark()
