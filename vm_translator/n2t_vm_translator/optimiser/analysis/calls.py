"""Who calls whom: recursion, what a call can change, and how often each procedure is likely to run."""

from collections.abc import Callable, Iterable
from functools import cached_property

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.analysis.flow import OFTENEST, PASSES_PER_LOOP, flow_of, postorder

HOT = 3.0  # runs in all: what is in a loop, or is called from one


class CallGraph:
    def __init__(self, procedures: ir.Procedures) -> None:
        self.procedures = procedures
        self.callees = {
            name: list(dict.fromkeys(call.callee for call in procedure.calls))
            for name, procedure in procedures.items()
        }
        self.returning = {name for name, procedure in procedures.items() if procedure.returns}

    @cached_property
    def callers(self) -> dict[str, list[str]]:
        callers: dict[str, list[str]] = {name: [] for name in self.procedures}
        for name, callees in self.callees.items():
            for callee in callees:
                callers[callee].append(name)
        return callers

    @cached_property
    def groups(self) -> list[list[str]]:
        """Procedures that can call each other, callers first.

        A call that never returns, as to Sys.error, leaves nothing to come back to, and so makes no recursion.
        """
        finished = postorder(
            reversed(self.procedures),
            lambda name: filter(self.returning.__contains__, self.callees[name]),
            set(),
        )
        seen: set[str] = set()
        groups = [
            postorder([name], lambda name: self.callers[name] if name in self.returning else (), seen)
            for name in reversed(finished)
        ]
        return [group[::-1] for group in groups if group]

    @cached_property
    def group_of(self) -> dict[str, list[str]]:
        return {name: group for group in self.groups for name in group}

    def recurses(self, caller: str, callee: str) -> bool:
        return callee in self.returning and self.group_of[caller] is self.group_of[callee]

    def is_recursive(self, name: str) -> bool:
        return any(self.recurses(name, callee) for callee in self.callees[name])

    def gathered(self, own: Callable[[ir.Procedure], Iterable[str]]) -> dict[str, set[str]]:
        """For each procedure, what `own` finds in it and in all that it can call."""
        found = {name: set(own(procedure)) for name, procedure in self.procedures.items()}
        waiting = dict.fromkeys(name for group in self.groups for name in group)
        while waiting:
            name, _ = waiting.popitem()
            for caller in self.callers[name]:
                if not found[name] <= found[caller]:
                    found[caller] |= found[name]
                    waiting[caller] = None
        return found

    @cached_property
    def _globals_written(self) -> dict[str, set[str]]:
        return self.gathered(lambda procedure: procedure.analysed(_globals_set))

    def writes(self, statement: ir.Statement) -> set[str]:
        """The variables that a statement may change, MEMORY included."""
        if isinstance(statement, ir.Assign):
            return {statement.target}
        if isinstance(statement, ir.Call):
            written = self._globals_written[statement.callee]
            return {*written, statement.target} if statement.target else written
        return {statement.target, ir.CURSOR} if isinstance(statement, ir.Fetch) else {ir.MEMORY}

    @cached_property
    def heat(self) -> dict[str, dict[int, float]]:
        """A guess at how often each block runs, by procedure and label."""
        runs = dict.fromkeys(self.procedures, 0.0)
        runs[ir.START] = 1.0
        heat = {}
        for group in self.groups:
            entries = max(sum(runs[name] for name in group), 1.0)
            if self.is_recursive(group[0]):
                entries *= PASSES_PER_LOOP**2
            for name in group:
                blocks = self.procedures[name].blocks
                heat[name] = {
                    label: min(entries * frequency, OFTENEST)
                    for label, frequency in flow_of(self.procedures[name]).frequency.items()
                }
                for label, frequency in heat[name].items():
                    for statement in blocks[label].statements:
                        if isinstance(statement, ir.Call) and statement.callee in self.returning:
                            runs[statement.callee] += frequency
        return heat


def _globals_set(procedure: ir.Procedure) -> list[str]:
    targets = {each.target for block in procedure.blocks.values() for each in block.statements}
    # Even a call that stores nothing takes time, in which the keyboard changes.
    return [ir.MEMORY, *(target for target in targets if target and ir.is_global(target))]
