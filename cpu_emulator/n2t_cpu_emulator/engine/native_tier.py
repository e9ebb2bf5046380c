"""Decides when traces are worth turning into machine code, and keeps that code."""

from time import perf_counter
from typing import TYPE_CHECKING

from n2t_cpu_emulator.engine.tracer import Trace
from n2t_shared.codegen.ir import Routine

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
INLINING_PATIENCE = 8  # likewise for inlining, which is also done again at so many times the age
LEAST_INLINING_AGE = 0.4
LARGEST_GROUP = 22_000  # statements

Traces = dict[int, Trace]  # by label


class NativeTier:
    def __init__(self, registers: frozenset[int], traces: Traces) -> None:
        self.registers = registers
        self.traces = traces
        self.code: NativeCode | None = None
        self.compiled: Traces = {}
        self.entries: set[int] = set()  # where no trace waits to take the place of machine code
        self.lost_seconds = 0.0  # spent outside machine code since the last module
        self.apart_seconds = 0.0  # spent in machine code that is in several modules
        self.run_seconds = self.compile_seconds = 0.0
        self.next_sample = LEAST_INLINING_AGE  # in run_seconds
        self.module_count = 0
        self.join_patience = JOIN_PATIENCE
        self._job: tuple[Future[Module], Traces, bool] | None = None
        self._weigh()

    def offer(self, trace: Trace) -> None:
        label = trace.routine.label
        self.entries.discard(label)
        self.waiting[label] = trace
        self.waiting_cost += STATEMENT_COST * trace.size
        if label not in self.traces:
            self.whole_cost += STATEMENT_COST * trace.size
        # Code jumps straight to the other code of its module, so none can be replaced alone.
        self.must_be_whole |= label in self.compiled

    def forget(self, pcs: set[int]) -> None:
        """A routine that is out of date takes all the code with it."""
        if self._job and _reach(self._job[1], pcs):
            self._job = None
        if _reach(self.compiled, pcs):
            self.code, self.compiled, self._job, self.apart_seconds = None, {}, None, 0.0
        self._weigh()

    def _weigh(self) -> None:
        self.waiting = {at: trace for at, trace in self.traces.items() if self.compiled.get(at) is not trace}
        self.entries = self.traces.keys() - self.waiting.keys()
        self.whole_cost = _cost(self.traces) + (0 if self.code else LOADING_COST)
        self.waiting_cost = _cost(self.waiting)
        self.must_be_whole = not self.code or not self.waiting.keys().isdisjoint(self.compiled)

    def improve(self, cell_count: int) -> None:
        """There are better traces. The present code runs on while they are compiled."""
        self.next_sample = INLINING_PATIENCE * max(self.run_seconds, self.whole_cost)
        self._start_job(dict(self.traces), True, cell_count)

    def update(self, memory: memoryview, at_once: bool, in_background: bool) -> bool:
        """Compile if that is due. True if there is new code, which may have a new memory."""
        if self._job:
            job, chosen, whole = self._job
            if not job.done() and not at_once:
                return False
            self._job = None
            return self._install(job.result(), chosen, whole, memory)
        if self.apart_seconds > self.join_patience * self.whole_cost:
            self.join_patience *= 2
            self._start_job(dict(self.traces), True, len(memory))
            return False
        whole = self.must_be_whole
        cost = self.whole_cost if whole else self.waiting_cost
        if not self.waiting or not (at_once or self.lost_seconds > cost):
            return False
        chosen = dict(self.traces if whole else self.waiting)
        if not in_background:
            return self._install(self._compile(chosen, whole, len(memory)), chosen, whole, memory)
        self._start_job(chosen, whole, len(memory))
        return False

    def _start_job(self, traces: Traces, whole: bool, cell_count: int) -> None:
        from concurrent.futures import ThreadPoolExecutor

        pool = ThreadPoolExecutor(1)
        self._job = pool.submit(self._compile, traces, whole, cell_count), traces, whole
        pool.shutdown(wait=False)

    def _compile(self, traces: Traces, whole: bool, cell_count: int) -> "Module":
        began = perf_counter()
        from n2t_shared.codegen.native import compile_module

        module = compile_module(_groups(traces), cell_count, whole, self.registers)
        self.compile_seconds += perf_counter() - began
        return module

    def _install(self, module: "Module", traces: Traces, whole: bool, memory: memoryview) -> bool:
        from n2t_shared.codegen.native import NativeCode

        if self.code and not whole:
            self.code.add(module)
            self.compiled |= traces
            self.module_count += 1
        else:
            self.code, self.compiled = NativeCode(module, memory), traces
            self.module_count, self.apart_seconds = 1, 0.0
        self.lost_seconds = 0.0
        self._weigh()
        return True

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


def _reach(traces: Traces, pcs: set[int]) -> bool:
    return not all(trace.covers.isdisjoint(pcs) for trace in traces.values())


def _cost(traces: Traces) -> float:
    return MODULE_COST + STATEMENT_COST * sum(trace.size for trace in traces.values())
