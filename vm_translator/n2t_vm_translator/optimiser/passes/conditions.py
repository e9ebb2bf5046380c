"""Turns the logic of a condition into branches, so that no truth value is made only to be tested."""

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import is_boolean, is_comparison, unary
from n2t_vm_translator.optimiser.ir import Op, UnaryOp


def split_conditions(procedure: ir.Procedure) -> ir.Procedure:
    blocks = dict(procedure.blocks)

    def split(branch: ir.Branch, condition: ir.Expression, yes: int, no: int) -> ir.Exit:
        def test(condition: ir.Expression) -> int:
            label = procedure.new_label()
            blocks[label] = ir.Block([], split(branch, condition, yes, no))
            return label

        match condition:
            case int():
                return ir.Jump(yes if condition else no, branch.span)
            case ir.Binary(Op.EQ, value, 0):
                return split(branch, value, no, yes)
            case ir.Unary(UnaryOp.NEG, value):
                return split(branch, value, yes, no)
            case ir.Unary(UnaryOp.NOT, value) if is_boolean(value):
                return split(branch, value, no, yes)
            case ir.Unary(UnaryOp.NOT, ir.Binary(Op.AND | Op.OR as op, left, right)) if _compares(condition):
                opposite = Op.OR if op == Op.AND else Op.AND
                dual = ir.Binary(opposite, unary(UnaryOp.NOT, left), unary(UnaryOp.NOT, right))
                return split(branch, dual, yes, no)
            case ir.Binary(Op.OR, left, right) if _compares(condition):
                return split(branch, left, yes, test(right))
            case ir.Binary(Op.AND, left, right) if is_boolean(left) or is_boolean(right):  # 1 & 2 is false
                return split(branch, left, test(right), no)
            case _:
                return branch if condition is branch.condition else ir.Branch(condition, yes, no, branch.span)

    for label, (statements, exit) in procedure.blocks.items():
        if isinstance(exit, ir.Branch):
            blocks[label] = ir.Block(statements, split(exit, exit.condition, exit.yes, exit.no))
    return procedure.with_blocks(blocks)


def _compares(expression: ir.Expression) -> bool:
    return any(map(is_comparison, ir.nodes(expression)))
