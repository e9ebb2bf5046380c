"""On gates, Sys.error and a stuck loop look like any other end. CPUEmulator can tell them apart by maps."""

import re
from importlib.util import find_spec

from n2t_hardware_simulator.engine.machine import LONGEST_IDLE_LOOP, Machine
from n2t_shared.diagnostics import SourceError
from n2t_shared.hack import SCREEN
from n2t_shared.simulation.options import RunOptions
from n2t_shared.source_map import translated_assembly
from n2t_shared.stages import not_an_option, run_stage

FIRST_ADDRESSES = {"RAM16K": 0, "Screen": SCREEN}


def check_ending(path: str, machine: Machine, options: RunOptions) -> None:
    """If the program at `path` has ended on these gates, replay its run and pass on any fault."""
    if not (translated_assembly(path) and machine.halt_loop_period(LONGEST_IDLE_LOOP)):
        return
    arguments = _same_run(options)
    if arguments is None or not find_spec("n2t_cpu_emulator"):
        return
    cycles = f"--cycles={machine.time}"
    status, messages = run_stage("n2t_cpu_emulator.hack", not_an_option(path), cycles, *arguments)
    if status:
        claim = f"{path} has stopped, and in CPUEmulator the same run fails"
        raise SourceError(claim, notes=messages.splitlines())


def _same_run(options: RunOptions) -> list[str] | None:
    """CPUEmulator's options; None if something is set that only a chip has."""
    arguments = ["--headless"]
    for name, value in options.settings:
        word = re.fullmatch(r"(\w+)\[([0-9]*)\]", name)
        if not word or word[1] not in FIRST_ADDRESSES:
            return None
        arguments.append(f"--set=RAM[{FIRST_ADDRESSES[word[1]] + int(word[2] or 0)}]={value}")
    keys = (
        f"{stroke.key:02}{'' if stroke.start is None else f'@{stroke.start}'}:{stroke.hold}"
        for stroke in options.keys
    )
    return [*arguments, f"--keys={','.join(keys)}"] if options.keys else arguments
