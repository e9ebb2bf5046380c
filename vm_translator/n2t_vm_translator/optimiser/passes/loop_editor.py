"""Changes to a hot innermost loop. They touch no block outside it, so all loops can be changed in one go."""

from collections.abc import Iterator

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import sum_of, terms_of
from n2t_vm_translator.optimiser.analysis.calls import HOT, CallGraph
from n2t_vm_translator.optimiser.analysis.flow import flow_of


class Loop:
    def __init__(self, procedure: ir.Procedure, head: int, graph: CallGraph) -> None:
        flow = flow_of(procedure)
        self.procedure = procedure
        self.head = head
        self.span = flow.blocks[head].exit.span
        self.blocks = {label: flow.blocks[label] for label in sorted(flow.loops[head])}
        # Runs of each block for one entry to the loop.
        entries = sum(flow.frequency[each] for each in flow.predecessors[head] if each not in self.blocks)
        self.weights = {label: flow.frequency[label] / entries for label in self.blocks}
        self.statements = [statement for block in self.blocks.values() for statement in block.statements]
        self.written = {ir.MEMORY}.union(*map(graph.writes, self.statements))
        self.before: list[ir.Statement] = []
        self.after: dict[int, list[ir.Statement]] = {}  # on the way out, by the block that it leads to

    @property
    def exits(self) -> list[int]:
        targets = (target for block in self.blocks.values() for target in ir.successors(block.exit))
        return [target for target in dict.fromkeys(targets) if target not in self.blocks]

    def is_invariant(self, expression: ir.Expression) -> bool:
        return self.written.isdisjoint(ir.variables(expression))

    def split(self, expression: ir.Expression) -> tuple[ir.Expression, ir.Expression]:
        """A sum, as the part that changes in the loop and the part that does not."""
        terms, constant = terms_of(expression)
        fixed = {term: factor for term, factor in terms.items() if self.is_invariant(term)}
        changing = {term: factor for term, factor in terms.items() if term not in fixed}
        return sum_of(changing, 0), sum_of(fixed, constant)

    def edited(self) -> ir.Blocks:
        """The head's label passes to the code that runs before the loop."""
        if not self.before:
            return self.blocks
        labels = {target: self.procedure.new_label() for target in (self.head, *self.after)}
        blocks = {
            labels.get(label, label): ir.Block(statements, ir.redirected(exit, lambda to: labels.get(to, to)))
            for label, (statements, exit) in self.blocks.items()
        }
        blocks |= {labels[to]: ir.Block(code, ir.Jump(to, self.span)) for to, code in self.after.items()}
        return blocks | {self.head: ir.Block(self.before, ir.Jump(labels[self.head], self.span))}


def hot_inner_loops(procedure: ir.Procedure, graph: CallGraph) -> Iterator[Loop]:
    flow = flow_of(procedure)
    for head, body in flow.loops.items():
        is_innermost = ir.ENTRY not in body and body.intersection(flow.loops) == {head}
        if is_innermost and graph.heat[procedure.name][head] >= HOT:
            loop = Loop(procedure, head, graph)
            callees = (each.callee for each in loop.statements if isinstance(each, ir.Call))
            if not any(graph.recurses(procedure.name, callee) for callee in callees):
                yield loop
