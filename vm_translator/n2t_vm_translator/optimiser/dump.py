"""The IR as text, for --dump."""

from typing import assert_never

from n2t_vm_translator.optimiser import ir


def dumped(procedures: ir.Procedures) -> str:
    lines = []
    for procedure in procedures.values():
        lines.append(f"procedure {procedure.name}({', '.join(procedure.parameters)})")
        for label, block in procedure.blocks.items():
            lines.append(f"  {label}:")
            lines += [f"    {_statement(statement)}" for statement in block.statements]
            lines.append(f"    {_exit(block.exit)}")
        lines.append("")
    return "\n".join(lines)


def _statement(statement: ir.Statement) -> str:
    target = f"{statement.target} = " if statement.target else ""
    operands = ", ".join(map(_expression, statement.operands))
    match statement:
        case ir.Assign():
            return target + operands
        case ir.Store(address, value):
            return f"{_expression(ir.Load(address))} = {_expression(value)}"
        case ir.Call():
            return f"{target}{statement.callee}({operands})"
        case ir.Delay():
            return f"delay {operands}"
        case ir.Pause(cycles):
            return f"pause {cycles}"
        case ir.Fetch():
            return f"{target}fetch"
        case _:
            assert_never(statement)


def _exit(exit: ir.Exit) -> str:
    match exit:
        case ir.Jump(to):
            return f"goto {to}"
        case ir.Branch(condition, yes, no):
            return f"if {_expression(condition)} goto {yes} else {no}"
        case ir.Return(value):
            return "return" if value is None else f"return {_expression(value)}"
        case ir.Halt():
            return "halt"
        case _:
            assert_never(exit)


def _expression(expression: ir.Expression) -> str:
    match expression:
        case int() | str():
            return str(expression)
        case ir.Load(address):
            return f"RAM[{_expression(address)}]"
        case ir.Unary(op, operand):
            return op + _operand(operand)
        case ir.Binary(op, left, right):
            return f"{_operand(left)} {op} {_operand(right)}"
        case ir.Table(words):
            return f"table{list(words)}"
        case _:
            assert_never(expression)


def _operand(expression: ir.Expression) -> str:
    return f"({_expression(expression)})" if isinstance(expression, ir.Binary) else _expression(expression)
