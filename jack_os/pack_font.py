"""Packs the drawings in font.txt into Output.jack. Run it, then JackCompiler, after changing a glyph."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path
from textwrap import indent

FONT = Path(__file__).with_name("font.txt")
OUTPUT = Path(__file__).parent / "n2t_jack_os" / "classes" / "Output.jack"
GENERATED = re.compile(r"(// pack_font.py writes the (\w+), from here\n).*?( *// to here)", re.DOTALL)
PATTERN_LIMIT = 31
FIRST_CHARACTER = 32
GROUP = 4  # glyphs at each end of the search
INDENT = "    "

type Glyph = tuple[str, list[int]]  # its name, and rows 1 to 10 of its cell. Row 0 is blank.


def read_glyphs() -> list[Glyph]:
    """The glyphs from character 32 on."""
    glyphs = []
    for band in FONT.read_text().split("\n\n"):
        for name, *rows in zip(*map(str.split, band.splitlines()), strict=True):
            glyphs.append((name, [sum(1 << x for x, dot in enumerate(row) if dot == "#") for row in rows]))
    return glyphs


def number_patterns(glyphs: list[Glyph]) -> dict[int, int]:
    """A number for each different row. The commonest get those with few bits set, which are read soonest."""
    uses = Counter(row for _, rows in glyphs for row in rows)
    if len(uses) > PATTERN_LIMIT:
        raise SystemExit(f"the font has {len(uses)} different rows; {PATTERN_LIMIT} fit")
    numbers = sorted(range(1, len(uses) + 1), key=int.bit_count)
    return {row: number for (row, _), number in zip(uses.most_common(), numbers, strict=True)}


def pack(glyph: Glyph, pattern_numbers: dict[int, int]) -> dict[str, str]:
    """Three Jack constants. The sign of the last says that the nine rows are the lower ones."""
    name, rows = glyph
    descends = rows[-1] != 0
    if descends and rows[0]:
        raise SystemExit(f"{name} is more than nine rows high")
    nine = rows[1:] if descends else rows[:-1]
    numbers = [0 if row == above else pattern_numbers[row] for above, row in pairwise([0, *nine])]
    top, middle, bottom = (numbers[i] | numbers[i + 1] << 5 | numbers[i + 2] << 10 for i in (0, 3, 6))
    return {
        "top": str(top),
        "middle": str(middle),
        "bottom": f"~{bottom ^ 0x7FFF}" if descends else str(bottom),
    }


def search(glyphs: list[Glyph], first: int, pattern_numbers: dict[int, int]) -> str:
    """Jack that fetches the group of character `c`, among the glyphs from character `first` on."""
    if len(glyphs) > GROUP:
        half = len(glyphs) // GROUP // 2 * GROUP
        lower = indent(search(glyphs[:half], first, pattern_numbers), INDENT)
        upper = indent(search(glyphs[half:], first + half, pattern_numbers), INDENT)
        return f"if (c < {first + half}) {{\n{lower}}} else {{\n{upper}}}\n"
    lines = []
    for index, glyph in enumerate(glyphs):
        words = pack(glyph, pattern_numbers).items()
        statements = [f"let {part}{index} = {word};" for part, word in words if word != "0"]
        lines.append(" ".join([*statements, f" // {glyph[0]}\n"]).lstrip())
    return "".join(lines)


def with_font(source: str) -> str:
    """The source of Output, with its generated lines written anew."""
    glyphs = read_glyphs()
    numbers = number_patterns(glyphs)
    source = re.sub(r"(?<=Array.new\()\d+", str(len(numbers) + 1), source)
    in_order = sorted((number, row) for row, number in numbers.items())
    stores = [f"do Output.setPattern({number}, {row * 0x101});\n" for number, row in in_order]
    parts = {"patterns": "".join(stores), "search": search(glyphs, FIRST_CHARACTER, numbers)}
    return GENERATED.sub(lambda match: match[1] + indent(parts[match[2]], 2 * INDENT) + match[3], source)


if __name__ == "__main__":
    OUTPUT.write_text(with_font(OUTPUT.read_text()))
