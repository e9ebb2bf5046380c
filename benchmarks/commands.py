"""Each command on the course's files, as a whole process, beside the official Java tool."""

import shutil
from argparse import Namespace
from pathlib import Path

from timing import output_of, print_table, time_commands, tool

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
        row = {"Work": name, "Ours, ms": f"{ours.seconds * 1000:,.0f}", "MB": f"{ours.megabytes:.0f}"}
        if options.java:
            launches = (["sh", str(options.java / f"{command}.sh"), str(path)] for path in paths)
            java = time_commands(*launches, least_runs=1)
            row |= {"Java, ms": f"{java.seconds * 1000:,.0f}", "Ratio": f"{java.seconds / ours.seconds:.1f}x"}
        rows.append(row)
    print_table("Commands", rows)
