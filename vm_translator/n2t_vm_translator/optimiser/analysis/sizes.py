"""Estimates of ROM words, for deciding what is worth copying."""

from functools import cache

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.backend.code import CALL_WORDS
from n2t_vm_translator.optimiser.ir import Op

VARIABLE_SIZE = 2
SIGN_CHECK_WORDS = 6
PAUSE_WORDS = 4


@cache
def expression_size(expression: ir.Expression) -> int:
    inner = sum(map(expression_size, ir.children(expression)))
    match expression:
        case ir.Binary(Op.MUL, _, int(factor)):
            return inner + abs(factor).bit_length()
        case ir.Binary(Op.MUL | Op.DIV):
            return inner + 2 * CALL_WORDS
        case ir.Binary(Op.LT, left, right) if 0 not in (left, right):
            return inner + SIGN_CHECK_WORDS
        case ir.Load():
            return inner + 1
        case 0 | 1 | -1:
            return 0
        case _:
            return inner or VARIABLE_SIZE


def size(item: ir.Statement | ir.Exit) -> int:
    operands = sum(map(expression_size, item.operands))
    match item:
        case ir.Call():
            return operands + call_overhead(item)
        case ir.Jump() | ir.Halt():
            return 1
        case ir.Pause():
            return PAUSE_WORDS
        case ir.Return():
            return operands
        case _:
            return operands + 2


def call_overhead(call: ir.Call) -> int:
    return CALL_WORDS + 2 * len(call.operands)


def block_size(block: ir.Block) -> int:
    return sum(map(size, block.statements)) + size(block.exit)


def procedure_size(procedure: ir.Procedure) -> int:
    return sum(map(block_size, procedure.blocks.values()))
