"""Rolls up statements that differ only in their constants: string constants, fonts, tables and sprites.

The run becomes a call of a loop, which fetches the constants from a table of about two words each.
"""

from collections.abc import Hashable, Iterator
from itertools import count, groupby, pairwise, repeat
from typing import NamedTuple

from n2t_shared.hack import signed
from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import binary, folded
from n2t_vm_translator.optimiser.analysis.calls import HOT, CallGraph
from n2t_vm_translator.optimiser.analysis.liveness import reads
from n2t_vm_translator.optimiser.analysis.sizes import size
from n2t_vm_translator.optimiser.ir import Op

HOLE = "@hole"
WORDS_PER_ENTRY = 2.2
LOOP_CALL_WORDS = 16
LOOP_WORDS = 40
SHORTEST_PROGRESSION = 16  # rows: fewer do not pay for a table of their own

Row = ir.Store | ir.Call


class Shape(NamedTuple):
    """What the rows of a table have in common."""

    callee: str | None  # None for a store
    target: str | None
    operands: tuple[ir.Expression, ...]  # with a HOLE for each constant


def roll_up_tables(procedures: ir.Procedures, hot_stores_too: bool) -> ir.Procedures:
    heat = CallGraph(procedures).heat
    loops: dict[Hashable, ir.Procedure] = {}
    rolled = {}
    for name, procedure in procedures.items():
        blocks = {}
        for label, runs in heat[name].items():
            statements: list[ir.Statement] = []
            for shape, group in groupby(procedure.blocks[label].statements, _shape):
                run = list(group)
                if shape is None or (shape.callee is None and runs >= HOT and not hot_stores_too):
                    statements += run
                    continue
                for piece in _pieces([row for row in run if isinstance(row, Row)]):
                    statements += _rolled(piece, loops)
            blocks[label] = procedure.blocks[label]._replace(statements=statements)
        rolled[name] = procedure.with_blocks(blocks)
    return rolled | {loop.name: loop for loop in loops.values()}


def _shape(statement: ir.Statement) -> Shape | None:
    if not isinstance(statement, Row):
        return None
    callee = statement.callee if isinstance(statement, ir.Call) else None
    return Shape(callee, statement.target, _filled(statement, repeat(HOLE)).operands)


def _filled(row: Row, values: Iterator[ir.Expression]) -> Row:
    """The row with other values for its constants. Factors and divisors stay: their code depends on them."""

    def fill(expression: ir.Expression) -> ir.Expression:
        match expression:
            case int():
                return next(values)
            case ir.Binary(Op.MUL | Op.DIV):
                return expression
            case _:
                return ir.with_children(expression, fill)

    return row.mapped(fill)


def _constants(row: Row) -> list[int]:
    def within(expression: ir.Expression) -> list[int]:
        match expression:
            case int():
                return [expression]
            case ir.Binary(Op.MUL | Op.DIV):
                return []
            case _:
                return [constant for child in ir.children(expression) for constant in within(child)]

    return [constant for operand in row.operands for constant in within(operand)]


def _pieces(run: list[Row]) -> Iterator[list[Row]]:
    """Cut out the long stretches of stores whose addresses advance evenly."""
    start = index = 0
    if isinstance(run[0], ir.Store) and len(run) > SHORTEST_PROGRESSION:
        addresses = [sum(_constants(row._replace(value=0))) for row in run if isinstance(row, ir.Store)]
        for _, steps in groupby(after - before for before, after in pairwise(addresses)):
            first, index = max(index, start), index + len(list(steps))
            if index - first >= SHORTEST_PROGRESSION:
                yield from (run[start:first], run[first : index + 1])
                start = index + 1
    yield run[start:]


def _rolled(rows: list[Row], loops: dict[Hashable, ir.Procedure]) -> list[ir.Statement]:
    if len(rows) < 3:
        return [*rows]
    columns = list(zip(*map(_constants, rows), strict=True))
    steps = {column: {signed(after - before) for before, after in pairwise(column)} for column in columns}
    fetched = [column for column, found in steps.items() if len(found) > 1]
    counted = [column for column, found in steps.items() if len(found) == 1 and found != {0}]
    names = {column: f"word{index}" for index, column in enumerate(fetched)}
    names |= {column: f"counter{index}" for index, column in enumerate(counted)}

    row, span = rows[0], rows[0].span
    given = list(dict.fromkeys(reads(row)))
    local_target = row.target if row.target and not ir.is_global(row.target) else None
    inner = {
        name: f"given{index}" for index, name in enumerate(dict.fromkeys([*given, local_target])) if name
    }
    body = ir.renamed_block(ir.Block([row], ir.Halt(span)), lambda name: inner.get(name, name)).statements[0]
    assert isinstance(body, Row)
    body = _filled(body, (names.get(column, column[0]) for column in columns)).mapped(folded)
    advances = [
        ir.Assign(names[each], binary(Op.ADD, names[each], min(steps[each])), span) for each in counted
    ]
    parameters = ("rows", "cursor", *(inner[name] for name in given), *(names[each] for each in counted))
    key = (_shape(body), body.operands, parameters, len(fetched), *(each.value for each in advances))

    cost = len(rows) * len(fetched) * WORDS_PER_ENTRY + LOOP_CALL_WORDS + (0 if key in loops else LOOP_WORDS)
    if cost >= sum(map(size, rows)):
        return [*rows]
    if key not in loops:
        words = [names[column] for column in fetched]
        loops[key] = _loop(f"loop over rows {len(loops)}", parameters, words, [body, *advances])
    table = ir.Table(tuple(word for entry in zip(*fetched, strict=True) for word in entry))
    arguments = (len(rows), table if fetched else 0, *given, *(column[0] for column in counted))
    return [ir.Call(local_target, loops[key].name, arguments, span)]


def _loop(name: str, parameters: tuple[str, ...], words: list[str], body: list[ir.Statement]) -> ir.Procedure:
    span, result = body[0].span, body[0].target
    fetching: list[ir.Statement] = [
        ir.Assign(ir.CURSOR, "cursor", span),
        *(ir.Fetch(word, span) for word in words),
        ir.Assign("cursor", ir.CURSOR, span),  # the row may call what reads another table
    ]
    statements = [*(fetching if words else []), *body, ir.Assign("rows", binary(Op.SUB, "rows", 1), span)]
    blocks = {
        ir.ENTRY: ir.Block([], ir.Jump(1, span)),
        1: ir.Block(statements, ir.Branch("rows", 1, 2, span)),
        2: ir.Block([], ir.Return(result, span)),
    }
    return ir.Procedure(name, parameters, blocks, count(len(blocks)))
