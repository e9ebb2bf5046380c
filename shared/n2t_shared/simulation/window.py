"""The Hack screen and keyboard in a window."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby

import pygame

from n2t_shared.diagnostics import SourceError
from n2t_shared.display import printable
from n2t_shared.hack import SCREEN_HEIGHT, SCREEN_WIDTH
from n2t_shared.simulation.keyboard import KEY_CODES
from n2t_shared.simulation.live_run import CONTROLS, CONTROLS_HELP, Event
from n2t_shared.simulation.picture import picture
from n2t_shared.simulation.plain_run import may_have_display

BORDER = (64, 64, 64)
ROW_BYTES = SCREEN_WIDTH // 8
_KEYPAD = {"[8]": "up", "[4]": "left", "[6]": "right", "[2]": "down"}  # without Num Lock
_US_LETTERS = dict(enumerate("abcdefghijklmnopqrstuvwxyz", pygame.KSCAN_A))


class WindowError(SourceError):
    """SDL has failed."""


@contextmanager
def _failing_as(claim: str) -> Iterator[None]:
    try:
        yield
    except pygame.error as error:
        raise WindowError(f"{claim}: {error}", hint="--headless runs with no window") from None


def open_window(title: str, is_wanted: bool) -> Window | None:
    """None if there is no display. One that gives no window counts as none, unless the user asked for it."""
    if sys.platform == "linux" and not may_have_display():
        return None  # SDL would print its own complaints
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
    # SDL expects a full-screen game: it would turn off the desktop's effects and its screen lock.
    os.environ.setdefault("SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR", "0")
    os.environ.setdefault("SDL_VIDEO_ALLOW_SCREENSAVER", "1")
    try:
        pygame.display.init()
    except pygame.error:
        return None
    if pygame.display.get_driver() == "x11":  # where OpenGL may be emulated, at three times the cost
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    if pygame.display.get_driver() in ("offscreen", "dummy"):
        return None  # with no display, SDL falls back on a driver that shows nothing
    try:
        return Window(title)
    except WindowError:
        pygame.display.quit()
        if is_wanted:
            raise
        return None


class Window:
    @_failing_as("the window cannot be opened")
    def __init__(self, title: str) -> None:
        self.title = printable(title)
        width, height = pygame.display.get_desktop_sizes()[0]
        scale = max(1, int(min(0.8 * width / SCREEN_WIDTH, 0.7 * height / SCREEN_HEIGHT)))
        pygame.display.set_mode((SCREEN_WIDTH * scale, SCREEN_HEIGHT * scale), pygame.RESIZABLE)
        self.held: dict[int, int] = {}  # Hack codes by physical key, the latest last
        self.shown: bytes | None = None
        self.status: str | None = None

    @_failing_as("the window has failed")
    def events(self) -> list[Event]:
        events: list[Event] = []
        for event in pygame.event.get():
            before = self._key_down()
            if event.type == pygame.QUIT:
                events.append("quit")
            elif event.type == pygame.KEYDOWN:
                name, character = _meaning(event)
                # AltGr, which types characters, arrives as Ctrl with Alt.
                if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not event.mod & pygame.KMOD_ALT:
                    events += [CONTROLS[name]] if name in CONTROLS else []
                elif code := _hack_code(name, character):
                    self.held[event.scancode] = code
            elif event.type == pygame.KEYUP:
                self.held.pop(event.scancode, None)
            elif event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED):
                self.shown = None
            if self._key_down() != before:
                events.append(self._key_down())
        return events

    @_failing_as("the window cannot be drawn")
    def draw(self, screen: bytes, status: str) -> None:
        if status != self.status:
            self.status = status
            pygame.display.set_caption(f"{self.title}{status and f' [{status}]'} - {CONTROLS_HELP}")
        surface = pygame.display.get_surface()
        if screen == self.shown or surface is None:
            return
        room = surface.get_rect()
        scale = min(room.width / SCREEN_WIDTH, room.height / SCREEN_HEIGHT)
        scale = int(scale) or scale  # whole pixels, if there is room
        area = pygame.Rect(0, 0, SCREEN_WIDTH * scale, SCREEN_HEIGHT * scale)
        area.center = room.center
        whole = picture(screen).convert(surface)
        if self.shown is None or scale < 1:
            surface.fill(BORDER)
            _draw_scaled(whole, surface, area)
            pygame.display.flip()
        else:  # on a dense screen, sending the whole window takes most of a frame
            bands = []
            for first, count in _changed_rows(self.shown, screen):
                bands.append(pygame.Rect(area.left, area.top + first * scale, area.width, count * scale))
                _draw_scaled(whole.subsurface(0, first, SCREEN_WIDTH, count), surface, bands[-1])
            pygame.display.update(bands)
        self.shown = screen

    def close(self) -> None:
        pygame.display.quit()

    def _key_down(self) -> int:
        return next(reversed(self.held.values()), 0)


def _draw_scaled(source: pygame.Surface, target: pygame.Surface, area: pygame.Rect) -> None:
    pygame.transform.scale(source, area.size, target.subsurface(area))


def _changed_rows(old: bytes, new: bytes) -> Iterator[tuple[int, int]]:
    """The first row of each run that differs, and how many it has."""
    rows = (slice(start, start + ROW_BYTES) for start in range(0, len(new), ROW_BYTES))
    first = 0
    for differs, run in groupby(old[row] != new[row] for row in rows):
        count = len(list(run))
        if differs:
            yield first, count
        first += count


def _meaning(press: pygame.event.Event) -> tuple[str, str]:
    """A key's name, and what it types. A non-Latin letter is the one that a US keyboard has there."""
    name = pygame.key.name(press.key).replace(" ", "")
    if not name and press.scancode in _US_LETTERS:
        name = _US_LETTERS[press.scancode]
        return name, name if press.unicode.isalpha() else press.unicode
    return name if press.mod & pygame.KMOD_NUM else _KEYPAD.get(name, name), press.unicode


def _hack_code(name: str, character: str) -> int:
    """Letters are capitals, as in the official window: the course's games expect that."""
    if len(character) == 1 and " " <= character <= "~":
        return ord(character.upper())
    return KEY_CODES.get(name, 0)
