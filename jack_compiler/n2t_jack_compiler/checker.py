"""Checks what a class declares, and how it uses its variables."""

from collections.abc import Iterable
from itertools import chain, islice

from n2t_jack_compiler.nodes import Class, Name, Subroutine
from n2t_jack_compiler.symbols import Scope, Symbol, SymbolTable
from n2t_jack_compiler.tokenizer import KEYWORD_CONSTANTS
from n2t_shared.diagnostics import Report, did_you_mean
from n2t_shared.display import MOST_DIAGNOSTICS

_MOST_CANDIDATES = 1000
_NOUNS = {"static": "static variable", "field": "field", "var": "variable"}


def check_declarations(table: SymbolTable, report: Report) -> None:
    _check_file_name(table.tree, report)
    _warn_of_duplicates(table.own, report)
    first: dict[str, Subroutine] = {}
    for scope in table.scopes:
        subroutine = scope.subroutine
        if (earlier := first.setdefault(subroutine.name, subroutine)) is not subroutine:
            hint = f"the first is on line {earlier.span.line}; Jack has no overloading"
            report.error(f"subroutine '{subroutine.name}' is declared twice", subroutine.span, hint)
        if subroutine.kind == "constructor" and subroutine.return_type.text != scope.class_name:
            hint = f"write: constructor {scope.class_name} {subroutine.name}(...)"
            report.error("a constructor's type must be its class", subroutine.return_type.span, hint)
        _warn_of_duplicates(scope.own, report)


def check_variables(table: SymbolTable, report: Report) -> None:
    for scope in table.scopes:
        subroutine = scope.subroutine
        first_uses = {name.text: name for name in reversed(subroutine.mentions.variables)}
        for text, name in first_uses.items():
            if not scope.find(text) and text not in table.tree.maybe_declared:
                _report_unknown(name, scope, text in table.fields, report)
        if subroutine.kind == "function" and subroutine.mentions.this:
            report.error(
                "a function has no 'this'", subroutine.mentions.this[0].span, make_it_a_method(scope)
            )


def warn_of_unused(table: SymbolTable, report: Report) -> None:
    used_in_class = set()
    for scope in table.scopes:
        variables, calls, *_ = scope.subroutine.mentions
        used = {name.text for name in variables} | {call.receiver.text for call in calls if call.receiver}
        used_in_class |= used - scope.variables.keys()
        _warn_of_absent(scope.own, used, report)
    _warn_of_absent(table.own, used_in_class, report)


def make_it_a_method(scope: Scope) -> str:
    rule = "only methods and constructors have an object"
    return rule if scope.subroutine.is_entry else f"{rule}; make '{scope.subroutine.name}' a method"


def near_name(name: str, known: Iterable[str], report: Report) -> str | None:
    """The search is slow, so it is bounded, and not made for messages that will never be shown."""
    if len(report.diagnostics) >= MOST_DIAGNOSTICS:
        return None
    return did_you_mean(name, islice(known, _MOST_CANDIDATES))


def _check_file_name(tree: Class, report: Report) -> None:
    stem = tree.span.source.stem
    if tree.name not in (stem, stem.partition(".")[0]):
        hint = f"name the file {tree.name}.jack" + (f", or the class {stem}" if stem.isidentifier() else "")
        report.error(f"class {tree.name} is in a file of another name", tree.span, hint)


def _warn_of_duplicates(symbols: list[Symbol], report: Report) -> None:
    first: dict[str, Name] = {}
    for name, *_ in symbols:
        if (earlier := first.setdefault(name.text, name)) is not name:
            hint = f"the first is on line {earlier.span.line}; only one of them can be reached"
            report.warning(f"'{name.text}' is declared twice", name.span, hint)


def _report_unknown(name: Name, scope: Scope, is_field: bool, report: Report) -> None:
    if is_field:
        report.error(f"a function cannot use the field '{name.text}'", name.span, make_it_a_method(scope))
        return
    near = near_name(name.text, chain(scope.variables, scope.class_variables, KEYWORD_CONSTANTS), report)
    where = "first" if scope.subroutine.is_entry else f"at the top of '{scope.subroutine.name}'"
    hint = near or f"declare it {where}, as in: var int {name.text};"
    report.error(f"'{name.text}' is not declared", name.span, hint)


def _warn_of_absent(symbols: list[Symbol], used: set[str], report: Report) -> None:
    for symbol in symbols:
        if symbol.name.text not in used and symbol.kind in _NOUNS:
            report.warning(f"{_NOUNS[symbol.kind]} '{symbol.name.text}' is never used", symbol.name.span)
