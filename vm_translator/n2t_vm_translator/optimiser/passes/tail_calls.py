"""A procedure that ends by calling itself goes round a loop instead."""

from n2t_vm_translator.optimiser import ir


def loop_tail_calls(procedure: ir.Procedure) -> ir.Procedure:
    blocks = dict(procedure.blocks)
    again = procedure.new_label()
    for label, (statements, exit) in procedure.blocks.items():
        call = statements[-1] if statements else None
        if not (isinstance(call, ir.Call) and call.callee == procedure.name and isinstance(exit, ir.Return)):
            continue
        if exit.value == call.target and not (call.target and ir.is_global(call.target)):
            copies = [ir.Assign(procedure.new_variable(), value, call.span) for value in call.operands]
            passed = zip(procedure.parameters, copies, strict=True)
            moves = [ir.Assign(parameter, copy.target, call.span) for parameter, copy in passed]
            blocks[label] = ir.Block([*statements[:-1], *copies, *moves], ir.Jump(again, call.span))
    if blocks == procedure.blocks:
        return procedure
    first = blocks[ir.ENTRY]
    return procedure.with_blocks(
        {**blocks, again: first, ir.ENTRY: ir.Block([], ir.Jump(again, first.exit.span))}
    )
