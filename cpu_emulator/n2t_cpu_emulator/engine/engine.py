"""Runs a program, and recognises when it has nothing more to do: idle cycles then cost nothing."""

from time import perf_counter
from typing import Any, NamedTuple

from n2t_cpu_emulator.engine.instruction_set import InstructionSet
from n2t_cpu_emulator.engine.machine import SHORTEST_RUN, Machine, Snapshot, Trap, Tuning
from n2t_cpu_emulator.engine.path import KEY_READ, KEY_WATCH
from n2t_shared.hack import WORD_MASK
from n2t_shared.simulation.simulator import Status

SHORTEST_SLICE, LONGEST_SLICE = 2_000, 1 << 28
SLICE_SECONDS = 0.002  # what slices grow to; a halt and Ctrl-C are seen between them
SHORTEST_PROBE, LAST_PROBE, LONGEST_PROBE = 48, 256, 1 << 13  # instructions
KEY_PROBE_RARITY, MOST_KEY_READS = 32, 8
PROBE_PAUSE = 25e-6  # seconds for each instruction probed, which keeps probing to a few percent of the time
# Longer loops are sought by looking ahead, over a share of the cycles so far.
LOOK_SHARE, SHORTEST_LOOK, LONGEST_PERIOD = 64, 1 << 22, 1 << 28
LEAST_LOOK_PAUSE, LOOK_PATIENCE = 0.5, 50  # seconds; times what the last look took


class Idling(NamedTuple):
    period: int  # cycles after which the whole state is as it was
    status: Status


class Engine(Machine):
    def __init__(self, program: InstructionSet[Any], tuning: Tuning) -> None:
        self.history: dict[int, Snapshot] = {}  # ever sparser into the past
        super().__init__(program, tuning)
        self.idling: Idling | None = None
        self.skipped = 0  # idle cycles, which count in `time` but were not run
        self.slice = SHORTEST_SLICE
        self.probe_count = 0
        self.next_probe = 0.0  # by the wall clock
        self.next_look = perf_counter() + LEAST_LOOK_PAUSE
        self.reach = 0  # that of the last look

    def use(self, program: InstructionSet[Any]) -> None:
        super().use(program)
        self.disturb()

    def write(self, cell: int, word: int) -> None:
        """A change from outside, after which an idle program may wake."""
        if self.memory[cell] != word:
            self.memory[cell] = word
            self.disturb()

    def disturb(self) -> None:
        self.idling = None
        self.history.clear()

    def advance(self, cycles: int, stop_at_key_read: bool, stop_when_idle: bool) -> Status:
        end = self.time + cycles
        if stop_when_idle and not self.history:
            self.history[-1] = self.snapshot()
        self.memory[KEY_WATCH] = WORD_MASK if stop_at_key_read else 0
        # Probes go by the wall clock, but a verdict must not: such a request always ends in one.
        last_probe = end - LAST_PROBE if stop_when_idle and cycles > LAST_PROBE else end
        try:
            if cycles < SHORTEST_RUN and not self.idling:  # a script may ask for one cycle at a time
                self.step_until(end)
            while self.time < end:
                if self.idling and (self.idling.status == "halted" or not stop_at_key_read):
                    return self._idle(self.idling, end, stop_when_idle)
                if self.idling:
                    self._run_slice(end)
                elif self.time >= last_probe:
                    self._probe(end - 1, 0)
                    last_probe = end
                elif stop_when_idle and not self.is_watched and self._is_look_due():
                    self._look_ahead()
                elif last_probe - self.time > SHORTEST_PROBE and perf_counter() > self.next_probe:
                    self._timed_probe(last_probe, stop_at_key_read)
                else:
                    self._run_slice(last_probe)
        except Trap as trap:
            if trap.reason != KEY_READ:
                raise
            return "key read"
        finally:
            self.memory[KEY_WATCH] = 0
        return "running"

    def _idle(self, idling: Idling, end: int, stop: bool) -> Status:
        if not stop:
            rest = (end - self.time) % idling.period
            self.skipped += end - self.time - rest
            self.time = end - rest
            self.run(rest)
        elif idling.status == "halted":
            self._rewind_to_halt(idling.period)
        return idling.status

    def _run_slice(self, end: int) -> None:
        began, cycles = perf_counter(), min(self.slice, end - self.time)
        self.run(cycles)
        seconds = perf_counter() - began
        if seconds > 4 * SLICE_SECONDS:
            self.slice = max(SHORTEST_SLICE, self.slice // 2)
        elif cycles == self.slice and seconds < SLICE_SECONDS:
            self.slice = min(LONGEST_SLICE, 2 * self.slice)

    def _timed_probe(self, end: int, stop_at_key_read: bool) -> None:
        """Each doubling of a probe's length makes it half as frequent."""
        self.probe_count += 1
        rarity = self.probe_count & -self.probe_count
        length = min(end - self.time, LONGEST_PROBE, SHORTEST_PROBE * rarity)
        self._probe(self.time + length, rarity)
        if rarity >= KEY_PROBE_RARITY and not self.idling and not stop_at_key_read:
            self._probe_key_reads(min(end, self.time + self.slice))
        self.next_probe = perf_counter() + length * PROBE_PAUSE

    def _is_look_due(self) -> bool:
        """However quick the run, the farthest look is taken before it is given up as endless."""
        return perf_counter() > self.next_look or self.reach < LONGEST_PERIOD <= self.time // LOOK_SHARE

    def _look_ahead(self) -> None:
        from n2t_cpu_emulator.engine.period import find_period

        began = perf_counter()
        self.reach = min(self.time, LONGEST_PERIOD, max(SHORTEST_LOOK, self.time // LOOK_SHARE))
        if period := find_period(self, self.reach):
            self.idling = Idling(period, "halted")
        now = perf_counter()
        self.next_look = now + max(LEAST_LOOK_PAUSE, LOOK_PATIENCE * (now - began))

    def _probe(self, end: int, rarity: int) -> None:
        """Step a little way, to see whether the whole state comes round again."""
        start = self.history[rarity] = self.snapshot()
        watching, self.memory[KEY_WATCH] = self.memory[KEY_WATCH], WORD_MASK
        while self.time < end:
            try:
                self.step_until(end, start.pc)
            except Trap as trap:
                if watching or trap.reason != KEY_READ:
                    raise
                self.memory[KEY_WATCH] = 0
                continue
            if self.pc == start.pc and self.time > start.time and self.state() == start[1:]:
                self.idling = Idling(
                    self.time - start.time, "halted" if self.memory[KEY_WATCH] else "waiting"
                )
                break
        self.memory[KEY_WATCH] = watching

    def _probe_key_reads(self, end: int) -> None:
        """Run at full speed, comparing the state at reads of the keyboard: a game's wait has delays in it."""
        first = None
        for _ in range(MOST_KEY_READS):
            self.memory[KEY_WATCH] = WORD_MASK
            try:
                self.run(end - self.time)
                return
            except Trap as trap:
                if trap.reason != KEY_READ:
                    raise
            finally:
                self.memory[KEY_WATCH] = 0
            if first and self.state() == first[1:]:
                self.idling = Idling(self.time - first.time, "waiting")
                return
            first = first or self.snapshot()
            self.step()

    def _rewind_to_halt(self, period: int) -> None:
        """Go back to the halt loop's first cycle, so that the time does not depend on when it was seen."""

        def has_halted(snapshot: Snapshot) -> bool:
            self.restore(snapshot)
            self.run(period)
            return self.state() == snapshot[1:]

        self.memory[KEY_WATCH] = 0
        halted = self.snapshot()
        for running in sorted(self.history.values(), reverse=True):
            if not has_halted(running):
                while halted.time - running.time > 1:
                    self.restore(running)
                    self.run(min(LONGEST_SLICE, (halted.time - running.time) // 2))
                    middle = self.snapshot()
                    running, halted = (running, middle) if has_halted(middle) else (middle, halted)
                break
            halted = running
        self.restore(halted)
        self.history.clear()
