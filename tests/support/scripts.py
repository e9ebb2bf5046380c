"""Runs a script in-process, which is quicker than a command where a test needs many."""

from argparse import ArgumentParser

from n2t_cpu_emulator.hack.emulator import CPUEmulator
from n2t_shared.batch.jobs import find_jobs, run_job
from n2t_shared.display import plain_text
from n2t_shared.rom_loader import RomLoader
from n2t_shared.simulation.options import add_run_options, run_options


def parsed_options(kind, arguments):
    parser = ArgumentParser()
    add_run_options(parser, kind, "help")
    return run_options(parser.parse_args(map(str, arguments)))


def run_script(path, *arguments, kind=CPUEmulator):
    """The verdict, and all that would be printed."""
    [job] = find_jobs(str(path), kind.name)
    outcome = run_job(job, kind, parsed_options(kind, arguments), RomLoader())
    return outcome.verdict, f"{outcome.message}\n{plain_text(outcome.diagnostics)}".strip()
