"""Tidies the graph of blocks: no jump to a jump, no block that cannot run, no needless border."""

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import is_boolean
from n2t_vm_translator.optimiser.analysis.flow import flow_of
from n2t_vm_translator.optimiser.analysis.liveness import reads


def tidy_jumps(procedure: ir.Procedure) -> ir.Procedure:
    flow = flow_of(procedure.with_blocks(_shortened(procedure.blocks)))
    blocks: ir.Blocks = {}
    merged: set[int] = set()
    for label in flow.order:
        if label in merged:
            continue
        statements, exit = flow.blocks[label]
        statements = list(statements)
        while isinstance(exit, ir.Jump) and len(flow.predecessors[exit.to]) == 1:
            merged.add(exit.to)
            more, exit = flow.blocks[exit.to]
            statements += more
        blocks[label] = ir.Block(statements, exit)
    return procedure.with_blocks(blocks)


def _shortened(blocks: ir.Blocks) -> ir.Blocks:
    ends: dict[int, int] = {}

    def end_of(label: int) -> int:
        path: dict[int, None] = {}
        while label not in ends and label not in path:
            statements, exit = blocks[label]
            if statements or not isinstance(exit, ir.Jump):
                break
            path[label] = None
            label = exit.to
        end = ends.get(label, label)
        ends.update(dict.fromkeys(path, end))
        return end

    shortened = {}
    for label, (statements, exit) in blocks.items():
        exit = ir.redirected(exit, end_of)
        if isinstance(exit, ir.Branch) and exit.yes == exit.no:
            exit = ir.Jump(exit.yes, exit.span)
        if isinstance(exit, ir.Jump) and not blocks[exit.to].statements:
            if exit.to == label:
                exit = ir.Halt(exit.span)
            elif _is_better_copied(blocks[exit.to].exit, statements):
                exit = ir.redirected(blocks[exit.to].exit, end_of)
        shortened[label] = ir.Block(statements, exit)
    return shortened


def _is_better_copied(exit: ir.Exit, before: list[ir.Statement]) -> bool:
    """A bare return is no longer than a jump to it. A test of a flag that was just set folds away."""
    if isinstance(exit, ir.Return):
        return exit.value is None or isinstance(exit.value, int | str)
    last = before[-1] if before else None
    return (
        isinstance(exit, ir.Branch)
        and isinstance(last, ir.Assign)
        and (isinstance(last.value, int) or is_boolean(last.value))
        and reads(exit) == (last.target,)
        and len(ir.variables(exit.condition)) == 1
    )
