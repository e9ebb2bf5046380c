"""The Hack screen as text: each Braille character is 2 by 4 dots."""

import sys

from n2t_shared.diagnostics import SourceError
from n2t_shared.hack import SCREEN_HEIGHT, SCREEN_WIDTH

BLANK_DOTS = "\u2800"
SCREEN_STYLE = "black on bright_white"
_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))  # by row and column


def can_draw_screen() -> bool:
    return bool(BLANK_DOTS.encode(sys.stdout.encoding or "utf-8", errors="ignore"))


def require_braille(hint: str) -> None:
    if not can_draw_screen():
        claim = f"the output's encoding, {sys.stdout.encoding}, has no characters to draw the screen with"
        raise SourceError(claim, hint=hint)


def braille(screen: bytes, columns: int, rows: int) -> str:
    """The screen, shrunk to fit."""
    import pygame

    from n2t_shared.simulation.picture import picture

    columns = max(1, min(SCREEN_WIDTH // 2, columns, 4 * rows))
    rows = -(-columns * SCREEN_HEIGHT // SCREEN_WIDTH // 2)
    full = pygame.Surface((SCREEN_WIDTH, SCREEN_HEIGHT), depth=32)
    full.blit(picture(screen))
    small = pygame.transform.smoothscale(full, (2 * columns, 4 * rows))
    # A dot is set if a third of its area is black, which keeps thin lines.
    dark = pygame.image.tobytes(small, "RGB")[::3].translate(bytes(level < 172 for level in range(256)))
    lines = []
    for row in range(rows):
        cells = 0  # a byte for each character of the line
        for y, dots in enumerate(_DOTS):
            start = (4 * row + y) * 2 * columns
            for x, dot in enumerate(dots):
                cells += dot * int.from_bytes(dark[start + x : start + 2 * columns : 2])
        lines.append("".join(chr(0x2800 + cell) for cell in cells.to_bytes(columns)))
    return "\n".join(lines)
