"""Turns into calls the products and quotients that are left. The backend multiplies by constants itself."""

from collections import Counter
from itertools import count

from n2t_shared.hack import SIGN_BIT, signed
from n2t_shared.source import Span
from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import binary, unary
from n2t_vm_translator.optimiser.analysis.calls import HOT, CallGraph
from n2t_vm_translator.optimiser.ir import Op, UnaryOp
from n2t_vm_translator.supplied import DIVIDE, MULTIPLY

BITS_PER_SKIP = 4
NEGATIVE_DIVIDEND = 0.2  # the chance of one


def lower_arithmetic(procedures: ir.Procedures, most_dividers: int) -> ir.Procedures:
    """The divisors that are used most get a procedure of their own."""
    heat = CallGraph(procedures).heat
    uses: Counter[int] = Counter()
    spans = {}
    for name, procedure in procedures.items():
        for label, runs in heat[name].items():
            for item in procedure.blocks[label].items:
                for node in (node for operand in item.operands for node in ir.nodes(operand)):
                    match node:
                        case ir.Binary(Op.DIV, _, int(divisor)) if runs >= HOT and divisor > 0:
                            uses[divisor] += int(runs)
                            spans[divisor] = item.span
    dividers = {divisor: _divider(divisor, spans[divisor]) for divisor, _ in uses.most_common(most_dividers)}
    lowered = {name: _lowered(procedure, dividers) for name, procedure in procedures.items()}
    return lowered | {divider.name: divider for divider in dividers.values()}


def _lowered(procedure: ir.Procedure, dividers: dict[int, ir.Procedure]) -> ir.Procedure:
    def lower(expression: ir.Expression) -> ir.Expression:
        match expression := ir.with_children(expression, lower):
            case ir.Binary(Op.DIV, dividend, int(divisor)) if divisor in dividers:
                return call(dividers[divisor].name, dividend)
            case ir.Binary(Op.DIV, dividend, divisor):
                return call(DIVIDE, dividend, divisor)
            case ir.Binary(Op.MUL, left, right) if not isinstance(right, int):
                return call(MULTIPLY, left, right)
            case _:
                return expression

    def call(callee: str, *arguments: ir.Expression) -> str:
        result = procedure.new_variable()
        statements.append(ir.Call(result, callee, arguments, span))
        return result

    blocks = {}
    for label, block in procedure.blocks.items():
        statements: list[ir.Statement] = []
        for statement in block.statements:
            span = statement.span
            statements.append(statement.mapped(lower))
        span = block.exit.span
        blocks[label] = ir.Block(statements, block.exit.mapped(lower))
    return procedure.with_blocks(blocks)


def _divider(divisor: int, span: Span) -> ir.Procedure:
    """Long division, unrolled. It tests signs of differences, which are right even for a size of 32768."""
    labels = count(1)
    blocks: ir.Blocks = {}

    def block(statements: list[ir.Statement], exit: ir.Exit) -> int:
        blocks[label := next(labels)] = ir.Block(statements, exit)
        return label

    def rest(bit: int) -> ir.Expression:
        return binary(Op.SUB, "size", signed(divisor << bit))

    def if_below(bit: int, yes: int, no: int) -> int:
        return block([], ir.Branch(binary(Op.LT, rest(bit), 0), yes, no, span))

    negative, positive = (
        block([], ir.Return(value, span)) for value in (unary(UnaryOp.NEG, "quotient"), "quotient")
    )
    steps = [
        block([], ir.Branch(binary(Op.LT, "x", 0), negative, positive, span))
    ]  # [n] finds the low n bits
    bits = (SIGN_BIT // divisor).bit_length()
    for bit in range(bits):
        taken: list[ir.Statement] = [
            ir.Assign("size", rest(bit), span),
            ir.Assign("quotient", binary(Op.ADD, "quotient", 1 << bit), span),
        ]
        steps.append(if_below(bit, steps[-1], block(taken, ir.Jump(steps[-1], span))))
    first = steps[-1]
    for bit in reversed(range(BITS_PER_SKIP, bits - 1, BITS_PER_SKIP)):
        first = if_below(bit, steps[bit], first)
    negate = block([ir.Assign("size", unary(UnaryOp.NEG, "x"), span)], ir.Jump(first, span))
    start: list[ir.Statement] = [ir.Assign("quotient", 0, span), ir.Assign("size", "x", span)]
    blocks[ir.ENTRY] = ir.Block(
        start, ir.Branch(binary(Op.LT, "x", 0), negate, first, span, NEGATIVE_DIVIDEND)
    )
    return ir.Procedure(f"dividing by {divisor}", ("x",), blocks, labels)
