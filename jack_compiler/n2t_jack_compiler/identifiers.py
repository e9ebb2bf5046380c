"""What each identifier stands for, as the XML attributes that chapter 11 suggests."""

from n2t_jack_compiler.nodes import Declaration, Name
from n2t_jack_compiler.symbols import Symbol, SymbolTable
from n2t_jack_compiler.tokenizer import KEYWORDS
from n2t_shared.source import Span


def identifier_attributes(table: SymbolTable) -> dict[Span, str]:
    tree = table.tree
    attributes = {tree.span: _named("class", "defined")}

    def declare(declarations: tuple[Declaration, ...], symbols: list[Symbol]) -> None:
        for declaration in declarations:
            use_type(declaration.type)
        for symbol in symbols:
            attributes[symbol.name.span] = _variable(symbol, "defined")

    def use_type(name: Name) -> None:
        if name.text not in KEYWORDS:
            attributes[name.span] = _named("class", "used")

    declare(tree.variables, table.own)
    for scope in table.scopes:
        subroutine = scope.subroutine
        attributes[subroutine.span] = _named("subroutine", "defined")
        use_type(subroutine.return_type)
        declare(subroutine.parameters + subroutine.locals, scope.own)
        calls = subroutine.mentions.calls
        attributes |= {call.span: _named("subroutine", "used") for call in calls}
        for name in subroutine.mentions.variables + [call.receiver for call in calls if call.receiver]:
            symbol = scope.find(name.text)
            attributes[name.span] = _variable(symbol, "used") if symbol else _named("class", "used")
    return attributes


def _named(category: str, usage: str) -> str:
    return f' category="{category}" usage="{usage}"'


def _variable(symbol: Symbol, usage: str) -> str:
    return f' category="{symbol.kind}" index="{symbol.number}" type="{symbol.type}" usage="{usage}"'
