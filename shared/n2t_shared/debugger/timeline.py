"""A run that can be put at any moment of its past.

A moment counts moves from the start. The run is deterministic, so going back is restoring an earlier
checkpoint and replaying from there. What the user changes is a move like any other, and is replayed too.
"""

from bisect import bisect_right, insort
from collections.abc import Callable, Sequence
from contextlib import suppress
from time import perf_counter
from typing import NamedTuple

from n2t_shared.debugger.drive import Drive
from n2t_shared.debugger.stops import Arrival, Change, Paused, ScriptPoint, Stop, Write, is_watch
from n2t_shared.debugger.target import Restore, Target
from n2t_shared.debugger.terms import evaluate
from n2t_shared.diagnostics import InputError
from n2t_shared.simulation.simulator import Status

MOST_CHECKPOINTS = 160  # they grow sparser with their distance from the present
SLICE_SECONDS = 0.02  # between checkpoints, and between looks at Ctrl-C
SHORTEST_SLICE, LONGEST_SLICE = 1 << 12, 1 << 30
NEARBY = 512  # moves, which are quicker to replay than to think about

type Reading = tuple[int, ...] | None  # what a stop looks at; None if a pointer on the way is bad
type Stops = Callable[[], Sequence[Stop]]  # gives those of the present moment


class Edit(NamedTuple):
    text: str  # as the user typed it
    apply: Callable[[], object]


class Hit(NamedTuple):
    stop: Stop
    before: Reading
    after: Reading
    address: int | None = None  # the one written


class Found(NamedTuple):
    hits: list[Hit]
    status: Status = "running"


class Checkpoint(NamedTuple):
    time: int
    restore_target: Restore
    restore_drive: Restore


class Interrupted(Exception):
    """The user has pressed Ctrl-C."""


class Timeline:
    def __init__(self, target: Target, drive: Drive) -> None:
        self.target = target
        self.drive = drive
        self.moment = 0
        self.latest = 0  # the furthest that the run has been
        self.edits: dict[int, Edit] = {}  # by the moment before each
        self.checkpoints: dict[int, Checkpoint] = {}  # by moment
        self.saved: list[int] = []  # their moments, in order
        self.slice = SHORTEST_SLICE
        self.is_interrupted = False
        self.on_progress: Callable[[], None] = lambda: None
        self.last_saved = 0.0
        self._save()

    def edit(self, edit: Edit) -> None:
        """Change the present, and with it forget the future."""
        edit.apply()
        self.edits = {moment: old for moment, old in self.edits.items() if moment < self.moment}
        self.edits[self.moment] = edit
        while self.saved[-1] > self.moment:
            del self.checkpoints[self.saved.pop()]
        self.moment = self.latest = self.moment + 1

    def seek(self, moment: int) -> None:
        """Go to a moment that the run has reached before, leaving checkpoints ever closer to it."""
        start = self._saved_by(moment)
        if not start <= self.moment <= moment:
            self._restore(start)
        while (left := moment - self.moment) > 0:
            self._advance(left // 2 if left > NEARBY else left, [], is_first=False, stop_when_idle=False)
            if left > NEARBY and left // 4 < self.moment - self._saved_by(self.moment):
                self._save()

    def rewind_to_time(self, time: int) -> None:
        """Go back to the last checkpoint before a time."""
        self._restore(max((at for at in self.saved if self.checkpoints[at].time < time), default=0))

    def forward(self, end: int, stops: Stops, stop_when_idle: bool) -> Found:
        """Run to the first stop, but not past a moment.

        Compiled code only says where a stop may be. The readings on each side of a stretch decide.
        """
        start, is_first = self.moment, True
        readings: dict[Stop, Reading] = {}  # a stretch that makes no move may still press a key
        while self.moment < end:
            if self.is_interrupted:
                raise Interrupted
            self.on_progress()
            wanted, moment, time = stops(), self.moment, self.target.simulator.time
            before = [readings.setdefault(stop, self._reading(stop)) for stop in wanted]
            may_idle = stop_when_idle and all(at < moment for at in self.edits)  # an edit may wake it
            status = self._advance(end - moment, wanted, is_first, may_idle)
            if self.moment < moment:  # a halt was seen late, and the simulator went back to its start
                halt = max(self.moment, start)
                self._restore(self._saved_by(halt))
                self.seek(halt)
                return Found([], status or "running")
            if self.moment > moment:
                has_run = self.target.simulator.time != time
                hits = [self._hit(stop, old, has_run) for stop, old in zip(wanted, before, strict=True)]
                readings.clear()
                if any(hits):  # a `load` may have put a breakpoint's program away
                    hits = [hit for hit in hits if hit and hit.stop in stops()]
                if any(hits) and self.moment - moment >= self.target.moves_per_cycle > 1:
                    self.seek(self.moment - self.target.moves_per_cycle)  # which move of that cycle was it?
                    is_first = True
                    continue
                if any(hits):
                    return Found([hit for hit in hits if hit])
            if may_idle and status in ("halted", "waiting"):
                return Found([], status)
            is_first = status is None or self.moment == moment  # what paused it must be stepped past
        return Found([])

    def backward(self, stops: Stops) -> list[Hit]:
        """Go to the last stop before the present; with none, to the start."""
        now = self.moment
        if not now:
            return []
        watches = [stop for stop in stops() if is_watch(stop)]
        hits = self._first(now - 1, now, lambda: watches) if watches else []
        moment, end = now, now - 1
        if not hits:
            self.seek(end)
        while not hits and end > 0:
            start = self._saved_by(end - 1)
            moment, hits = self._last(start, end, stops)
            end = start
        arrivals = [hit for hit in hits if not is_watch(hit.stop)]
        self.seek(moment if arrivals else moment - 1 if hits else 0)
        return arrivals or hits

    def _last(self, start: int, end: int, stops: Stops) -> tuple[int, list[Hit]]:
        """The last stop between two moments. Halving finds it at full speed, however many come before."""
        hits = self._first(start, end, stops)
        moment = self.moment
        while hits and moment < end:
            middle = (moment + end) // 2
            if later := self._first(middle, end, stops):
                moment, hits = self.moment, later
            else:
                end = middle
        return moment, hits

    def _first(self, start: int, end: int, stops: Stops) -> list[Hit]:
        self.seek(start)
        return self.forward(end, stops, stop_when_idle=False).hits

    def _advance(
        self, most: int, stops: Sequence[Stop], is_first: bool, stop_when_idle: bool
    ) -> Status | None:
        """One stretch of the run. Gives None if compiled code paused it."""
        if edit := self.edits.get(self.moment):
            with self.target.watching([], is_first=True):
                edit.apply()
            self.moment += 1
            return "running"
        room = min([most, self.slice, *(at - self.moment for at in self.edits if at > self.moment)])
        began, moves = perf_counter(), self.drive.moves
        status = None
        try:
            with suppress(Paused):
                status = self.drive.advance(room, stops, is_first, stop_when_idle)
        finally:
            self.moment += self.drive.moves - moves
            self.latest = max(self.latest, self.moment)
        now = perf_counter()
        if now - began > 4 * SLICE_SECONDS:
            self.slice = max(SHORTEST_SLICE, self.slice // 2)
        elif now - began < SLICE_SECONDS and self.drive.moves - moves > self.slice // 2:
            self.slice = min(LONGEST_SLICE, 2 * self.slice)
        if now - self.last_saved > SLICE_SECONDS and self.drive.moves > moves:
            self._save()
        return status

    def _reading(self, stop: Stop) -> Reading:
        if isinstance(stop, Write):
            return tuple(map(self.target.peek, stop.addresses))
        if isinstance(stop, ScriptPoint):
            return (self.drive.is_at(stop),)
        try:
            return (evaluate(stop.term, self.target),)
        except InputError:
            return None

    def _hit(self, stop: Stop, before: Reading, has_run: bool) -> Hit | None:
        after, address = self._reading(stop), None
        holds, held = bool(after and after[0]), bool(before and before[0])
        if isinstance(stop, Write):
            assert before and after, "its addresses are in RAM"
            changes = (at for at, old, new in zip(stop.addresses, before, after, strict=True) if old != new)
            address = self.target.written(stop)
            address = next(changes, None) if address is None else address
            is_hit = address is not None
        elif isinstance(stop, Change):
            is_hit = holds and not held if stop.is_condition else after != before
        elif isinstance(stop, Arrival):
            is_hit = holds and (has_run or not held)
        else:
            is_hit = holds and self.moment - 1 not in self.edits
        return Hit(stop, before, after, address) if is_hit else None

    def _save(self) -> None:
        self.last_saved = perf_counter()
        if self.moment in self.checkpoints:
            return
        time = self.target.simulator.time
        self.checkpoints[self.moment] = Checkpoint(time, self.target.save(), self.drive.save())
        insort(self.saved, self.moment)
        if len(self.saved) > MOST_CHECKPOINTS:
            saved = self.saved

            def gap_left(index: int) -> float:
                return (saved[index + 1] - saved[index - 1]) / (abs(saved[index] - self.moment) + 1)

            del self.checkpoints[saved.pop(min(range(1, len(saved) - 1), key=gap_left))]

    def _saved_by(self, moment: int) -> int:
        """The moment of the last checkpoint that is no later."""
        return self.saved[bisect_right(self.saved, moment) - 1]

    def _restore(self, moment: int) -> None:
        _, restore_target, restore_drive = self.checkpoints[moment]
        restore_target()
        restore_drive()
        self.moment = moment
