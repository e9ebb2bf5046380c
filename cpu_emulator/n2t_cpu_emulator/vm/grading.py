"""Puts together the program that a teacher's script is to run for one student."""

import os
import shutil
from contextlib import ExitStack
from tempfile import TemporaryDirectory

from n2t_shared.batch.submission import Submission
from n2t_shared.diagnostics import SourceError
from n2t_shared.files import files_in, has_extension
from n2t_shared.source import stem_of
from n2t_shared.stages import not_an_option, run_stage
from n2t_shared.vm.linker import OS_CLASSES


def solution(path: str, under_test: str | None, submission: Submission, clean_up: ExitStack) -> str:
    """For project 12, the teacher's test program with the student's one class; else the student's VM code."""
    if not os.path.isdir(path):
        return submission.find(path)
    if not under_test:
        return (
            os.path.dirname(submission.find(*(os.path.join(path, name) for name in ("Main.vm", "Sys.vm"))))
            or "."
        )
    teachers = {stem_of(file): file for extension in (".vm", ".jack") for file in files_in(path, extension)}
    files = [file for name, file in teachers.items() if name not in OS_CLASSES]
    files.append(
        submission.find(*(os.path.join(path, under_test + extension) for extension in (".jack", ".vm")))
    )
    folder = clean_up.enter_context(TemporaryDirectory())
    for file in files:
        if has_extension(file, ".vm"):
            shutil.copy(file, folder)
    if sources := [not_an_option(file) for file in files if has_extension(file, ".jack")]:
        status, messages = run_stage("n2t_jack_compiler", "-g", "-o", folder, *sources)
        if status:
            raise SourceError("the program does not compile", notes=messages.splitlines())
    return folder
