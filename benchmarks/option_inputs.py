"""Fills a folder with the inputs of the table of options. The small and the large have the same names."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from timing import output_of, tool

PROJECTS = Path(__file__).parents[1] / "projects"
LARGEST = 32767


class Size(NamedTuple):
    assembly: Path
    jack: Path  # need not fit in ROM without -O
    game: Path  # must
    chips: str  # a pattern of projects
    chip: str
    top: str  # a chip with all the others in it
    varied: str  # inputs of the ALU
    rows: int  # of a script
    cycles: int  # of a run
    repeats: int  # of a submission, an entry, or a command to the debugger


def small(course: Path) -> Size:
    return Size(
        assembly=course / "06/max/Max.asm",
        jack=course / "11/Pong",
        game=course / "11/Seven",
        chips="01",
        chip="01/Xor",
        top="01/Xor",
        varied="f,no",
        rows=10,
        cycles=1000,
        repeats=1,
    )


def large(course: Path, jack: Path | None) -> Size:
    return Size(
        assembly=course / "06/pong/Pong.asm",
        jack=jack or PROJECTS / "09/Tetris",
        game=PROJECTS / "09/Tetris",
        chips="0[1235]",
        chip="05/CPU",
        top="05/Computer",
        varied="x",
        rows=100_000,
        cycles=20_000_000,
        repeats=100,
    )


def fill(folder: Path, size: Size) -> None:
    _programs(folder, size)
    _chips(folder, size)
    _class(folder, size.repeats)
    _scripts(folder, size.rows)
    _sessions(folder, size.repeats)


def _programs(folder: Path, size: Size) -> None:
    for name, source in (("Jack", size.jack), ("Game", size.game)):
        _copy(source.glob("*.jack"), folder / name)
        output_of(tool("JackCompiler", folder / name, "-g"))
    output_of(tool("VMTranslator", folder / "Game", "-g"))
    shutil.copyfile(size.assembly, folder / "Code.asm")
    output_of(tool("Assembler", folder / "Code.asm", folder / "Game/Game.asm", "-g"))


def _chips(folder: Path, size: Size) -> None:
    for project in PROJECTS.glob("0[1235]"):
        _copy(project.glob("*.hdl"), folder / "parts" / project.name)
    for project in PROJECTS.glob(size.chips):
        _copy(set(project.iterdir()) - set(project.glob("*keyboard*")), folder / "chips" / project.name)


def _class(folder: Path, students: int) -> None:
    _copy(PROJECTS.glob("04/Mult.[tc]*"), folder / "Tests")
    for number in range(students):
        _copy([*PROJECTS.glob("01/*.hdl"), PROJECTS / "04/Mult.asm"], folder / f"class/{number}")


def _scripts(folder: Path, rows: int) -> None:
    """For each simulator, a script whose every row adds 1 to another number."""
    _copy([PROJECTS / "02/Inc16.hdl"], folder)
    (folder / "Next.hack").write_text("0000000000000101\n1111110111001000\n")  # @5, M=M+1
    (folder / "Next.vm").write_text("label L\npush temp 0\npush constant 1\nadd\npop temp 0\ngoto L\n")
    for name, load, result, row in (
        ("Chip", "Inc16.hdl", "out", "set in {}, eval,"),
        ("Hack", "Next.hack", "RAM[5]", "set PC 0, set RAM[5] {}, ticktock, ticktock,"),
        ("VM", "Next.vm, set sp 256", "RAM[5]", "set RAM[5] {}, repeat 5 {{ vmstep; }}"),
    ):
        files = f"load {load}, output-file {name}.out, compare-to {name}.cmp, output-list {result}%D1.6.1;"
        _write(folder / f"{name}.tst", files, (f"{row.format(n % LARGEST)} output;" for n in range(rows)))
        _write(folder / f"{name}.cmp", f"|{result:^8}|", (f"| {n % LARGEST + 1:6} |" for n in range(rows)))


def _sessions(folder: Path, repeats: int) -> None:
    moves = ["step", "next", "backtrace", "reverse-step", "stepi"] * repeats
    _write(folder / "moves.txt", "stepi", [*moves, "continue", "goto start"])
    _write(folder / "edges.txt", "continue", ["reverse-stepi", "print out"] * repeats)
    _write(folder / "entries.txt", "var int x;", ["let x = x + 3; x * x"] * repeats)
    definitions = (f"function int f{number}(int n) {{ return n + {number}; }}" for number in range(repeats))
    _write(folder / "definitions.txt", "var int x;", [*definitions, ":save work.image"])
    _write(folder / "builds.txt", json.dumps(["Next.vm"]), [json.dumps(["Next.vm"])] * (repeats - 1))


def _copy(sources: Iterable[Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for source in sources:
        shutil.copyfile(source, folder / source.name)


def _write(path: Path, first: str, lines: Iterable[str]) -> None:
    """A line at a time, as this process's peak of memory would count towards each command's."""
    with path.open("w") as file:
        print(first, file=file)
        file.writelines(f"{line}\n" for line in lines)
