"""Drops assignments that nothing reads. Loops always stay: an empty one is somebody's delay."""

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.analysis.flow import flow_of
from n2t_vm_translator.optimiser.analysis.liveness import liveness_of, reads


def drop_dead_code(procedure: ir.Procedure) -> ir.Procedure:
    flow = flow_of(procedure)
    liveness = liveness_of(procedure)
    blocks = {}
    for label in flow.order:
        statements, exit = procedure.blocks[label]
        live = liveness.leaving[label].union(reads(exit))
        kept = []
        for statement in reversed(statements):
            target = statement.target
            is_unread = target is not None and target not in live and not ir.is_global(target)
            if isinstance(statement, ir.Assign) and (is_unread or statement.value == target):
                continue
            if isinstance(statement, ir.Call) and is_unread:
                statement = statement._replace(target=None)
            live.discard(target)
            live.update(reads(statement))
            kept.append(statement)
        blocks[label] = ir.Block(kept[::-1], exit)
    return procedure.with_blocks(blocks)
