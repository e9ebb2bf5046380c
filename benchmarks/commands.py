"""Each command on the course's files, as a whole process, beside the official Java tool."""

import shlex
import shutil
from argparse import Namespace
from pathlib import Path

from timing import Timing, output_of, print_table, time_commands, tool

ROOT = Path(__file__).parents[1]


def copy_files(sources: list[Path], folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for source in sources:
        shutil.copyfile(source, folder / source.name)
    return folder


def solved_course(official: Path, course: Path) -> None:
    """The classic projects, with our solutions in place of the stubs."""
    solutions = {
        path.name: path for path in ROOT.glob("projects/0[1-5]/*") if path.suffix in (".hdl", ".asm")
    }
    for path in (official / "classic").rglob("*.*"):
        source = solutions.get(path.name, path)
        copy_files([source], course / path.parent.relative_to(official / "classic"))
    for script in course.glob("0[78]/*/*/*VME.tst"):
        output_of(tool("VMTranslator", script.parent))
    (course / "06/pong/Long.tst").write_text("load Pong.hack, repeat 19000000 { ticktock; }")
    gates = [path for path in solutions.values() if path.parent.name < "04"]
    copy_files([*gates, *course.glob("03/b/RAM16K.[tc]*")], course / "gates")


def measure_commands(options: Namespace, work: Path) -> None:
    course = work / "course"
    solved_course(options.course, course)
    hardware = sorted(path for path in course.glob("0[1235]/**/*.tst") if path.name != "Memory.tst")
    cpu = sorted(path for path in course.glob("0[478]/**/*.tst") if not path.stem.endswith(("VME", "Fill")))
    tasks = [
        ("Assemble Pong.asm", "Assembler", [course / "06/pong/Pong.asm"]),
        ("Compile project 11's Pong", "JackCompiler", [course / "11/Pong"]),
        *(
            (
                "Compile the large program",
                "JackCompiler",
                [copy_files(list(path.glob("*.jack")), work / "jack")],
            )
            for path in [options.jack]
            if path
        ),
        ("ALU.tst", "HardwareSimulator", [course / "02/ALU.tst"]),
        ("FibonacciElementVME.tst", "VMEmulator", list(course.rglob("FibonacciElementVME.tst"))),
        ("Mult.tst, which loads assembly", "CPUEmulator", [course / "04/mult/Mult.tst"]),
        ("A script of 19 M ticktock", "CPUEmulator", [course / "06/pong/Long.tst"]),
        ("RAM16K.tst, down to Nand and DFF", "HardwareSimulator", [course / "gates/RAM16K.tst"]),
        (f"{len(hardware)} hardware scripts", "HardwareSimulator", hardware),
        (f"{len(cpu)} CPU scripts", "CPUEmulator", cpu),
        ("11 VM scripts", "VMEmulator", sorted(course.rglob("*VME.tst"))),
    ]
    rows = []
    for name, command, paths in tasks:
        ours = time_commands(tool(command, *paths))
        row = _row(name, ours)
        if options.java:
            launches = (["sh", str(options.java / f"{command}.sh"), str(path)] for path in paths)
            java = time_commands(*launches, least_runs=1)
            row |= {"Java, ms": f"{java.seconds * 1000:,.0f}", "Ratio": f"{java.seconds / ours.seconds:.1f}x"}
        rows.append(row)
    print_table("Commands", rows)
    measure_our_own(course)


def measure_our_own(course: Path) -> None:
    """What the official suite has no counterpart of, or could not finish."""
    pong, rom, chips = course / "11/Pong", course / "06/pong/Pong.hack", ROOT / "projects"
    computer = tool("HardwareSimulator", chips / "05/Computer.hdl", "--rom", rom, "--headless")
    (course / "entries.txt").write_text("var int x;\n" + "let x = x + 3; x * x\n" * 100)
    tasks = {
        "Translate Pong": tool("VMTranslator", pong),
        "Translate Pong with -O": tool("VMTranslator", pong, "-O"),
        "JackAnalyzer on Pong": tool("JackAnalyzer", pong, "--tokens"),
        "Prove projects 01 to 05": tool("HardwareSimulator", chips, "--prove"),
        "Schematic of the CPU": tool(
            "HardwareSimulator", chips / "05/CPU.hdl", "--schematic", course / "CPU.svg"
        ),
        "Pong.hack on gates, built-in RAM: 1 cycle": [*computer, "--cycles", "1"],
        "Built-in RAM: 19 M cycles": [*computer, "--cycles", "19M"],
        "Pong.hack on gates, down to Nand and DFF: 1 cycle": [
            *computer,
            "--parts",
            str(chips),
            "--cycles",
            "1",
        ],
        "Down to Nand and DFF: 19 M cycles": [*computer, "--parts", str(chips), "--cycles", "19M"],
        "Profile Pong.hack": tool("CPUEmulator", rom, "--headless", "--profile"),
        "JackShell: start and stop": tool("JackShell"),
        "JackShell: 100 entries": [
            "sh",
            "-c",
            shlex.join(tool("JackShell")) + ' < "$0"',
            str(course / "entries.txt"),
        ],
    }
    timings = {name: time_commands(command) for name, command in tasks.items()}
    print_table("Other commands", [_row(name, timing) for name, timing in timings.items()])


def _row(name: str, timing: Timing) -> dict[str, str]:
    return {"Work": name, "Ours, ms": f"{timing.seconds * 1000:,.0f}", "MB": f"{timing.megabytes:.0f}"}
