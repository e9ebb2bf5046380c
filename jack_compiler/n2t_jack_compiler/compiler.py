"""From a syntax tree to VM code: resolve names, check, generate."""

from n2t_jack_compiler.calls import check_calls
from n2t_jack_compiler.checker import check_declarations, check_variables, warn_of_unused
from n2t_jack_compiler.flow import check_flow, warn_of_if_after_return
from n2t_jack_compiler.generator import Code, generate
from n2t_jack_compiler.interfaces import Library
from n2t_jack_compiler.nodes import Class
from n2t_jack_compiler.official_text import warn_of_unreadable_text
from n2t_jack_compiler.official_types import warn_of_mixed_types
from n2t_jack_compiler.pitfalls import warn_of_operator_order
from n2t_jack_compiler.symbols import symbol_table
from n2t_shared.diagnostics import Report


def compile_class(tree: Class, library: Library, report: Report, is_fragment: bool = False) -> Code:
    """No grader sees a fragment, so what the official compiler would make of one is not told."""
    table = symbol_table(tree)
    check_declarations(table, report)
    check_variables(table, report)
    check_calls(table, library, report)
    for scope in table.scopes:
        check_flow(scope, report)
        warn_of_operator_order(scope, report)
    report.stop_on_errors()  # a misspelt use would make its variable seem unused
    warn_of_unused(table, report)
    if not is_fragment:
        warn_of_unreadable_text(tree.span.source, report)
        for scope in table.scopes:
            warn_of_mixed_types(scope, report)
            warn_of_if_after_return(scope, report)
    return generate(table)
