"""Moves a value that is used once to the place of its use, so that it can stay in D."""

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import folded
from n2t_vm_translator.optimiser.analysis.calls import CallGraph
from n2t_vm_translator.optimiser.analysis.flow import flow_of
from n2t_vm_translator.optimiser.analysis.liveness import liveness_of, reads

MOST_WAITING = 32


def substitute(procedure: ir.Procedure, graph: CallGraph) -> ir.Procedure:
    flow = flow_of(procedure)
    leaving = liveness_of(procedure).leaving
    return procedure.with_blocks(
        {label: _block(procedure.blocks[label], leaving[label], graph) for label in flow.order}
    )


def _block(block: ir.Block, leaving: set[str], graph: CallGraph) -> ir.Block:
    if not block.statements:
        return block
    used_once = _used_once(block, leaving)
    kept: dict[int, ir.Statement] = {}
    waiting: dict[str, tuple[int, ir.Expression]] = {}  # assignments that could still move further down

    def fill(expression: ir.Expression) -> ir.Expression:
        for name in ir.locals_in(expression):
            if name in waiting and len(ir.nodes(expression) + ir.nodes(waiting[name][1])) <= ir.LARGEST_TREE:
                index, value = waiting.pop(name)
                del kept[index]
                expression = folded(ir.replaced(expression, name, value))
        return expression

    for index, statement in enumerate(block.statements):
        kept[index] = statement = statement.mapped(fill) if waiting else statement
        if waiting:
            written = graph.writes(statement)
            is_call = isinstance(statement, ir.Call)  # past one, each of its operands would have to be kept
            for name, (_, value) in list(waiting.items()):
                crowds = is_call and len(ir.locals_in(value)) > 1
                if crowds or name in written or not written.isdisjoint(ir.variables(value)):
                    del waiting[name]
        if index in used_once and isinstance(statement, ir.Assign) and len(waiting) < MOST_WAITING:
            waiting[statement.target] = index, statement.value
    exit = block.exit.mapped(fill)
    return ir.Block(list(kept.values()), exit)


def _used_once(block: ir.Block, leaving: set[str]) -> set[int]:
    uses = dict.fromkeys(leaving, 2)
    found = set()
    for name in reads(block.exit):
        uses[name] = uses.get(name, 0) + 1
    for index, statement in reversed(list(enumerate(block.statements))):
        if statement.target and uses.pop(statement.target, 0) == 1:
            found.add(index)
        for name in reads(statement):
            uses[name] = uses.get(name, 0) + 1
    return found
