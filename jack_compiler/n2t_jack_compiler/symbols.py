"""Chapter 11's symbol tables."""

from collections.abc import Iterable
from typing import NamedTuple

from n2t_jack_compiler.nodes import Call, Class, Declaration, Name, Subroutine

SEGMENTS = {"static": "static", "field": "this", "argument": "argument", "var": "local"}


class Symbol(NamedTuple):
    name: Name
    type: str
    kind: str
    number: int  # the book's running index
    address: str  # segment and index, as `push` and `pop` take them


class Scope(NamedTuple):
    """What one subroutine can see."""

    class_name: str
    subroutine: Subroutine
    own: list[Symbol]  # its parameters and locals, in order
    variables: dict[str, Symbol]  # by name; a name that is not here is the class's
    class_variables: dict[str, Symbol]

    def find(self, name: str) -> Symbol | None:
        return self.variables.get(name) or self.class_variables.get(name)

    def callee(self, call: Call) -> tuple[str, str | None]:
        """The class that a call goes to, and the address of the object that it passes, if any."""
        if call.receiver is None:
            return self.class_name, "pointer 0"
        symbol = self.find(call.receiver.text)
        return (symbol.type, symbol.address) if symbol else (call.receiver.text, None)


class SymbolTable(NamedTuple):
    tree: Class
    own: list[Symbol]  # the statics and fields, in order
    scopes: list[Scope]
    fields: dict[str, Symbol]


def symbol_table(tree: Class) -> SymbolTable:
    own = _numbered(tree.variables, 0)
    statics, fields = _by_name(own, "static"), _by_name(own, "field")
    members = statics | fields
    scopes = []
    for subroutine in tree.subroutines:
        symbols = _numbered(subroutine.parameters + subroutine.locals, int(subroutine.kind == "method"))
        variables = _by_name(symbols, "var") | _by_name(symbols, "argument")
        outer = statics if subroutine.kind == "function" else members
        scopes.append(Scope(tree.name, subroutine, symbols, variables, outer))
    return SymbolTable(tree, own, scopes, fields)


def variable_names(tree: Class) -> dict[str, object]:
    """The symbol tables as a source map holds them, for a debugger."""

    def of_kind(symbols: list[Symbol], kind: str) -> list[dict[str, str]]:
        return [{"name": symbol.name.text, "type": symbol.type} for symbol in symbols if symbol.kind == kind]

    table, this = symbol_table(tree), {"name": "this", "type": tree.name}
    subroutines = {
        f"{tree.name}.{subroutine.name}": {
            "kind": subroutine.kind,
            "argument": [this] * (subroutine.kind == "method") + of_kind(own, "argument"),
            "local": of_kind(own, "var"),
        }
        for _, subroutine, own, _, _ in table.scopes
    }
    members = {kind: of_kind(table.own, kind) for kind in ("static", "field")}
    return {**members, "subroutines": subroutines}


def _numbered(declarations: Iterable[Declaration], first_argument: int) -> list[Symbol]:
    counts = dict.fromkeys(SEGMENTS, 0) | {"argument": first_argument}
    symbols = []
    for kind, declared_type, names, _ in declarations:
        for name in names:
            symbols.append(
                Symbol(name, declared_type.text, kind, counts[kind], f"{SEGMENTS[kind]} {counts[kind]}")
            )
            counts[kind] += 1
    return symbols


def _by_name(symbols: list[Symbol], kind: str) -> dict[str, Symbol]:
    """Of two with one name, the later wins, as in the official compiler."""
    return {symbol.name.text: symbol for symbol in symbols if symbol.kind == kind}
