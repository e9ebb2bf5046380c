"""Drops values that nothing uses, and keeps stores that are soon overwritten off the likely path."""

from n2t_cpu_emulator.engine.cells import Cells
from n2t_shared.codegen.ir import Bail, Goto, If, Let, Load, Routine, Statement, Store

# For a cell that the likely path overwrites: the side branches before that point which do not.
type Branches = tuple[list[Statement], ...]


def prune(routine: Routine, most_copies: int = 0) -> Routine:
    """A store may move into so many side branches."""
    return routine._replace(body=_pruned(routine.body, set(), most_copies)[0])


def _pruned(
    code: list[Statement], live: set[int], most_copies: int
) -> tuple[list[Statement], Cells[Branches]]:
    """Walk backwards, with the nodes needed in `live`. Also gives the cells that will be overwritten."""
    kept: list[Statement] = []
    overwritten: Cells[Branches] = Cells()
    for statement in reversed(code):
        if type(statement) is Store:
            value, address, low, high = statement
            branches = overwritten.get(address)
            if branches == ():
                continue
            if most_copies:  # an earlier store may not move past one that could hit the same cell
                overwritten.forget(address, low, high, unless=())
            overwritten.put(address, low, high, ())
            live.add(value[0])
            live.add(address[0])
            if branches:
                for branch in branches:
                    branch.insert(0, statement)
                continue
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
            body, also_overwritten = _pruned(statement.body, needed, most_copies)
            live |= needed
            overwritten = _before_fork(overwritten, body, also_overwritten, most_copies)
            statement = statement._replace(body=body)
        elif type(statement) is Goto:
            live.add(statement.target[0])
        elif type(statement) is Bail:
            live.add(statement.pc[0])
        kept.append(statement)
    kept.reverse()
    return kept, overwritten


def _before_fork(
    likely: Cells[Branches], branch: list[Statement], in_branch: Cells[Branches], most_copies: int
) -> Cells[Branches]:
    both: Cells[Branches] = Cells()
    for base, cells in likely.by_base.items():
        others = in_branch.by_base.get(base, {})
        for offset, (branches, low, high) in cells.items():
            more, first, last = others.get(offset) or ((branch,), low, high)
            if len(branches) + len(more) <= most_copies:
                both.put((base, offset), min(low, first), max(high, last), branches + more)
    return both
