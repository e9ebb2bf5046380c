"""What a class declares, as a file of symbols tells it."""

from collections.abc import Iterable

from n2t_jack_compiler.nodes import Class
from n2t_jack_compiler.symbols import Symbol, symbol_table
from n2t_shared import symbol_files


def declared_in(tree: Class) -> symbol_files.Class:
    table = symbol_table(tree)
    subroutines: dict[str, symbol_files.Subroutine | None] = {
        subroutine.name: symbol_files.Subroutine(
            subroutine.kind, subroutine.return_type.text, _variables(own[: len(subroutine.parameters)])
        )
        for _, subroutine, own, *_ in table.scopes
    }
    return symbol_files.Class(_variables(table.own), subroutines)


def _variables(symbols: Iterable[Symbol]) -> list[symbol_files.Variable]:
    return [
        symbol_files.Variable(symbol.kind, symbol.type, symbol.name.text, symbol.number) for symbol in symbols
    ]
