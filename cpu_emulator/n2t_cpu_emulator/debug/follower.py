"""A second machine that repeats an emulator's run, cycle for cycle, and looks at it closely.

The emulator skips idle cycles, and goes back when it sees a halt late. So the follower stays well behind,
and catches up only when something outside has changed the state, or when the run is over.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from n2t_cpu_emulator.debug.code import Code, code_of, loaded_in
from n2t_cpu_emulator.emulator import Emulator
from n2t_cpu_emulator.engine.machine import Machine, Trap

LAG = 500_000_000  # cycles; a halt is seen long before


class Follower(ABC):
    code: Code
    machine: Machine

    def __init__(self, emulator: Emulator) -> None:
        self.emulator = emulator
        self.leader = emulator.engine
        self.loaded: object = None
        self.left_at: object = None  # the state in which the leader last stopped

    @abstractmethod
    def begin(self) -> Machine:
        """A machine for a program that has just been loaded."""

    @abstractmethod
    def run(self, time: int) -> None:
        """Run the machine up to this time."""

    def report(self) -> None:
        """Tell what was seen of the program."""
        return

    @contextmanager
    def following(self) -> Iterator[None]:
        emulator = self.emulator
        if loaded_in(emulator) is not self.loaded:
            self.conclude()
            self.loaded, self.code, self.leader = loaded_in(emulator), code_of(emulator), emulator.engine
            self.machine, self.left_at = self.begin(), None
            self.machine.time = self.leader.time
        leader, machine = self.leader, self.machine
        if leader.state() != self.left_at:
            self._catch_up(leader.time)
            machine.restore(leader.snapshot()._replace(time=machine.time))
        try:
            yield
        finally:
            self.left_at = leader.state()
        self._catch_up(leader.time - LAG)

    def conclude(self) -> None:
        if self.loaded:
            self._catch_up(self.leader.time)
            self.report()

    def _catch_up(self, time: int) -> None:
        if time > self.machine.time:
            with suppress(Trap):  # the program has run off its end, and only the clock goes on
                self.run(time)
            self.machine.time = time
