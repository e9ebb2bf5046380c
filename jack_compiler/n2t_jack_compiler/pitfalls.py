"""Warnings about legal Jack that seldom means what its writer thinks."""

from n2t_jack_compiler.nodes import (
    Chain,
    Expression,
    Group,
    Integer,
    KeywordConstant,
    Let,
    Name,
    Step,
    String,
    Unary,
)
from n2t_jack_compiler.symbols import Scope
from n2t_shared.diagnostics import Report

_COMPARISONS = ("<", ">", "=")
_ARITHMETIC = ("+", "-", "*", "/")


def warn_of_operator_order(scope: Scope, report: Report) -> None:
    for chain in scope.subroutine.mentions.chains:
        if len(chain.steps) > 1 and (pair := _misleading_pair(chain)):
            earlier, later = pair[0].operator, pair[1].operator
            message = f"'{earlier}' is applied before '{later}': Jack works from left to right"
            hint = f"a {earlier} b {later} c means (a {earlier} b) {later} c; add parentheses"
            report.warning(message, pair[1].span, hint)


def _misleading_pair(chain: Chain) -> tuple[Step, Step] | None:
    """Two neighbouring operators of which other languages apply the later first."""
    first = _bare(chain.first)
    is_truth = isinstance(first, Chain) and first.steps[-1].operator in _COMPARISONS
    for earlier, later in zip(chain.steps, chain.steps[1:], strict=False):
        if earlier.operator in ("+", "-") and later.operator in ("*", "/"):
            return earlier, later
        if earlier.operator in _COMPARISONS and later.operator in _ARITHMETIC:
            return earlier, later
        if earlier.operator in ("&", "|") and later.operator in _COMPARISONS and is_truth:
            return earlier, later  # but `x & mask = 0` is an idiom, and right
        is_truth = is_truth or earlier.operator in _COMPARISONS
    return None


def warn_of_loop_condition(condition: Expression, scope: Scope, report: Report) -> None:
    if _is_number(condition, scope) and not always_true(condition):
        message = "this condition is a number, and 'while' goes on only while it is true (-1)"
        report.warning(message, condition.span, "use a comparison such as ~(x = 0), or 'true'")


def always_true(condition: Expression) -> bool:
    match _bare(condition):
        case (
            KeywordConstant("true")
            | Unary("-", Integer(1))
            | Unary("~", Integer(0) | KeywordConstant("false"))
        ):
            return True
    return False


def _is_number(expression: Expression, scope: Scope) -> bool:
    match _bare(expression):
        case Integer(value):
            return value != 0
        case String():
            return True
        case Name(text):
            symbol = scope.find(text)
            return symbol is not None and symbol.type != "boolean"
        case Chain(_, [*_, last]):
            return last.operator in _ARITHMETIC or (
                last.operator == "&" and isinstance(last.operand, Integer)
            )
    return False


def warn_of_self_assignment(statement: Let, scope: Scope, report: Report) -> None:
    target, value, _ = statement
    if not (isinstance(value, Name) and isinstance(target, Name) and target.text == value.text):
        return
    if target.text in scope.variables and (hidden := scope.class_variables.get(target.text)):
        hint = f"the {hidden.kind} '{target.text}' is hidden here, and is not set; rename one of the two"
        report.warning(f"'{target.text}' is assigned to itself", target.span, hint)


def _bare(expression: Expression) -> Expression:
    while isinstance(expression, Group):
        expression = expression.inner
    return expression
