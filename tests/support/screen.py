"""Reads pixels and text off the screen, given all of RAM."""

from functools import cache

from n2t_shared.hack import SCREEN
from support.tools import ROOT

BLOCK = "\x7f"  # the glyph of the cursor, and of codes that have no other


def pixel_rows(ram):
    """The screen as 256 integers, in which bit x is pixel x."""
    return [sum((ram[SCREEN + 32 * y + i] & 0xFFFF) << 16 * i for i in range(32)) for y in range(256)]


def crop(rows, left, top, width, height):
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
        "".join(font().get(crop(rows, 8 * column, 11 * row + 1, 8, 11), "\ufffd") for column in range(64))
        for row in range(23)
    ]


def text_of(ram):
    return "\n".join(row.rstrip() for row in text_rows(ram)).rstrip()
