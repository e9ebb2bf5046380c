"""--fragment: compiles what is typed at a prompt, against the classes that are there already."""

import os
from collections import defaultdict

from n2t_jack_compiler.checker import near_name
from n2t_jack_compiler.compiler import compile_class
from n2t_jack_compiler.declarations import declared_in
from n2t_jack_compiler.expression_types import type_of
from n2t_jack_compiler.fragment_parser import Fragment, parse_fragment
from n2t_jack_compiler.interfaces import Library
from n2t_jack_compiler.nodes import Class, Declaration, Name, Subroutine
from n2t_jack_compiler.symbols import symbol_table
from n2t_jack_compiler.tokenizer import tokenize
from n2t_shared import symbol_files
from n2t_shared.building import VM_CODE, Outputs
from n2t_shared.diagnostics import InputError, Report
from n2t_shared.files import require_file
from n2t_shared.source import Source, Span, read_source, stem_of
from n2t_shared.symbol_files import ENTRY, Declarations

type Known = dict[str, symbol_files.Class]
_EMPTY = symbol_files.Class([], {})


def compile_fragment(path: str, folder: str, known: Known, outputs: Outputs, report: Report) -> Declarations:
    """Write a .vm file for each class that gains code, holding that code alone."""
    home = stem_of(path)
    fragment = parse_fragment(tokenize(read_source(require_file(path))), home, report)
    _check_classes(fragment, {home, *known}, report)
    report.stop_on_errors()
    added = _added_trees(fragment, home, known)
    declared = Declarations({tree.name: declared_in(tree) for tree in fragment.classes}, {})
    known = known | declared.classes
    for name, tree in added.items():
        whole = declared_in(tree)
        new = {new.text for declaration in fragment.variables for new in declaration.names if name == home}
        declared.additions[name] = whole._replace(
            variables=[v for v in whole.variables if v.name in new and v.kind == "static"]
        )
        known[name] = whole._replace(subroutines=known.get(name, _EMPTY).subroutines | whole.subroutines)

    code: defaultdict[str, list[str]] = defaultdict(list)
    library = Library([], [], known | {home: _with_promises(added[home], known[home], report)})
    for tree in fragment.classes:
        code[tree.name] += _compiled(tree, library, report, is_whole=True)
    for tree in added.values():
        code[tree.name] += _compiled(tree, library, report) if tree.subroutines else []
    if fragment.entry:
        tree = added[home]._replace(subroutines=(fragment.entry,))
        code[home] += [f"function {home}.{ENTRY} 0", *_compiled(tree, Library([], [], known), report)[1:]]
        report.stop_on_errors()
        scope = symbol_table(tree).scopes[0]
        result = type_of(fragment.value, scope, known) if fragment.value else "void"
        declared.additions[home].subroutines[ENTRY] = symbol_files.Subroutine("function", result, [])
    report.stop_on_errors()
    for name, commands in code.items():
        if commands:
            outputs.add(os.path.join(folder, f"{name}.vm"), VM_CODE, "\n".join([*commands, ""]))
    return declared


def _check_classes(fragment: Fragment, known: set[str], report: Report) -> None:
    for owner, subroutine in fragment.subroutines:
        if owner not in known:
            hint = near_name(owner, known, report) or f"define it first: class {owner} {{ }}"
            report.error(f"there is no class {owner} to add this to", subroutine.span, hint)
    first: dict[str, Class] = {}
    for tree in fragment.classes:
        if first.setdefault(tree.name, tree) is not tree:
            report.error(f"class {tree.name} is declared twice", tree.span)


def _added_trees(fragment: Fragment, home: str, known: Known) -> dict[str, Class]:
    """For each class that gains members: all its variables, and only its new subroutines."""
    subroutines: dict[str, list[Subroutine]] = {home: []}
    for owner, subroutine in fragment.subroutines:
        subroutines.setdefault(owner, []).append(subroutine)
    classes = known | {tree.name: declared_in(tree) for tree in fragment.classes}
    trees = {}
    for name, own in subroutines.items():
        span = _elsewhere(name)
        old = classes.get(name, _EMPTY).variables
        variables = [Declaration(v.kind, Name(v.type, span), (Name(v.name, span),), span) for v in old]
        places = {v.name: index for index, v in enumerate(old) if v.kind == "static"}
        for new in fragment.variables if name == home else ():
            for new_name in new.names:  # a variable that is declared again keeps its number
                at = places.setdefault(new_name.text, len(variables))
                variables[at : at + 1] = [new._replace(names=(new_name,))]
        trees[name] = Class(name, tuple(variables), tuple(own), frozenset(), span)
    return trees


def _elsewhere(class_name: str) -> Span:
    """A place in the file that the class would have, if it had one."""
    return Span(Source(f"{class_name}.jack", ""), 0, 0)


def _with_promises(tree: Class, declared: symbol_files.Class, report: Report) -> symbol_files.Class:
    """Functions that call each other are typed one at a time, so one may call what is yet to come."""
    subroutines = dict(declared.subroutines)
    for scope in symbol_table(tree).scopes:
        for call in scope.subroutine.mentions.calls:
            if scope.callee(call)[0] == tree.name and call.name not in subroutines:
                hint = near_name(call.name, subroutines, report) or "define it before this runs"
                report.warning(f"'{call.name}' is not defined yet", call.span, hint)
                subroutines[call.name] = None
    return declared._replace(subroutines=subroutines)


def _compiled(tree: Class, library: Library, report: Report, is_whole: bool = False) -> list[str]:
    """Unless the class is whole, the rest of it may be what uses a variable."""
    own = Report()
    try:
        placed = tree._replace(span=_elsewhere(tree.name))
        commands = compile_class(placed, library, own, is_fragment=True).commands
    except InputError as error:
        own.extend(error.diagnostics)
        commands = []
    excused = set() if is_whole else {name.span for variable in tree.variables for name in variable.names}
    report.extend(found for found in own.diagnostics if found.span not in excused)
    return commands
