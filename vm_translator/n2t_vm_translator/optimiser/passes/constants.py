"""Replaces what can have only one value by that value, and drops the branches that cannot be taken.

Ranges pass from arguments to parameters, from results to callers and from assignments to the readers of a
static. Each run starts from the facts that the run before it proved.
"""

from collections import defaultdict

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import binary, folded, is_power_of_two
from n2t_vm_translator.optimiser.analysis.calls import CallGraph
from n2t_vm_translator.optimiser.analysis.intervals import ANY, Known, Range, joined
from n2t_vm_translator.optimiser.analysis.ranges import Facts, Ranges
from n2t_vm_translator.optimiser.analysis.statics import initialised_statics
from n2t_vm_translator.optimiser.ir import Op
from n2t_vm_translator.supplied import DIVIDE


class ConstantPropagation:
    def __init__(self) -> None:
        self.facts = Facts({}, {}, {})
        self._arguments: defaultdict[str, Known] = defaultdict(dict)
        self._assigned: Known = {}

    def propagate_constants(self, procedures: ir.Procedures, arithmetic: frozenset[str]) -> ir.Procedures:
        """Calls to the `arithmetic` procedures may yet be added, with any arguments."""
        graph = CallGraph(procedures)
        self._arguments, self._assigned = defaultdict(dict), {}
        done: ir.Procedures = {}
        for name in (name for group in graph.groups for name in group):
            if name not in arithmetic and all(caller in done for caller in graph.callers[name]):
                self.facts.parameters[name] = self._arguments[name]
            done[name] = self._procedure(procedures[name], graph, DIVIDE in arithmetic)
        self.facts.parameters.update({name: self._arguments[name] for name in procedures.keys() - arithmetic})
        for name in initialised_statics(graph) & self._assigned.keys():
            self.facts.statics[name] = self._assigned[name]
        return {name: done[name] for name in procedures}

    def _procedure(self, procedure: ir.Procedure, graph: CallGraph, divide_is_known: bool) -> ir.Procedure:
        ranges = Ranges(procedure, self.facts, graph)
        blocks = {}
        results: Known = {}
        known: Known = {}

        def simplified(expression: ir.Expression) -> ir.Expression:
            return folded(self._simplified(expression, ranges, known))

        for label in filter(ranges.entering.__contains__, ranges.flow.order):
            known = dict(ranges.entering[label])
            statements = []
            for original in procedure.blocks[label].statements:
                statement = original.mapped(simplified)
                if divide_is_known:
                    statement = _as_quotient(statement)
                self._note(statement, ranges, known, graph)
                ranges.step(original, known)
                if statement.target and ir.is_global(statement.target):
                    _include(self._assigned, statement.target, known.get(statement.target, ANY))
                statements.append(statement)
            span = procedure.blocks[label].exit.span
            exit = procedure.blocks[label].exit.mapped(simplified)
            if isinstance(exit, ir.Return) and exit.value is not None:
                _include(results, procedure.name, ranges.of(exit.value, known))
            ways = [successor for successor in ir.successors(exit) if (label, successor) in ranges.edges]
            if len(ways) < len(ir.successors(exit)):
                exit = ir.Jump(ways[0], span) if ways else ir.Halt(span)
            blocks[label] = ir.Block(statements, exit)
        self.facts.results.update(results)
        return procedure.with_blocks(blocks)

    def _note(self, statement: ir.Statement, ranges: Ranges, known: Known, graph: CallGraph) -> None:
        if isinstance(statement, ir.Call):
            parameters = graph.procedures[statement.callee].parameters
            for parameter, argument in zip(parameters, statement.operands, strict=True):
                _include(self._arguments[statement.callee], parameter, ranges.of(argument, known))

    def _simplified(self, expression: ir.Expression, ranges: Ranges, known: Known) -> ir.Expression:
        if isinstance(expression, int):
            return expression
        low, high = ranges.of(expression, known)
        if low == high:
            return low
        if isinstance(expression, str):
            return expression
        match expression:
            case ir.Binary(Op.AND, value, int(mask)) if is_power_of_two(mask + 1):
                low, high = ranges.of(value, known)
                if low >= 0 and high <= mask:
                    return self._simplified(value, ranges, known)
        return ir.with_children(expression, lambda child: self._simplified(child, ranges, known))


def _as_quotient(statement: ir.Statement) -> ir.Statement:
    """Dividing by a constant other than 0 cannot fail, so it need not be a call."""
    match statement:
        case ir.Call(str(target), callee, (dividend, int(divisor)), span) if callee == DIVIDE and divisor:
            return ir.Assign(target, binary(Op.DIV, dividend, divisor), span)
        case _:
            return statement


def _include(known: Known, name: str, found: Range) -> None:
    known[name] = joined(known.get(name, found), found)
