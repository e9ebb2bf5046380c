"""Runs each stretch of a program on the fastest tier that has it: steps, Python traces or machine code."""

from time import perf_counter
from typing import Any, NamedTuple

from n2t_cpu_emulator.engine.hopes import FIRST_GUARD, Guard
from n2t_cpu_emulator.engine.instruction_set import InstructionSet
from n2t_cpu_emulator.engine.native_tier import NativeTier
from n2t_cpu_emulator.engine.path import KEY_WATCH, LOWEST_ADDRESSES
from n2t_cpu_emulator.engine.steps import Steps
from n2t_cpu_emulator.engine.tracer import Frame, Profile, Trace, Tracer, frame_in
from n2t_shared.codegen.ir import OUT_OF_FUEL, REASON
from n2t_shared.codegen.python_printer import Compiled, compile_python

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
        self.native = NativeTier()
        self.use(program)

    def use(self, program: InstructionSet[Any]) -> None:
        """Go on with another program, or one that has changed: nothing compiled so far holds."""
        self.program = program
        self.steps = Steps(self.program)
        self.profile = Profile()
        self.traces: dict[int, Trace] = {}
        self.functions: dict[int, Compiled] = {}  # the traces that run as Python
        self.tracer = Tracer(self.program, self.profile, self.traces)
        self.heat: dict[int, int] = {}
        self.jump_heats: dict[int, int] = {}  # by the jump's pc
        self.covered: set[int] = set()
        in_background, self.native = self.native.in_background, NativeTier()
        self.native.in_background = in_background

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
            self.profile.visits[pc] = self.profile.jumps[pc] = self.memory[LOWEST_ADDRESSES + pc] = 0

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
            if trace is None or end - self.time < trace.routine.reserve:
                if trace and not exactly and self.time > start:
                    return
                self._step_on(end - self.time, learn=trace is None and cycles >= LEAST_LEARNING_REQUEST)
            elif self.native.compiled.get(self.pc) is trace:
                self._returned(*self.native.run(self.pc, end - self.time), end, CROSSING_HEAT)
            else:
                self._run_python(trace, min(end, self.time + PYTHON_SLICE))
            at_once = self.tuning.native
            if not self.tracer.is_bold and self.native.has_run_long():
                self.rebuild_boldly()
                at_once = True
            if at_once is not False and self.native.update(self.memory, at_once=bool(at_once)):
                assert self.native.code
                self.memory = self.native.code.memory
                self.functions.clear()

    def rebuild_boldly(self) -> None:
        self.tracer.become_bold()
        for entry, trace in self.traces.items():
            self.covered |= self._trace(entry, trace.frame).covers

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
        traces, visits, jumps, covered = self.traces, self.profile.visits, self.profile.jumps, self.covered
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
            covers = self._trace(pc, frame_in(self.memory)).covers
            for cooled in covers.intersection(self.heat) - self.covered:
                del self.heat[cooled]
            self.covered |= covers

    def _trace(self, entry: int, frame: Frame | None) -> Trace:
        self.traces[entry] = trace = self.tracer.trace(entry, frame, self.memory)
        self.functions.pop(entry, None)
        self.native.offer(entry, trace)
        return trace

    def _guard_failed(self, guard: Guard) -> None:
        """Once a guard has failed often, build its trace again with less hope."""
        guard.failures += 1
        # Machine code may still hold an older trace of an entry that has since been forgotten.
        if guard.failures == TOLERATED_FAILURES and guard.entry in self.traces:
            self.tracer.hopes.lower(guard)
            self._trace(guard.entry, self.traces[guard.entry].frame)
