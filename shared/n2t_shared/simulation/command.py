"""The command line of a simulator: scripts, or one program."""

import os
from collections.abc import Callable

from n2t_shared.batch.batch import run_batch
from n2t_shared.batch.jobs import Job, find_jobs
from n2t_shared.building import PICTURE, require_writable
from n2t_shared.command_line import FAILED, ArgumentParser, Namespace
from n2t_shared.diagnostics import Report, SourceError
from n2t_shared.files import folder_name, has_extension, is_inside, require_file
from n2t_shared.rom_loader import RomLoader
from n2t_shared.script.language import PROGRAMS
from n2t_shared.simulation.options import run_options
from n2t_shared.simulation.simulator import Context, Simulator


def simulate(
    parser: ArgumentParser,
    arguments: Namespace,
    report: Report,
    kind: type[Simulator],
    is_program_folder: Callable[[str], bool] = lambda _: False,
) -> int:
    """Run the scripts in `arguments.paths`, or the one program that it names."""
    paths, options = arguments.paths, run_options(arguments)
    check_inspection(parser, arguments)
    _check_outputs(arguments)
    if arguments.watch:
        from n2t_shared.batch.watching import run_on_every_save

        watched = [*paths, *options.parts, *([arguments.tests] if arguments.tests else [])]
        run_on_every_save(path if os.path.isdir(path) else require_file(path) for path in watched)
    jobs = _graded(parser, arguments.tests, paths, kind) if arguments.tests else []
    for path in () if arguments.tests else paths:
        is_folder = os.path.isdir(path)
        found = find_jobs(path, kind.name) if is_folder or has_extension(path, ".tst") else []
        jobs += found
        if found or (is_folder and len(paths) > 1 and not is_program_folder(path)):
            continue
        _require_program(path, kind, is_program_folder)
        if len(paths) > 1:
            parser.error(f"{path} is a program, and only one program can run at a time")
        if arguments.junit or arguments.json or arguments.timeout:
            parser.error("--junit, --json and --timeout are for scripts")
        from n2t_shared.simulation.plain_run import run_program

        simulator = kind(Context(report, options.builtin, RomLoader(), None, options.variables))
        simulator.load(path, None)
        if arguments.debug:
            from n2t_shared.debugger.launch import debug_program

            return debug_program(simulator, options)
        run_program(simulator, folder_name(path), options)
        return 0
    if not jobs:
        raise SourceError(f"there is no {kind.name} script in {arguments.tests or ', '.join(paths)}")
    if len(jobs) > 1 and (arguments.debug or options.trace or options.profile):
        parser.error("--debug, --trace and --profile take one script")
    if arguments.debug:
        from n2t_shared.debugger.launch import debug_script

        return debug_script(jobs[0], kind, options, report)
    if len(jobs) > 1 and (options.screenshot or options.window or options.terminal):
        parser.error("--screenshot, --window and --terminal take one script")
    return 0 if run_batch(jobs, kind, arguments) else FAILED


def _check_outputs(arguments: Namespace) -> None:
    """A refusal should not wait for the end of a long run."""
    if arguments.screenshot:
        require_writable(arguments.screenshot, PICTURE)
    if arguments.junit or arguments.json:
        from n2t_shared.batch.reports import JSON_REPORT, JUNIT_REPORT

        for path, kind in ((arguments.junit, JUNIT_REPORT), (arguments.json, JSON_REPORT)):
            if path:
                require_writable(path, kind)


def check_inspection(parser: ArgumentParser, arguments: Namespace) -> None:
    others = ("tests", "junit", "json", "watch", "timeout", "window", "terminal", "speed")
    if arguments.debug and (clashes := [name for name in others if getattr(arguments, name)]):
        parser.error(f"--debug does not go with --{clashes[0]}")


def _graded(parser: ArgumentParser, tests: str, roots: list[str], kind: type[Simulator]) -> list[Job]:
    """Each of the teacher's scripts, for each student's folder."""
    from n2t_shared.batch.submission import read_submission

    folder = tests if os.path.isdir(tests) else os.path.dirname(tests) or os.curdir
    students = [root for root in roots if is_inside(root, folder)]  # their scripts are not the teacher's
    jobs = [
        job
        for job in find_jobs(tests, kind.name)
        if not any(is_inside(job.script.source.path, root) for root in students)
    ]
    for job in jobs:
        absent = [path for path in job.script.files("compare-to") if not os.path.isfile(path)]
        if (absent and not job.faults) or (job.compares_nothing and not job.is_for_watching):
            lack = f"names {absent[0]}, which does not exist" if absent else "has no compare file"
            parser.error(f"{job.script.source.path} {lack}, so it cannot grade anything")
    submissions = [read_submission(root, folder) for root in dict.fromkeys(roots)]
    return [Job(job.script, job.faults, submission) for submission in submissions for job in jobs]


def _require_program(path: str, kind: type[Simulator], is_program_folder: Callable[[str], bool]) -> None:
    if os.path.isdir(path):
        if not is_program_folder(path):
            raise SourceError(f"there is no {kind.name} script in {path}")
    elif not has_extension(require_file(path), *PROGRAMS[kind.name]):
        others = [tool for tool, extensions in PROGRAMS.items() if has_extension(path, *extensions)]
        claim = f"{path} is not a .tst or {' or '.join(PROGRAMS[kind.name])} file"
        raise SourceError(claim, hint=f"run: {others[0]} {path}" if others else None)
