"""What the user has chosen so far, and the moves that they can make."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from n2t_shared.debugger.drive import Drive, Ended
from n2t_shared.debugger.hits import Point, describe_change, tell_of_hits, title
from n2t_shared.debugger.script_drive import ScriptDrive
from n2t_shared.debugger.stops import Stop, Write
from n2t_shared.debugger.target import Frame, Stride, Target
from n2t_shared.debugger.timeline import Edit, Found, Interrupted, Timeline
from n2t_shared.diagnostics import Diagnostic, InputError, SourceError
from n2t_shared.display import Styled, plain_text
from n2t_shared.script.comparison import ComparisonFailure
from n2t_shared.source import Span

SCRIPT = "script"  # the level at which a step is a script's command
MOST_STRETCHES = 1_000_000  # of one command's run: a bound for what goes a move at a time


class _TooLong(Exception):
    pass


class Session:
    def __init__(self, target: Target, drive: Drive, bound: int | None) -> None:
        self.target = target
        self.script = drive if isinstance(drive, ScriptDrive) else None
        self.timeline = Timeline(target, drive)
        self.bound = bound or target.simulator.default_bound  # the cycles that one command may run
        self.chosen_level = SCRIPT if self.script and not target.has_calls else target.levels[0]
        self.frame = 0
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
            self.say(line, "red" if line.partition("error: ")[1] else "")

    def add_point(self, point: Point) -> None:
        self.point_count += 1
        self.points[self.point_count] = point
        self.say(f"{title(self.point_count, point)}: {point.description}")

    def edit(self, text: str, apply: Callable[[], object]) -> None:
        self.target.mark()
        self.timeline.edit(Edit(text, apply))
        self.has_failed = False
        if self.frame >= len(self.frames()):
            self.select_own_frame()

    # Moving

    def stride(self, stride: Stride, count: int, backwards: bool) -> None:
        with self._moving(backwards):
            for _ in range(count):
                if self.script and self.level == SCRIPT:
                    goal: Stop | None = self.script.goal(stride)
                else:
                    goal = self.target.goal(stride, self.level, self.frame, backwards)
                if goal is None:
                    self._by_moves(-count if backwards else count)
                    return
                if not (self._backward(goal) if backwards else self._forward(goal)):
                    return
                self.select_own_frame()

    def by_moves(self, count: int) -> None:
        with self._moving(count < 0):
            self._by_moves(count)

    def run(self, goal: Stop | None, backwards: bool) -> None:
        with self._moving(backwards):
            (self._backward if backwards else self._forward)(goal)

    def go_to_moment(self, moment: int) -> None:
        with self._moving():
            self.timeline.seek(moment)

    def go_to_time(self, time: int) -> None:
        """Breakpoints are passed over."""
        timeline, target = self.timeline, self.target
        with self._moving():
            if time <= target.simulator.time:
                timeline.rewind_to_time(time)
            while (left := (time - target.simulator.time) * target.moves_per_cycle - target.phase) > 0:
                found = timeline.forward(timeline.moment + left, self._counting(list), stop_when_idle=False)
                assert not found.hits, "there are no stops"

    def last_write(self, point: Point) -> None:
        """Go back to just before the move that last touched what a watchpoint would watch."""
        now = self.timeline.moment
        with self._moving(backwards=True):
            if hits := self.timeline.backward([point.stop]):
                self.say(describe_change(self, point, hits[0]), "bold")
            else:
                self.timeline.seek(now)
                verb = "written" if isinstance(point.stop, Write) else "changed"
                self.say(f"Nothing has {verb} {point.description} since the start.")

    @contextmanager
    def _moving(self, backwards: bool = False) -> Iterator[None]:
        timeline = self.timeline
        start = timeline.moment
        self.target.mark()
        self.has_failed, timeline.is_interrupted = False, False
        try:
            yield
        except Interrupted:
            timeline.is_interrupted = False
            self.say("Interrupted.")
            timeline.seek(start) if backwards else self._settle()
        except _TooLong:
            self._settle()
            self.say("It is still running; 'continue' goes further.")
        except Ended as end:
            self.say(end.args[0], "bold green")
        self.select_own_frame()

    def _by_moves(self, count: int) -> None:
        timeline = self.timeline
        if count > 0:
            self._forward(None, timeline.moment + count)
            return
        if timeline.moment < -count:
            self.say("This is the start of the run.")
        timeline.seek(max(0, timeline.moment + count))

    def stops(self) -> dict[Stop, str]:
        named = dict.fromkeys(self.target.mishaps(), "")
        return named | dict(self.timeline.drive.own_stops()) | {p.stop: "" for p in self.points.values()}

    def _counting(self, stops: Callable[[], list[Stop]]) -> Callable[[], list[Stop]]:
        """The timeline asks for the stops before each stretch, which is the time to give up."""
        end, stretches = self.target.simulator.time + self.bound, iter(range(MOST_STRETCHES))

        def counted_stops() -> list[Stop]:
            if next(stretches, None) is None or self.target.simulator.time >= end:
                raise _TooLong
            return stops()

        return counted_stops

    def _forward(self, goal: Stop | None, end: int | None = None) -> bool:
        """True if nothing but the goal stopped it."""
        timeline = self.timeline
        start = timeline.moment
        stops = self._counting(lambda: [*self.stops(), *([goal] if goal else [])])
        limit = start + self.bound * self.target.moves_per_cycle
        if self.script:
            self.script.on_echo = lambda text: self.say(f"echo: {text}", "cyan")
        try:
            found = timeline.forward(
                end or (1 << 62 if self.script else limit), stops, stop_when_idle=not end
            )
        except InputError as error:
            self.has_failed = True
            diagnostics = error.diagnostics
            if isinstance(error, ComparisonFailure):
                self.say(f"Comparison failure at line {error.line}", "bold red")
                if self.has_panels:  # the rows are in one
                    diagnostics = [each._replace(span=None, notes=()) for each in diagnostics]
            self.complain(diagnostics)
            return False
        finally:
            if self.script:
                self.script.on_echo = lambda _: None
            for moment, edit in timeline.edits.items():
                if start <= moment < timeline.moment:
                    self.say(f"Replayed: {edit.text}", "dim")
        if found == Found([]) and not end:
            raise _TooLong
        if found.status != "running":
            self._tell_of_idling(found.status == "halted")
        return tell_of_hits(self, found.hits, backwards=False) and found.status == "running"

    def _backward(self, goal: Stop | None) -> bool:
        hits = self.timeline.backward([*self.stops(), *([goal] if goal else [])])
        if not hits:
            self.say("This is the start of the run.")
        return tell_of_hits(self, hits, backwards=True) and bool(hits)

    def _settle(self) -> None:
        timeline = self.timeline
        with suppress(InputError, Ended, Interrupted):
            self.target.settle(lambda: timeline.forward(timeline.moment + 1, list, stop_when_idle=False))

    def _tell_of_idling(self, has_halted: bool) -> None:
        self._settle()
        if failure := self.target.failure():
            self.has_failed = True
            self.complain([failure])
        elif has_halted:
            self.say("The program has halted.", "bold")
        else:
            self.say(
                "Nothing changes any more. If it waits for a key, press one: 'key K', then 'continue'.",
                "bold",
            )


def require_number(text: str, what: str) -> int:
    digits = text.replace(",", "").replace("_", "")
    scale = {"k": 10**3, "M": 10**6, "G": 10**9}.get(digits[-1:], 1)
    digits = digits[:-1] if scale > 1 else digits
    if not (digits.isascii() and digits.isdigit() and len(digits) < 16):
        raise SourceError(f"'{text}' is not {what}")
    return int(digits) * scale
