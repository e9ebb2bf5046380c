"""The HardwareSimulator command."""

from collections.abc import Iterable
from functools import partial

from n2t_hardware_simulator.simulator import HardwareSimulator
from n2t_shared.command_line import FAILED, ArgumentParser, Namespace, new_parser, run_command
from n2t_shared.diagnostics import Report
from n2t_shared.files import has_extension, require_file
from n2t_shared.script.language import owner
from n2t_shared.script.parser import parse
from n2t_shared.simulation.command import check_inspection, simulate
from n2t_shared.simulation.options import add_run_options, run_options
from n2t_shared.source import read_source

_EXAMPLES = """\
  HardwareSimulator ALU.tst                        run one script
  HardwareSimulator projects --keys K,Y            run every hardware script in and below a folder
  HardwareSimulator 02 --parts 01                  build on your own chips from an earlier project
  HardwareSimulator ALU.hdl --prove                check all 2^38 inputs against the book
  HardwareSimulator Computer.hdl --rom Pong.hack   play a game on your own gates
  HardwareSimulator CPU.hdl --schematic CPU.svg    draw a chip"""
_VIEWS = ("table", "stats", "schematic", "verilog")
_RECORDINGS = ("vcd", "timing", "trace")
_BATCH = ("tests", "junit", "json", "timeout")


def main() -> int:
    parser = new_parser("HardwareSimulator", "Tests, runs, proves and draws chips written in HDL.", _EXAMPLES)
    add = parser.add_argument
    add(
        "paths", metavar="PATH", nargs="+", help="a .tst script, a folder to search for them, or an .hdl file"
    )
    add("--rom", metavar="F.hack", help="a .hack or .asm program to put into the chip's ROM32K")
    add("--parts", metavar="DIR", action="append", help="also look for parts here, before the built-ins")
    add("--which", action="store_true", help="only print which of the three simulators a script is for")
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
    if arguments.which:
        for path in arguments.paths:
            script = parse(read_source(require_file(path)), Report())  # its simulator tells of any fault
            print(owner(script) or HardwareSimulator.name)
        return 0
    arguments.table |= bool(arguments.vary)
    arguments.prove |= bool(arguments.against)
    is_chip = len(arguments.paths) == 1 and has_extension(arguments.paths[0], ".hdl")
    _check_usage(parser, arguments, is_chip)
    HardwareSimulator.set_up(run_options(arguments))
    if arguments.watch or not (is_chip or arguments.prove or _given(arguments, _RECORDINGS)):
        return simulate(parser, arguments, report, HardwareSimulator)  # --watch runs the command anew
    if arguments.prove:
        from n2t_hardware_simulator.proof.command import prove

        return 0 if prove(arguments.paths, arguments.against, HardwareSimulator.workbench) else FAILED
    from n2t_hardware_simulator import chip_commands

    def run_on(kind: type[HardwareSimulator]) -> int:
        if not is_chip:
            return simulate(parser, arguments, report, kind)
        chip_commands.run(kind, arguments, report)
        return 0

    if _given(arguments, _RECORDINGS):
        return chip_commands.record(arguments, run_on)
    if arguments.debug:
        check_inspection(parser, arguments)
        return chip_commands.debug(arguments, report)
    if _given(arguments, _VIEWS):
        chip_commands.look_at(arguments, report)
    else:
        chip_commands.run(HardwareSimulator, arguments, report)
    return 0


def _check_usage(parser: ArgumentParser, arguments: Namespace, is_chip: bool) -> None:
    groups = (["prove"], ["debug"], ["trace"], _VIEWS, ("vcd", "timing"), _BATCH)
    kinds = [given[0] for kind in groups if (given := _given(arguments, kind))]
    if len(kinds) > 1:
        parser.error(f"{kinds[0]} does not go with {kinds[1]}")
    if not is_chip and (given := _given(arguments, (*_VIEWS, "rom"))):
        parser.error(f"{given[0]} takes one .hdl file")
    if is_chip and (given := _given(arguments, _BATCH)):
        parser.error(f"{given[0]} is for scripts")
    is_script = len(arguments.paths) == 1 and has_extension(arguments.paths[0], ".tst")
    if (given := _given(arguments, _RECORDINGS)) and not (is_script or (is_chip and arguments.cycles)):
        parser.error(f"{given[0]} takes one script, or one .hdl file with --cycles")


def _given(arguments: Namespace, options: Iterable[str]) -> list[str]:
    return [f"--{option}" for option in options if getattr(arguments, option)]
