"""From a syntax tree to VM code: resolve names, check, generate."""

from n2t_jack_compiler.calls import check_calls
from n2t_jack_compiler.checker import check_declarations, check_variables, warn_of_unused
from n2t_jack_compiler.flow import check_flow
from n2t_jack_compiler.generator import Code, generate
from n2t_jack_compiler.interfaces import Library
from n2t_jack_compiler.nodes import Class
from n2t_jack_compiler.pitfalls import warn_of_operator_order
from n2t_jack_compiler.symbols import symbol_table
from n2t_shared.diagnostics import Report


def compile_class(tree: Class, library: Library, report: Report) -> Code:
    table = symbol_table(tree)
    check_declarations(table, report)
    check_variables(table, report)
    check_calls(table, library, report)
    for scope in table.scopes:
        check_flow(scope, report)
        warn_of_operator_order(scope, report)
    report.stop_on_errors()  # a misspelt use would make its variable seem unused
    warn_of_unused(table, report)
    return generate(table)
