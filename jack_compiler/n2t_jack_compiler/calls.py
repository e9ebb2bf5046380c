"""Checks each call against the subroutine that it names."""

from itertools import chain

from n2t_jack_compiler.checker import make_it_a_method, near_name
from n2t_jack_compiler.interfaces import Library, Signature
from n2t_jack_compiler.nodes import Call, Name
from n2t_jack_compiler.symbols import Scope, SymbolTable
from n2t_jack_compiler.tokenizer import PRIMITIVE_TYPES
from n2t_shared.diagnostics import Report, counted


def check_calls(table: SymbolTable, library: Library, report: Report) -> None:
    unknown_classes = set(table.tree.maybe_declared)  # each is told of once
    if table.tree.name == "Sys":
        unknown_classes.add("Main")  # an OS is compiled without the program that it will start
    for scope in table.scopes:
        for call in scope.subroutine.mentions.calls:
            class_name, target = scope.callee(call)
            interface = library.find(class_name)
            if not interface:
                if call.receiver and class_name not in unknown_classes:
                    unknown_classes.add(class_name)
                    _report_unknown_class(
                        call.receiver, scope, call.receiver.text in table.fields, library, report
                    )
                continue
            complain = report.error if interface.in_this_run else report.warning
            signature = interface.signatures.get(call.name)
            if call.name not in interface.signatures and interface.readable:
                hint = near_name(call.name, interface.signatures, report)
                if scope.subroutine.is_entry and call.is_bare:
                    complain(
                        f"there is no function '{call.name}'", call.span, _in_a_class(call, library) or hint
                    )
                else:
                    complain(f"class {class_name} has no subroutine '{call.name}'", call.span, hint)
            elif signature and (fault := _mismatch(call, class_name, bool(target), signature, scope)):
                complain(fault[0], call.span, fault[1])


def _in_a_class(call: Call, library: Library) -> str | None:
    for class_name in list(library.class_names):
        interface = library.find(class_name)
        if interface and (signature := interface.signatures.get(call.name)) and signature.kind != "method":
            return f"did you mean '{class_name}.{call.name}'?"
    return None


def _mismatch(
    call: Call, class_name: str, has_object: bool, signature: Signature, scope: Scope
) -> tuple[str, str] | None:
    """A message and a hint, if the call does not fit."""
    kind, parameters = signature
    name = f"{class_name}.{call.name}"
    if has_object and kind != "method":
        return f"{name} is a {kind}, but is called as a method", f"write {name}(...)"
    if not has_object and kind == "method":
        hint = f"call it on a variable of type {class_name}"
        on_this = class_name == scope.class_name and scope.subroutine.kind != "function"
        return (
            f"{name} is a method, but is called as a function",
            f"write {call.name}(...)" if on_this else hint,
        )
    if call.receiver is None and scope.subroutine.kind == "function":
        return f"a function cannot call the method '{call.name}' without an object", make_it_a_method(scope)
    if len(call.arguments) != len(parameters):
        message = f"{name} takes {counted(len(parameters), 'argument')}, but is given {len(call.arguments)}"
        return message, f"it is declared as {call.name}({', '.join(parameters)})"
    return None


def _report_unknown_class(
    receiver: Name, scope: Scope, is_field: bool, library: Library, report: Report
) -> None:
    name, symbol = receiver.text, scope.find(receiver.text)
    # An entry runs at once, so its class cannot come later.
    complain = report.error if scope.subroutine.is_entry else report.warning
    absent = "no such class is in this folder or in the OS"
    if symbol and symbol.type in PRIMITIVE_TYPES:
        complain(f"'{name}' is of type {symbol.type}, which has no methods", receiver.span)
    elif symbol:
        hint = near_name(symbol.type, library.class_names, report) or absent
        complain(f"'{name}' is of the unknown class {symbol.type}", receiver.span, hint)
    elif is_field:
        message = f"a function cannot use the field '{name}', so this is taken for a class"
        complain(message, receiver.span, make_it_a_method(scope))
    else:
        known = chain(library.class_names, scope.variables, scope.class_variables)
        hint = near_name(name, known, report) or absent
        complain(f"'{name}' is neither a variable nor a known class", receiver.span, hint)
