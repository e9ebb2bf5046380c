"""Finds the loops that are there only to take time.

Such a loop leaves nothing behind; or nothing but counters that it steps to a fixed limit, and what it would
also have after a single pass, such as the key that is down. It is found in the code as it was written.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from n2t_shared.vm.commands import class_of
from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import binary, folded, is_comparison, split_constant
from n2t_vm_translator.optimiser.analysis.calls import CallGraph
from n2t_vm_translator.optimiser.analysis.flow import flow_of, postorder
from n2t_vm_translator.optimiser.analysis.liveness import liveness_of
from n2t_vm_translator.optimiser.ir import Op
from n2t_vm_translator.supplied import DIVIDE, MULTIPLY

type Place = str | ir.Load


class Delays(NamedTuple):
    blocks: dict[str, set[int]]  # by procedure
    endless: set[str]  # the procedures that never return


def find_delays(procedures: ir.Procedures) -> Delays:
    callees = _Callees(procedures)
    loops = [loop for procedure in procedures.values() for loop in _counting_loops(procedure, callees)]
    blocks: defaultdict[str, set[int]] = defaultdict(set)
    for loop in loops:
        if not any(_is_read_elsewhere(place, loop, loops, procedures) for place in loop.results):
            blocks[loop.procedure.name] |= loop.body
    return Delays(dict(blocks), callees.endless)


class _Callees:
    def __init__(self, procedures: ir.Procedures) -> None:
        self.endless: set[str] = set()  # as Sys.error is
        self.idle = {MULTIPLY, DIVIDE}  # those that change nothing; a wrong guess can cost only time
        for name in (name for group in reversed(CallGraph(procedures).groups) for name in group):
            running = self._running(procedures[name].blocks)
            if not any(isinstance(each.exit, ir.Return) and not self.ends(each) for each in running):
                self.endless.add(name)
            elif all(
                self.calls_are_idle(block) and not any(map(_is_seen, block.statements)) for block in running
            ):
                self.idle.add(name)

    def _running(self, blocks: ir.Blocks) -> list[ir.Block]:
        def ways(label: int) -> tuple[int, ...]:
            return () if self.ends(blocks[label]) else _taken(blocks[label].exit)

        return [blocks[label] for label in postorder([ir.ENTRY], ways, set())]

    def ends(self, block: ir.Block) -> bool:
        return any(isinstance(each, ir.Call) and each.callee in self.endless for each in block.statements)

    def calls_are_idle(self, block: ir.Block) -> bool:
        callees = (each.callee for each in block.statements if isinstance(each, ir.Call))
        return all(callee in self.idle or callee in self.endless for callee in callees)


class _Loop:
    def __init__(self, procedure: ir.Procedure, body: set[int], callees: _Callees) -> None:
        self.procedure = procedure
        self.body = body
        ways = [way for label in body for way in _taken(procedure.blocks[label].exit)]
        self.exits = set(ways) - body
        self.may_fail = any(callees.ends(procedure.blocks[label]) for label in body)
        self.assigned: defaultdict[Place, list[ir.Expression]] = defaultdict(list)
        self.conditions: list[ir.Expression] = []
        self.results: list[Place] = []  # statics and fields that end as a tally or a remainder
        for label in body:
            self._read(label)

    def _read(self, label: int) -> None:
        """Values are put in terms of what the block starts with."""
        statements, exit = self.procedure.blocks[label]
        values: dict[str, ir.Expression] = {}

        def expanded(expression: ir.Expression) -> ir.Expression:
            whole = folded(ir.renamed(expression, lambda name: values.get(name, name)))
            return whole if len(ir.nodes(whole)) <= ir.LARGEST_TREE else _function_of(ir.variables(whole))

        for statement in statements:
            operands = [*map(expanded, statement.operands)]
            if isinstance(statement, ir.Store):
                self.assigned[ir.Load(operands[0])].append(operands[1])
            elif isinstance(statement, ir.Assign):
                values[statement.target] = operands[0]
            elif statement.target:
                values[statement.target] = _function_of(
                    name for each in operands for name in ir.variables(each)
                )
        live = liveness_of(self.procedure).leaving[label]
        for name, value in values.items():
            if name in live or ir.is_global(name):
                self.assigned[name].append(value)
        self.conditions += map(expanded, exit.operands)

    @cached_property
    def varying(self) -> set[ir.Expression]:
        """The places whose values depend on the passes before."""
        varying: set[ir.Expression] = set(self.assigned)
        while steady := {
            place
            for place, values in self.assigned.items()
            if place in varying and all(varying.isdisjoint(ir.nodes(value)) for value in values)
        }:
            varying -= steady
        return varying

    def _varies(self, expression: ir.Expression) -> bool:
        return not self.varying.isdisjoint(ir.nodes(expression))

    def only_counts(self) -> bool:
        tested = self.varying.intersection(node for each in self.conditions for node in ir.nodes(each))
        if not self.exits or not tested:
            return False
        live = set().union(*(liveness_of(self.procedure).entering[label] for label in self.exits))
        kept = [
            each for each in self.assigned if isinstance(each, ir.Load) or ir.is_global(each) or each in live
        ]
        if not kept and len(self.exits) == 1 and not self.may_fail:
            return True
        for place in kept:
            if isinstance(place, ir.Load) and self._varies(place.address):
                return False
            if place not in self.varying:
                if not _is_variable(place):
                    return False
                continue
            steps = {
                binary(Op.SUB, value, place) for value in self.assigned[place] if place in ir.nodes(value)
            }
            by_ones = steps <= {1, -1}
            if not steps or any(map(self._varies, steps)) or not (by_ones or place in tested):
                return False
            if not (by_ones and place in tested):
                if place in live:
                    return False
                self.results.append(place)
        return all(map(self._is_count_test, self.conditions))

    def _is_count_test(self, condition: ir.Expression) -> bool:
        """It is made of counters as they stand, and of what is the same on every pass."""
        if not self._varies(condition):
            return True
        match condition:
            case ir.Binary(Op.AND | Op.OR, x, y) if any(map(is_comparison, ir.nodes(condition))):
                return self._is_count_test(x) and self._is_count_test(y)
            case ir.Binary(Op.EQ | Op.LT | Op.ADD | Op.SUB) | ir.Unary():
                return all(map(self._is_count_test, ir.children(condition)))
        return isinstance(condition, str | ir.Load) and self._is_counter(condition)

    def _is_counter(self, place: Place) -> bool:
        values = [value for value in self.assigned.get(place, []) if self._varies(value)]
        steps = (binary(Op.SUB, value, place) for value in values)
        copies = (split_constant(value)[0] for value in values)
        return bool(values) and all(
            not self._varies(step) or copy in self.assigned for step, copy in zip(steps, copies, strict=True)
        )


def _counting_loops(procedure: ir.Procedure, callees: _Callees) -> Iterator[_Loop]:
    settled: set[int] = set()  # the blocks of outer loops that are delays whatever else is found
    for head, body in flow_of(procedure).loops.items():
        if head not in settled and all(callees.calls_are_idle(procedure.blocks[label]) for label in body):
            loop = _Loop(procedure, body, callees)
            if loop.only_counts():
                settled |= set() if loop.results else body
                yield loop


def _is_read_elsewhere(place: Place, loop: _Loop, loops: list[_Loop], procedures: ir.Procedures) -> bool:
    """Whether a static or a field is read outside the loops that count."""
    if not _is_variable(place):
        return True
    counting = {(each.procedure.name, label) for each in loops for label in each.body}
    return any(
        place in ir.nodes(operand)
        for name, procedure in procedures.items()
        if class_of(name) == class_of(loop.procedure.name)
        for label, block in procedure.blocks.items()
        if (name, label) not in counting
        for item in block.items
        for operand in item.operands
    )


def _is_variable(place: Place) -> bool:
    """A field is one too."""
    return isinstance(place, str) or split_constant(place.address)[0] == "this"


def _function_of(names: Iterable[str]) -> ir.Expression:
    """Stands for a value of which only this is known: the variables that it depends on."""
    value: ir.Expression = ir.Load(0)
    for name in sorted(set(names) - {ir.MEMORY}):
        value = ir.Binary(Op.MUL, value, name)
    return value


def _is_seen(statement: ir.Statement) -> bool:
    return isinstance(statement, ir.Store) or ir.is_global(statement.target or "local")


def _taken(exit: ir.Exit) -> tuple[int, ...]:
    if isinstance(exit, ir.Branch) and isinstance(exit.condition, int):
        return (exit.yes if exit.condition else exit.no,)
    return ir.successors(exit)
