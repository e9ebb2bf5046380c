"""Runs a program as machine code, which returns here to have new code decoded, and hot code traced."""

import weakref
from typing import TYPE_CHECKING

from n2t_cpu_emulator.engine.frames import frame_in
from n2t_cpu_emulator.engine.hopes import FIRST_GUARD, Guard
from n2t_cpu_emulator.engine.interpreter import Interpreter
from n2t_cpu_emulator.engine.machine import Machine, Trap
from n2t_cpu_emulator.engine.path import HOT, UNDECODED
from n2t_cpu_emulator.engine.profile import Sample
from n2t_cpu_emulator.engine.trace_compiler import TraceCompiler
from n2t_cpu_emulator.engine.tracer import Growth, Trace, Tracer
from n2t_shared.codegen.ir import OUT_OF_FUEL, REASON

if TYPE_CHECKING:
    from n2t_cpu_emulator.engine.inliner import Inliner

FAILURES_PER_HEAT = 1 / 32  # a guard is given up long before what follows it can get hot

# A run's age is the seconds that it has spent in machine code.
FIRST_SAMPLING_AGE, SAMPLE_PAUSE = 0.4, 0.0015
STRETCH_LENGTH, STRETCH_COUNT = 300, 120  # of a sample
INLINING_PATIENCE = 8  # it waits for so many times the cost of compiling, and the age when it was last done


class NativeTier:
    def __init__(self, machine: Machine) -> None:
        self.machine: Machine = weakref.proxy(machine)  # a cycle would keep a batch's machine code alive
        hot = machine.tuning.hot
        self.interpreter = Interpreter(machine.program, hot, 2 + int(hot * FAILURES_PER_HEAT))
        self.interpreter.memory[:] = machine.memory
        machine.memory = self.interpreter.memory
        self.interpreter.decode(machine.steps)
        self.traces: dict[int, Trace] = {}  # by label
        self.tracer = Tracer(machine.program, self.traces, self.interpreter.profile)
        self.compiler = TraceCompiler(self.interpreter, self.traces)
        self.inliner: Inliner | None = None
        self.sample = Sample()
        self.sampling_age = FIRST_SAMPLING_AGE

    def forget(self, pcs: set[int]) -> None:
        for label in [label for label, trace in self.traces.items() if not trace.covers.isdisjoint(pcs)]:
            del self.traces[label]
        self.interpreter.forget(pcs)
        self.compiler.forget(pcs)
        self.tracer.forget(pcs)

    def run(self, end: int) -> None:
        """Up to a time, unless there is no room for more code."""
        machine, compiler = self.machine, self.compiler
        # Only here: wherever else machine code returns, that is likely to be a cold place.
        if compiler.run_seconds > self.sampling_age and not machine.is_watched:
            self._add_to_sample(end)
        while machine.time < end and not compiler.code.is_full:
            outcome, fuel = compiler.run(machine.pc, end - machine.time)
            reason, machine.pc = divmod(outcome, REASON)
            machine.time = end - fuel
            if reason == HOT:
                self._trace(machine.pc)
            elif reason == UNDECODED:
                self.interpreter.decode([machine.pc])
            elif reason >= FIRST_GUARD:
                self._give_up(self.tracer.hopes.guards[reason - FIRST_GUARD])
            elif reason != OUT_OF_FUEL:
                raise Trap(reason)
            compiler.update(machine.tuning.at_once)

    def _add_to_sample(self, end: int) -> None:
        self.sampling_age = self.compiler.run_seconds + SAMPLE_PAUSE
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
        self.compiler.join()
        self.sampling_age = INLINING_PATIENCE * max(self.compiler.run_seconds, self.compiler.whole_cost)

    def _trace(self, pc: int) -> None:
        self.interpreter.heats[pc] = 0
        if not self.compiler.will_cover(pc):
            memory = self.machine.memory
            self._add(Growth(self.tracer, pc, frame_in(memory), memory).trace())
            if not self.sample.stretch_count:
                self.sampling_age = max(self.sampling_age, INLINING_PATIENCE * self.compiler.whole_cost)

    def _add(self, trace: Trace) -> None:
        self.traces[trace.routine.label] = trace
        self.compiler.offer(trace)

    def _give_up(self, guard: Guard) -> None:
        """Build the traces of a guard's entry again, with less hope."""
        self.tracer.hopes.lower(guard)
        self.compiler.waive(guard)
        memory = self.machine.memory
        for trace in [trace for trace in self.traces.values() if trace.routine.entry == guard.entry]:
            if self.inliner and trace.routine.is_hot:
                self._add(self.inliner.again(trace, memory))
            else:
                self._add(Growth(self.tracer, guard.entry, trace.frame, memory).trace())
