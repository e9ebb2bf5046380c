"""Decides when traces are worth turning into machine code, and keeps that code."""

from time import perf_counter
from typing import TYPE_CHECKING

from n2t_cpu_emulator.engine.path import CARRIED
from n2t_cpu_emulator.engine.tracer import Trace

if TYPE_CHECKING:
    from concurrent.futures import Future

    from wasmtime import Module

    from n2t_shared.codegen.native import NativeCode

# Estimates, in seconds. Code is compiled once as much time has been lost without it as compiling will take.
LOADING_COST = 0.03
MODULE_COST = 0.003
STATEMENT_COST = 20e-6
CROSSING_COST = 20e-6
RELINK_PATIENCE = 3  # modules are joined into one after running for so many times the cost of that
REBUILD_PATIENCE = 8


class NativeTier:
    def __init__(self) -> None:
        self.code: NativeCode | None = None
        self.compiled: dict[int, Trace] = {}
        self.traces: dict[int, Trace] = {}
        self.in_background = False
        self.lost_seconds = 0.0  # spent outside machine code since the last module
        self.apart_seconds = 0.0  # spent in machine code that is in several modules
        self.run_seconds = self.compile_seconds = 0.0
        self.module_count = 0
        self._job: tuple[Future[Module], dict[int, Trace], bool] | None = None
        self._weigh()

    def offer(self, entry: int, trace: Trace) -> None:
        self.traces[entry] = trace
        self._weigh()

    def forget(self, pcs: set[int]) -> None:
        """Routines jump straight into each other, so one that is out of date takes all the code with it."""
        if self._job and _reach(self._job[1], pcs):
            self._job = None
        if _reach(self.compiled, pcs):
            self.code, self.compiled, self._job, self.apart_seconds = None, {}, None, 0.0
        self.traces = {at: trace for at, trace in self.traces.items() if trace.covers.isdisjoint(pcs)}
        self._weigh()

    def _weigh(self) -> None:
        self.waiting = {at: trace for at, trace in self.traces.items() if self.compiled.get(at) is not trace}
        self.whole_cost = _cost(self.traces) + (0 if self.code else LOADING_COST)
        # Code is linked directly to the other code of its module, so none can be replaced alone.
        self.must_be_whole = not self.code or not self.waiting.keys().isdisjoint(self.compiled)
        self.next_cost = self.whole_cost if self.must_be_whole else _cost(self.waiting)

    def update(self, memory: memoryview, at_once: bool) -> bool:
        """Compile if that is due. True if there is new code, which may have a new memory."""
        if self._job:
            job, chosen, whole = self._job
            if not job.done():
                return False
            self._job = None
            return self._install(job.result(), chosen, whole, memory)
        should_join = self.apart_seconds > RELINK_PATIENCE * self.whole_cost
        if not should_join and not (self.waiting and (at_once or self.lost_seconds > self.next_cost)):
            return False
        whole = should_join or self.must_be_whole
        chosen = dict(self.traces if whole else self.waiting)
        if not self.in_background:
            return self._install(self._compile(chosen, whole, len(memory)), chosen, whole, memory)
        from concurrent.futures import ThreadPoolExecutor

        pool = ThreadPoolExecutor(1)
        self._job = pool.submit(self._compile, chosen, whole, len(memory)), chosen, whole
        pool.shutdown(wait=False)
        return False

    def _compile(self, traces: dict[int, Trace], whole: bool, cell_count: int) -> "Module":
        began = perf_counter()
        from n2t_shared.codegen.native import compile_module

        module = compile_module([trace.routine for trace in traces.values()], cell_count, whole, CARRIED)
        self.compile_seconds += perf_counter() - began
        return module

    def _install(self, module: "Module", traces: dict[int, Trace], whole: bool, memory: memoryview) -> bool:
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

    def has_run_long(self) -> bool:
        """Whether building every trace again would be a small part of the run, and not be seen."""
        return self.run_seconds > max(1, REBUILD_PATIENCE * self.whole_cost) and not self.in_background


def _reach(traces: dict[int, Trace], pcs: set[int]) -> bool:
    return not all(trace.covers.isdisjoint(pcs) for trace in traces.values())


def _cost(traces: dict[int, Trace]) -> float:
    return MODULE_COST + STATEMENT_COST * sum(trace.size for trace in traces.values())
