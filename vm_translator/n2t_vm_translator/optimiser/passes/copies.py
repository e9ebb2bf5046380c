"""Reads a copy's original instead of the copy, and a variable instead of working its value out again."""

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import folded, is_free, split_constant
from n2t_vm_translator.optimiser.analysis.calls import CallGraph
from n2t_vm_translator.optimiser.analysis.flow import flow_of

MOST_REMEMBERED = 40

type Values = dict[str, ir.Expression]  # what each variable is known to equal


def reuse_values(procedure: ir.Procedure, graph: CallGraph) -> ir.Procedure:
    flow = flow_of(procedure)
    blocks: ir.Blocks = {}
    leaving: dict[int, Values] = {}
    for label in flow.order:
        values, *others = [leaving[each] for each in flow.predecessors[label] if each in leaving] or [{}]
        for other in others:
            values = {name: value for name, value in values.items() if other.get(name) == value}
        if values and (loop := flow.loops.get(label)):
            in_loop = (statement for member in loop for statement in procedure.blocks[member].statements)
            written = {ir.MEMORY}.union(*map(graph.writes, in_loop))  # a key may be pressed on any pass
            values = {} if ir.ENTRY in loop else _surviving(values, written)
        statements = []
        for statement in procedure.blocks[label].statements:
            statement = statement.mapped(_reuser(values)) if values else statement
            statements.append(statement)
            values = _after(statement, values, graph)
        exit = procedure.blocks[label].exit
        blocks[label] = ir.Block(statements, exit.mapped(_reuser(values)) if values else exit)
        leaving[label] = values
    return procedure.with_blocks(blocks)


def _after(statement: ir.Statement, values: Values, graph: CallGraph) -> Values:
    values = _surviving(values, graph.writes(statement))
    if isinstance(statement, ir.Call):  # keeping a value over a call can cost more than making it again
        return {name: value for name, value in values.items() if isinstance(value, str)}
    if isinstance(statement, ir.Assign) and not ir.is_global(statement.target):
        target, value, _ = statement
        if target not in ir.variables(value) and (is_free(value) or _is_costly(value)):
            if len(values) == MOST_REMEMBERED:
                del values[next(iter(values))]
            values[target] = value
    return values


def _surviving(values: Values, written: set[str]) -> Values:
    return {
        name: value
        for name, value in values.items()
        if name not in written and written.isdisjoint(ir.variables(value))
    }


def _is_costly(value: ir.Expression) -> bool:
    return not isinstance(split_constant(value)[0], int | str | ir.Table)


def _reuser(values: Values) -> ir.Change:
    holders: dict[ir.Expression, ir.Expression] = {
        value: name for name, value in values.items() if not is_free(value)
    }

    def reuse(expression: ir.Expression) -> ir.Expression:
        if isinstance(expression, str):
            original = values.get(expression)
            return original if original is not None and is_free(original) else expression
        if isinstance(expression, int):
            return expression
        expression = ir.with_children(expression, reuse)
        return holders.get(expression, expression)

    return lambda expression: folded(reuse(expression))
