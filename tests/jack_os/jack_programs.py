"""Runs Jack statements on the OS, and reads what they leave in RAM and on the screen."""

import shutil
from functools import cache

from n2t_shared.hack import KBD, SCREEN, signed
from support.tools import ROOT, run, write_files

CLASSES = ROOT / "jack_os" / "n2t_jack_os" / "classes"
RESULTS = 12000  # Main.put writes from here on, above what the tests allocate
BLOCK = "\x7f"  # the glyph of the cursor, and of codes that have no other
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


def jack(number):
    """Jack has no negative constants."""
    return str(number) if number >= 0 else f"(~{~number})"


def call(function, *arguments):
    return f"do {function}({', '.join(map(jack, arguments))});"


def compile_main(folder, statements, functions="", results=RESULTS):
    text = statements if isinstance(statements, str) else "\n".join(statements)
    write_files(folder, {"Main.jack": MAIN.format(statements=text, functions=functions, results=results)})
    shutil.copy(CLASSES / "Math.vm", folder)  # the VMEmulator takes short cuts in the one that it supplies
    run("JackCompiler", folder)
    return folder


def build(folder, *options):
    """Translate and assemble a compiled folder, and return its .hack file."""
    run("VMTranslator", folder, *options)
    run("Assembler", folder / f"{folder.name}.asm")
    return folder / f"{folder.name}.hack"


def emulate(program, *options, first=RESULTS, status=0):
    """RAM from `first` to the end of the screen, by address, after a folder or a .hack file has run."""
    tool = "VMEmulator" if program.is_dir() else "CPUEmulator"
    options = ("--cycles", "300M", "--print", f"RAM[{first}..{KBD - 1}]", *options)
    output = run(tool, program, *options, status=status).stdout
    values = [int(line.partition("=")[2]) for line in output.splitlines() if line.startswith("RAM[")]
    return dict(zip(range(first, KBD), values, strict=True))


def results_in(ram, start=RESULTS):
    """The values that the program gave to Main.put."""
    return [signed(ram[start + 1 + index]) for index in range(ram[start])]


def evaluate(folder, expressions):
    return results_in(emulate(compile_main(folder, [f"do Main.put({each});" for each in expressions])))


def pixel_rows(ram):
    """The screen as 256 integers, in which bit x is pixel x."""
    return [sum((ram[SCREEN + 32 * y + i] & 0xFFFF) << 16 * i for i in range(32)) for y in range(256)]


def patch(rows, left, top, width, height):
    return tuple(row >> left & (1 << width) - 1 for row in rows[top : top + height])


@cache
def font():
    """{the 11 rows of a cell: character}, from the font's drawings."""
    bands = (ROOT / "jack_os" / "font.txt").read_text().split("\n\n")
    drawings = [rows for band in bands for _, *rows in zip(*map(str.split, band.splitlines()), strict=True)]
    bits = str.maketrans(".#", "01")
    return {
        (0, *(int(row[::-1].translate(bits), 2) for row in rows)): chr(code)
        for code, rows in enumerate(drawings, 32)
    }


def text_rows(ram):
    """The screen as 23 lines of 64 characters. A cell that holds no glyph reads as U+FFFD."""
    rows = pixel_rows(ram)
    return [
        "".join(font().get(patch(rows, 8 * column, 11 * row + 1, 8, 11), "\ufffd") for column in range(64))
        for row in range(23)
    ]


def text_of(ram):
    return "\n".join(row.rstrip() for row in text_rows(ram)).rstrip()
