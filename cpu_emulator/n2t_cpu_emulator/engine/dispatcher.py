"""Runs each stretch of a program on the fastest tier that has it: steps, Python traces or machine code."""

import weakref
from time import perf_counter

from n2t_cpu_emulator.engine.frames import frame_in
from n2t_cpu_emulator.engine.hopes import FIRST_GUARD, Guard
from n2t_cpu_emulator.engine.machine import Machine, Trap
from n2t_cpu_emulator.engine.native_tier import NativeTier
from n2t_cpu_emulator.engine.profile import Sample
from n2t_cpu_emulator.engine.tracer import Growth, Trace, Tracer
from n2t_shared.codegen.ir import OUT_OF_FUEL, REASON
from n2t_shared.codegen.python_printer import Compiled, compile_python
from n2t_shared.light_typing import TYPE_CHECKING

if TYPE_CHECKING:
    from n2t_cpu_emulator.engine.inliner import Inliner

PYTHON_SLICE = 50_000  # cycles between looks at whether machine code is due
LEAST_LEARNING_REQUEST = 4  # cycles: a script that looks after every one could never run a trace
TOLERATED_FAILURES = 4  # of one guard

# The heat that an arrival adds. Loops come first, so that their traces start at their heads.
LOOP_HEAT, ARRIVAL_HEAT, COVERED_HEAT, CROSSING_HEAT = 16, 8, 1, 64

# A run's age is the seconds that it has spent in machine code.
FIRST_SAMPLING_AGE, SAMPLE_PAUSE = 0.4, 0.0015
STRETCH_LENGTH, STRETCH_COUNT = 300, 120  # of a sample
INLINING_PATIENCE = 8  # it is done again at so many times the age


class Dispatcher:
    def __init__(self, machine: Machine) -> None:
        self.machine: Machine = weakref.proxy(machine)  # a cycle would keep a batch's machine code alive
        self.traces: dict[int, Trace] = {}  # by label
        self.functions: dict[int, Compiled] = {}  # the traces that run as Python
        self.tracer = Tracer(machine.program, self.traces)
        self.native = NativeTier(machine.program.registers, self.traces)
        self.inliner: Inliner | None = None
        self.sample = Sample()
        self.sampling_age = FIRST_SAMPLING_AGE
        self.heat: dict[int, int] = {}
        self.jump_heats: dict[int, int] = {}  # by the jump's pc
        self.covered: set[int] = set()

    def forget(self, pcs: set[int]) -> None:
        for label in [label for label, trace in self.traces.items() if not trace.covers.isdisjoint(pcs)]:
            self.covered -= self.traces.pop(label).covers
            self.functions.pop(label, None)
        self.native.forget(pcs)
        self.tracer.forget(pcs)
        for pc in pcs:
            self.heat.pop(pc, None)
            self.jump_heats.pop(pc, None)

    def run(self, end: int, exactly: bool) -> None:
        machine, native, start = self.machine, self.native, self.machine.time
        while machine.time < end:
            trace = self.traces.get(machine.pc)
            is_near_end = False
            if native.run_seconds > self.sampling_age and not machine.in_background:
                self._add_to_sample(end)
            elif trace is None and end - start >= LEAST_LEARNING_REQUEST:
                self._learn(end)
            elif trace is None or end - machine.time < trace.routine.reserve:
                is_near_end = True
            elif machine.pc in native.entries:
                outcome, fuel = native.run(machine.pc, end - machine.time)
                self._returned(outcome, fuel, end, CROSSING_HEAT)
                is_near_end = outcome // REASON == OUT_OF_FUEL
            else:
                self._run_python(trace, min(end, machine.time + PYTHON_SLICE))
            self._compile_if_due()
            if is_near_end:
                if exactly or machine.time == start:
                    machine.step_until(end)
                return

    def _compile_if_due(self) -> None:
        machine, at_once = self.machine, self.machine.tuning.native
        if at_once is not False and self.native.update(machine.memory, bool(at_once), machine.in_background):
            assert self.native.code
            machine.memory = self.native.code.memory
            self.functions.clear()

    def _add_to_sample(self, end: int) -> None:
        self.sampling_age = self.native.run_seconds + SAMPLE_PAUSE
        self.sample.add_stretch(self.machine, min(end, self.machine.time + STRETCH_LENGTH))
        if self.sample.stretch_count == STRETCH_COUNT:
            self.inline()

    def inline(self) -> None:
        from n2t_cpu_emulator.engine.inliner import Inliner

        for label in [label for label in self.traces if label >= REASON]:
            del self.traces[label]
        self.inliner, self.sample = Inliner(self.tracer, self.sample), Sample()
        for trace in self.inliner.traces(self.traces, self.machine.memory):
            self.traces[trace.routine.label] = trace
            self.covered |= trace.covers
        self.functions.clear()
        self.native.join(self.machine.memory)
        self.sampling_age = INLINING_PATIENCE * max(self.native.run_seconds, self.native.whole_cost)

    def _run_python(self, trace: Trace, end: int) -> None:
        functions, memory = self.functions, self.machine.memory
        pc, fuel = self.machine.pc, end - self.machine.time
        if pc not in functions:
            functions[pc] = compile_python(trace.routine)
        began = perf_counter()
        while pc in functions:
            pc, fuel = functions[pc](memory, fuel)
        self.native.lost_seconds += perf_counter() - began
        self._returned(pc, fuel, end, ARRIVAL_HEAT)

    def _returned(self, outcome: int, fuel: int, end: int, heat: int) -> None:
        machine = self.machine
        reason, machine.pc = divmod(outcome, REASON)
        machine.time = end - fuel
        if not reason:
            self._warm(machine.pc, heat)
        elif reason != OUT_OF_FUEL:
            if reason >= FIRST_GUARD:
                self._guard_failed(self.tracer.hopes.guards[reason - FIRST_GUARD])
            if fuel:
                machine.step()

    def _learn(self, end: int) -> None:
        """Step until there is a trace to run, and note the way."""
        machine, traces, covered, profile = self.machine, self.traces, self.covered, self.tracer.profile
        steps, memory, pc, fuel = machine.steps, machine.memory, machine.pc, end - machine.time
        visits, jumps, heats = profile.visits, profile.jumps, self.jump_heats
        began, hot, is_hot = perf_counter(), machine.tuning.hot * ARRIVAL_HEAT, False
        while fuel and pc not in traces and not is_hot:
            function, operand = steps[pc]
            following, fuel = function(memory, fuel, pc, operand)
            visits[pc] += 1
            if following != pc + 1:
                if following >= REASON:
                    machine.pc, machine.time = pc, end - fuel
                    raise Trap(following // REASON)
                jumps[pc] += 1
                if pc not in heats:
                    heats[pc] = self._heat_of_jump(pc, following)
                if heats[pc]:
                    heat = self.heat.get(following, 0) + (COVERED_HEAT if following in covered else heats[pc])
                    self.heat[following], is_hot = heat, heat >= hot
            pc = following
        machine.pc, machine.time = pc, end - fuel
        self.native.lost_seconds += perf_counter() - began
        if is_hot:
            self._warm(pc, 0)

    def _heat_of_jump(self, pc: int, target: int) -> int:
        if self.tracer.program.successors(pc) is None:
            return ARRIVAL_HEAT
        if self.tracer.is_stub(target):
            return 0  # it is better compiled as a part of what jumps to it
        return LOOP_HEAT if target <= pc else ARRIVAL_HEAT

    def _warm(self, pc: int, heat: int) -> None:
        self.heat[pc] = heat = self.heat.get(pc, 0) + heat
        if heat >= self.machine.tuning.hot * ARRIVAL_HEAT and pc not in self.traces:
            memory = self.machine.memory
            self._add(trace := Growth(self.tracer, pc, frame_in(memory), memory).trace())
            for cooled in trace.covers.intersection(self.heat) - self.covered:
                del self.heat[cooled]
            self.covered |= trace.covers

    def _add(self, trace: Trace) -> None:
        self.traces[trace.routine.label] = trace
        self.functions.pop(trace.routine.label, None)
        self.native.offer(trace)

    def _guard_failed(self, guard: Guard) -> None:
        """Once a guard has failed often, build the traces of its entry again with less hope."""
        guard.failures += 1
        if guard.failures != TOLERATED_FAILURES:
            return
        self.tracer.hopes.lower(guard)
        self.native.waive(guard)
        memory = self.machine.memory
        for trace in [trace for trace in self.traces.values() if trace.routine.entry == guard.entry]:
            if self.inliner and trace.is_hot:
                self._add(self.inliner.again(trace, memory))
            else:
                self._add(Growth(self.tracer, guard.entry, trace.frame, memory).trace())
