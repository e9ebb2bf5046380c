"""Runs scripts in other processes, so that one that hangs or eats memory costs only its own result."""

import multiprocessing
import multiprocessing.util
import os
import signal
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, NamedTuple

from pebble import CONSTS, ProcessExpired, ProcessPool

from n2t_shared.batch.jobs import Job, Outcome, lost_job, run_job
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
    """If the system refuses so many processes, fewer do what is left. Every job gets an outcome."""
    CONSTS.sleep_unit = 0.01  # the pool polls, and by default adds a quarter of a second to each batch
    sys.stdout.flush()
    waiting = dict(jobs)
    while waiting:
        processes = min(processes, len(waiting))
        try:
            for index, outcome in _run_in_pool(waiting.copy(), setting, processes, timeout):
                del waiting[index]
                yield index, outcome
        except (BrokenProcessPool, OSError) as error:
            if isinstance(error, BrokenPipeError):
                raise
            if processes == 1:
                claim = f"no process could run it: {error.__cause__ or error}"
                yield from ((index, _lost(job, setting, claim)) for index, job in waiting.items())
                return
            processes //= 2


def _run_in_pool(
    jobs: Mapping[int, Job], setting: Setting, processes: int, timeout: float | None
) -> Iterator[tuple[int, Outcome]]:
    # A thread may be compiling, and a fork would wait for its locks for ever.
    context: Any = multiprocessing.get_context("spawn" if "wasmtime" in sys.modules else None)
    pool = ProcessPool(processes, initializer=_Worker.start, initargs=[jobs, setting], context=context)
    indexes: dict[Future[Outcome], int] = {}
    done: SimpleQueue[Future[Outcome]] = SimpleQueue()
    try:
        for index in jobs:
            try:
                future = pool.schedule(_Worker.run, [index], timeout=timeout)
            except RuntimeError as error:  # it has broken already, or no thread can be started
                raise BrokenProcessPool(str(error)) from error.__cause__
            indexes[future] = index
            future.add_done_callback(done.put)
        while indexes:
            try:
                ended = done.get(timeout=1)
            except Empty:
                if pool.active:
                    continue
                raise BrokenProcessPool("the workers have stopped") from None  # it forgets what is queued
            index = indexes.pop(ended)
            yield index, _outcome(ended, jobs[index], setting, timeout)
    finally:
        pool.stop()
        pool.join()


def _outcome(future: Future[Outcome], job: Job, setting: Setting, timeout: float | None) -> Outcome:
    try:
        return future.result()
    except TimeoutError:
        hint = "--timeout SECONDS sets the limit"
        return _lost(job, setting, f"it had not ended after {timeout:g} s", hint, timeout or 0)
    except ProcessExpired, MemoryError:
        return _lost(job, setting, "it ran out of memory, or its process was killed")


def _lost(job: Job, setting: Setting, claim: str, hint: str | None = None, seconds: float = 0) -> Outcome:
    fault = Diagnostic(f"{job.script.source.path}: {claim}", hint=hint)
    return lost_job(job, setting.kind, setting.options, fault, seconds)
