"""The window: it shows the screen while the prompt waits, and is the keyboard while an entry runs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from n2t_cpu_emulator.shell.machine import Ending, Machine, Trapped
from n2t_shared.diagnostics import InputError
from n2t_shared.display import show_diagnostics
from n2t_shared.simulation.keyboard import Stroke
from n2t_shared.simulation.live_run import Display, Event, LiveRun
from n2t_shared.simulation.options import FULL_SPEED


class Viewer:
    def __init__(self, machine: Machine, speed: int | None) -> None:
        self.machine = machine
        self.window: Display | None = None
        self.is_due = False  # it is to open at the next refresh, so that the first prompt need not wait
        self.speed = speed
        self.full_speed = speed == FULL_SPEED
        self.live: LiveRun | None = None

    def open(self, is_wanted: bool = True) -> bool:
        from n2t_shared.simulation.window import open_window

        self.window, self.is_due = self.window or open_window(Machine.name, is_wanted), False
        return bool(self.window)

    def close(self) -> None:
        if self.window:
            self.window.close()
        self.window = None

    def refresh(self) -> None:
        """Between entries."""
        if self.is_due:
            self.open(is_wanted=False)
        events = self._window_events()
        self.full_speed ^= events.count("full speed") % 2 == 1
        if "quit" in events:
            self.close()
        self._draw_at_rest()

    def run(self, bound: int | None, keys: Sequence[Stroke]) -> Ending:
        self.live = live = LiveRun(self.machine, self, self.speed, keys)
        live.full_speed = self.full_speed
        try:
            reached_bound = live.run(bound)
        except Trapped as trap:
            return self.machine.ending(trap)
        finally:
            self.full_speed = live.full_speed
            self._draw_at_rest()
        return "halted" if live.status == "halted" else "endless" if reached_bound else "interrupted"

    def events(self) -> list[Event]:
        """For a live run, which ends at a 'quit'."""
        assert self.live
        is_over = self.machine.is_interrupted or self.live.status == "halted" or not self.window
        return ["quit"] if is_over else self._window_events()

    def draw(self, screen: bytes, status: str) -> None:
        with self._closing_if_it_fails():
            if self.window:
                self.window.draw(screen, status)

    def _window_events(self) -> list[Event]:
        with self._closing_if_it_fails():
            return self.window.events() if self.window else []
        return []

    @contextmanager
    def _closing_if_it_fails(self) -> Iterator[None]:
        """The session goes on without a window."""
        try:
            yield
        except InputError as error:
            self.close()
            show_diagnostics(error.diagnostics)

    def _draw_at_rest(self) -> None:
        self.draw(self.machine.screen(), "full speed" if self.full_speed else "")
