"""Drops values that nothing uses, and stores that are overwritten before anything can see them."""

from n2t_cpu_emulator.engine.cells import Cells
from n2t_shared.codegen.ir import Bail, Goto, If, Let, Load, Repeat, Routine, Statement, Store


def prune(routine: Routine) -> Routine:
    live: set[int] = set()
    body, _ = _pruned(routine.body, live)
    prologue, _ = _pruned(routine.prologue, live)
    return routine._replace(prologue=prologue, body=body)


def _pruned(code: list[Statement], live: set[int]) -> tuple[list[Statement], Cells[bool]]:
    """Walk backwards, with the nodes needed in `live`. Also gives the cells sure to be overwritten."""
    kept: list[Statement] = []
    overwritten: Cells[bool] = Cells()
    for statement in reversed(code):
        if type(statement) is Store:
            value, address, low, high = statement
            if overwritten.get(address):
                continue
            overwritten.put(address, low, high, True)
            live.add(value[0])
            live.add(address[0])
        elif type(statement) is Let:
            if statement.node not in live:
                continue
            live.remove(statement.node)
            live.update([node for node, _ in statement.operands])
        elif type(statement) is Load:
            if statement.node not in live:
                continue
            live.remove(statement.node)
            live.add(statement.address[0])
            overwritten.forget(statement.address, statement.low, statement.high)
        elif type(statement) is If:
            needed = {statement.left[0], statement.right[0]}
            body, also_overwritten = _pruned(statement.body, needed)
            live |= needed
            overwritten = also_overwritten.common(overwritten)
            statement = statement._replace(body=body)
        elif type(statement) is Goto:
            live.update([node for node, _ in (statement.target, *statement.carried)])
        elif type(statement) is Repeat:
            live.update([node for node, _ in statement.carried])
        elif type(statement) is Bail:
            live.add(statement.pc[0])
        kept.append(statement)
    kept.reverse()
    return kept, overwritten
