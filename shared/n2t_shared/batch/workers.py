"""Runs scripts in other processes, so that one that hangs or eats memory costs only its own result."""

import multiprocessing
import multiprocessing.util
import os
import signal
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, as_completed
from contextlib import suppress
from threading import Thread
from typing import Any, NamedTuple

from pebble import CONSTS, ProcessExpired, ProcessPool

from n2t_shared.batch.jobs import Job, Outcome, run_job
from n2t_shared.command_line import FAILED, escape_unencodable_output
from n2t_shared.diagnostics import Diagnostic
from n2t_shared.rom_loader import RomLoader
from n2t_shared.simulation.options import RunOptions
from n2t_shared.simulation.simulator import Simulator

MOST_BYTES = 2 << 30  # for each process, where the system can enforce it

# Without -P, a worker that is not forked would import a student's own struct.py from the working folder.
# There is no public way to pass it, and under pipx Python ignores PYTHONSAFEPATH.
_FLAGS = [*vars(multiprocessing.util)["_args_from_interpreter_flags"](), "-P"]
vars(multiprocessing.util)["_args_from_interpreter_flags"] = _FLAGS.copy


class Setting(NamedTuple):
    kind: type[Simulator]
    options: RunOptions
    roms: RomLoader
    skip_endless: bool


class _Worker:
    """The state of one worker process. Jobs are handed over once, and then called by number."""

    jobs: Mapping[int, Job]
    setting: Setting
    submission: object = None

    @classmethod
    def start(cls, jobs: Mapping[int, Job], setting: Setting) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process answers Ctrl-C
        Thread(target=_end_with_parent, daemon=True).start()
        escape_unencodable_output()
        if sys.platform != "win32":
            import resource

            with suppress(ValueError):  # a lower limit is in force
                resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
        cls.jobs, cls.setting = jobs, setting
        setting.kind.set_up(setting.options)

    @classmethod
    def run(cls, index: int) -> Outcome:
        job, (kind, options, roms, skip_endless) = cls.jobs[index], cls.setting
        if job.submission is not cls.submission:
            cls.submission = job.submission
            kind.set_up(options)
        outcome = run_job(job, kind, options, roms, skip_endless)
        sys.stdout.flush()
        return outcome


def _end_with_parent() -> None:
    """The parent keeps the time limit, so if it is killed, an endless script would run for ever."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(FAILED)


def run_in_workers(
    jobs: Mapping[int, Job], setting: Setting, processes: int, timeout: float | None
) -> Iterator[tuple[int, Outcome]]:
    CONSTS.sleep_unit = 0.01  # the pool polls, and by default adds a quarter of a second to each batch
    sys.stdout.flush()
    # A thread may be compiling, and a fork would wait for its locks for ever.
    context: Any = multiprocessing.get_context("spawn" if "wasmtime" in sys.modules else None)
    pool = ProcessPool(
        min(processes, len(jobs)), initializer=_Worker.start, initargs=[jobs, setting], context=context
    )
    try:
        futures: dict[Future[Outcome], int] = {
            pool.schedule(_Worker.run, [index], timeout=timeout): index for index in jobs
        }
        for future in as_completed(futures):
            index = futures[future]
            try:
                yield index, future.result()
            except TimeoutError:
                hint = "--timeout SECONDS sets the limit"
                yield index, _lost(jobs[index], f"it had not ended after {timeout:g} s", hint, timeout or 0)
            except (ProcessExpired, MemoryError):
                yield index, _lost(jobs[index], "it ran out of memory, or its process was killed")
    finally:
        pool.stop()
        pool.join()


def _lost(job: Job, claim: str, hint: str | None = None, seconds: float = 0) -> Outcome:
    return job.outcome("failed", "", [Diagnostic(f"{job.script.source.path}: {claim}", hint=hint)], seconds)
