"""Finds the scripts that a command line names, runs them, and tells how each went."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Literal, NamedTuple

from n2t_shared.diagnostics import Diagnostic, InputError, Report, as_diagnostics, counted
from n2t_shared.display import printable, show, show_diagnostics
from n2t_shared.files import has_extension, require_file
from n2t_shared.rom_loader import RomLoader
from n2t_shared.script.comparison import ComparisonFailure
from n2t_shared.script.language import check, owner
from n2t_shared.script.parser import Repeat, Script, parse
from n2t_shared.script.runner import PASSED, Runner, default_compare_file, default_program
from n2t_shared.simulation.options import RunOptions, show_results
from n2t_shared.simulation.simulator import Context, Simulator
from n2t_shared.source import Source, read_source

Verdict = Literal["passed", "ran", "skipped", "failed"]  # ran: it ended well, but compared nothing
_STYLES = {"passed": "green", "ran": "", "skipped": "yellow", "failed": "bold red"}


class Job(NamedTuple):
    script: Script
    report: Report  # what parsing found


class Outcome(NamedTuple):
    path: str
    verdict: Verdict
    message: str  # the official closing line, where there is one
    diagnostics: list[Diagnostic]


def find_jobs(path: str, tool: str) -> list[Job]:
    """A script, or those in and below a folder that are not another tool's."""
    if not os.path.isdir(path):
        return [_read(require_file(path))]
    return [job for job in map(_read, _scripts_below(path)) if owner(job.script) in (tool, None)]


def _scripts_below(top: str) -> Iterator[str]:
    def refuse(error: OSError) -> None:
        raise error  # a folder that cannot be read must not pass for one with no scripts

    for folder, folders, names in os.walk(top, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        scripts = (name for name in sorted(names) if has_extension(name, ".tst") and name[0] != ".")
        yield from (os.path.normpath(os.path.join(folder, name)) for name in scripts)


def _read(path: str) -> Job:
    report = Report()
    try:
        return Job(parse(read_source(path), report), report)
    except OSError as error:
        report.extend(as_diagnostics(error))
        return Job(Script(Source(path, ""), []), report)


def run_jobs(jobs: Sequence[Job], kind: type[Simulator], options: RunOptions) -> bool:
    """Run scripts and print how they went. True if none failed, and something ran."""
    roms = RomLoader()
    if len(jobs) == 1:
        outcome = run_job(jobs[0], kind, options, roms)
        _show_details(outcome)
        if outcome.verdict != "failed":
            print(outcome.message)
        return outcome.verdict != "failed"
    roms.prepare(path for job in jobs for path in _programs(job.script, kind))
    outcomes = []
    for job in jobs:
        if _is_for_watching(job) and options.cycles is None and not options.window:
            outcomes.append(Outcome(job.script.source.path, "skipped", "endless, with no compare file", []))
            continue
        outcomes.append(outcome := run_job(job, kind, options, roms))
        if outcome.verdict == "failed":
            show([(f"{outcome.path}:\n", "bold")], sys.stderr)
        _show_details(outcome)
    _show_summary(outcomes)
    verdicts = {outcome.verdict for outcome in outcomes}
    return "failed" not in verdicts and verdicts != {"skipped"}


def run_job(job: Job, kind: type[Simulator], options: RunOptions, roms: RomLoader) -> Outcome:
    script, report = job
    path = script.source.path
    simulator = kind(Context(report, options.builtin, roms, path, script.words() | options.variables))
    try:
        check(script, kind.name, report)
        report.diagnostics.sort(key=lambda diagnostic: diagnostic.span.start if diagnostic.span else 0)
        report.stop_on_errors()
        runner = Runner(script, simulator, options)
        try:
            message = _run_watched(runner) if options.window or options.terminal else runner.run()
        finally:
            if runner.loaded:
                show_results(simulator, options)
    except BrokenPipeError:
        raise
    except (InputError, OSError) as error:
        headline = f"Comparison failure at line {error.line}" if isinstance(error, ComparisonFailure) else ""
        return Outcome(path, "failed", headline, [*as_diagnostics(error), *report.diagnostics])
    return Outcome(path, "passed" if message == PASSED else "ran", message, report.diagnostics)


def _run_watched(runner: Runner) -> str:
    from n2t_shared.simulation.live_run import LiveRun, open_display

    display = open_display(runner.script.source.path, runner.options)
    assert display, "an option asked for it"
    with closing(display):
        runner.watch = LiveRun(runner.simulator, display, runner.options._replace(keys=[])).run
        return runner.run()


def _programs(script: Script, kind: type[Simulator]) -> list[str]:
    folder = os.path.dirname(script.source.path)
    loads = [*script.commands("load"), *script.commands("ROM32K")]
    return [os.path.join(folder, load.words[-1].text) for load in loads] or [default_program(script, kind)]


def _is_for_watching(job: Job) -> bool:
    script, report = job
    endless = any(isinstance(step, Repeat) and step.times is None for step in script.steps)
    return endless and not (
        report.error_count or script.commands("compare-to") or default_compare_file(script)
    )


def _show_details(outcome: Outcome) -> None:
    if outcome.verdict == "failed" and outcome.message:
        show([(f"{outcome.message}\n", _STYLES["failed"])], sys.stderr)
    show_diagnostics(outcome.diagnostics)


def _show_summary(outcomes: Sequence[Outcome]) -> None:
    width = min(70, max(len(printable(outcome.path)) for outcome in outcomes))
    pieces = []
    for path, verdict, message, diagnostics in outcomes:
        remark = "" if verdict == "passed" else message or diagnostics[0].message[:100]
        pieces += [(f"{verdict:7}", _STYLES[verdict]), (f"  {path:{width}}  {remark}".rstrip() + "\n", "")]
    verdicts = [outcome.verdict for outcome in outcomes]
    totals = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in _STYLES if verdict in verdicts)
    show([*pieces, (f"{counted(len(outcomes), 'script')}: {totals}\n", "bold")], sys.stdout)
