"""The range of every variable at every point of a procedure. A constant is a range of one value."""

from collections import defaultdict
from heapq import heappop, heappush
from typing import NamedTuple

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import LARGEST, SMALLEST
from n2t_vm_translator.optimiser.analysis.calls import CallGraph
from n2t_vm_translator.optimiser.analysis.flow import flow_of
from n2t_vm_translator.optimiser.analysis.intervals import ANY, Known, Range, assume, bounds, joined
from n2t_vm_translator.optimiser.analysis.liveness import liveness_of
from n2t_vm_translator.optimiser.ir import Op

LANDMARKS = (SMALLEST, SMALLEST + 1, -1, 0, LARGEST - 1, LARGEST)
MOST_LANDMARKS = 4  # of a variable's own; each may cost one more trip round its loop


class Facts(NamedTuple):
    """What holds across the whole program."""

    parameters: dict[str, Known]
    results: Known  # by procedure
    statics: Known


class Ranges:
    def __init__(self, procedure: ir.Procedure, facts: Facts, graph: CallGraph) -> None:
        self.flow = flow_of(procedure)
        self.entering: dict[int, Known] = {}  # only for the blocks that can run
        self.edges: dict[tuple[int, int], Known] = {}  # likewise
        self._facts = facts
        self._graph = graph
        self._dying = procedure.analysed(_dying)
        arguments, live = facts.parameters.get(procedure.name, {}), liveness_of(procedure).entering[ir.ENTRY]
        self._parameters = {name: found for name, found in arguments.items() if name in live}
        self._solve()

    def of(self, expression: ir.Expression, known: Known) -> Range:
        return bounds(expression, known, self._facts.statics)

    def step(self, statement: ir.Statement, known: Known) -> None:
        """Bring `known` from before a statement to after it."""
        if isinstance(statement, ir.Assign):
            known[statement.target] = self.of(statement.value, known)
        elif not isinstance(statement, ir.Store):
            for variable in self._graph.writes(statement) & known.keys():
                del known[variable]
            if isinstance(statement, ir.Call) and statement.target:
                known[statement.target] = self._facts.results.get(statement.callee, ANY)

    def _solve(self) -> None:
        flow = self.flow
        landmarks = {head: self._landmarks(body) for head, body in flow.loops.items()}
        order = flow.loops_first  # or what follows a loop would be gone through at each trip round it
        position = {label: index for index, label in enumerate(order)}
        waiting, queued = [0], {ir.ENTRY}
        while waiting:
            label = order[heappop(waiting)]
            queued.remove(label)
            known, before = self._arriving(label), self.entering.get(label)
            if known is not None and before is not None and label in landmarks:
                known = _widened(before, known, landmarks[label])
            if known is not None and known != before:
                for successor in self._run(label, known):
                    if successor not in queued:
                        queued.add(successor)
                        heappush(waiting, position[successor])
        for label in flow.order if landmarks else ():  # widening overshot: take some of it back
            if (known := self._arriving(label)) is not None and known != self.entering.get(label):
                self._run(label, known)

    def _arriving(self, label: int) -> Known | None:
        if label == ir.ENTRY:
            return self._parameters
        ways = [
            self.edges[each, label] for each in self.flow.predecessors[label] if (each, label) in self.edges
        ]
        if not ways:
            return None
        known = ways[0]
        for way in ways[1:]:
            known = {
                name: one if one == other else joined(one, other)
                for name, one in known.items()
                if (other := way.get(name))
            }
        return known

    def _run(self, label: int, entering: Known) -> tuple[int, ...]:
        self.entering[label] = entering
        known = dict(entering)
        statements, exit = self.flow.blocks[label]
        for statement in statements:
            self.step(statement, known)
        successors = self.flow.successors[label]
        for successor in successors:
            after = dict(known)
            if (
                not isinstance(exit, ir.Branch)
                or exit.yes == exit.no
                or assume(exit.condition, successor == exit.yes, after, self._facts.statics)
            ):
                for name in self._dying[label, successor]:
                    after.pop(name, None)
                if ANY in after.values():
                    after = {name: found for name, found in after.items() if found != ANY}
                self.edges[label, successor] = after
            else:
                self.edges.pop((label, successor), None)
        return successors

    def _landmarks(self, loop: set[int]) -> dict[str, list[int]]:
        """For each variable that a loop sets, the values at which its growing range pauses."""
        limits: defaultdict[str, set[int]] = defaultdict(set)
        targets = set()
        for label in loop:
            statements, exit = self.flow.blocks[label]
            targets |= {statement.target for statement in statements}
            match exit:
                case ir.Branch(ir.Binary(Op.LT, str(variable), int(limit))):
                    limits[variable].add(max(limit - 1, SMALLEST))
                case ir.Branch(ir.Binary(Op.LT, int(limit), str(variable))):
                    limits[variable].update((limit, min(limit + 1, LARGEST)))
        return {
            target: sorted({*LANDMARKS, *sorted(limits[target])[-MOST_LANDMARKS:]})
            for target in targets
            if target
        }


def _dying(procedure: ir.Procedure) -> dict[tuple[int, int], list[str]]:
    """For each edge, the variables of its first block that are never read after it."""
    flow, live = flow_of(procedure), liveness_of(procedure).entering
    dying = {}
    for label in flow.order:
        used = live[label].union(each.target for each in flow.blocks[label].statements if each.target)
        for successor in flow.successors[label]:
            dying[label, successor] = [name for name in used - live[successor] if not ir.is_global(name)]
    return dying


def _widened(before: Known, now: Known, landmarks: dict[str, list[int]]) -> Known:
    widened = {}
    for name, old in before.items():
        if now.get(name) == old:
            widened[name] = old
        elif name in now:
            low, high = joined(old, now[name])
            if name in landmarks and low < old[0]:
                low = max(mark for mark in landmarks[name] if mark <= low)
            if name in landmarks and high > old[1]:
                high = min(mark for mark in landmarks[name] if mark >= high)
            widened[name] = low, high
    return widened
