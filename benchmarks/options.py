"""Each command and option as a whole process, on a small input and a large one."""

import os
from argparse import Namespace
from contextlib import chdir
from glob import glob
from pathlib import Path

from option_inputs import Size, fill, large, small
from timing import Timing, print_table, time_commands, tool

SECONDS_EACH = 0.5

# The files are made by option_inputs.py or by an earlier line. The words in braces are fields of its Size.
COMMANDS = """\
Assembler Code.asm
Assembler Code.asm -g
Assembler Code.asm --listing
Assembler Code.hack --disassemble
Assembler Code.asm -o Part.hack --origin 9 --symbols-out Code.json
JackCompiler Jack
JackCompiler Jack -g
JackCompiler Jack -g --symbols-out Jack.json
JackAnalyzer Jack
JackAnalyzer Jack --tokens --symbols
JackOS Jack/xml
VMTranslator Game -o Out.asm
VMTranslator Game -o Out.asm -g
VMTranslator Game -o Out.asm --no-link
VMTranslator Game -o Out.asm -O
VMTranslator Game -o Out.asm -O --dump dump
VMTranslator Jack -O
VMTranslator Jack -Os
VMTranslator --serve < builds.txt
HardwareSimulator Chip.tst
TextComparer Chip.cmp Chip.out
HardwareSimulator Chip.tst --trace
HardwareSimulator Chip.tst --vcd Chip.vcd
HardwareSimulator Chip.tst --timing
HardwareSimulator Chip.tst --debug < edges.txt
HardwareSimulator chips --junit Out.xml --json Out.json
HardwareSimulator --tests chips/01 class/*
HardwareSimulator chips --prove
HardwareSimulator parts/{chip}.hdl --prove --parts parts --against chips/{chip}.hdl
HardwareSimulator parts/02/ALU.hdl --table --vary {varied}
HardwareSimulator parts/{top}.hdl --parts parts --stats
HardwareSimulator parts/{top}.hdl --parts parts --verilog Out.v
HardwareSimulator parts/{chip}.hdl --schematic Out.svg
HardwareSimulator parts/05/Computer.hdl --rom Code.hack --headless --cycles {cycles}
HardwareSimulator parts/05/Computer.hdl --rom Code.hack --headless --cycles {cycles} --parts parts
HardwareSimulator parts/05/Computer.hdl --rom Code.hack --headless --cycles {rows} --vcd Out.vcd
CPUEmulator Hack.tst
CPUEmulator --tests Tests class/* --junit Out.xml
CPUEmulator Code.hack --headless --set RAM[1]=5 --print RAM[0..{repeats}]
CPUEmulator Code.hack --headless --profile
CPUEmulator Game/Game.hack --headless --cycles {cycles} --keys enter,left,space --screenshot Out.png
CPUEmulator Game/Game.hack --headless --cycles {rows} --trace
CPUEmulator Game/Game.hack --headless --cycles {cycles} --profile
CPUEmulator Game/Game.hack --cycles {cycles} --debug < moves.txt
CPUEmulator Game/Game.asm --cycles {rows} --against Game
VMEmulator VM.tst
VMEmulator Jack --headless --cycles {cycles} --keys enter,left,space --screenshot Out.png
VMEmulator Jack --headless --cycles {rows} --trace
VMEmulator Jack --headless --cycles {cycles} --profile --builtin Math
VMEmulator Jack --cycles {cycles} --debug < moves.txt
JackShell < entries.txt
JackShell Game
JackShell < definitions.txt
JackShell work.image
""".splitlines()
ALSO_IN_JAVA = (
    "TextComparer Chip.cmp Chip.out",
    "HardwareSimulator Chip.tst",
    "CPUEmulator Hack.tst",
    "VMEmulator VM.tst",
)


def measure_options(options: Namespace, work: Path) -> None:
    course = options.course / "classic"
    smalls = _timings(work / "small", small(course), options.java)
    larges = _timings(work / "large", large(course, options.jack), options.java)
    rows = [
        {
            "Command": name,
            "Small, ms": f"{smalls[name].seconds * 1000:,.0f}",
            "Large, ms": f"{timing.seconds * 1000:,.0f}",
            "MB": f"{timing.megabytes:.0f}",
        }
        for name, timing in larges.items()
    ]
    print_table("Options", rows)


def _timings(folder: Path, size: Size, java: Path | None) -> dict[str, Timing]:
    fill(folder, size)
    timings = {}
    java = java and java.resolve()
    with chdir(folder):
        for line in COMMANDS:
            command, _, typed = line.format(**size._asdict()).partition(" < ")
            name, *words = (each for word in command.split() for each in sorted(glob(word)) or [word])
            timings[f"`{line}`"] = _timing(tool(name, *words), typed or os.devnull)
            if java and line in ALSO_IN_JAVA:
                timings[f"The official {name}"] = _timing(["sh", str(java / f"{name}.sh"), *words])
    return timings


def _timing(command: list[str], typed: str = os.devnull) -> Timing:
    return time_commands(command, least_runs=1, seconds=SECONDS_EACH, typed=typed)
