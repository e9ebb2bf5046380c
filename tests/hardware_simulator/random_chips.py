"""Seeded random chips."""

import random
import re

from support.chips import SOLVED, chip
from support.gates import PRIMITIVES, pins_of

PARTS = ["Nand", "DFF", *(name for name in SOLVED if not re.match(r"RAM\d\d|RAM4K|Memory|C", name))]
CLOCKED_INPUTS = {"in", "load", "inc", "reset"}


def random_chip(rng, name, known):
    """Parts in any order, joined by slices and constants, with feedback, and with rows of like parts."""
    inputs = {f"i{number}": rng.choice([1, 1, 3, 16, 16]) for number in range(rng.randint(1, 4))}
    outputs = {f"o{number}": rng.choice([1, 5, 16]) for number in range(rng.randint(1, 3))}
    if rng.random() < 0.3:
        inputs, outputs = dict.fromkeys(inputs, 1), dict.fromkeys(outputs, 1)
    kinds = []
    for _ in range(rng.randint(1, 6)):
        kind = rng.choice([*PARTS, *["Nand", "DFF", "Bit", "Xor"] * 3, *list(known) * 8])
        pins = PRIMITIVES.get(kind) or pins_of((SOLVED | known)[kind])
        is_small = kind in PARTS[:2] or max((pins[0] | pins[1]).values()) == 1
        kinds.append((kind, *pins, rng.choice([1, 1, 4, 7, 16, 18]) if is_small and kind not in known else 1))
    parts = [[(kind, []) for _ in range(copies)] for kind, _, _, copies in kinds]
    names = (f"w{number}" for number in range(10**6))

    def source(row, copy, most, habit):
        """So many bits at most, from the chip's inputs or from one of the first rows of parts."""
        chooser = random.Random(habit) if rng.random() < 0.9 else rng
        giver, width = chooser.randint(-1, row - 1), chooser.choice([most, most, chooser.randint(1, most)])
        pin, whole = chooser.choice(list((inputs if giver < 0 else kinds[giver][2]).items()))
        width = min(width, whole)
        low = (chooser.randrange(16) + copy * chooser.choice([0, 1, 1, -1])) % (whole - width + 1)
        if giver < 0:
            return f"{pin}[{low}..{low + width - 1}]", width
        wire = next(names)
        parts[giver][copy % len(parts[giver])][1].append(f"{pin}[{low}..{low + width - 1}]={wire}")
        return wire, width

    for row, (kind, pins, _, copies) in enumerate(kinds):
        for pin, whole in pins.items():
            is_clocked = kind in ("DFF", "Bit", "Register", "PC", "RAM8") and pin in CLOCKED_INPUTS
            habit = rng.random()
            for copy in range(copies):
                low = 0
                while low < whole:
                    if rng.random() < 0.1:
                        wire, width = rng.choice(["true", "false", None]), rng.randint(1, whole - low)
                    else:
                        wire, width = source(
                            len(kinds) if is_clocked else row, copy, whole - low, habit + low // 8
                        )
                    parts[row][copy][1].extend([f"{pin}[{low}..{low + width - 1}]={wire}"] * bool(wire))
                    low += width
    for output, whole in outputs.items():
        row, low = rng.randrange(len(kinds)), 0
        while low < whole:
            pin, width = rng.choice(list(kinds[row][2].items()))
            width = min(width, whole - low)
            parts[row][low % len(parts[row])][1].append(
                f"{pin}[0..{width - 1}]={output}[{low}..{low + width - 1}]"
            )
            low += width + (rng.random() < 0.1)
    lines = [
        f"{kind}({', '.join(connections)});" for row in parts for kind, connections in row if connections
    ]
    if rng.random() < 0.5:
        rng.shuffle(lines)
    declared = (", ".join(f"{pin}[{width}]" for pin, width in pins.items()) for pins in (inputs, outputs))
    return chip(name, *declared, "\n".join(lines))
