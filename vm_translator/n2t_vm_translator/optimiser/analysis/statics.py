"""Finds the statics that are always set before they are read. Any other may hold what a script put there."""

from n2t_shared.hack import STATIC
from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.analysis.calls import CallGraph
from n2t_vm_translator.optimiser.analysis.flow import flow_of
from n2t_vm_translator.optimiser.analysis.liveness import Liveness, Step


def initialised_statics(graph: CallGraph) -> set[str]:
    """Only assignments in START count, but inlining has put there all that is called just once."""
    read_by = graph.gathered(
        lambda procedure: (
            variable
            for block in procedure.blocks.values()
            for item in block.items
            for variable in _globals_read(item)
        )
    )

    def step(statement: ir.Statement) -> Step:
        by_callee = read_by[statement.callee] if isinstance(statement, ir.Call) else ()
        return statement.target, [*_globals_read(statement), *by_callee]

    flow = flow_of(graph.procedures[ir.START])
    steps = {
        label: [*map(step, block.statements), (None, _globals_read(block.exit))]
        for label, block in flow.blocks.items()
    }
    read_first = Liveness(flow, steps).entering[ir.ENTRY]
    return {name for name in read_by[ir.START] - read_first - {ir.MEMORY} if int(name[1:]) >= STATIC}


def _globals_read(item: ir.Statement | ir.Exit) -> list[str]:
    return [name for operand in item.operands for name in ir.variables(operand) if ir.is_global(name)]
