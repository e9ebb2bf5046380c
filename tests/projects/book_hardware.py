"""The book's specification of the chips. It shares no code with the tools.

`python tests/projects/book_hardware.py X.tst > X.cmp` writes a script's compare file.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

WORD = 0xFFFF


def signed(word):
    return word - 0x10000 if word & 0x8000 else word


def alu(x, y, zx, nx, zy, ny, f, no):
    x, y = 0 if zx else x, 0 if zy else y
    x, y = ~x if nx else x, ~y if ny else y
    out = x + y if f else x & y
    out = (~out if no else out) & WORD
    return {"out": out, "zr": int(out == 0), "ng": out >> 15}


def multiplexer(p):
    return {"out": p["abcdefgh"[p["sel"]]]}


def demultiplexer(p):
    return {pin: p["in"] * (p["sel"] == index) for index, pin in enumerate("abcdefgh")}


def adder(p):
    return dict(zip(("carry", "sum"), divmod(p["a"] + p["b"] + p["c"], 2), strict=True))


COMBINATIONAL = {
    "Not": lambda p: {"out": 1 - p["in"]},
    "Not16": lambda p: {"out": WORD - p["in"]},
    **dict.fromkeys(["And", "And16"], lambda p: {"out": p["a"] & p["b"]}),
    **dict.fromkeys(["Or", "Or16"], lambda p: {"out": p["a"] | p["b"]}),
    "Xor": lambda p: {"out": p["a"] ^ p["b"]},
    "Or8Way": lambda p: {"out": int(p["in"] != 0)},
    **dict.fromkeys(["Mux", "Mux16", "Mux4Way16", "Mux8Way16"], multiplexer),
    **dict.fromkeys(["DMux", "DMux4Way", "DMux8Way"], demultiplexer),
    **dict.fromkeys(["HalfAdder", "FullAdder"], adder),
    "Add16": lambda p: {"out": (p["a"] + p["b"]) & WORD},
    "Inc16": lambda p: {"out": (p["in"] + 1) & WORD},
    "ALU": lambda p: alu(*(p[pin] for pin in ("x", "y", "zx", "nx", "zy", "ny", "f", "no"))),
}


def memory(p, state):
    """A register is a memory with no address pin."""
    return {"out": state[p["address"]]}, {p["address"]: p["in"]} if p["load"] else {}


def counter(p, state):
    following = 0 if p["reset"] else p["in"] if p["load"] else (state["out"] + p["inc"]) & WORD
    return {"out": state["out"]}, {"out": following}


def cpu(p, state):
    a, d, pc, instruction = state["A"], state["D"], state["PC"], p["instruction"]
    outputs = {"outM": None, "writeM": 0, "addressM": a & 0x7FFF, "pc": pc & 0x7FFF}
    changes = {"PC": pc + 1}
    if instruction < 0x8000:
        changes["A"] = instruction
    else:
        reads_m, *controls, to_a, to_d, to_m, less, equal, greater = map(int, f"{instruction:016b}"[3:])
        out = alu(d, p["inM"] if reads_m else a, *controls)["out"]
        changes |= {register: out for register, chosen in (("A", to_a), ("D", to_d)) if chosen}
        if to_m:
            outputs |= {"outM": out, "writeM": 1}
        if less if signed(out) < 0 else greater if out else equal:
            changes["PC"] = a
    return outputs, changes | ({"PC": 0} if p["reset"] else {})


# Each gives its outputs, and what the clock is about to change.
CLOCKED = {
    **dict.fromkeys(["Bit", "Register", "RAM8", "RAM64", "RAM512", "RAM4K", "RAM16K", "Memory"], memory),
    "PC": counter,
    "CPU": cpu,
}


def compare_file(script):
    """The table that a right chip gives for a script with no loop. What the book leaves open is starred."""
    pins, state, lines = defaultdict(int), defaultdict(int), []
    for command in re.split("[,;]", re.sub("//.*", "", script)):
        match command.split():
            case ["load", file]:
                name = file.removesuffix(".hdl")
                chip = CLOCKED.get(name) or (lambda p, _, name=name: (COMBINATIONAL[name](p), {}))
            case ["output-list", *words]:
                columns = list(map(column, words))
                lines.append(row(map(header, columns)))
            case ["set", pin, value]:
                base = {"%B": 2, "%X": 16}.get(value[:2])
                pins[pin] = (int(value[2:], base) if base else int(value)) & WORD
            case ["eval" | "tick"]:
                outputs, changes = chip(pins, state)
            case ["tock"]:
                state |= changes
                outputs, _ = chip(pins, state)
            case ["output"]:
                lines.append(row(cell(each, (pins | outputs)[each.name]) for each in columns))
            case other:
                assert other[:1] in ([], ["output-file"], ["compare-to"]), command
    return "".join(lines)


def column(word):
    name, style, *sizes = re.fullmatch(r"(.+)%([BDX])(\d+)\.(\d+)\.(\d+)", word).groups()
    left, width, right = map(int, sizes)
    return SimpleNamespace(name=name, style=style, left=left, width=width, room=left + width + right)


def header(column):
    return f"{column.name:^{column.room}.{column.room}}"


def cell(column, word):
    if word is None:
        return "*" * column.room
    text = {"B": f"{word:016b}", "X": f"{word:04x}", "D": str(signed(word))}[column.style]
    return text[-column.width :].rjust(column.left + column.width).ljust(column.room)


def row(cells):
    return f"|{'|'.join(cells)}|\n"


if __name__ == "__main__":
    print(compare_file(Path(sys.argv[1]).read_text()), end="")
