"""--profile: where a run's cycles went, and how much of the stack and the heap it needed."""

import sys

from n2t_cpu_emulator.debug import counters
from n2t_cpu_emulator.debug.counters import COUNT_RANGE, LOW_BITS, TABLE, CountedByCall, CountedByPlace
from n2t_cpu_emulator.debug.follower import Follower
from n2t_cpu_emulator.engine.machine import Machine
from n2t_shared.diagnostics import counted
from n2t_shared.display import show
from n2t_shared.hack import HEAP, SCREEN, SIGN_BIT, STACK

LONGEST_RUN = 1 << 26  # cycles between two readings, in which no count can wrap; Ctrl-C waits as long
_TABLES = (counters.OWN, counters.INCLUSIVE, counters.CALLS)


class Profile(Follower):
    def begin(self) -> Machine:
        code = self.code
        is_by_call = bool(code.entries) and not code.is_optimised
        self.program = CountedByCall(code) if is_by_call else CountedByPlace(code)
        self.totals = {table: [0] * len(self.program.names) for table in _TABLES}
        tuning = self.emulator.tuning
        machine = Machine(self.program, tuning._replace(hot=4 * tuning.hot))  # counters make traces dear
        machine.memory[counters.FRAME] = SIGN_BIT  # below any LCL
        return machine

    def run(self, time: int) -> None:
        machine = self.machine
        while machine.time < time:
            end = (machine.time // LONGEST_RUN + 1) * LONGEST_RUN
            machine.run(min(time, end) - machine.time)
            if machine.time == end:
                self._read_counts()
        self._close_block()

    def _close_block(self) -> None:
        """By place, the cycles of an unfinished block are still on the clock, and the pc may now be moved."""
        if isinstance(self.program, CountedByPlace):
            memory, part = self.machine.memory, self.program.part(self.machine.pc)
            count = self._count(counters.OWN, part) + memory[counters.CLOCK]
            high, low = divmod(count % COUNT_RANGE, TABLE)
            memory[counters.OWN + part], memory[counters.OWN + TABLE + part] = low, high
            memory[counters.CLOCK] = 0

    def _count(self, table: int, number: int) -> int:
        memory = self.machine.memory
        return memory[table + number] + (memory[table + TABLE + number] << LOW_BITS)

    def _read_counts(self) -> None:
        """The counts wrap, so each reading adds to a total how far they have moved on."""
        self._close_block()
        memory = self.machine.memory
        clock = memory[counters.CLOCK] + (memory[counters.CLOCK_HIGH] << LOW_BITS)
        for table, totals in self.totals.items():
            for number, total in enumerate(totals):
                is_running = {
                    counters.OWN: number == memory[counters.CURRENT],
                    counters.INCLUSIVE: memory[counters.DEPTH + number] > 0,
                }.get(table, False)
                totals[number] += (self._count(table, number) + clock * is_running - total) % COUNT_RANGE

    def report(self) -> None:
        self._read_counts()
        rows = self._rows()
        widths = [max(len(row[column]) for row in rows) for column in range(len(rows[0]) - 1)]
        lines = ["  ".join([*map(str.rjust, row, widths, strict=False), row[-1]]) for row in rows]
        total = counted(sum(self.totals[counters.OWN]), self.emulator.unit)
        lines += [f"{total} in all", *self._peaks()]
        show([(f"{line}\n", "" if number else "bold") for number, line in enumerate(lines)], sys.stdout)

    def _rows(self) -> list[list[str]]:
        """The heading, then the costliest first."""
        own, inclusive, calls = (self.totals[table] for table in _TABLES)
        total, names = sum(own), self.program.names
        kind = "function" if self.code.entries or self.code.files else "label"
        rows = [[f"own {self.emulator.unit}s", "%", "inclusive", "%", "calls", kind]]
        for number in sorted(range(len(names)), key=lambda number: (-own[number], names[number])):
            if own[number] or calls[number]:
                whole = inclusive[number] if number else total  # all that runs is called from outside
                shares = [*_share(own[number], total), *_share(whole, total)]
                rows.append([*shares, f"{calls[number]:,}", names[number]])
        return rows if isinstance(self.program, CountedByCall) else [[*row[:2], row[-1]] for row in rows]

    def _peaks(self) -> list[str]:
        if self.code.is_optimised:
            return [
                "Optimised code keeps no frames, so its calls, stack and heap cannot be counted.",
                "Code that was inlined counts for the function that it came from.",
            ]
        if not isinstance(self.program, CountedByCall):
            return []
        stack, heap = (self.machine.memory[cell] for cell in (counters.HIGHEST_SP, counters.MOST_ALLOCATED))
        peaks = [f"peak of the stack: {max(0, stack - STACK):,} of {HEAP - STACK:,} words"]
        if self.program.allocator:
            peaks.append(f"peak of the heap: {heap:,} of {SCREEN - HEAP:,} words held from Memory.alloc")
        return peaks


def _share(part: int, total: int) -> list[str]:
    return [f"{part:,}", f"{100 * part / (total or 1):.1f}"]
