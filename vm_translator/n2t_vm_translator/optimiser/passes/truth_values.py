"""Hack can compare only by jumping, so a comparison whose value is wanted becomes a branch that sets it."""

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import is_boolean, is_comparison
from n2t_vm_translator.optimiser.passes.conditions import split_conditions


def branch_for_truth_values(procedure: ir.Procedure) -> ir.Procedure:
    """Repeats until done, for the sides of a comparison may hold further ones."""
    while True:
        procedure = split_conditions(procedure)
        blocks: ir.Blocks = {}
        for label in procedure.blocks:
            _rewrite(procedure, label, blocks)
        if len(blocks) == len(procedure.blocks):
            return procedure
        procedure = procedure.with_blocks(blocks)


def _rewrite(procedure: ir.Procedure, label: int, blocks: ir.Blocks) -> None:
    block = procedure.blocks[label]
    statements: list[ir.Statement] = []

    def replace(expression: ir.Expression) -> ir.Expression:
        nonlocal label, statements
        if not is_boolean(expression):
            return ir.with_children(expression, replace)
        truth, if_true, after = procedure.new_variable(), procedure.new_label(), procedure.new_label()
        test = ir.Branch(expression, if_true, after, span)
        blocks[label] = ir.Block([*statements, ir.Assign(truth, 0, span)], test)
        blocks[if_true] = ir.Block([ir.Assign(truth, -1, span)], ir.Jump(after, span))
        label, statements = after, []
        return truth

    def replace_within_test(condition: ir.Expression) -> ir.Expression:
        return ir.with_children(condition, replace) if is_comparison(condition) else replace(condition)

    for statement in block.statements:
        span = statement.span
        statement = statement.mapped(replace)
        statements.append(statement)
    span = block.exit.span
    exit = block.exit.mapped(replace_within_test if isinstance(block.exit, ir.Branch) else replace)
    blocks[label] = ir.Block(statements, exit)
