"""Decides when traces are worth turning into machine code, and keeps that code."""

from time import perf_counter

from n2t_cpu_emulator.engine.hopes import Guard
from n2t_cpu_emulator.engine.tracer import Trace
from n2t_shared.codegen.ir import Routine
from n2t_shared.light_typing import TYPE_CHECKING

if TYPE_CHECKING:
    from concurrent.futures import Future

    from wasmtime import Module

    from n2t_shared.codegen.native import NativeCode

# Estimates, in seconds. Code is compiled once as much time has been lost without it as compiling will take.
LOADING_COST = 0.03
MODULE_COST = 0.003
STATEMENT_COST = 20e-6
CROSSING_COST = 20e-6
JOIN_PATIENCE = 2  # modules are first joined into one after running for so many times the cost of that
MOST_MODULES = 1000  # wasmtime allows ten times as many
LARGEST_GROUP = 22_000  # statements

Traces = dict[int, Trace]  # by label


class NativeTier:
    def __init__(self, registers: frozenset[int], traces: Traces) -> None:
        self.registers = registers
        self.traces = traces
        self.lost_seconds = 0.0  # spent outside machine code since the last module
        self.run_seconds = self.compile_seconds = 0.0
        self.join_patience = JOIN_PATIENCE
        self.waivers: list[Guard] = []
        self.job: tuple[Traces, Future[NativeCode | Module]] | None = None
        self._begin_with(None)
        self._weigh()

    def _begin_with(self, code: "NativeCode | None") -> None:
        self.code = code
        self.compiled: Traces = {}
        self.covers: set[int] = set()  # with those of replaced traces, which older code still leads to
        self.module_count = 0
        self.apart_seconds = 0.0  # spent in machine code that is in several modules

    def _weigh(self) -> None:
        self.waiting = {at: trace for at, trace in self.traces.items() if self.compiled.get(at) is not trace}
        self.entries = self.traces.keys() - self.waiting.keys()  # where machine code is up to date
        self.whole_cost = _cost(self.traces)
        self.waiting_cost = _cost(self.waiting) + (0 if self.code else LOADING_COST)

    def offer(self, trace: Trace) -> None:
        label = trace.routine.label
        self.entries.discard(label)
        self.waiting[label] = trace
        self.waiting_cost += STATEMENT_COST * trace.size

    def waive(self, guard: Guard) -> None:
        """Once its entry's new trace is in place, code that fails this guard need not return."""
        self.waivers.append(guard)

    def forget(self, pcs: set[int]) -> None:
        """Routines jump straight into each other, so one that is out of date takes all the code with it."""
        if self.job and not all(trace.covers.isdisjoint(pcs) for trace in self.job[0].values()):
            self.job = None
        if not self.covers.isdisjoint(pcs):
            self.job = None
            self._begin_with(None)
        self._weigh()

    def join(self, memory: memoryview) -> None:
        """Compile all the traces as one module. The present code runs on meanwhile."""
        self._start(dict(self.traces), None, len(memory))

    def update(self, memory: memoryview, at_once: bool, in_background: bool) -> bool:
        """Compile if that is due. True if there is new code, which may have a new memory."""
        if self.job:
            traces, result = self.job
            if not at_once and not result.done():
                return False
            self.job = None
            self._install(traces, result.result(), memory)
            return True
        if self.apart_seconds > self.join_patience * self.whole_cost or self.module_count >= MOST_MODULES:
            self.join_patience *= 2
            self.join(memory)
        elif self.waiting and (at_once or self.lost_seconds > self.waiting_cost):
            traces = dict(self.waiting)
            if not in_background:
                self._install(traces, self._compile(traces, self.code, len(memory)), memory)
                return True
            self._start(traces, self.code, len(memory))
        return False

    def _start(self, traces: Traces, code: "NativeCode | None", cell_count: int) -> None:
        from concurrent.futures import Future
        from threading import Thread

        result: Future[NativeCode | Module] = Future()

        def work() -> None:
            try:
                result.set_result(self._compile(traces, code, cell_count))
            except Exception as error:
                result.set_exception(error)

        self.job = traces, result
        Thread(target=work, daemon=True).start()  # a pool's thread would hold up the exit

    def _compile(self, traces: Traces, code: "NativeCode | None", cell_count: int) -> "NativeCode | Module":
        """A module to add to some code, or new code."""
        began = perf_counter()
        from n2t_shared.codegen.native import NativeCode

        groups = _groups(traces)
        made = code.compile(groups) if code else NativeCode(groups, cell_count, self.registers)
        self.compile_seconds += perf_counter() - began
        return made

    def _install(self, traces: Traces, made: "NativeCode | Module", memory: memoryview) -> None:
        from n2t_shared.codegen.native import NativeCode

        if isinstance(made, NativeCode):
            made.memory[:] = memory
            self._begin_with(made)
        elif self.code:
            self.code.add(made)
        assert self.code
        self.compiled |= traces
        self.covers.update(*(trace.covers for trace in traces.values()))
        self.module_count += 1
        self.lost_seconds = 0.0
        self._weigh()
        for guard in self.waivers:
            if guard.entry in self.entries:
                self.code.waive(guard.reason)

    def run(self, pc: int, fuel: int) -> tuple[int, int]:
        assert self.code
        began = perf_counter()
        result = self.code.run(pc, fuel)
        self.lost_seconds += CROSSING_COST
        seconds = perf_counter() - began
        self.run_seconds += seconds
        self.apart_seconds += seconds if self.module_count > 1 else 0
        return result


def _groups(traces: Traces) -> list[list[Routine]]:
    """A jump between groups is slow, but a huge group takes too much time and memory to compile."""
    groups: list[list[Routine]] = []
    room = 0
    for trace in sorted(traces.values(), key=lambda trace: (not trace.is_hot, trace.routine.entry)):
        if room <= 0:
            groups.append([])
            room = LARGEST_GROUP
        groups[-1].append(trace.routine)
        room -= trace.size
    return groups


def _cost(traces: Traces) -> float:
    return MODULE_COST + STATEMENT_COST * sum(trace.size for trace in traces.values())
