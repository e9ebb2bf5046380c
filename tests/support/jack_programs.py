"""Runs Jack statements on the OS, and reads what they leave in RAM."""

import shutil
from contextlib import nullcontext

import pytest

from n2t_cpu_emulator.hack.emulator import CPUEmulator
from n2t_cpu_emulator.vm.emulator import VMEmulator
from n2t_shared.diagnostics import InputError
from n2t_shared.hack import KBD, signed
from n2t_shared.simulation.plain_run import run_program
from support.emulators import emulator, ram
from support.in_process import run_here
from support.scripts import parsed_options
from support.tools import OS_FOLDER, write_files

RESULTS = 12000  # Main.put writes from here on, above what the tests allocate
EDGES = [0, 1, -1, 2, -2, 15, 16, 181, 255, 256, -256, 16384, -16384, 32766, 32767, -32767, -32768]

MAIN = """
class Main {{
    static int count;
    {functions}
    function void main() {{
        var int i, j;
        var Array a, b, c;
        var String s;
        {statements}
        return;
    }}
    function void put(int value) {{
        let count = count + 1;
        do Memory.poke({results}, count);
        do Memory.poke({results} + count, value);
        return;
    }}
}}
"""


def literal(number):
    """Jack has no negative constants."""
    return str(number) if number >= 0 else f"(~{~number})"


def call(function, *arguments):
    return f"do {function}({', '.join(map(literal, arguments))});"


def compile_main(folder, statements, functions="", results=RESULTS):
    """Make these statements Main.main, and compile the folder. Main.put logs a value."""
    text = statements if isinstance(statements, str) else "\n".join(statements)
    write_files(folder, {"Main.jack": MAIN.format(statements=text, functions=functions, results=results)})
    shutil.copy(OS_FOLDER / "Math.vm", folder)  # the VMEmulator takes short cuts in the one that it supplies
    run_here("JackCompiler", folder)
    return folder


def build(folder, *options):
    """Translate and assemble a compiled folder, and return its .hack file."""
    run_here("VMTranslator", folder, *options)
    run_here("Assembler", folder / f"{folder.name}.asm")
    return folder / f"{folder.name}.hack"


def emulate(program, *options, fails=False):
    """RAM up to the end of the screen, after a folder or a .hack file has run with these options.

    This reads the machine itself: to `--print` so many words would take longer than most runs.
    """
    kind = VMEmulator if program.is_dir() else CPUEmulator
    machine = emulator(kind)
    machine.load(str(program), None)
    with pytest.raises(InputError) if fails else nullcontext():
        run_program(machine, "", parsed_options(kind, ["--headless", "--cycles", "300M", *options]))
    return ram(machine)[:KBD]


def results_in(ram, start=RESULTS):
    """The values that the program gave to Main.put."""
    return [signed(ram[start + 1 + index]) for index in range(ram[start])]


def evaluate(folder, expressions):
    return results_in(emulate(compile_main(folder, [f"do Main.put({each});" for each in expressions])))
