"""Joins .vm files into one program, supplying the OS classes that it calls and lacks."""

import os
from collections.abc import Collection, Iterable, Iterator

from n2t_shared.diagnostics import MOST_ERRORS, Report, SourceError, did_you_mean
from n2t_shared.files import files_in, find_inputs
from n2t_shared.source import read_source, stem_of
from n2t_shared.staleness import require_fresh
from n2t_shared.vm.commands import Command, Function, Program, VMFile, class_of
from n2t_shared.vm.parser import name_span, parse

OS_CLASSES = ("Array", "Keyboard", "Math", "Memory", "Output", "Screen", "String", "Sys")
BOOT = "Sys.init"
MAIN = "Main.main"
# Project 12 names a script, and its folder, for the class that it tests.
TESTED_CLASSES = {name + suffix: name for name in OS_CLASSES for suffix in ("Test", "Diag")}


def link(
    path: str, report: Report, *, builtin: Collection[str] = (), under_test: Collection[str] = ()
) -> Program:
    """Read a .vm file, or a folder of them.

    Our version of a `builtin` class replaces the folder's own. A class `under_test` is never supplied.
    """
    for name in builtin:
        if name not in OS_CLASSES:
            raise SourceError(f"'{name}' is not an OS class", hint=did_you_mean(name, OS_CLASSES))
    return _Linker(path, report, builtin, under_test).link()


def supplied_class(name: str) -> str:
    """The path of one of our OS's .vm files."""
    from importlib.util import find_spec  # importlib.resources takes longer to import than most runs last

    package = find_spec("n2t_jack_os")
    assert package and package.origin, "the OS is installed with every stage that links"
    return os.path.join(os.path.dirname(package.origin), "classes", f"{name}.vm")


def calls(functions: Iterable[Function]) -> Iterator[Command]:
    return (command for function in functions for command in function.commands if command.op == "call")


def add_functions(file: VMFile, functions: dict[str, Function], report: Report) -> None:
    for function in file.functions:
        if function.name and (first := functions.setdefault(function.name, function)) is not function:
            hint = f"it is first defined at {first.commands[0].span.place}"
            report.error(f"{function.name} is defined twice", name_span(function.commands[0]), hint)


class _Linker:
    def __init__(
        self, path: str, report: Report, builtin: Collection[str], under_test: Collection[str]
    ) -> None:
        self.path = path
        self.folder = path if os.path.isdir(path) else os.path.dirname(path)
        self.report = report
        self.builtin = builtin
        self.under_test = [name for name in under_test if name not in builtin]
        self.files: list[VMFile] = []
        self.functions: dict[str, Function] = {}
        self.classes: set[str] = set()
        self.own_vm = {stem_of(path): path for path in files_in(self.folder, ".vm")}
        self.own_jack = {stem_of(path): path for path in files_in(self.folder, ".jack")}

    def link(self) -> Program:
        if os.path.isdir(self.path) and self.own_jack and not self.own_vm:
            raise SourceError(f"there is no .vm file in {self.path}", hint=f"run: JackCompiler {self.path}")
        for path in find_inputs(self.path, ".vm"):
            if stem_of(path) not in self.builtin:
                self._add(path)
        for name in self.under_test:
            if name not in self.classes:
                hint = f"put your {name}.jack in {self.folder or '.'} and compile it"
                self.report.error(f"{name}.vm, the OS class under test, is missing", hint=hint)
        self.report.stop_on_errors()
        if MAIN in self.functions:
            self._add_os_class(class_of(BOOT))
        for file in self.files:  # the list grows as classes are added
            for name in sorted({class_of(call.name) for call in calls(file.functions)}):
                self._add_os_class(name)
        self.report.stop_on_errors()
        require_fresh(file.source.path for file in self.files if not file.supplied)
        boots = BOOT in self.functions
        if MAIN in self.functions and not boots:
            self.report.error(f"there is no {BOOT} to start {MAIN}", hint=self._why_undefined(BOOT))
        reachable = self._reachable() if boots else set(self.functions)
        self._check_calls(boots)
        self._check_initialised(reachable)
        self.report.stop_on_errors()
        files = sorted(self.files, key=lambda file: (file.supplied, file.supplied and file.name))
        return Program(files, self.functions, boots, reachable)

    def _add(self, path: str, supplied: bool = False) -> None:
        file = parse(read_source(path), self.report)._replace(supplied=supplied)
        self.files.append(file)
        self.classes.add(file.name)
        add_functions(file, self.functions, self.report)
        self.classes.update(class_of(function.name) for function in file.functions)

    def _add_os_class(self, name: str) -> None:
        if name not in OS_CLASSES or name in self.classes:
            return
        if name in self.builtin or (name not in self.own_vm and name not in self.own_jack):
            self._add(supplied_class(name), supplied=True)
        elif name in self.own_vm:
            self._add(self.own_vm[name])

    def _reachable(self) -> set[str]:
        found, waiting = {BOOT}, [BOOT]
        while waiting:
            for call in calls([self.functions[waiting.pop()]]):
                if call.name in self.functions and call.name not in found:
                    found.add(call.name)
                    waiting.append(call.name)
        return found

    def _check_calls(self, boots: bool) -> None:
        if all(call.name in self.functions for file in self.files for call in calls(file.functions)):
            return
        from n2t_shared.vm.flow import possible_calls

        possible = possible_calls(self.functions, BOOT)
        told: set[tuple[str, bool]] = set()
        for file in self.files:
            for function in file.functions:
                for call in calls([function]):
                    live = call in possible or not boots
                    if call.name in self.functions or (call.name, live) in told:
                        continue
                    told.add((call.name, live))
                    hint = self._why_undefined(call.name) if len(told) <= MOST_ERRORS else None
                    claim = f"{call.name} is not defined"
                    if not live:
                        if not file.supplied:
                            self.report.warning(
                                f"{claim}, but this call is never reached", name_span(call), hint
                            )
                    elif file.supplied:
                        self.report.error(f"{claim}, and the OS calls it from {function.name}", hint=hint)
                    else:
                        self.report.error(claim, name_span(call), hint)

    def _why_undefined(self, function_name: str) -> str:
        name = class_of(function_name)
        if name not in self.classes and name in self.own_vm:
            return f"it may be in {self.own_vm[name]}: give the whole folder, not one file"
        if name not in self.classes and name in self.own_jack:
            return f"{self.own_jack[name]} has not been compiled; run JackCompiler on it"
        missing = f"class {name} has no such function" if name in self.classes else f"there is no {name}.vm"
        return did_you_mean(function_name, self.functions) or missing

    def _check_initialised(self, reachable: set[str]) -> None:
        """A user's own Sys.init may not know that a class we supplied needs setting up."""
        called = {call.name for call in calls(self.functions[name] for name in reachable)}
        for file in self.files:
            init = f"{file.name}.init"
            used = any(class_of(name) == file.name for name in called)
            if file.supplied and used and init in self.functions and init not in called and init != BOOT:
                hint = f"call {init} before anything else of that class, as the OS's own {BOOT} does"
                self.report.warning(
                    f"the OS class {file.name} is used, but {init} is never called", hint=hint
                )
