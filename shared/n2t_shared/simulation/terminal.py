"""The Hack screen and keyboard in a terminal, for when no window can be had."""

import sys
import time
from contextlib import ExitStack

from prompt_toolkit.input import create_input
from prompt_toolkit.keys import Keys
from rich.console import Console
from rich.live import Live
from rich.text import Text

from n2t_shared.diagnostics import SourceError
from n2t_shared.display import printable
from n2t_shared.simulation.braille import SCREEN_STYLE, braille, require_braille
from n2t_shared.simulation.keyboard import KEY_CODES
from n2t_shared.simulation.live_run import CONTROLS, CONTROLS_HELP, Event

DRAW_SECONDS = 1 / 20  # more would flood a remote link
HOLD_SECONDS = 0.12  # a terminal tells of presses and repeats, never of releases
_KEY_NAMES = {"c-m": "newline", "c-j": "newline", "c-h": "backspace"}


class Terminal:
    def __init__(self, title: str) -> None:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise SourceError("--terminal needs a terminal, not a pipe or a file")
        require_braille("use a UTF-8 locale, or --headless with --screenshot F.png")
        self.console = Console()
        if self.console.is_dumb_terminal:  # rich would draw nothing
            raise SourceError(
                "--terminal needs a terminal that can move its cursor", hint="TERM says it cannot"
            )
        self.title = printable(title)
        self.input = create_input()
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
            drawing = (braille(screen, columns, rows - 1), SCREEN_STYLE)
            self.live.update(Text.assemble(drawing, "\n", caption, no_wrap=True), refresh=True)

    def close(self) -> None:
        self.stack.close()
