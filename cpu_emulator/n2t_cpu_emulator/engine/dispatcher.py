"""Runs each stretch of a program on the fastest tier that has it: steps, Python traces or machine code."""

from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple

from n2t_cpu_emulator.engine.frames import frame_in
from n2t_cpu_emulator.engine.hopes import FIRST_GUARD, Guard
from n2t_cpu_emulator.engine.instruction_set import InstructionSet
from n2t_cpu_emulator.engine.native_tier import NativeTier
from n2t_cpu_emulator.engine.path import KEY_WATCH, LOWEST_ADDRESSES
from n2t_cpu_emulator.engine.profile import Sample
from n2t_cpu_emulator.engine.steps import Steps
from n2t_cpu_emulator.engine.tracer import Growth, Trace, Tracer
from n2t_shared.codegen.ir import OUT_OF_FUEL, REASON
from n2t_shared.codegen.python_printer import Compiled, compile_python

if TYPE_CHECKING:
    from n2t_cpu_emulator.engine.inliner import Inliner

SAMPLE_LENGTH, SAMPLE_COUNT = 300, 120  # steps in a stretch, and stretches
SAMPLE_PAUSE = 0.0015  # seconds of machine code between them
LEAST_INLINING_AGE = 0.4
INLINING_PATIENCE = 8  # it is done again at so many times the age
PYTHON_SLICE = 50_000  # cycles between looks at whether machine code is due
LEAST_LEARNING_REQUEST = 4  # cycles: a script that looks after every one could never run a trace
TOLERATED_FAILURES = 4  # of one guard

# The heat that an arrival adds. Loops come first, so that their traces start at their heads.
LOOP_HEAT, ARRIVAL_HEAT, COVERED_HEAT, CROSSING_HEAT = 16, 8, 1, 64


class Tuning(NamedTuple):
    """Results never depend on this. Tests and benchmarks use it to hold the engine to one tier."""

    hot: int = 32 * ARRIVAL_HEAT  # the heat at which an entry gets a trace
    native: bool | None = None  # True: at once; False: never; None: when it pays


class Snapshot(NamedTuple):
    time: int
    pc: int
    memory: bytes  # RAM and the registers


class Trap(Exception):
    """An instruction cannot go ahead. The pc is at it, and it has changed nothing."""

    def __init__(self, reason: int) -> None:
        self.reason = reason


class Dispatcher:
    def __init__(self, program: InstructionSet[Any], tuning: Tuning) -> None:
        self.tuning = tuning
        self.memory = memoryview(bytearray(2 * program.cell_count)).cast("H")  # machine code replaces it
        self.pc = 0
        self.time = 0
        self.in_background = False  # whether a pause to compile would be seen
        self.use(program)

    def use(self, program: InstructionSet[Any]) -> None:
        """Go on with another program, or one that has changed: nothing compiled so far holds."""
        self.program = program
        self.steps = Steps(self.program)
        self.traces: dict[int, Trace] = {}  # by label
        self.functions: dict[int, Compiled] = {}  # the traces that run as Python
        self.tracer = Tracer(self.program, self.traces)
        self.inliner: Inliner | None = None
        self.sample, self.sample_count = Sample(), 0
        self.next_sample = LEAST_INLINING_AGE  # by the seconds spent in machine code
        self.heat: dict[int, int] = {}
        self.jump_heats: dict[int, int] = {}  # by the jump's pc
        self.covered: set[int] = set()
        self.native = NativeTier(program.registers, self.traces)

    def forget(self, pcs: set[int]) -> None:
        """The instructions at these places have changed. What was compiled from others still holds."""
        for entry in [entry for entry, trace in self.traces.items() if not trace.covers.isdisjoint(pcs)]:
            self.covered -= self.traces.pop(entry).covers
            self.functions.pop(entry, None)
        self.native.forget(pcs)
        self.tracer.forget(pcs)
        for pc in pcs:
            for table in (self.steps, self.heat, self.jump_heats):
                table.pop(pc, None)
            self.memory[LOWEST_ADDRESSES + pc] = 0

    def state(self) -> tuple[int, bytes]:
        return self.pc, self.memory[:KEY_WATCH].tobytes()

    def snapshot(self) -> Snapshot:
        return Snapshot(self.time, *self.state())

    def restore(self, snapshot: Snapshot) -> None:
        self.time, self.pc = snapshot.time, snapshot.pc
        self.memory[:KEY_WATCH] = memoryview(snapshot.memory).cast("H")

    def step(self) -> None:
        """One instruction, unobserved. It may cost no cycle."""
        function, operand = self.steps[self.pc]
        outcome, fuel = function(self.memory, 0, self.pc, operand)
        if outcome >= REASON:
            raise Trap(outcome // REASON)
        self.pc = outcome
        self.time -= fuel

    def run(self, cycles: int, exactly: bool = True) -> None:
        """So many cycles, fewer than 2**31, or up to a Trap. Unless `exactly`, the last few may be left."""
        start, end = self.time, self.time + cycles
        while self.time < end:
            trace = self.traces.get(self.pc)
            if self.native.run_seconds > self.next_sample and not self.in_background:
                self._take_sample(end)
            elif trace is None or end - self.time < trace.routine.reserve:
                if trace and not exactly and self.time > start:
                    return
                self._step_on(end - self.time, learn=trace is None and cycles >= LEAST_LEARNING_REQUEST)
            elif self.pc in self.native.entries:
                outcome, fuel = self.native.run(self.pc, end - self.time)
                self._returned(outcome, fuel, end, CROSSING_HEAT)
                if outcome // REASON == OUT_OF_FUEL and (exactly or self.time == start):
                    self._step_on(fuel, learn=False)
                elif outcome // REASON == OUT_OF_FUEL:
                    end = self.time
            else:
                self._run_python(trace, min(end, self.time + PYTHON_SLICE))
            at_once = self.tuning.native
            if at_once is not False and self.native.update(self.memory, bool(at_once), self.in_background):
                assert self.native.code
                self.memory = self.native.code.memory
                self.functions.clear()

    def _take_sample(self, end: int) -> None:
        self.next_sample = self.native.run_seconds + SAMPLE_PAUSE
        self.step_for_sample(min(end, self.time + SAMPLE_LENGTH))
        self.sample_count += 1
        if self.sample_count == SAMPLE_COUNT:
            self.inline()

    def step_for_sample(self, end: int) -> None:
        while self.time < end:
            pc = self.pc
            self.step()
            self.sample.note(pc, self.pc)

    def inline(self) -> None:
        from n2t_cpu_emulator.engine.inliner import Inliner

        for label in [label for label in self.traces if label >= REASON]:
            del self.traces[label]
        self.inliner = Inliner(self.tracer, self.sample)
        self.sample, self.sample_count = Sample(), 0
        for trace in self.inliner.traces(self.traces, self.memory):
            self.traces[trace.routine.label] = trace
            self.covered |= trace.covers
        self.functions.clear()
        self.native.join(self.memory)
        self.next_sample = INLINING_PATIENCE * max(self.native.run_seconds, self.native.whole_cost)

    def _run_python(self, trace: Trace, end: int) -> None:
        functions, memory, pc, fuel = self.functions, self.memory, self.pc, end - self.time
        if pc not in functions:
            functions[pc] = compile_python(trace.routine)
        began = perf_counter()
        while pc in functions:
            pc, fuel = functions[pc](memory, fuel)
        self.native.lost_seconds += perf_counter() - began
        self._returned(pc, fuel, end, ARRIVAL_HEAT)

    def _returned(self, outcome: int, fuel: int, end: int, heat: int) -> None:
        reason, self.pc = divmod(outcome, REASON)
        self.time = end - fuel
        if not reason:
            self._warm(self.pc, heat)
        elif reason != OUT_OF_FUEL:
            if reason >= FIRST_GUARD:
                self._guard_failed(self.tracer.hopes.guards[reason - FIRST_GUARD])
            if fuel:
                self.step()

    def _step_on(self, fuel: int, learn: bool) -> None:
        """Step until the fuel is gone or, if learning, until there is a trace to run."""
        steps, memory, pc, end = self.steps, self.memory, self.pc, self.time + fuel
        if not learn:
            while self.time < end:
                self.step()
            return
        traces, covered, profile = self.traces, self.covered, self.tracer.profile
        visits, jumps = profile.visits, profile.jumps
        heats, began, hot = self.jump_heats, perf_counter(), False
        while fuel and pc not in traces and not hot:
            function, operand = steps[pc]
            following, fuel = function(memory, fuel, pc, operand)
            visits[pc] += 1
            if following != pc + 1:
                if following >= REASON:
                    self.pc, self.time = pc, end - fuel
                    raise Trap(following // REASON)
                jumps[pc] += 1
                if pc not in heats:
                    heats[pc] = self._heat_of_jump(pc, following)
                if heats[pc]:
                    heat = self.heat.get(following, 0) + (COVERED_HEAT if following in covered else heats[pc])
                    self.heat[following], hot = heat, heat >= self.tuning.hot
            pc = following
        self.pc, self.time = pc, end - fuel
        self.native.lost_seconds += perf_counter() - began
        if hot:
            self._warm(pc, 0)

    def _heat_of_jump(self, pc: int, target: int) -> int:
        if self.program.successors(pc) is None:
            return ARRIVAL_HEAT
        if self.tracer.is_stub(target):
            return 0  # it is better compiled as a part of what jumps to it
        return LOOP_HEAT if target <= pc else ARRIVAL_HEAT

    def _warm(self, pc: int, heat: int) -> None:
        self.heat[pc] = heat = self.heat.get(pc, 0) + heat
        if heat >= self.tuning.hot and pc not in self.traces:
            covers = self._add(Growth(self.tracer, pc, frame_in(self.memory), self.memory).trace())
            for cooled in covers.intersection(self.heat) - self.covered:
                del self.heat[cooled]
            self.covered |= covers

    def _add(self, trace: Trace) -> set[int]:
        self.native.offer(trace)
        self.traces[trace.routine.label] = trace
        self.functions.pop(trace.routine.label, None)
        return trace.covers

    def _guard_failed(self, guard: Guard) -> None:
        """Once a guard has failed often, build the traces of its entry again with less hope."""
        guard.failures += 1
        if guard.failures == TOLERATED_FAILURES:
            self.tracer.hopes.lower(guard)
            self.native.waive(guard)
            for trace in [trace for trace in self.traces.values() if trace.routine.entry == guard.entry]:
                if self.inliner and trace.is_hot:
                    self._add(self.inliner.again(trace, self.memory))
                else:
                    self._add(Growth(self.tracer, guard.entry, trace.frame, self.memory).trace())
