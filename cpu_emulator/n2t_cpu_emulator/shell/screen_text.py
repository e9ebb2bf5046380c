"""The screen as text, for a terminal or a pipe."""

import sys
from shutil import get_terminal_size

from n2t_shared.debugger.devices import draw_screen
from n2t_shared.hack import SCREEN_HEIGHT, SCREEN_WIDTH
from n2t_shared.simulation.braille import BLANK_DOTS

DOTS_ACROSS, DOTS_DOWN = 2, 4  # in one character


def screen_text(screen: bytes) -> list[str]:
    """The part that is drawn on, dot for dot, if that fits; else all of the screen, shrunk."""
    if not any(screen):
        return ["the screen is blank"]
    lines = _trimmed(draw_screen(screen, SCREEN_WIDTH // DOTS_ACROSS, SCREEN_HEIGHT // DOTS_DOWN))
    top = next(row for row, line in enumerate(lines) if line)
    left = min(len(line) - len(line.lstrip(BLANK_DOTS)) for line in lines if line)
    width = get_terminal_size().columns
    if sys.stdout.isatty() and max(map(len, lines)) - left > width:
        return _trimmed(draw_screen(screen, width, SCREEN_HEIGHT))
    return [f"from x={left * DOTS_ACROSS}, y={top * DOTS_DOWN}:", *(line[left:] for line in lines[top:])]


def _trimmed(drawing: str) -> list[str]:
    return [line.rstrip(BLANK_DOTS) for line in drawing.rstrip(BLANK_DOTS + "\n").split("\n")]
