"""What the user has chosen so far, and what they are yet to be told."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from n2t_shared.debugger.drive import Drive
from n2t_shared.debugger.script_drive import ScriptDrive
from n2t_shared.debugger.stops import Stop, is_watch
from n2t_shared.debugger.target import Frame, Target
from n2t_shared.debugger.terms import Value
from n2t_shared.debugger.timeline import Edit, Timeline
from n2t_shared.diagnostics import Diagnostic
from n2t_shared.display import Styled, plain_text
from n2t_shared.source import Span

SCRIPT = "script"  # the level at which a step is a script's command


class Point(NamedTuple):
    """A breakpoint or a watchpoint."""

    stop: Stop
    description: str
    place: Span | None = None
    value: Value | None = None  # what is watched
    exists: Callable[[], bool] | None = None  # whether that is still a variable
    program: str | None = None  # of those that a script loads, the one that its place is in

    def title(self, number: int) -> str:
        return f"{'Watchpoint' if is_watch(self.stop) else 'Breakpoint'} {number}"


class Session:
    def __init__(self, target: Target, drive: Drive, bound: int | None) -> None:
        self.target = target
        self.script = drive if isinstance(drive, ScriptDrive) else None
        self.timeline = Timeline(target, drive)
        self.bound = bound or target.simulator.default_bound  # the cycles that one command may run
        self.chosen_level = SCRIPT if self.script and not target.has_calls else target.levels[0]
        self.frame = 0  # the one in view, counted from the innermost
        self.own_place: Span | None = None  # the last that was in view
        self.points: dict[int, Point] = {}
        self.point_count = 0
        self.displays: list[str] = []
        self.output: list[Styled] = []  # lines that are waiting to be shown
        self.has_failed = False  # the run stands at a fault
        self.has_moved = True  # since the place was last told
        self.has_panels = False

    @property
    def levels(self) -> list[str]:
        return [*self.target.levels, *([SCRIPT] if self.script else [])]

    @property
    def level(self) -> str:
        return self.chosen_level if self.chosen_level in self.levels else self.levels[0]

    @property
    def code_level(self) -> str:
        return self.target.levels[0] if self.level == SCRIPT else self.level

    @property
    def program(self) -> str | None:
        return self.script.program if self.script else None

    @property
    def clock(self) -> str:
        simulator = self.target.simulator
        return f"{simulator.unit} {simulator.time:,}{'+' * self.target.phase}"

    def frames(self) -> list[Frame]:
        return self.target.frames(self.code_level)

    def select_own_frame(self) -> None:
        frames = self.frames()
        if self.target.has_calls or self.frame >= len(frames):
            self.frame = next((number for number, frame in enumerate(frames) if frame.is_own), 0)
        self.select_frame(self.frame)

    def select_frame(self, number: int) -> None:
        self.frame, self.has_moved = number, True
        if (frame := self.frames()[number]).is_own:
            self.own_place = frame.place

    def say(self, text: str, style: str = "") -> None:
        self.output += [(line, style) for line in text.splitlines()]

    def complain(self, diagnostics: Sequence[Diagnostic]) -> None:
        for line in plain_text(diagnostics).splitlines():
            self.say(line, "red" if "error: " in line else "")

    def fail(self, diagnostics: Sequence[Diagnostic]) -> None:
        self.has_failed = True
        self.complain(diagnostics)

    def add_point(self, point: Point) -> None:
        self.point_count += 1
        self.points[self.point_count] = point
        self.say(f"{point.title(self.point_count)}: {point.description}")

    def edit(self, text: str, apply: Callable[[], object]) -> None:
        self.target.mark()
        self.timeline.edit(Edit(text, apply))
        self.has_failed = False
        if self.frame >= len(self.frames()):
            self.select_own_frame()

    def stops(self) -> dict[Stop, str]:
        """All that ends a run; a script's own stops with their descriptions."""
        mishaps = dict.fromkeys(self.target.mishaps(), "")
        points = {point.stop: "" for point in self.points.values() if point.program in (None, self.program)}
        return mishaps | dict(self.timeline.drive.own_stops()) | points
