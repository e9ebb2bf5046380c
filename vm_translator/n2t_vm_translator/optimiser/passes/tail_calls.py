"""A procedure that calls itself only as its last step goes round a loop instead.

Recursion without end must still fail. So the passes are counted, and long after the standard stack would have
run off the end of RAM, the loop stores there too.
"""

from n2t_shared.hack import KBD
from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import binary
from n2t_vm_translator.optimiser.analysis.flow import RARELY
from n2t_vm_translator.optimiser.ir import Op

DEPTH = "depth"  # it turns negative at the 32,768th call


def loop_tail_calls(procedure: ir.Procedure) -> ir.Procedure:
    tails = {
        label: call
        for label, block in procedure.blocks.items()
        if (call := _last_call(block)) and call.callee == procedure.name
    }
    # Saving the count across any other call of itself would cost more than the loop saves.
    if not tails or len(tails) < sum(call.callee == procedure.name for call in procedure.calls):
        return procedure
    again, first = procedure.new_label(), procedure.blocks[ir.ENTRY]
    blocks = dict(procedure.blocks)
    for label, call in tails.items():
        span, overflow = call.span, procedure.new_label()
        copies = [ir.Assign(procedure.new_variable(), value, span) for value in call.operands]
        passed = zip(procedure.parameters, copies, strict=True)
        moves = [ir.Assign(parameter, copy.target, span) for parameter, copy in passed]
        blocks[overflow] = ir.Block([ir.Store(KBD + 1, 0, span)], ir.Halt(span))
        blocks[label] = ir.Block(
            [
                *blocks[label].statements[:-1],
                *copies,
                *moves,
                ir.Assign(DEPTH, binary(Op.ADD, DEPTH, 1), span),
            ],
            ir.Branch(binary(Op.LT, DEPTH, 0), overflow, again, span, RARELY),
        )
    start = ir.Block([ir.Assign(DEPTH, 0, first.exit.span)], ir.Jump(again, first.exit.span))
    return procedure.with_blocks({**blocks, again: blocks[ir.ENTRY], ir.ENTRY: start})


def _last_call(block: ir.Block) -> ir.Call | None:
    """The call whose result the block returns."""
    match block:
        case ir.Block([*_, ir.Call(target) as call], ir.Return(value)) if value == target:
            return None if target and ir.is_global(target) else call
    return None
