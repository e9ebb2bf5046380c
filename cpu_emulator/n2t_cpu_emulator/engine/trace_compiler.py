"""Decides when traces are compiled, and when their modules are joined into one."""

from threading import Thread
from time import perf_counter

from n2t_cpu_emulator.engine.hopes import Guard
from n2t_cpu_emulator.engine.interpreter import Interpreter
from n2t_cpu_emulator.engine.tracer import Trace
from n2t_shared.codegen.ir import Routine
from n2t_shared.codegen.native import Module, NativeCode

MODULE_COST, STATEMENT_COST = 0.003, 20e-6  # estimates, in seconds
# Each of these is done after running for so many times what it will cost.
MODULE_PATIENCE = 0.25  # meanwhile more traces may come, to share the module
JOIN_PATIENCE = 2
LARGEST_GROUP = 22_000  # statements

type Traces = dict[int, Trace]  # by label


class Job(Thread):
    """Compiles one module, while the program runs on."""

    result: Module | Exception

    def __init__(self, code: NativeCode, traces: Traces, is_whole: bool) -> None:
        super().__init__(daemon=True)  # so as not to hold up the exit, which a pool's thread would
        self.code = code
        self.traces = traces.copy()
        self.is_whole = is_whole
        self.seconds = 0.0

    def run(self) -> None:
        began = perf_counter()
        try:
            self.result = self.code.compile(_groups(self.traces))
        except Exception as error:
            self.result = error
        self.seconds = perf_counter() - began


class TraceCompiler:
    def __init__(self, interpreter: Interpreter, traces: Traces) -> None:
        self.interpreter = interpreter
        self.code = interpreter.code
        self.traces = traces
        self.waited_seconds = self.run_seconds = self.compile_seconds = 0.0
        self.join_patience = JOIN_PATIENCE
        self.waivers: list[Guard] = []
        self.job: Job | None = None
        self._begin()
        self._weigh()

    def _begin(self) -> None:
        self.code.forget_routines()
        self.compiled: Traces = {}
        self.covers: set[int] = set()  # with those of replaced traces, which older code still leads to
        self.module_count = 0
        self.apart_seconds = 0.0  # spent in machine code that is in several modules

    def _weigh(self) -> None:
        self.waiting = {at: trace for at, trace in self.traces.items() if self.compiled.get(at) is not trace}
        self.whole_cost = _cost(self.traces)

    def offer(self, trace: Trace) -> None:
        self.waiting[trace.routine.label] = trace

    def will_cover(self, pc: int) -> bool:
        return any(pc in trace.covers for trace in self.waiting.values())

    def waive(self, guard: Guard) -> None:
        """Once its entry's new trace is in place, code that fails this guard can go on with that."""
        self.waivers.append(guard)

    def forget(self, pcs: set[int]) -> None:
        """Routines jump straight into each other, so one that is out of date takes all the code with it."""
        if self.job and not all(trace.covers.isdisjoint(pcs) for trace in self.job.traces.values()):
            self.job = None
        if not self.covers.isdisjoint(pcs):
            self._begin()
        self._weigh()

    def join(self) -> None:
        """Compile all the traces as one module."""
        self._weigh()
        self._start(self.traces, is_whole=True)

    def update(self, at_once: bool) -> None:
        """Start to compile if that is due, and take in what has been compiled."""
        if not self.job and self.apart_seconds > self.join_patience * self.whole_cost:
            self.join_patience *= 2
            self.join()
        if not self.job and self.waiting and (at_once or self._has_waited()):
            self._start(self.waiting, is_whole=False)
        if self.job:
            self.job.join(None if at_once else 0)
            if not self.job.is_alive():
                self._install(self.job)

    def _has_waited(self) -> bool:
        return self.waited_seconds > MODULE_PATIENCE * _cost(self.waiting)

    def _start(self, traces: Traces, is_whole: bool) -> None:
        self.job = Job(self.code, traces, is_whole)
        try:
            self.job.start()
        except RuntimeError:  # there is no room for its stack
            raise MemoryError from None

    def _install(self, job: Job) -> None:
        self.job, traces = None, job.traces
        if isinstance(job.result, Exception):
            raise job.result
        if job.is_whole:
            self._begin()
        self.code.add(job.result)
        self.compile_seconds += job.seconds
        self.compiled |= traces
        covers = set().union(*(trace.covers for trace in traces.values()))
        for pc in covers - self.covers:
            self.interpreter.heats[pc] = 0
        self.covers |= covers
        self.module_count += 1
        self.waited_seconds = 0.0
        self._weigh()
        # Any sooner, and a guard could send its own trace round for ever.
        for guard in [g for g in self.waivers if self.compiled.get(g.entry) is self.traces.get(g.entry)]:
            self.waivers.remove(guard)
            self.interpreter.waive(guard.reason)

    def run(self, pc: int, fuel: int) -> tuple[int, int]:
        began = perf_counter()
        result = self.code.run(pc, fuel)
        seconds = perf_counter() - began
        self.run_seconds += seconds
        self.waited_seconds += seconds if self.waiting else 0
        self.apart_seconds += seconds if self.module_count > 1 else 0
        return result


def _groups(traces: Traces) -> list[list[Routine]]:
    """A jump between groups is slow, but a huge group takes too much time and memory to compile."""
    groups: list[list[Routine]] = []
    room = 0
    for trace in sorted(traces.values(), key=lambda trace: (not trace.routine.is_hot, trace.routine.entry)):
        if room <= 0:
            groups.append([])
            room = LARGEST_GROUP
        groups[-1].append(trace.routine)
        room -= trace.size
    return groups


def _cost(traces: Traces) -> float:
    return MODULE_COST + STATEMENT_COST * sum(trace.size for trace in traces.values())
