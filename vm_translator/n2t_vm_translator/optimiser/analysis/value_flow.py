"""Carries sets of values through a procedure's branches and round its loops. The caller runs each block."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from n2t_shared.hack import HEAP
from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import LARGEST, SMALLEST, is_boolean, terms_of
from n2t_vm_translator.optimiser.analysis.flow import flow_of
from n2t_vm_translator.optimiser.analysis.intervals import ANY, Range
from n2t_vm_translator.optimiser.analysis.liveness import liveness_of
from n2t_vm_translator.optimiser.analysis.values import UNKNOWN, Values, assuming, hull, is_bounded, merged
from n2t_vm_translator.optimiser.ir import Op, UnaryOp

MOST_GROWTH = 3  # times that a loop's head takes in new values of a variable, before that is unknown
DEEPEST = 8  # loops in a nest that are gone round; each makes all those inside it be gone round again

type State = dict[str, Values]


class _Changes(NamedTuple):
    """What a loop does to the variables that one pass hands to the next."""

    carried: list[str]
    counters: set[str]  # only ever added to
    built_up: set[str]  # made from their own earlier values
    callees: set[str]
    is_deep: bool


class ValueFlow:
    def __init__(
        self, procedure: ir.Procedure, arguments: State, shared: State, written: dict[str, set[str]]
    ) -> None:
        """A global that a state lacks has its `shared` values. `written` has those that each callee sets."""
        self.flow = flow_of(procedure)
        self.entering: dict[int, State] = {}  # only for the blocks that can run
        self._arguments = arguments
        self._shared = shared
        self._written = written
        self._loops = procedure.analysed(_loop_changes)
        self._results = procedure.analysed(_results)
        self._edges: dict[tuple[int, int], State] = {}
        self._later: defaultdict[int, State] = defaultdict(dict)  # by loop head: values after the first pass
        self._growth: Counter[tuple[int, str]] = Counter()

    def value(self, state: State, name: str) -> Values:
        return state.get(name) or self._shared.get(name, UNKNOWN)

    def blocks(self) -> Iterator[tuple[int, State]]:
        """Each block that is to be run, perhaps again. If its end is reached, call `leave`."""
        order = self.flow.loops_first
        position = {label: index for index, label in enumerate(order)}
        waiting, queued = [0], {ir.ENTRY}
        while waiting:
            label = order[heappop(waiting)]
            queued.remove(label)
            state = self._arriving(label)
            if state == self.entering.get(label):
                continue
            for successor in self.flow.successors[label]:
                self._edges.pop((label, successor), None)
                if successor not in queued:
                    queued.add(successor)
                    heappush(waiting, position[successor])
            if state is None:
                del self.entering[label]
            else:
                self.entering[label] = state
                yield label, dict(state)

    def leave(self, label: int, state: State) -> None:
        exit = self.flow.blocks[label].exit
        branch = exit if isinstance(exit, ir.Branch) and exit.yes != exit.no else None
        for successor in self.flow.successors[label]:
            after = dict(state)
            if branch and not self._narrow(branch.condition, successor == branch.yes, after):
                continue
            for name in self._results.get((label, successor), ()):  # a sum's first steps are not its result
                if values := after.get(name):
                    after[name] = Values(frozenset([hull(values.ranges)]), values.parameters)
            self._edges[label, successor] = after

    def _narrow(self, condition: ir.Expression, holds: bool, state: State) -> bool:
        match condition:
            case ir.Unary(UnaryOp.NOT, inner) if is_boolean(inner):
                return self._narrow(inner, not holds, state)
            case ir.Binary(Op.AND | Op.OR as op, x, y) if is_boolean(condition) and holds == (op == Op.AND):
                return self._narrow(x, holds, state) and self._narrow(y, holds, state)
        variables = tuple((name, self.value(state, name)) for name in ir.variables(condition) - {ir.MEMORY})
        narrowed = assuming(condition, holds, variables)
        state.update(narrowed or {})
        return narrowed is not None

    def _arriving(self, label: int) -> State | None:
        if label == ir.ENTRY:
            return self._arguments
        sources = [source for source in self.flow.predecessors[label] if (source, label) in self._edges]
        if label not in self._loops:
            return self._merged([self._edges[source, label] for source in sources])
        back = [self._edges[source, label] for source in sources if self.flow.goes_back(source, label)]
        first = [self._edges[source, label] for source in sources if not self.flow.goes_back(source, label)]
        changes, later = self._loops[label], self._later[label]
        if (state := self._merged(first)) is None:
            is_entered_elsewhere = back and ir.ENTRY in self.flow.loops[label]
            return {} if is_entered_elsewhere else None
        state = dict(state)
        for name in (name for callee in changes.callees for name in state.keys() & self._written[callee]):
            del state[name]
        for name in changes.carried:
            start = self.value(state, name)
            if changes.is_deep:
                later[name] = UNKNOWN
            elif back:
                self._grow(label, name, start, merged(*(self.value(way, name) for way in back)))
            if name in later:
                state[name] = merged(start, later[name])
        return state

    def _merged(self, ways: list[State]) -> State | None:
        if len(ways) < 2:
            return ways[0] if ways else None
        state = dict(ways[0])
        for way in ways[1:]:
            for name in {name for name, _ in state.items() ^ way.items()}:
                is_set = ir.is_global(name) or (name in state and name in way)
                state[name] = merged(self.value(state, name), self.value(way, name)) if is_set else UNKNOWN
        return state

    def _grow(self, head: int, name: str, start: Values, back: Values) -> None:
        """A counter may at first go on for ever; the loop's test then shows where it stops."""
        later = self._later[head]
        now = merged(start, later[name]) if name in later else start
        (low, high), (least, greatest) = hull(now.ranges), hull(back.ranges)
        is_counter = name in self._loops[head].counters
        if self._growth[head, name] >= MOST_GROWTH:
            if merged(now, back) != now:
                later[name] = merged(later[name], UNKNOWN._replace(parameters=back.parameters))
            return
        if not is_counter or ANY in back.ranges:
            if merged(now, back) == now:
                return
            ranges = back.ranges | now.ranges - start.ranges
        elif least < low or greatest > high or (name not in later and ANY not in now.ranges):
            ranges = back.ranges | {(SMALLEST if least < low else low, LARGEST if greatest > high else high)}
        elif is_bounded((least, greatest)) and not is_bounded((low, high)):
            ranges = frozenset(part for found in back.ranges for part in _split_at_heap(found))
        else:
            return
        later[name] = Values(ranges, back.parameters | now.parameters)
        self._growth[head, name] += 1


def _split_at_heap(found: Range) -> list[Range]:
    low, high = found
    return [(max(low, 0), HEAP - 1), (HEAP, high), (low, low)] if low < HEAP <= high else [found]


def _loop_changes(procedure: ir.Procedure) -> dict[int, _Changes]:
    flow = flow_of(procedure)
    changes = {}
    for head, body in flow.loops.items():
        live = liveness_of(procedure).entering[head]
        statements = [statement for label in body for statement in flow.blocks[label].statements]
        targets = {each.target for each in statements if each.target}
        carried = {name for name in targets if name in live or ir.is_global(name)}
        counters, built_up = set(carried), set()
        for each in (each for each in statements if each.target in carried):
            if isinstance(each, ir.Assign) and each.target in ir.variables(each.value):
                built_up.add(each.target)
                if terms_of(each.value)[0].get(each.target) == 1:
                    continue
            counters.discard(each.target)
        callees = {each.callee for each in statements if isinstance(each, ir.Call)}
        depth = sum(head in other for other in flow.loops.values())
        changes[head] = _Changes(sorted(carried), counters, built_up, callees, depth > DEEPEST)
    return changes


def _results(procedure: ir.Procedure) -> dict[tuple[int, int], set[str]]:
    """For each way out of a loop, the variables that were built up in it."""
    flow = flow_of(procedure)
    results: defaultdict[tuple[int, int], set[str]] = defaultdict(set)
    for head, changes in procedure.analysed(_loop_changes).items():
        body = flow.loops[head]
        for edge in ((label, to) for label in body for to in flow.successors[label] if to not in body):
            results[edge] |= changes.built_up
    return results
