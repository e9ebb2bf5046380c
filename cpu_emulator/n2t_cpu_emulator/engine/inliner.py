"""Traces the hot code of a long run again, with its calls inlined.

A path remembers where its calls will return to. If it ends inside one, at a loop say, it goes on in a copy
of the code there that is made for those calls. Each return is still checked, so a wrong guess is safe.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from heapq import heapify, heappop, heappush

from n2t_cpu_emulator.engine.frames import Frame, out_of_usual_range
from n2t_cpu_emulator.engine.hopes import HopefulPath
from n2t_cpu_emulator.engine.profile import Sample
from n2t_cpu_emulator.engine.tracer import Growth, Trace, Tracer
from n2t_shared.codegen.arithmetic import constant
from n2t_shared.codegen.ir import Goto, Value
from n2t_shared.codegen.loops import Graph, heads, nested, reachable

DEEPEST_CALLS = 4
UNROLLED_CYCLES = 64
MOST_GUESSES = 4  # at where a return leads
LEAST_LIKELIHOOD = 0.25  # of a path that copies code which has a trace
LEAST_BUDGET, MOST_BUDGET = 6_000, 20_000  # statements

type Calls = tuple[int, ...]  # where they return to, the innermost last


class Inliner:
    def __init__(self, tracer: Tracer, sample: Sample) -> None:
        self.tracer = tracer
        self.sample = sample
        successors = tracer.program.successors
        self.returns = {pc: seen for pc, seen in sample.targets.items() if successors(pc) is None}
        self.return_sites = set().union(*self.returns.values())
        flow = self._flow_within_functions()
        self.loop_heads = set(heads(nested(flow)))
        self.recursive_sites = {pc: self._recursive_sites(pc, flow) for pc in self.returns}
        self.contexts: dict[Calls, int] = {(): 0}

    def _flow_within_functions(self) -> Graph:
        """Here a call leads straight to its return site, so recursion is no loop."""
        program, hot = self.tracer.program, set(self.sample.visits)
        graph = {pc: hot.intersection(program.successors(pc) or ()) for pc in hot}
        for site in self.return_sites & hot:
            if site - 1 in hot and site - 1 not in self.returns:
                graph[site - 1] = {site}
        return graph

    def _recursive_sites(self, pc: int, flow: Graph) -> list[int]:
        """Where a return leads back into its own function, if there are few; the most visited first."""
        seen = self.returns[pc] if len(self.returns[pc]) <= MOST_GUESSES else set()
        sites = [site for site in seen if pc in reachable(flow, site)]
        return sorted(sites, key=self.sample.visits.__getitem__, reverse=True)

    def traces(self, old: Mapping[int, Trace], memory: memoryview) -> Iterator[Trace]:
        """The most visited first, until there is enough code."""
        visits = self.sample.visits
        frames: dict[tuple[int, Calls], Frame | None] = {
            (pc, ()): old[pc].frame for pc in old if pc in visits
        }
        waiting = [(-float(visits[pc]), pc, calls) for pc, calls in frames]
        heapify(waiting)
        copies: Counter[int] = Counter()
        budget = min(MOST_BUDGET, max(LEAST_BUDGET, 3 * sum(old[pc].size for pc, _ in frames)))
        while waiting:
            _, entry, calls = heappop(waiting)
            frame = old[entry].frame if entry in old else frames[entry, calls]
            if entry not in old and (calls or budget <= 0):
                yield Growth(self.tracer, entry, frame, memory).trace()
            if budget <= 0:
                continue
            growth = _InlinedGrowth(self, entry, calls, frame, memory)
            trace = growth.trace()
            budget -= trace.size
            yield trace
            for (pc, calls), frame in growth.sequels.items():
                if (pc, calls) not in frames:
                    frames[pc, calls] = frame
                    copies[pc] += 1
                    heappush(waiting, (-visits[pc] / copies[pc], pc, calls))

    def again(self, trace: Trace, memory: memoryview) -> Trace:
        calls = list(self.contexts)[trace.routine.context]
        return _InlinedGrowth(self, trace.routine.entry, calls, trace.frame, memory).trace()

    def context_of(self, calls: Calls) -> int:
        return self.contexts.setdefault(calls, len(self.contexts))


class _InlinedGrowth(Growth):
    most_store_copies = 4

    def __init__(
        self, inliner: Inliner, entry: int, calls: Calls, frame: Frame | None, memory: memoryview
    ) -> None:
        super().__init__(inliner.tracer, entry, frame, memory)
        self.inliner = inliner
        self.sample = inliner.sample
        self.calls = self.root.calls = calls
        self.room *= 2
        self.sequels: dict[tuple[int, Calls], Frame | None] = {}  # the hot code that it leads to

    def trace(self) -> Trace:
        trace = super().trace()
        context = self.inliner.context_of(self.calls)
        return trace._replace(routine=trace.routine._replace(context=context, is_hot=True))

    def chance_of_jump(self, pc: int) -> float:
        return self.sample.chance_of_jump(pc) if pc in self.sample.visits else super().chance_of_jump(pc)

    def jump(self, path: HopefulPath, pc: int, target: Value) -> Value:
        calls, seen = path.calls, self.inliner.returns.get(pc)
        if seen is None:
            if pc + 1 in self.inliner.return_sites:
                path.calls = (pc + 1,) if pc + 1 in calls else (*calls, pc + 1)[-DEEPEST_CALLS:]
            return target
        expected = [site for site in calls if site in seen] or (list(seen) if len(seen) == 1 else [])
        if target[0] and expected:
            is_elsewhere = path.compare("ne", target, constant(expected[-1]))
            if is_elsewhere[0]:
                path.leave_if(is_elsewhere, Goto(target, path.cost))
                target = constant(expected[-1])
        elif target[0]:
            for site in self.inliner.recursive_sites[pc]:
                if (is_there := path.compare("eq", target, constant(site)))[0]:
                    path.leave_if(is_there, Goto(constant(site), path.cost))
        if not target[0] and target[1] in calls:
            path.calls = calls[: calls.index(target[1])]
        return target

    def is_own_entry(self, path: HopefulPath, pc: int) -> bool:
        return pc == self.entry and path.calls == self.calls and not self._unrolls(path, pc)

    def _unrolls(self, path: HopefulPath, pc: int) -> bool:
        """A short loop goes round a few times for each test of the fuel."""
        is_short = self.room > self.program.trace_length and 0 < path.cost < UNROLLED_CYCLES
        return pc == self.entry and is_short and path.likelihood > LEAST_LIKELIHOOD

    def takes_in(self, path: HopefulPath, pc: int, returns: bool) -> bool:
        if self._unrolls(path, pc):
            return True
        if pc not in self.sample.visits:
            return super().takes_in(path, pc, returns)
        if pc in self.inliner.loop_heads:
            return False
        if self.room > 0 and path.likelihood > LEAST_LIKELIHOOD:
            return True
        return pc not in self.tracer.entries and (returns or self.room > 0)

    def goto(self, path: HopefulPath, pc: int, frame: Frame | None) -> Goto:
        goto = super().goto(path, pc, frame)._replace(context=self.inliner.context_of(path.calls))
        if pc not in self.sample.visits:
            return goto
        self.sequels[pc, path.calls] = frame
        if frame and (is_unusual := out_of_usual_range(path, frame))[0]:  # one check, in place of three
            path.leave_if(is_unusual, goto)
            return goto._replace(ensures=frame)
        return goto
