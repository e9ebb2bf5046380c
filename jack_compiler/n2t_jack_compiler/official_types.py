"""Warns where the official compiler's partial type checks fail. The book has no such checks.

That compiler reads an expression's terms from left to right, and ignores the operators. A constant, or a
variable of a primitive type, gives the expression a type, which limits the terms that may follow. Whatever
is in parentheses has no type, so parentheses are always a way out.
"""

from collections.abc import Container
from typing import NamedTuple

from n2t_jack_compiler.constants import between_quotes
from n2t_jack_compiler.nodes import (
    Chain,
    Expression,
    Group,
    Integer,
    KeywordConstant,
    Name,
    String,
    Term,
    Unary,
)
from n2t_jack_compiler.symbols import Scope
from n2t_shared.diagnostics import Report

# A term's type is spelt as a message names it.
_INT, _CHAR, _BOOLEAN, _NUMBER, _STRING = "an int", "a char", "a boolean", "a number", "a string"
_TRUTH = "a boolean constant"
_OF_VARIABLE = {"int": _INT, "char": _CHAR, "boolean": _BOOLEAN}
_OF_KEYWORD = {"true": _TRUTH, "false": _TRUTH, "null": "'null'", "this": "'this'"}

_PRIMITIVE = frozenset({_INT, _CHAR, _BOOLEAN, _NUMBER, _TRUTH})
_MAY_FOLLOW = {
    _NUMBER: _PRIMITIVE,
    _INT: {_INT, _NUMBER},
    _CHAR: {_CHAR, _NUMBER},
    _BOOLEAN: {_BOOLEAN},
    _TRUTH: {_BOOLEAN},
}


class _Place(NamedTuple):
    """Where an expression stands, if that limits its type."""

    types: Container[str]
    words: str


_INDEX = _Place(_PRIMITIVE, "in an index")
_VALUE_FOR = {
    _INT: _Place({_INT, _NUMBER}, "in a value assigned to an int"),
    _CHAR: _Place({_CHAR, _NUMBER}, "in a value assigned to a char"),
    _BOOLEAN: _Place(_PRIMITIVE - {_CHAR}, "in a value assigned to a boolean"),
}


def warn_of_mixed_types(scope: Scope, report: Report) -> None:
    """There is a warning for each term that needs parentheses."""
    mentions = scope.subroutine.mentions
    placed = [(element.subscript, _INDEX) for element in mentions.elements]
    for target, value, _ in mentions.lets:
        if wanted := _type_of(target, scope):
            placed.append((value, _VALUE_FOR[wanted]))
    for expression, place in placed:
        _check(expression, place, scope, report)
    checked = {id(expression) for expression, _ in placed}
    for chain in mentions.chains:
        if id(chain) not in checked:
            _check(chain, None, scope, report)


def _check(expression: Expression, place: _Place | None, scope: Scope, report: Report) -> None:
    if isinstance(expression, Chain):
        terms = [expression.first, *[step.operand for step in expression.steps]]
    else:
        terms = [expression]
    so_far = None
    for index, term in enumerate(terms):
        term = _operand(term)
        if not (found := _type_of(term, scope)):
            continue
        if place and found not in place.types:
            _warn(term, f"{found} {place.words}", report)
        elif so_far and found not in _MAY_FOLLOW.get(so_far, ()):
            _warn(term, f"{found} after {so_far} in one expression", report)
        elif found == _STRING and not _all_in_parentheses(terms, index + 1):
            _warn(term, "a string before another term", report)
        elif found != _NUMBER or not so_far:
            so_far = found


def _operand(term: Term) -> Term:
    while isinstance(term, Unary):
        term = term.operand
    return term


def _all_in_parentheses(terms: list[Term], start: int) -> bool:
    return all(isinstance(_operand(terms[index]), Group) for index in range(start, len(terms)))


def _type_of(term: Term, scope: Scope) -> str | None:
    if isinstance(term, Name):
        symbol = scope.find(term.text)
        return _OF_VARIABLE.get(symbol.type) if symbol else None
    if isinstance(term, Integer):
        return _NUMBER
    if isinstance(term, KeywordConstant):
        return _OF_KEYWORD[term.keyword]
    return _STRING if isinstance(term, String) else None


def _warn(term: Term, what: str, report: Report) -> None:
    if isinstance(term, String):
        hint = f"""write ("{between_quotes(term.span.text)}") if you mean its address, and not its text"""
    else:
        hint = f"write ({term.span.text}); in parentheses, its type is not checked"
    report.warning(f"the official compiler refuses {what}", term.span, hint)
