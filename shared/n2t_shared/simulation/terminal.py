"""The Hack screen and keyboard in a terminal, for when no window can be had."""

import sys
import time
from contextlib import ExitStack

import pygame
from prompt_toolkit.input import create_input
from prompt_toolkit.keys import Keys
from rich.console import Console
from rich.live import Live
from rich.text import Text

from n2t_shared.diagnostics import SourceError
from n2t_shared.display import printable
from n2t_shared.hack import SCREEN_HEIGHT, SCREEN_WIDTH
from n2t_shared.simulation.keyboard import KEY_CODES
from n2t_shared.simulation.live_run import CONTROLS, CONTROLS_HELP, Event
from n2t_shared.simulation.picture import picture

DRAW_SECONDS = 1 / 20  # more would flood a remote link
HOLD_SECONDS = 0.12  # a terminal tells of presses and repeats, never of releases
_KEY_NAMES = {"c-m": "newline", "c-j": "newline", "c-h": "backspace"}
_BRAILLE_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))  # by row and column


class Terminal:
    def __init__(self, title: str) -> None:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise SourceError("--terminal needs a terminal, not a pipe or a file")
        self.title = printable(title)
        self.input = create_input()
        self.console = Console()
        self.stack = ExitStack()
        self.stack.enter_context(self.input.raw_mode())
        self.live = self.stack.enter_context(Live(console=self.console, screen=True, auto_refresh=False))
        self.key = 0
        self.release_time = self.draw_time = 0.0
        self.shown: object = None

    def events(self) -> list[Event]:
        events: list[Event] = []
        now = time.perf_counter()
        for press in self.input.read_keys() or self.input.flush_keys():
            name = press.key.value if isinstance(press.key, Keys) else press.key
            code = KEY_CODES.get(_KEY_NAMES.get(name, name), 0)
            if len(name) == 1 and " " <= name <= "~":
                code = ord(name.upper())
            if name.startswith("c-") and name[2:] in CONTROLS:
                events.append(CONTROLS[name[2:]])
            elif code:
                # Text may have a letter twice; only a held arrow should stay down through its repeats.
                events += [] if code == self.key and name in ("left", "up", "right", "down") else [0, code]
                self.key, self.release_time = code, now + HOLD_SECONDS
        if self.key and now > self.release_time:
            self.key = 0
            events.append(0)
        return events

    def draw(self, screen: bytes, status: str) -> None:
        if time.perf_counter() < self.draw_time:
            return
        self.draw_time = time.perf_counter() + DRAW_SECONDS
        columns, rows = size = self.console.size
        if (screen, status, size) != self.shown:
            self.shown = screen, status, size
            caption = f"{self.title}{status and f' [{status}]'} - {CONTROLS_HELP}"
            drawing = (braille(screen, columns, rows - 1), "black on bright_white")
            self.live.update(Text.assemble(drawing, "\n", caption, no_wrap=True), refresh=True)

    def close(self) -> None:
        self.stack.close()


def braille(screen: bytes, columns: int, rows: int) -> str:
    """The screen in characters of 2 by 4 dots, shrunk to fit."""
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
        for y, dots in enumerate(_BRAILLE_DOTS):
            start = (4 * row + y) * 2 * columns
            for x, dot in enumerate(dots):
                cells += dot * int.from_bytes(dark[start + x : start + 2 * columns : 2])
        lines.append("".join(chr(0x2800 + cell) for cell in cells.to_bytes(columns)))
    return "\n".join(lines)
