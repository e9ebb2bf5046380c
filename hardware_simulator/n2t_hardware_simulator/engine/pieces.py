"""Cuts long straight code into routines that hand over to each other.

Python needs kilobytes for each statement of a function as it compiles it, and wasm limits its locals.
"""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from n2t_shared.codegen.ir import Goto, If, Let, Load, Repeat, Routine, Statement, Store, Value

LONGEST_PIECE = 2000  # statements


def in_pieces(
    code: list[Statement], entries: Iterable[int], first_spare_cell: int, return_cell: int
) -> Iterator[Routine]:
    """Code that ends in Repeat needs fuel. An earlier Goto is a call, which returns by `return_cell`."""
    pieces = _cut(code)
    starts = list(islice(entries, len(pieces)))
    reserve = code[-1].cost if isinstance(code[-1], Repeat) else 0
    if len(pieces) == 1:
        yield Routine(starts[0], [], code, reserve)
        return
    for piece, following in zip(pieces, starts[1:], strict=False):
        if isinstance(piece[-1], Goto):
            piece.insert(-1, store_in(return_cell, (0, following)))
        else:
            piece.append(Goto((0, following), 0))
    if reserve:
        pieces[-1][-1] = Goto((0, starts[0]), reserve)
    spare_cells: dict[int, int] = {}  # where the nodes wait that later pieces need
    for entry in reversed(starts):
        piece = pieces.pop()
        made = {statement.node for statement in piece if isinstance(statement, Let | Load)}
        wanted = {node for statement in piece for node, _ in _operands(statement) if node} - made
        stores = [store_in(spare_cells[node], (node, 0)) for node in made if node in spare_cells]
        cells = (spare_cells.setdefault(node, first_spare_cell + len(spare_cells)) for node in wanted)
        loads = [Load(node, (0, cell), cell, cell) for node, cell in zip(wanted, cells, strict=True)]
        yield Routine(entry, [], [*loads, *piece[:-1], *stores, piece[-1]], 0 if pieces else reserve)


def store_in(cell: int, value: Value) -> Store:
    return Store(value, (0, cell), cell, cell)


def _cut(code: list[Statement]) -> list[list[Statement]]:
    ends = [at for at, statement in enumerate(code[:-1], 1) if isinstance(statement, Goto)]
    return [
        code[first : min(first + LONGEST_PIECE, end)]
        for start, end in pairwise([0, *ends, len(code)])
        for first in range(start, end, LONGEST_PIECE)
    ]


def _operands(statement: Statement) -> Iterable[Value]:
    if isinstance(statement, Let):
        return statement.operands
    if isinstance(statement, Load):
        return [statement.address]
    if isinstance(statement, Store):
        return statement.value, statement.address
    if isinstance(statement, Goto):
        return [statement.target]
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
        elif isinstance(statement, Goto):
            code[at] = statement._replace(target=new(statement.target))
    return routine._replace(body=code)
