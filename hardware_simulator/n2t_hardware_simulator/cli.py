"""The HardwareSimulator command."""

from argparse import ArgumentParser, Namespace
from functools import partial

from n2t_hardware_simulator.simulator import HardwareSimulator
from n2t_hardware_simulator.workbench import Workbench
from n2t_shared.command_line import new_parser, run_command
from n2t_shared.diagnostics import Report
from n2t_shared.simulation.command import simulate
from n2t_shared.simulation.options import add_run_options


def main() -> int:
    parser = new_parser("HardwareSimulator", "Tests, runs, proves and draws chips written in HDL.")
    parser.add_argument(
        "paths", metavar="PATH", nargs="+", help="a .tst script, a folder of them, or an .hdl"
    )
    add_run_options(parser, HardwareSimulator, "chips to take from the built-ins, whatever the folder has")
    return run_command(parser, partial(_run, parser))


def _run(parser: ArgumentParser, arguments: Namespace, report: Report) -> int:
    HardwareSimulator.workbench = Workbench(arguments.builtin)
    return simulate(parser, arguments, report, HardwareSimulator)
