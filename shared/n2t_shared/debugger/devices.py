"""The screen and the keyboard, as the debugger and JackShell offer them at a prompt."""

import sys
from argparse import ArgumentTypeError
from collections.abc import Iterable

from n2t_shared.diagnostics import SourceError
from n2t_shared.files import has_extension
from n2t_shared.simulation.keyboard import Stroke, parse_keys

BLANK_DOTS = "\u2800"
SCREEN_STYLE = "black on bright_white"


def typed_keys(text: str, rate: int) -> list[Stroke]:
    try:
        return parse_keys(text, rate)
    except ArgumentTypeError as error:
        raise SourceError(str(error)) from None


def timed_from(now: int, strokes: Iterable[Stroke]) -> list[Stroke]:
    return [each if each.start is None else each._replace(start=now + each.start) for each in strokes]


def can_draw_screen() -> bool:
    return bool(BLANK_DOTS.encode(sys.stdout.encoding or "utf-8", errors="ignore"))


def draw_screen(screen: bytes, columns: int, rows: int) -> str:
    if not can_draw_screen():
        claim = f"the output's encoding, {sys.stdout.encoding}, has no characters to draw the screen with"
        raise SourceError(claim, hint="name a .png file to save it in")
    from n2t_shared.simulation.terminal import braille

    return braille(screen, columns, rows)


def save_screen(screen: bytes, path: str) -> None:
    if not has_extension(path, ".png"):
        raise SourceError(f"{path} does not end in .png")
    from n2t_shared.simulation.picture import save_screenshot

    save_screenshot(screen, path)
