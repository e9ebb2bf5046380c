"""Runs a program that has no script."""

import os
import sys
import time
from contextlib import closing

from n2t_shared.diagnostics import Diagnostic, InputError, counted
from n2t_shared.display import show_diagnostics
from n2t_shared.progress import Progress
from n2t_shared.simulation.keyboard import Typist
from n2t_shared.simulation.options import RunOptions, apply_settings, show_results
from n2t_shared.simulation.simulator import Simulator, Status

PROGRESS_SLICES = 50  # of the default bound


def run_program(simulator: Simulator, title: str, options: RunOptions) -> None:
    """Run what is loaded, live if it can be watched, and show what the options ask for however it ends."""
    warnings = simulator.context.report.diagnostics
    show_diagnostics(warnings)
    warnings.clear()
    apply_settings(simulator, options)
    try:
        unfinished = _run(simulator, title, options)
    finally:
        show_results(simulator, options)
    if failure := simulator.failure() or unfinished:
        raise InputError([failure])


def _run(simulator: Simulator, title: str, options: RunOptions) -> Diagnostic | None:
    if options.window or options.terminal or (not (options.headless or options.trace) and may_have_display()):
        from n2t_shared.simulation.live_run import LiveRun, open_display

        if display := open_display(title, options):
            with closing(display):
                LiveRun(simulator, display, options.speed, options.keys).run(options.cycles)
            return None
    status = _run_headless(simulator, options)
    if options.cycles is not None or status == "halted":
        return None
    if status == "waiting":
        hint = "press keys with --keys, or run for a set time with --cycles"
        return Diagnostic("the program waits for a key, and nobody is there to press one", hint=hint)
    claim = f"the program is still running after {counted(simulator.time, simulator.unit)}"
    return Diagnostic(claim, hint="--cycles N sets how long it runs")


def may_have_display() -> bool:
    if sys.platform in ("win32", "darwin"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def _run_headless(simulator: Simulator, options: RunOptions) -> Status:
    typist = Typist(simulator, options.keys)
    end = simulator.default_bound if options.cycles is None else options.cycles
    cycles = max(1, options.speed // 60) if options.speed else simulator.default_bound // PROGRESS_SLICES
    status: Status = "running"
    began = time.perf_counter()
    with Progress(options.cycles) as progress:
        while simulator.time < end and status == "running":
            status = typist.advance(min(cycles, end - simulator.time), stop_when_idle=options.cycles is None)
            if options.speed:
                time.sleep(max(0, began + simulator.time / options.speed - time.perf_counter()))
            progress.update(simulator.time, f"{simulator.unit}s")
    if options.cycles is not None:
        typist.advance(end - simulator.time, stop_when_idle=False)
    return status
