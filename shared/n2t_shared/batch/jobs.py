"""One script to run, and how it went."""

import os
from time import perf_counter
from typing import TYPE_CHECKING, Literal, NamedTuple

from n2t_shared.diagnostics import Diagnostic, InputError, Report, as_diagnostics
from n2t_shared.files import files_below, has_extension, require_file
from n2t_shared.rom_loader import RomLoader
from n2t_shared.script.comparison import ComparisonFailure
from n2t_shared.script.language import check, owner
from n2t_shared.script.parser import Repeat, Script, parse
from n2t_shared.script.runner import PASSED, Runner, default_compare_file, default_program
from n2t_shared.simulation.options import RunOptions, show_results
from n2t_shared.simulation.simulator import Context, NothingToGrade, Simulator
from n2t_shared.source import Source, read_source

if TYPE_CHECKING:
    from n2t_shared.batch.grading import Grading
    from n2t_shared.batch.submission import Submission

type Verdict = Literal["passed", "ran", "skipped", "failed"]  # ran: it ended well, but compared nothing


class Outcome(NamedTuple):
    path: str
    submission: str | None
    verdict: Verdict
    message: str  # the official closing line, where there is one
    diagnostics: list[Diagnostic]
    seconds: float
    files: tuple[str, ...] = ()  # the student's that were graded
    built_ins: tuple[str, ...] = ()  # ours, where the project asks for the student's own

    @property
    def reason(self) -> str:
        if self.verdict != "failed":
            return "" if self.verdict == "passed" else self.message
        claim = next(fault.message for fault in self.diagnostics if fault.severity == "error")
        return f"{self.message}: {claim}" if self.message else claim


class Job:
    def __init__(
        self, script: Script, faults: list[Diagnostic], submission: Submission | None = None
    ) -> None:
        self.script = script
        self.faults = faults  # what parsing found
        self.submission = submission  # whose solutions to try, if not those beside the script

    @property
    def compares_nothing(self) -> bool:
        return not (self.faults or self.script.commands("compare-to") or default_compare_file(self.script))

    @property
    def is_for_watching(self) -> bool:
        steps = self.script.steps
        return (
            any(isinstance(step, Repeat) and step.times is None for step in steps) and self.compares_nothing
        )

    def outcome(
        self, verdict: Verdict, message: str, diagnostics: list[Diagnostic], seconds: float = 0
    ) -> Outcome:
        root = self.submission.root if self.submission else None
        return Outcome(self.script.source.path, root, verdict, message, diagnostics, seconds)


def find_jobs(path: str, tool: str) -> list[Job]:
    """A script, or those in and below a folder that are not another tool's."""
    if not os.path.isdir(path):
        return [_read(require_file(path))]
    scripts = (found for found in files_below(path) if has_extension(found, ".tst"))
    return [job for job in map(_read, scripts) if owner(job.script) in (tool, None)]


def _read(path: str) -> Job:
    report = Report()
    try:
        return Job(parse(read_source(path), report), report.diagnostics)
    except (InputError, OSError) as error:
        return Job(Script(Source(path, ""), []), as_diagnostics(error))


def run_job(
    job: Job, kind: type[Simulator], options: RunOptions, roms: RomLoader, skip_endless: bool = False
) -> Outcome:
    if (job.submission or (skip_endless and options.cycles is None)) and job.is_for_watching:
        return job.outcome("skipped", "endless, with no compare file", [])
    if not job.submission:
        return _judged(job, kind, options, roms, None)
    from n2t_shared.batch.grading import Grading

    with Grading(job.submission) as grading:
        return _credited(_judged(job, kind, options, roms, grading), grading)


def lost_job(
    job: Job, kind: type[Simulator], options: RunOptions, fault: Diagnostic, seconds: float
) -> Outcome:
    """The outcome of a script whose process gave no answer. Its files are found again, but not run."""
    outcome = job.outcome("failed", "", [fault], seconds)
    if not job.submission:
        return outcome
    from contextlib import suppress

    from n2t_shared.batch.grading import Grading

    with Grading(job.submission) as grading, suppress(InputError, OSError, NothingToGrade):
        simulator = checked_simulator(job.script, kind, options, RomLoader(), Report())
        for path in _loaded_by(job.script, kind):
            simulator.solution(path, grading)
    return _credited(outcome, grading)


def _credited(outcome: Outcome, grading: Grading) -> Outcome:
    files, built_ins = (tuple(dict.fromkeys(names)) for names in (grading.files, grading.built_ins))
    doubts = [
        Diagnostic(f"{path} was graded, not {', '.join(others)}", severity="warning")
        for path in files
        if outcome.verdict == "failed" and (others := grading.submission.namesakes(path))
    ]
    return outcome._replace(diagnostics=outcome.diagnostics + doubts, files=files, built_ins=built_ins)


def _judged(
    job: Job, kind: type[Simulator], options: RunOptions, roms: RomLoader, grading: Grading | None
) -> Outcome:
    began, report = perf_counter(), Report()
    report.extend(job.faults)
    try:
        simulator = checked_simulator(job.script, kind, options, roms, report)
        runner = Runner(job.script, simulator, options)
        if grading:
            runner.locate = lambda path: simulator.solution(path, grading)
        message = _run_and_show(runner)
    except BrokenPipeError:
        raise
    except NothingToGrade as reason:
        return job.outcome("skipped", str(reason), [])
    except (InputError, OSError) as error:
        headline = f"Comparison failure at line {error.line}" if isinstance(error, ComparisonFailure) else ""
        return job.outcome(
            "failed", headline, [*as_diagnostics(error), *report.diagnostics], perf_counter() - began
        )
    return job.outcome(
        "passed" if message == PASSED else "ran", message, report.diagnostics, perf_counter() - began
    )


def checked_simulator(
    script: Script, kind: type[Simulator], options: RunOptions, roms: RomLoader, report: Report
) -> Simulator:
    """A simulator for a script, if that has no fault that shows before it runs."""
    check(script, kind.name, report)
    report.diagnostics.sort(key=lambda diagnostic: diagnostic.span.start if diagnostic.span else 0)
    report.stop_on_errors()
    variables = script.words() | options.variables
    return kind(Context(report, options.builtin, roms, script.source.path, variables))


def _run_and_show(runner: Runner) -> str:
    options = runner.options
    try:
        return _run_watched(runner) if options.window or options.terminal else runner.run()
    finally:
        if runner.loaded:
            show_results(runner.simulator, options)


def _run_watched(runner: Runner) -> str:
    from contextlib import closing

    from n2t_shared.simulation.live_run import LiveRun, open_display

    display = open_display(runner.script.source.path, runner.options)
    assert display, "an option asked for it"
    with closing(display):
        runner.watch = LiveRun(runner.simulator, display, runner.options.speed).run
        return runner.run()


def programs_of(script: Script, kind: type[Simulator]) -> list[str]:
    return [*script.files("load"), *script.files("ROM32K")] or [default_program(script, kind)]


def _loaded_by(script: Script, kind: type[Simulator]) -> list[str]:
    folder = os.path.dirname(script.source.path)
    names = [[word.text for word in load.words[1:]] for load in script.commands("load")]
    return [os.path.join(folder or os.curdir, *name) for name in names] or [default_program(script, kind)]
