"""Finds the machine code that a teacher's script is to run for one student."""

import os

from n2t_shared.batch.grading import Grading
from n2t_shared.batch.submission import project_of, same_text
from n2t_shared.files import has_extension, same_file, with_extension

ASSEMBLER_PROJECT = "6"


def solution(path: str, grading: Grading) -> str:
    """Assembly wins over what was made from it, unless making that is the student's task."""
    source, binary = with_extension(path, ".asm"), with_extension(path, ".hack")
    found = grading.submission.find(source, binary)
    is_teachers = os.path.isfile(source) and not same_file(found, source) and same_text(found, source)
    if has_extension(path, ".hack") and (
        is_teachers or project_of(os.path.dirname(path)) == ASSEMBLER_PROJECT
    ):
        return grading.take(binary)
    return grading.take(source, binary)
