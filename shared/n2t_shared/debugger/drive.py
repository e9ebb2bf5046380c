"""What makes a run's moves: a script, or else the clock and the keys."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy

from n2t_shared.debugger.devices import timed_from
from n2t_shared.debugger.stops import MachineStop, ScriptPoint, Stop
from n2t_shared.debugger.target import Restore, Target
from n2t_shared.simulation.keyboard import Stroke, Typist
from n2t_shared.simulation.simulator import Status


class Ended(Exception):
    """There is no move left. The argument says so to the user."""


class Drive(ABC):
    def __init__(self, target: Target) -> None:
        self.target = target
        self.moves = 0

    @abstractmethod
    def advance(self, most: int, stops: Sequence[Stop], is_first: bool, stop_when_idle: bool) -> Status:
        """Make up to so many moves, and none after a stop. The `is_first` call makes exactly one."""

    @abstractmethod
    def save(self) -> Restore: ...

    @abstractmethod
    def press_keys(self, strokes: list[Stroke]) -> None: ...

    def own_stops(self) -> list[tuple[Stop, str]]:
        """A script's own breakpoints, each with its description."""
        return []

    def is_at(self, point: ScriptPoint) -> bool:
        return False

    def compiled(self, stops: Sequence[Stop]) -> tuple[list[MachineStop], bool]:
        """The stops that compiled code can look out for, and whether that is all that concern the machine."""
        wanted = [stop for stop in stops if not isinstance(stop, ScriptPoint)]
        possible = [stop for stop in wanted if self.target.can_compile(stop)]
        return possible, len(possible) == len(wanted)


class ProgramDrive(Drive):
    def __init__(self, target: Target, strokes: list[Stroke]) -> None:
        super().__init__(target)
        self.typist = Typist(target.simulator, strokes)

    def advance(self, most: int, stops: Sequence[Stop], is_first: bool, stop_when_idle: bool) -> Status:
        target = self.target
        compiled, is_all = self.compiled(stops)
        cycles = most // target.moves_per_cycle if is_all and not is_first and not target.phase else 0
        start = self._clock()
        try:
            with target.watching(compiled, is_first):
                if not cycles and (move := target.part_of_cycle()):
                    self._type_before_edge()
                    move()
                    return "running"
                return self.typist.advance(cycles or 1, stop_when_idle)
        finally:
            self.moves += self._clock() - start

    def _type_before_edge(self) -> None:
        """Let the typist see the cycle that is beginning, as it would if the cycle ran whole."""
        if self.target.phase or not (self.typist.waiting or self.typist.unread):
            return
        self.typist.advance(0, stop_when_idle=False)
        restore, key = self.target.save(), self.typist.key
        with self.target.watching([], is_first=True):
            self.typist.advance(1, stop_when_idle=False)
        restore()
        if self.typist.key != key:
            self.target.simulator.press(self.typist.key)

    def _clock(self) -> int:
        return self.target.simulator.time * self.target.moves_per_cycle + self.target.phase

    def save(self) -> Restore:
        moves, typist = self.moves, _copied(self.typist)

        def restore() -> None:
            self.moves, self.typist = moves, _copied(typist)

        return restore

    def press_keys(self, strokes: list[Stroke]) -> None:
        simulator = self.target.simulator
        self.typist.waiting += Typist(simulator, timed_from(simulator.time, strokes)).waiting


def _copied(typist: Typist) -> Typist:
    twin = copy(typist)
    twin.waiting = copy(typist.waiting)
    return twin
