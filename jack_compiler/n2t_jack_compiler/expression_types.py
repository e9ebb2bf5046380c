"""The type that an expression's value is best shown as. Jack itself checks no types."""

from n2t_jack_compiler.nodes import Call, Chain, Expression, Group, KeywordConstant, Name, String, Unary
from n2t_jack_compiler.symbols import Scope
from n2t_shared.symbol_files import Class


def type_of(expression: Expression, scope: Scope, classes: dict[str, Class]) -> str:
    match expression:
        case String():
            return "String"
        case KeywordConstant(keyword):
            return "boolean" if keyword in ("true", "false") else "Array"
        case Name(text) if symbol := scope.find(text):
            return symbol.type
        case Group(inner):
            return type_of(inner, scope, classes)
        case Unary("~", operand) if type_of(operand, scope, classes) == "boolean":
            return "boolean"
        case Call(_, name) if called := classes.get(scope.callee(expression)[0]):
            subroutine = called.subroutines.get(name)
            return subroutine.type if subroutine else "int"
        case Chain(first, steps):
            is_truth = type_of(first, scope, classes) == "boolean"
            for operator, operand, _ in steps:
                joins_truths = is_truth and operator in "&|" and type_of(operand, scope, classes) == "boolean"
                is_truth = joins_truths or operator in "<=>"
            return "boolean" if is_truth else "int"
    return "int"
