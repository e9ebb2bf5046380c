"""What the command does beyond plain scripts: runs a chip with no script, shows one, or records a run."""

import os
from collections.abc import Callable, Iterable

from n2t_hardware_simulator.causes import doubts
from n2t_hardware_simulator.hdl.chip import Chip
from n2t_hardware_simulator.simulator import HardwareSimulator
from n2t_shared.building import Kind, Outputs, require_writable, write_output
from n2t_shared.command_line import FAILED, Namespace
from n2t_shared.diagnostics import Report, SourceError, counted
from n2t_shared.display import printable
from n2t_shared.rom_loader import RomLoader
from n2t_shared.simulation.options import apply_settings, run_options
from n2t_shared.simulation.simulator import Context

SCHEMATIC = Kind("an SVG drawing", ".svg", rb"<\?xml[^>]*>\s*<!DOCTYPE svg")
VERILOG = Kind("Verilog", ".v", rb"(//.*\n)*`default_nettype none")
WAVEFORM = Kind("a waveform", ".vcd", rb"\$(timescale|date|version) ")


def run(kind: type[HardwareSimulator], arguments: Namespace, report: Report) -> None:
    """With no program and no option that asks for a run, the chip is only checked."""
    from n2t_shared.simulation.plain_run import run_program

    simulator, options = _loaded(kind, arguments, report), run_options(arguments)
    chip, is_watched = simulator.chip, options.window or options.terminal
    if not (
        arguments.rom or options.cycles is not None or options.variables or options.screenshot or is_watched
    ):
        report.extend(doubts(chip, chip.outputs, chip.parts) if chip.span else ())
        hint = (
            "; give it a program to run with --rom F.hack" if "ROM32K" in simulator.variables.states else ""
        )
        _print([f"{arguments.paths[0]}: no errors in {counted(len(chip.parts), 'part')}{hint}"])
        return
    if options.screenshot or is_watched:
        simulator.variables.cells_of("Screen", None)
    elif not arguments.rom or "Screen" not in simulator.variables.states:
        cycles = 0 if options.cycles is None and not arguments.rom else options.cycles
        options = options._replace(headless=True, cycles=cycles)
    run_program(simulator, os.path.basename(arguments.rom or arguments.paths[0]), options)
    if arguments.rom and not simulator.is_watched:  # keys typed into a window cannot be replayed
        from n2t_hardware_simulator.program_faults import check_ending

        check_ending(arguments.rom, simulator.machine, options)


def debug(arguments: Namespace, report: Report) -> int:
    from n2t_shared.debugger.launch import debug_program

    return debug_program(_loaded(HardwareSimulator, arguments, report), run_options(arguments))


def look_at(arguments: Namespace, report: Report) -> None:
    def chip() -> Chip:
        return HardwareSimulator.workbench.chip(arguments.paths[0], None, report)

    outputs = Outputs()
    if arguments.schematic:
        from n2t_hardware_simulator.views.schematic import schematic

        outputs.add(arguments.schematic, SCHEMATIC, schematic(chip()))
    if arguments.verilog:
        from n2t_hardware_simulator.views.verilog import verilog

        program = RomLoader().load(arguments.rom, report).words if arguments.rom else []
        outputs.add(arguments.verilog, VERILOG, verilog(chip(), program))
    if arguments.stats:
        from n2t_hardware_simulator.views.stats import statistics

        _print(statistics(chip()))
    if arguments.table:
        _print_table(_loaded(HardwareSimulator, arguments, report), arguments)
    outputs.write()


def record(arguments: Namespace, run_on: Callable[[type[HardwareSimulator]], int]) -> int:
    """A run that has taken a step shows its waveform however it ends: a failure is when it helps."""
    from n2t_hardware_simulator.views.recording import RecordingSimulator
    from n2t_hardware_simulator.views.tracing import TracingSimulator
    from n2t_hardware_simulator.views.waveform import timing_diagram, value_change_dump

    if arguments.vcd:
        require_writable(arguments.vcd, WAVEFORM)
    recordings = RecordingSimulator.recordings = []
    status = FAILED
    try:
        status = run_on(TracingSimulator if arguments.trace else RecordingSimulator)
        return status
    finally:
        if arguments.vcd and recordings and (status != FAILED or len(recordings[-1].steps) > 1):
            write_output(arguments.vcd, WAVEFORM, value_change_dump(recordings[-1]))
        if arguments.timing:
            _print(line for each in recordings for line in timing_diagram(each))


def _print_table(simulator: HardwareSimulator, arguments: Namespace) -> None:
    from n2t_hardware_simulator.views.table import truth_table

    chip, options = simulator.chip, run_options(arguments)
    varied = [pin.strip() for pin in arguments.vary.split(",")] if arguments.vary else []
    if not varied and not options.settings:
        if chip.is_clocked:
            hint = "--set NAME=VALUE evaluates it once; a script with --timing shows it over time"
            raise SourceError(f"chip {chip.name} is clocked, so it has no truth table", hint=hint)
        varied = list(chip.inputs)
    apply_settings(simulator, options)
    _print(truth_table(simulator, varied, options.printed))


def _loaded(kind: type[HardwareSimulator], arguments: Namespace, report: Report) -> HardwareSimulator:
    simulator = kind(Context(report, arguments.builtin, RomLoader(), None, run_options(arguments).variables))
    simulator.load(arguments.paths[0], None)
    if arguments.rom:
        simulator.load_rom(arguments.rom, None)
    return simulator


def _print(lines: Iterable[str]) -> None:
    print(printable("\n".join(lines)))
