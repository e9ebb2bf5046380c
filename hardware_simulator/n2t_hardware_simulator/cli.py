"""The HardwareSimulator command."""

import gc
from argparse import ArgumentParser, Namespace
from functools import partial

from n2t_hardware_simulator.simulator import HardwareSimulator
from n2t_hardware_simulator.workbench import Workbench
from n2t_shared.command_line import FAILED, new_parser, run_command
from n2t_shared.diagnostics import Report
from n2t_shared.files import has_extension
from n2t_shared.simulation.command import simulate
from n2t_shared.simulation.options import add_run_options

_EXAMPLES = """\
  HardwareSimulator ALU.tst                        run one script
  HardwareSimulator projects --keys K,Y            run every hardware script in and below a folder
  HardwareSimulator ALU.hdl --prove                check all 2^38 inputs against the book
  HardwareSimulator Computer.hdl --rom Pong.hack   play a game on your own gates
  HardwareSimulator CPU.hdl --schematic CPU.svg    draw a chip"""
_VIEWS = ("table", "stats", "schematic", "verilog")


def main() -> int:
    gc.set_threshold(1_000_000)  # a large chip is millions of tuples, and few are ever garbage in a cycle
    parser = new_parser("HardwareSimulator", "Tests, runs, proves and draws chips written in HDL.", _EXAMPLES)
    add = parser.add_argument
    add(
        "paths", metavar="PATH", nargs="+", help="a .tst script, a folder to search for them, or an .hdl file"
    )
    add("--rom", metavar="F.hack", help="a .hack or .asm program to put into the chip's ROM32K")
    add_run_options(parser, HardwareSimulator, "chips to take from the built-ins, whatever the folder has")
    add = parser.add_argument_group("looking at a chip").add_argument
    add("--prove", action="store_true", help="check a chip, or a folder's, against the book for all inputs")
    add("--against", metavar="F.hdl", help="prove against this chip instead of the book's")
    add("--table", action="store_true", help="print the truth table; with --set, one evaluation")
    add("--vary", metavar="PINS", help="the inputs that --table runs through, as in zx,nx")
    add("--stats", action="store_true", help="count Nands and DFFs by part, and find the longest path")
    add("--schematic", metavar="F.svg", help="draw the chip's parts and buses")
    add("--verilog", metavar="F.v", help="write the chip and its parts as Verilog")
    add = parser.add_argument_group("looking at a run").add_argument
    add("--vcd", metavar="F.vcd", help="save a waveform of all pins, for GTKWave or Surfer")
    add("--timing", action="store_true", help="draw a timing diagram in the terminal")
    return run_command(parser, partial(_run, parser))


def _run(parser: ArgumentParser, arguments: Namespace, report: Report) -> int:
    HardwareSimulator.workbench = workbench = Workbench(arguments.builtin)
    arguments.table |= bool(arguments.vary)
    views = [view for view in _VIEWS if getattr(arguments, view)]
    recorded = bool(arguments.vcd or arguments.timing)
    is_chip = len(arguments.paths) == 1 and has_extension(arguments.paths[0], ".hdl")
    if arguments.prove or arguments.against:
        if views or recorded or arguments.rom:
            parser.error("--prove goes with no other option than --against and --builtin")
        from n2t_hardware_simulator.proof.command import prove

        return 0 if prove(arguments.paths, arguments.against, workbench) else FAILED
    if not is_chip and (views or arguments.rom):
        parser.error(f"--{[*views, 'rom'][0]} takes one .hdl file")
    if not is_chip and not recorded:
        return simulate(parser, arguments, report, HardwareSimulator)
    from n2t_hardware_simulator import chip_commands

    if recorded:
        if views or len(arguments.paths) > 1 or not has_extension(arguments.paths[0], ".tst", ".hdl"):
            parser.error("--vcd and --timing take one script, or one .hdl file with --cycles")
        if is_chip and arguments.cycles is None:
            parser.error("--vcd and --timing need --cycles N when there is no script")
        with chip_commands.recording(arguments) as kind:
            if not is_chip:
                return simulate(parser, arguments, report, kind)
            chip_commands.run(kind, arguments, report)
    elif views:
        chip_commands.look_at(arguments, report)
    else:
        chip_commands.run(HardwareSimulator, arguments, report)
    return 0
