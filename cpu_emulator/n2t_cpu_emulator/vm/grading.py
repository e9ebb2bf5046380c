"""Puts together the program that a teacher's script is to run for one student."""

import os
import shutil
from collections.abc import Collection, Iterable
from tempfile import TemporaryDirectory

from n2t_shared.batch.grading import Grading
from n2t_shared.batch.submission import project_of, same_text
from n2t_shared.diagnostics import InputError, Report, SourceError
from n2t_shared.files import files_in, folder_name, has_extension, same_file, with_extension
from n2t_shared.simulation.simulator import NothingToGrade
from n2t_shared.source import read_source, stem_of
from n2t_shared.stages import not_an_option, run_stage
from n2t_shared.vm.commands import class_of
from n2t_shared.vm.linker import BOOT, MAIN, OS_CLASSES, TESTED_CLASSES, calls, supplied_class
from n2t_shared.vm.parser import parse

COMPILER_PROJECT = "11"


def solution(path: str, script: str, builtin: Collection[str], grading: Grading) -> str:
    """The teacher's classes, with those that they lack from the student. The rest of the OS is ours."""
    if stem_of(script).endswith("VME"):  # the course's name for a run of its own VM code
        raise NothingToGrade("it runs only the teacher's own program")
    program = _Program(path, grading)
    under_test = TESTED_CLASSES.get(stem_of(script)) or TESTED_CLASSES.get(folder_name(program.tests))
    if under_test in builtin:
        raise NothingToGrade(f"it tests the built-in {under_test}")
    teachers = program.classes_in(program.tests)
    if under_test:
        program.add(teachers | {under_test: program.take_os_class(under_test)})
    elif any(name in teachers for name in program.starts):
        program.add(teachers)
    else:
        students = program.classes_in(os.path.dirname(program.find(*program.starts)))
        grading.files += [file for name, file in students.items() if name not in teachers]
        program.add(students | teachers)
    program.complete()
    if not grading.files:
        program.take_the_same(teachers)
    return os.path.join(program.place(), os.path.basename(path) if program.is_one_file else "")


class _Program:
    """VM code in a temporary folder, made from the teacher's files and the student's."""

    def __init__(self, path: str, grading: Grading) -> None:
        self.grading = grading
        self.is_one_file = not os.path.isdir(path)
        self.tests = os.path.dirname(path) if self.is_one_file else path
        self.starts = [stem_of(path)] if self.is_one_file else [class_of(MAIN), class_of(BOOT)]
        # A source wins over what was made from it, unless making that is the student's task.
        self.extensions = (".vm",) if project_of(self.tests) == COMPILER_PROJECT else (".jack", ".vm")
        self.folder = grading.enter_context(TemporaryDirectory())
        self.files: dict[str, str] = {}  # by class
        self.is_compiled = False

    def classes_in(self, folder: str) -> dict[str, str]:
        """The file of each class that the script would load there."""
        files = (file for extension in self.extensions[::-1] for file in files_in(folder, extension))
        loaded = (*self.starts, *OS_CLASSES)
        return {stem_of(file): file for file in files if stem_of(file) in loaded or not self.is_one_file}

    def code_of(self, name: str) -> str:
        return os.path.join(self.folder, f"{name}.vm")

    def place(self) -> str:
        """VM code that lies together runs where it is, so that a fault names the file and not its copy."""
        first, *others = {os.path.dirname(file) or os.curdir for file in self.files.values()}
        return self.folder if others or self.is_compiled else first

    def find(self, *names: str) -> str:
        wanted = (
            os.path.join(self.tests, name + extension) for name in names for extension in self.extensions
        )
        return self.grading.submission.find(*wanted)

    def take_os_class(self, name: str) -> str:
        """The course has students copy a class into its test's folder, where it then grows old."""
        found = self.grading.take(os.path.join(self.tests, f"{name}.jack"), copies_in=TESTED_CLASSES)
        ours = with_extension(supplied_class(name), ".jack")
        if not same_file(found, ours) and same_text(found, ours):
            self.grading.built_ins.append(name)
        return found

    def add(self, files: dict[str, str]) -> None:
        self.files |= files
        for name, file in files.items():
            if has_extension(file, ".vm"):
                parse(read_source(file), report := Report())  # so that its faults are not laid on the copy
                report.stop_on_errors()
                shutil.copyfile(file, self.code_of(name))
        if sources := [not_an_option(file) for file in files.values() if has_extension(file, ".jack")]:
            self.is_compiled = True
            status, messages = run_stage("n2t_jack_compiler", "-g", "-o", self.folder, *sources)
            if status:
                raise SourceError("the program does not compile", notes=messages.splitlines())

    def complete(self) -> None:
        """Add the classes that the teacher's call, and then the helpers that stand beside the student's."""
        called = self._calls(list(self.files))
        while called:
            lacking = {}
            for caller, name in called:
                if self.files[caller] not in self.grading.files:
                    lacking[name] = self.find(name)
                elif helper := self.classes_in(os.path.dirname(self.files[caller])).get(name):
                    lacking.setdefault(name, helper)
            self.grading.files += lacking.values()
            self.add(lacking)
            called = self._calls(lacking)

    def _calls(self, callers: Iterable[str]) -> list[tuple[str, str]]:
        """Each caller with each class that it calls and that the program lacks."""
        pairs = {
            (caller, class_of(call.name))
            for caller in callers
            for call in calls(parse(read_source(self.code_of(caller)), Report()).functions)
        }
        return sorted(pair for pair in pairs if pair[1] not in (*self.files, *OS_CLASSES))

    def take_the_same(self, teachers: dict[str, str]) -> None:
        """A program that lacks nothing says something only of a folder that holds it, or its VM code."""
        reason = "the teacher's classes beside it are the whole program"
        try:
            found = {name: self.find(name) for name in teachers}
        except InputError:
            raise NothingToGrade(reason) from None
        for name, file in found.items():
            if not (same_text(file, teachers[name]) or same_text(file, self.code_of(name))):
                raise NothingToGrade(reason)
        self.grading.files += found.values()
