"""Checks a subroutine's statements: how each path through it returns, and which cannot be reached."""

from n2t_jack_compiler.nodes import Block, Chain, If, KeywordConstant, Let, Return, While
from n2t_jack_compiler.pitfalls import always_true, warn_of_loop_condition, warn_of_self_assignment
from n2t_jack_compiler.symbols import Scope
from n2t_shared.diagnostics import Report
from n2t_shared.source import Span

# How surely a statement returns. The official compiler takes a loop whose body returns to be enough.
_NOT, _IF_LOOP_RUNS, _IN_ENDLESS_LOOP, _SURELY = range(4)


def check_flow(scope: Scope, report: Report) -> None:
    subroutine = scope.subroutine
    returns = _block(subroutine.body, scope, report)
    if returns > _IF_LOOP_RUNS or not subroutine.intact:
        return
    complain = report.warning if returns == _IF_LOOP_RUNS else report.error
    message = f"{subroutine.kind} '{subroutine.name}' can reach its end without a return"
    complain(message, subroutine.body.span, f"end it with: {_right_return(scope)}")


def warn_of_if_after_return(scope: Scope, report: Report) -> None:
    """At an `if` with no `else`, the official compiler forgets that it has seen a return."""
    subroutine = scope.subroutine
    if place := _where_no_return_is_known(subroutine.body, subroutine.body.span):
        message = "the official compiler refuses an 'if' with no 'else' and no return after it"
        hint = f"end {subroutine.kind} '{subroutine.name}' with: {_right_return(scope)}"
        report.warning(message, place, hint)


def _block(block: Block, scope: Scope, report: Report) -> int:
    returns, warned = _NOT, not scope.subroutine.intact
    for statement in block.statements:
        if returns == _SURELY and not warned:
            report.warning("this code can never run", statement.span, "every path before it returns")
            warned = True
        if isinstance(statement, Let):
            warn_of_self_assignment(statement, scope, report)
        elif isinstance(statement, If):
            then = _block(statement.then, scope, report)
            if statement.otherwise:
                returns = max(returns, min(then, _block(statement.otherwise, scope, report)))
        elif isinstance(statement, While):
            warn_of_loop_condition(statement.condition, scope, report)
            if _block(statement.body, scope, report):
                endless = always_true(statement.condition)
                returns = max(returns, _IN_ENDLESS_LOOP if endless else _IF_LOOP_RUNS)
        elif isinstance(statement, Return):
            _check_return(statement, scope, report)
            returns = _SURELY
    return returns


def _where_no_return_is_known(block: Block, place: Span | None) -> Span | None:
    """The place from which the official compiler knows of no return, given that before the block."""
    if block.statements and isinstance(block.statements[-1], Return):
        return None
    for statement in block.statements:
        if isinstance(statement, Return):
            place = None
        elif isinstance(statement, While):
            place = _where_no_return_is_known(statement.body, place)
        elif isinstance(statement, If) and statement.otherwise:
            after_then = _where_no_return_is_known(statement.then, place)
            place = _where_no_return_is_known(statement.otherwise, place) or after_then
        elif isinstance(statement, If):
            place = statement.span
    return place


def _check_return(statement: Return, scope: Scope, report: Report) -> None:
    subroutine, value = scope.subroutine, statement.value
    what = f"{subroutine.kind} '{subroutine.name}'"
    if subroutine.kind == "constructor":
        first = value.first if isinstance(value, Chain) else value
        if not (isinstance(first, KeywordConstant) and first.keyword == "this"):
            report.error("a constructor must return 'this'", statement.span, f"write: {_right_return(scope)}")
    elif subroutine.return_type.text == "void":
        if value:
            report.error(
                f"{what} is void, but returns a value", statement.span, "give it a type, or write: return;"
            )
    elif not value:
        hint = f"its type is {subroutine.return_type.text}; if it has no result, make it void"
        report.error(f"{what} must return a value", statement.span, hint)


def _right_return(scope: Scope) -> str:
    if scope.subroutine.kind == "constructor":
        return "return this;"
    return "return;" if scope.subroutine.return_type.text == "void" else "return <value>;"
