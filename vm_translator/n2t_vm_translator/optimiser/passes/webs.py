"""Gives each separate use of a variable its own name, so that each can have the cell that suits it."""

from collections import defaultdict

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.analysis.flow import flow_of
from n2t_vm_translator.optimiser.analysis.liveness import liveness_of


class Unions:
    """Names that have been declared the same."""

    def __init__(self) -> None:
        self._parents: dict[str, str] = {}

    def find(self, name: str) -> str:
        root = name
        while root in self._parents:
            root = self._parents[root]
        while name != root:
            self._parents[name], name = root, self._parents[name]
        return root

    def join(self, kept: str, other: str) -> None:
        if (kept := self.find(kept)) != (other := self.find(other)):
            self._parents[other] = kept


def split_webs(procedure: ir.Procedure) -> ir.Procedure:
    flow = flow_of(procedure)
    live = liveness_of(procedure).entering
    unions = Unions()
    entering: dict[int, defaultdict[str, str]] = {}
    blocks = {}

    def name_for(name: str) -> str:
        return name if ir.is_global(name) else current[name]

    def rename(expression: ir.Expression) -> ir.Expression:
        return ir.renamed(expression, name_for)

    entering[ir.ENTRY] = defaultdict(procedure.new_variable, {name: name for name in procedure.parameters})
    for label in flow.order:
        current = entering[label].copy()
        statements = []
        for statement in procedure.blocks[label].statements:
            statement = statement.mapped(rename)
            if statement.target and not ir.is_global(statement.target):
                current[statement.target] = procedure.new_variable()
                statement = ir.retargeted(statement, current[statement.target])
            statements.append(statement)
        blocks[label] = ir.Block(statements, procedure.blocks[label].exit.mapped(rename))
        for successor in ir.successors(blocks[label].exit):
            there = entering.setdefault(successor, defaultdict(procedure.new_variable))
            for name in sorted(live[successor]):
                unions.join(there.setdefault(name, current[name]), current[name])
    return procedure.with_blocks(blocks).with_variables(unions.find)
