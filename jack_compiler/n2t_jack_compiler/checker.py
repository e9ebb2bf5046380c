"""Checks names."""

from n2t_jack_compiler.symbols import SymbolTable
from n2t_shared.diagnostics import Report


def check(table: SymbolTable, report: Report) -> None:
    for scope in table.scopes:
        for name in scope.subroutine.mentions.variables:
            if not scope.find(name.text):
                report.error(f"'{name.text}' is not declared", name.span)
