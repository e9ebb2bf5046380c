"""Runs the scripts that a command line names, and tells how each went."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from time import perf_counter

from n2t_shared.batch.jobs import Job, Outcome, programs_of, run_job
from n2t_shared.command_line import Namespace
from n2t_shared.diagnostics import InputError
from n2t_shared.display import show_diagnostics
from n2t_shared.files import has_extension
from n2t_shared.rom_loader import RomLoader
from n2t_shared.simulation.options import RunOptions, run_options
from n2t_shared.simulation.simulator import Simulator

ALONE_SECONDS = 0.5  # a batch that is done by then would not gain from more processes
GRADING_SECONDS = 60.0


def run_batch(jobs: Sequence[Job], kind: type[Simulator], arguments: Namespace) -> bool:
    """True if nothing failed, and something ran."""
    options = run_options(arguments)
    is_single = len(jobs) == 1 and not arguments.tests
    timeout = arguments.timeout or (GRADING_SECONDS if arguments.tests else None)
    arriving = _outcomes(jobs, kind, options, timeout, arguments.jobs, skip_endless=not is_single)
    outcomes = dict(arriving) if is_single else _with_progress(arriving, len(jobs))
    in_order = [outcomes[index] for index in range(len(jobs))]
    if arguments.junit or arguments.json:
        from n2t_shared.batch.reports import write_reports

        write_reports(in_order, kind.name, arguments.junit, arguments.json)
    if is_single and in_order[0].verdict != "failed":
        show_diagnostics(in_order[0].diagnostics)
        print(in_order[0].message)
    else:
        from n2t_shared.batch.summary import show_details, show_summary

        if is_single:
            show_details(in_order[0])
        else:
            show_summary(in_order)
    verdicts = {outcome.verdict for outcome in in_order}
    return "failed" not in verdicts and verdicts != {"skipped"}


def _with_progress(arriving: Iterator[tuple[int, Outcome]], total: int) -> dict[int, Outcome]:
    from n2t_shared.progress import Progress

    outcomes = {}
    with Progress(total) as progress:
        for index, outcome in arriving:
            outcomes[index] = outcome
            progress.update(len(outcomes), "scripts")
    return outcomes


def _outcomes(
    jobs: Sequence[Job],
    kind: type[Simulator],
    options: RunOptions,
    timeout: float | None,
    processes: int | None,
    skip_endless: bool,
) -> Iterator[tuple[int, Outcome]]:
    """Here while that is quickest, then in other processes. Only another process can be timed out."""
    roms = RomLoader()
    roms.prepare(_programs(jobs, kind))
    processes = processes or os.cpu_count() or 1
    began = perf_counter()
    done = 0
    while done < len(jobs) and not timeout:
        can_share = processes > 1 and len(jobs) - done > 1 and not options.printed
        if can_share and perf_counter() - began > ALONE_SECONDS:
            break
        yield done, run_job(jobs[done], kind, options, roms, skip_endless)
        done += 1
    if done < len(jobs):
        from n2t_shared.batch.workers import Setting, run_in_workers

        setting = Setting(kind, options, roms, skip_endless)
        for wave in _waves(jobs, range(done, len(jobs))):
            yield from run_in_workers({index: jobs[index] for index in wave}, setting, processes, timeout)


def _waves(jobs: Sequence[Job], indexes: range) -> list[list[int]]:
    """Scripts that share an output file run in turn."""
    waves: list[list[int]] = []
    writers: Counter[str] = Counter()
    for index in indexes:
        outputs = (
            set()
            if jobs[index].submission
            else set(map(os.path.realpath, jobs[index].script.files("output-file")))
        )
        turn = max((writers[path] for path in outputs), default=0)
        for path in outputs:
            writers[path] = turn + 1
        waves += [[]] if turn == len(waves) else []
        waves[turn].append(index)
    return waves


def _programs(jobs: Sequence[Job], kind: type[Simulator]) -> Iterator[str]:
    for job in jobs if len(jobs) > 1 else ():
        for path in programs_of(job.script, kind):
            if has_extension(path, ".asm"):
                try:
                    yield job.submission.find(path) if job.submission else path
                except InputError, OSError:  # the script's own run tells of it
                    continue
