"""Runs a program in real time, frame by frame, for someone who watches and types."""

import time
from collections import deque
from collections.abc import Iterable
from typing import Literal, Protocol

from n2t_shared.diagnostics import SourceError
from n2t_shared.simulation.keyboard import Stroke, Typist
from n2t_shared.simulation.options import FULL_SPEED, RunOptions
from n2t_shared.simulation.simulator import Simulator, Status

FRAME_SECONDS = 1 / 60
BUSY_SHARE = 0.8  # of a frame, at most, goes to running; the rest is for drawing
SLICE_SECONDS = 0.002  # how often the clock is looked at while running
MOST_TYPED_AHEAD = 64
KEY_PATIENCE_SECONDS = 2.0  # a key that the program has not read by then is let go

type Control = Literal["quit", "pause", "full speed"]
type Event = int | Control  # a number is the key that is now down; 0 for none
CONTROLS: dict[str, Control] = {"p": "pause", "f": "full speed", "q": "quit", "c": "quit", "w": "quit"}
CONTROLS_HELP = "Ctrl+P pause, Ctrl+F full speed, Ctrl+Q quit"


class Display(Protocol):
    def events(self) -> list[Event]: ...

    def draw(self, screen: bytes, status: str) -> None: ...

    def close(self) -> None: ...


def open_display(title: str, options: RunOptions) -> Display | None:
    """None if there turns out to be no display, and no option insists on one."""
    if options.terminal:
        from n2t_shared.simulation.terminal import Terminal

        return Terminal(title)
    from n2t_shared.simulation.window import open_window

    window = open_window(title, is_wanted=options.window)
    if options.window and not window:
        raise SourceError("there is no display to open a window on", hint="--terminal draws in the terminal")
    return window


class LiveRun:
    def __init__(
        self, simulator: Simulator, display: Display, speed: int | None, keys: Iterable[Stroke] = ()
    ) -> None:
        self.simulator = simulator
        simulator.is_watched = True
        self.display = display
        self.typist = Typist(simulator, keys)
        self.rate = speed or simulator.nominal_rate
        self.full_speed = speed == FULL_SPEED
        self.paused = False
        self.status: Status = "running"
        self.typed: deque[int] = deque()  # changes of the keyboard that the program has yet to see
        self.unread_since: float | None = None
        self.slice = 1000  # cycles that take about SLICE_SECONDS
        self.owed = 0.0  # cycles
        self.frame_end = time.perf_counter()

    def run(self, cycles: int | None) -> bool:
        """Run so many cycles, or until the display is closed. True if it is still open."""
        end = None if cycles is None else self.simulator.time + cycles
        while True:
            if time.perf_counter() >= self.frame_end and not self._start_frame():
                return False
            if not self.paused:
                self._run_frame(end)
            if self.simulator.time == end and not self.paused:
                return True
            time.sleep(max(0, self.frame_end - time.perf_counter()))

    def _start_frame(self) -> bool:
        now = time.perf_counter()
        self.frame_end = max(self.frame_end + FRAME_SECONDS, now + FRAME_SECONDS / 2)
        self.owed = self.owed % 1 + self.rate * FRAME_SECONDS  # a slow frame is not made up for
        for event in self.display.events():
            if event == "quit":
                return False
            if event == "pause":
                self.paused = not self.paused
            elif event == "full speed":
                self.full_speed = not self.full_speed
            else:
                if len(self.typed) == MOST_TYPED_AHEAD:
                    self.typed.pop()
                self.typed.append(event)
        if self.typed and (self.unread_since is None or now - self.unread_since > KEY_PATIENCE_SECONDS):
            if self.unread_since is not None:
                self.typed = deque([self.typed[-1]])
            self.simulator.press(self.typed.popleft())
            self.unread_since, self.status = now, "running"
        self.display.draw(self.simulator.screen(), self._caption())
        return True

    def _caption(self) -> str:
        if self.paused:
            return "paused"
        if self.status == "halted":
            return "ended"
        return "full speed" if self.full_speed else ""

    def _run_frame(self, end: int | None) -> None:
        simulator = self.simulator
        deadline = self.frame_end - (1 - BUSY_SHARE) * FRAME_SECONDS
        while self.full_speed or self.owed >= 1:
            cycles = self.slice if self.full_speed else min(self.slice, int(self.owed))
            cycles = cycles if end is None else min(cycles, end - simulator.time)
            began, start = time.perf_counter(), simulator.time
            self._advance(cycles)
            now = time.perf_counter()
            self.owed -= simulator.time - start
            if self.status in ("halted", "waiting"):
                rest = max(0, int(self.owed))
                if end is not None:
                    rest = end - simulator.time if self.full_speed else min(rest, end - simulator.time)
                if rest:
                    self._advance(rest)  # idle cycles cost nothing
                return
            if now - began > SLICE_SECONDS:
                self.slice = max(100, int(cycles * SLICE_SECONDS / (now - began)))
            elif simulator.time - start == self.slice:
                self.slice *= 2
            if now >= deadline or simulator.time == end:
                return

    def _advance(self, cycles: int) -> None:
        if self.unread_since is None:
            self.status = self.typist.advance(cycles, stop_when_idle=False)
            return
        self.status = self.simulator.advance(cycles, stop_at_key_read=True)
        if self.status == "key read":
            # The read itself, which the end of the frame must not part from its key.
            self.simulator.advance(1)
            self.unread_since = None
