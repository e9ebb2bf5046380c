"""Drops the procedures, parameters and results that nothing uses, and all after a call that never returns."""

from itertools import compress

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.analysis.calls import CallGraph
from n2t_vm_translator.optimiser.analysis.flow import postorder
from n2t_vm_translator.optimiser.analysis.liveness import liveness_of


def drop_uncalled(procedures: ir.Procedures, kept: frozenset[str]) -> ir.Procedures:
    called = set(
        postorder([ir.START, *(kept & procedures.keys())], CallGraph(procedures).callees.__getitem__, set())
    )
    return {name: procedure for name, procedure in procedures.items() if name in called}


def trim_signatures(procedures: ir.Procedures, kept: frozenset[str]) -> ir.Procedures:
    """The `kept` procedures stay as they are, for calls that are yet to be made."""
    procedures = drop_uncalled(procedures, kept)
    returning = {name for name, procedure in procedures.items() if procedure.returns}
    valued = kept | {
        call.callee for procedure in procedures.values() for call in procedure.calls if call.target
    }
    used = {}
    for name, procedure in procedures.items():
        live = liveness_of(procedure).entering[ir.ENTRY] if procedure.parameters else set()
        used[name] = [parameter in live or name in kept for parameter in procedure.parameters]

    def trimmed(block: ir.Block, name: str) -> ir.Block:
        statements: list[ir.Statement] = []
        for statement in block.statements:
            if isinstance(statement, ir.Call):
                statement = statement._replace(
                    operands=tuple(compress(statement.operands, used[statement.callee]))
                )
                if statement.callee not in returning:
                    return ir.Block([*statements, statement._replace(target=None)], ir.Halt(statement.span))
            statements.append(statement)
        is_unused_result = isinstance(block.exit, ir.Return) and name not in valued
        return ir.Block(statements, ir.Return(None, block.exit.span) if is_unused_result else block.exit)

    results = {}
    for name, procedure in procedures.items():
        blocks = {label: trimmed(block, name) for label, block in procedure.blocks.items()}
        parameters = tuple(compress(procedure.parameters, used[name]))
        results[name] = procedure.with_blocks(blocks).with_parameters(parameters)
    return results
