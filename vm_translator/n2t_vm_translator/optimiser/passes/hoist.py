"""Works out before a loop what would be the same on every pass. Never a Load: it could be of the keyboard."""

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import binary, is_comparison
from n2t_vm_translator.optimiser.analysis.calls import CallGraph
from n2t_vm_translator.optimiser.analysis.sizes import VARIABLE_SIZE, expression_size
from n2t_vm_translator.optimiser.ir import Op
from n2t_vm_translator.optimiser.passes.loop_editor import Loop, hot_inner_loops

LEAST_RUNS = 2.0  # of a block, for each entry to its loop


def hoist_invariants(procedure: ir.Procedure, graph: CallGraph) -> ir.Procedure:
    blocks = dict(procedure.blocks)
    for loop in hot_inner_loops(procedure, graph):
        _hoist(loop)
        blocks |= loop.edited()
    return procedure.with_blocks(blocks)


def _hoist(loop: Loop) -> None:
    holders: dict[ir.Expression, str] = {}

    def holder(expression: ir.Expression) -> str:
        if expression not in holders:
            holders[expression] = loop.procedure.new_variable()
            loop.before.append(ir.Assign(holders[expression], expression, loop.span))
        return holders[expression]

    def hoisted(expression: ir.Expression) -> ir.Expression:
        if is_comparison(expression) or expression_size(expression) <= VARIABLE_SIZE:
            return ir.with_children(expression, hoisted)
        if loop.is_invariant(expression):
            return holder(expression)
        changing, fixed = loop.split(expression)
        if expression_size(fixed) <= VARIABLE_SIZE:
            return ir.with_children(expression, hoisted)
        return binary(Op.ADD, hoisted(changing), holder(fixed))

    for label, block in loop.blocks.items():
        if loop.weights[label] >= LEAST_RUNS:
            loop.blocks[label] = block.mapped(hoisted)
