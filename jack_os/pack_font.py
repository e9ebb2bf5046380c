"""Packs the drawings in font.txt into Output.loadFont. Run it, then JackCompiler, after changing a glyph."""

import re
from pathlib import Path

FONT = Path(__file__).with_name("font.txt")
OUTPUT = Path(__file__).parent / "n2t_jack_os" / "classes" / "Output.jack"
PATTERN_LIMIT = 32
WORDS_PER_CALL = 12


def read_glyphs() -> list[tuple[str, list[int]]]:
    """The name of each glyph from character 32 on, and rows 1 to 10 of its cell. Row 0 is blank."""
    glyphs = []
    for band in FONT.read_text().split("\n\n"):
        for name, *rows in zip(*map(str.split, band.splitlines()), strict=True):
            glyphs.append((name, [sum(1 << x for x, dot in enumerate(row) if dot == "#") for row in rows]))
    return glyphs


def pack(name: str, rows: list[int], patterns: list[int]) -> list[str]:
    """Three Jack constants. The sign of the last says that the nine rows are the lower ones."""
    descends = rows[-1] != 0
    if descends and rows[0]:
        raise SystemExit(f"{name} is more than nine rows high")
    numbers = [patterns.index(row) for row in (rows[1:] if descends else rows[:-1])]
    first, second, third = (numbers[i] | numbers[i + 1] << 5 | numbers[i + 2] << 10 for i in (0, 3, 6))
    return [str(first), str(second), f"~{third ^ 0x7FFF}" if descends else str(third)]


def load_statements() -> str:
    glyphs = read_glyphs()
    patterns = sorted({row for _, rows in glyphs for row in rows})
    if len(patterns) > PATTERN_LIMIT:
        raise SystemExit(f"the font has {len(patterns)} different rows; {PATTERN_LIMIT} fit")
    words = [word for name, rows in glyphs for word in pack(name, rows, patterns)]
    words += [str(pattern * 0x101) for pattern in patterns]
    words += ["0"] * (3 * WORDS_PER_CALL - len(patterns))
    calls = (words[start : start + WORDS_PER_CALL] for start in range(0, len(words), WORDS_PER_CALL))
    return "".join(f"        do Output.load({', '.join(call)});\n" for call in calls)


if __name__ == "__main__":
    body = re.compile(r"(?<=function void loadFont\(\) \{\n).*?(?=        return;)", re.DOTALL)
    OUTPUT.write_text(body.sub(load_statements(), OUTPUT.read_text()))
