"""Lets a loop keep its counter in D: the test at its bottom leaves it there, so only the way in loads it."""

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.analysis.flow import flow_of
from n2t_vm_translator.optimiser.backend.expressions import NOTHING, Code, Held, into
from n2t_vm_translator.optimiser.backend.statements import assignment, branch_test

LOAD_WORDS = 2


def with_ways_in(procedure: ir.Procedure) -> tuple[ir.Procedure, dict[int, str]]:
    """Every other way to such a loop's head goes through a new block. Also returns what each must load."""
    flow = flow_of(procedure)
    blocks = dict(procedure.blocks)
    loads = {}
    for head in flow.loops:
        bottom = max(flow.latches(head), key=flow.frequency.__getitem__)
        variable = _tested(blocks[bottom].exit)
        if isinstance(variable, str) and _saving(blocks[head], variable) >= LOAD_WORDS:
            blocks[way_in := procedure.new_label()] = ir.Block([], ir.Jump(head, blocks[head].exit.span))
            loads[way_in] = variable
            for source in flow.predecessors[head]:
                if source != bottom:
                    blocks[source] = blocks[source].leading_to(head, way_in)
    return procedure.with_blocks(blocks), loads


def _tested(exit: ir.Exit) -> ir.Expression | None:
    return branch_test(exit.condition)[0] if isinstance(exit, ir.Branch) else None


def _saving(block: ir.Block, variable: str) -> int:
    return len(_first_code(block, NOTHING)) - len(_first_code(block, frozenset([variable])))


def _first_code(block: ir.Block, held: Held) -> Code:
    match block.items[0]:
        case ir.Assign(target, value):
            return assignment(target, value, held).code
        case ir.Store(address, value):
            return assignment(ir.Load(address), value, held).code
        case ir.Branch(condition):
            return into("D", branch_test(condition)[0], held, 0)
        case _:
            return ()
