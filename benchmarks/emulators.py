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


def inside(figure: str, program: Path) -> dict[str, float]:
    return json.loads(output_of([sys.executable, str(HERE / "steady.py"), figure, str(program)]))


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


def restarting_vm(folder: Path) -> tuple[Path, Path]:
    """Likewise, by a loop in Sys.init. The second folder has the whole OS, for a peer."""
    bare, whole = (shutil.copytree(folder, folder.with_suffix(suffix)) for suffix in (".bare", ".whole"))
    output_of(tool("JackOS", whole))
    code = (whole / "Sys.vm").read_text()
    code = code.replace("function Sys.init 0", "function Sys.init 0\nlabel AGAIN")
    code = code.replace("call Sys.halt 0", "goto AGAIN", 1)
    for copy in (bare, whole):
        (copy / "Sys.vm").write_text(code)
    return bare, whole


def measure_hack(options: Namespace, work: Path) -> None:
    compiler, yardstick = shutil.which("cc"), str(work / "yardstick")
    if compiler:
        output_of([compiler, "-O3", str(HERE / "yardstick.c"), "-o", yardstick])
    rows = []
    for name, source in hack_programs(options, work):
        program = work / "program.hack"
        if source.suffix == ".hack":
            shutil.copyfile(source, program)
        else:
            output_of(tool("Assembler", source, "-o", program))
        halt = inside("halt", program)
        endless = restarting(program, int(halt["pc"]))
        row = {"Program": name} | _one_run("CPUEmulator", program, halt)
        row |= _long_run("CPUEmulator", endless, options.peer, endless)
        if compiler:
            cycles = LONG_RUN // 10
            rate = cycles / min(float(output_of([yardstick, str(endless), str(cycles)])) for _ in range(3))
            row["C, M/s"] = _millions(rate)
        rows.append(row)
    print_table("CPUEmulator", rows)


def measure_vm(options: Namespace, work: Path) -> None:
    rows = []
    for folder in vm_programs(work):
        bare, whole = restarting_vm(folder)
        row = {"Program": folder.name} | _one_run("VMEmulator", folder, inside("halt", folder))
        rows.append(row | _long_run("VMEmulator", bare, options.vm_peer, whole))
    print_table("VMEmulator", rows)


def _one_run(command: str, program: Path, halt: dict[str, float]) -> dict[str, str]:
    return {
        "M cycles": f"{halt['cycles'] / 1e6:.1f}",
        "One run, s": f"{time_commands(tool(command, program, '--headless')).seconds:.2f}",
        "Compiling, s": f"{halt['compile']:.2f}",
    }


def _long_run(command: str, endless: Path, peer: str | None, for_peer: Path) -> dict[str, str]:
    ours = time_commands(tool(command, endless, "--headless", "--cycles", LONG_RUN))
    rate = inside("rate", endless)["rate"]
    whole = {"MB": f"{ours.megabytes:.0f}", "1,000 M, s": f"{ours.seconds:.2f}"}
    steady = {"Steady, M/s": _millions(rate)}
    if peer:
        words = [word.format(program=for_peer, cycles=LONG_RUN) for word in shlex.split(peer)]
        seconds, peer_rate = time_commands(words, least_runs=1).seconds, float(output_of(words).split()[-1])
        whole |= {"Peer, s": f"{seconds:.2f}", "Whole": f"{seconds / ours.seconds:.1f}x"}
        steady |= {"Peer, M/s": _millions(peer_rate), "Steady": f"{rate / peer_rate:.1f}x"}
    return whole | steady


def _millions(rate: float) -> str:
    return f"{rate / 1e6:,.0f}"
