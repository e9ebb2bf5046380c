"""The screen as text, for a terminal or a pipe."""

import sys
from shutil import get_terminal_size

from n2t_shared.hack import SCREEN_HEIGHT, SCREEN_WIDTH
from n2t_shared.simulation.terminal import braille

BLANK = "\u2800"
DOTS_ACROSS, DOTS_DOWN = 2, 4  # in one character


def screen_text(screen: bytes) -> list[str]:
    """From the top left corner as far as anything is drawn: dot for dot if that fits, else shrunk."""
    if not any(screen):
        return ["the screen is blank"]
    width = get_terminal_size().columns if sys.stdout.isatty() else SCREEN_WIDTH // DOTS_ACROSS
    lines = _trimmed(braille(screen, SCREEN_WIDTH // DOTS_ACROSS, SCREEN_HEIGHT // DOTS_DOWN))
    return lines if max(map(len, lines)) <= width else _trimmed(braille(screen, width, SCREEN_HEIGHT))


def _trimmed(drawing: str) -> list[str]:
    return [line.rstrip(BLANK) for line in drawing.rstrip(BLANK + "\n").split("\n")]
