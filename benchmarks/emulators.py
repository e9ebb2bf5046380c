"""The CPUEmulator and the VMEmulator on programs of different kinds."""

import json
import shlex
import shutil
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from timing import output_of, print_table, time_commands, tool

HERE = Path(__file__).parent
LONG_RUN = 1_000_000_000
RESET = ["0000000000000000", "1110101010000111"]  # @0, 0;JMP


def steady(program: Path, *cycles: int) -> dict[str, float]:
    return json.loads(output_of([sys.executable, str(HERE / "steady.py"), str(program), *map(str, cycles)]))


def hack_programs(options: Namespace, work: Path) -> Iterator[tuple[str, Path]]:
    if options.course:
        yield "The course's Pong.asm", options.course / "classic/06/pong/Pong.asm"
    yield "Sieve.asm, by hand", HERE / "Sieve.asm"
    for folder in vm_programs(work):
        for flags in ([], ["-O"]):
            output_of(tool("VMTranslator", folder, "-o", work / "program.asm", *flags))
            yield " ".join([folder.name, *flags]), work / "program.asm"
    yield from ((path.name, path) for path in options.program)


def vm_programs(work: Path) -> Iterator[Path]:
    for source in sorted((HERE / "programs").iterdir()):
        output_of(tool("JackCompiler", source, "-o", work / source.name))
        yield work / source.name


def restarting(program: Path, halt: int) -> Path:
    """The same program with a jump to its start in place of its halt loop, for a run of any length."""
    words = program.read_text().split()
    words[halt : halt + 2] = RESET
    path = program.with_name("restarting.hack")
    path.write_text("\n".join(words) + "\n")
    return path


def measure_hack(options: Namespace, work: Path) -> None:
    compiler, yardstick = shutil.which("cc"), str(work / "yardstick")
    if compiler:
        output_of([compiler, "-O3", str(HERE / "yardstick.c"), "-o", yardstick])
    rows = []
    for name, source in hack_programs(options, work):
        program = work / "program.hack"
        output_of(tool("Assembler", source, "-o", program))
        figures = steady(program)
        row = _row(name, figures, tool("CPUEmulator", program, "--headless"))
        endless = restarting(program, int(figures["halt"]))
        long_run = time_commands(tool("CPUEmulator", endless, "--headless", "--cycles", LONG_RUN))
        row |= {"1,000 M cycles, s": f"{long_run.seconds:.2f}", "MB": f"{long_run.megabytes:.0f}"}
        if compiler:
            cycles = LONG_RUN // 10
            rate = cycles / min(float(output_of([yardstick, str(endless), str(cycles)])) for _ in range(3))
            row |= {"C, M/s": f"{rate / 1e6:,.0f}", "Steady / C": f"{figures['rate'] / rate:.0f}x"}
        if options.peer:
            command = [word.format(program=endless, cycles=LONG_RUN) for word in shlex.split(options.peer)]
            row["Peer, 1,000 M cycles, s"] = f"{time_commands(command, least_runs=1).seconds:.2f}"
        rows.append(row)
    print_table("CPUEmulator", rows)


def measure_vm(options: Namespace, work: Path) -> None:
    rows = [
        _row(path.name, steady(path), tool("VMEmulator", path, "--headless")) for path in vm_programs(work)
    ]
    print_table("VMEmulator", rows)


def _row(name: str, figures: dict[str, float], command: list[str]) -> dict[str, str]:
    whole = time_commands(command)
    return {
        "Program": name,
        "M cycles": f"{figures['cycles'] / 1e6:.1f}",
        "Steady, M/s": f"{figures['rate'] / 1e6:,.0f}",
        "One run, s": f"{whole.seconds:.2f}",
        "Compiling, s": f"{figures['compile']:.2f}",
        "MB": f"{whole.megabytes:.0f}",
    }
