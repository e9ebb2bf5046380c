"""Cuts long straight code into routines that hand over to each other.

Python needs kilobytes for each statement of a function as it compiles it, and wasm limits its locals.
"""

from collections.abc import Iterable, Iterator

from n2t_shared.codegen.ir import Goto, If, Let, Load, Repeat, Routine, Statement, Store, Value

LONGEST_PIECE = 2000  # statements


def in_pieces(code: list[Statement], entries: Iterable[int], first_spare_cell: int) -> Iterator[Routine]:
    """A word that a later piece needs waits in a spare cell. Code that ends in Repeat needs fuel."""
    pieces = [code[first : first + LONGEST_PIECE] for first in range(0, len(code), LONGEST_PIECE)]
    starts = [entry for entry, _ in zip(entries, pieces, strict=False)]
    reserve = code[-1].cost if isinstance(code[-1], Repeat) else 0
    if len(pieces) == 1:
        yield Routine(starts[0], [], code, reserve)
        return
    cells: dict[int, int] = {}  # for the nodes that later pieces need
    ending: Statement = Goto((0, starts[0]), reserve) if reserve else code[-1]
    pieces[-1].pop()
    for entry in reversed(starts):
        piece = pieces.pop()
        made = {statement.node for statement in piece if isinstance(statement, Let | Load)}
        wanted = {node for statement in piece for node, _ in _operands(statement) if node} - made
        stores = [
            Store((node, 0), (0, cells[node]), cells[node], cells[node]) for node in made if node in cells
        ]
        for node in wanted:
            cells.setdefault(node, first_spare_cell + len(cells))
        loads = [Load(node, (0, cells[node]), cells[node], cells[node]) for node in wanted]
        yield Routine(entry, [], [*loads, *piece, *stores, ending], 0 if pieces else reserve)
        ending = Goto((0, entry), 0)


def _operands(statement: Statement) -> Iterable[Value]:
    if isinstance(statement, Let):
        return statement.operands
    if isinstance(statement, Load):
        return [statement.address]
    if isinstance(statement, Store):
        return statement.value, statement.address
    return (statement.left, statement.right) if isinstance(statement, If) else ()


def renumbered(routine: Routine) -> Routine:
    """With its nodes counted from 1: a wasm function has a local for every node up to its highest."""
    code, numbers = routine.body.copy(), {0: 0}

    def new(value: Value) -> Value:
        return numbers[value[0]], value[1]

    for at, statement in enumerate(code):
        if isinstance(statement, Let):
            operands = tuple(map(new, statement.operands))
            code[at] = Let(numbers.setdefault(statement.node, len(numbers)), statement.op, operands)
        elif isinstance(statement, Load):
            node, address, low, high = statement
            code[at] = Load(numbers.setdefault(node, len(numbers)), new(address), low, high)
        elif isinstance(statement, Store):
            code[at] = Store(new(statement.value), new(statement.address), statement.low, statement.high)
        elif isinstance(statement, If):
            code[at] = statement._replace(left=new(statement.left), right=new(statement.right))
    return routine._replace(body=code)
