"""Which of a student's files a teacher's script means."""

import os

import pytest

from n2t_shared.batch.submission import read_submission
from n2t_shared.diagnostics import SourceError
from n2t_shared.vm.linker import TESTED_CLASSES
from support.tools import write_files


def chosen(folder, wanted, paths):
    """Each of the student's files has another text."""
    root = write_files(folder / "student", {path: path for path in paths.split(",")})
    tests = folder / os.path.dirname(wanted)
    found = read_submission(str(root), str(tests)).find(str(folder / wanted), copies_in=TESTED_CLASSES)
    return os.path.relpath(found, root).replace(os.sep, "/")


@pytest.mark.parametrize(
    ("wanted", "right", "others"),
    [
        ("tests/01/Xor.hdl", "projects/01/Xor.hdl", "demo/Xor.hdl,tools/builtInChips/Xor.hdl,Xor.hdl"),
        ("tests/01/Xor.hdl", "work/Project 1/Xor.hdl", "00/Xor.hdl,old/Xor.hdl"),
        ("tests/1/Xor.hdl", "01/Xor.hdl", "01/old/Xor.hdl,01 copy/Xor.hdl,backup/projects/01/Xor.hdl"),
        ("tests/01/Xor.hdl", "ex1/Xor.hdl", "ex2/Xor.hdl"),
        ("tests/01/Xor.hdl", "01-gates/Xor.hdl", "Xor.hdl"),
        ("tests/02/ALU.hdl", "nand2tetris/ALU.hdl", "2/notes.txt,old/nand2tetris/ALU.hdl"),
        ("tests/Xor.hdl", "gates/Xor.hdl", "demo/Xor.hdl,tools/builtInChips/Xor.hdl"),
        ("tests/Xor.hdl", "Xor.hdl", "tests/Xor.hdl"),
        ("tests/demo/Xor.hdl", "demo/Xor.hdl", "01/Xor.hdl"),
        ("tests/03/b/RAM4K.hdl", "03/b/RAM4K.hdl", "03/a/RAM4K.hdl,03/RAM4K.hdl"),
        ("tests/04/mult/Mult.asm", "04/mult/mult.asm", "mult/Mult.asm"),
        ("tests/12/MathTest/Math.jack", "12/Math.jack", "12/MathTest/Math.jack,09/Game/Math.jack"),
        ("tests/12/MathTest/Math.jack", "os/src/Math.jack", "MathTest/Math.jack"),
        ("tests/12/MathTest/Math.jack", "12/MathTest/Math.jack", "12/ScreenTest/Math.jack"),
    ],
)
def test_the_file_in_the_projects_folder_is_graded(tmp_path, wanted, right, others):
    assert chosen(tmp_path, wanted, f"{right},{others}") == right


@pytest.mark.parametrize(
    ("paths", "claim"),
    [
        ("demo/Xor.hdl,tools/builtInChips/Xor.hdl", "there is no Xor.hdl"),
        ("01/And.hdl,old/Xor.hdl", "there is no Xor.hdl"),
        ("first/01/Xor.hdl,second/01/Xor.hdl", "there are several Xor.hdl"),
        ("attempt1/Xor.hdl,attempt2/Xor.hdl", "there are several Xor.hdl"),
    ],
)
def test_no_other_file_stands_in(tmp_path, paths, claim):
    with pytest.raises(SourceError, match=claim):
        chosen(tmp_path, "tests/01/Xor.hdl", paths)


def test_copies_of_one_text_are_no_tie(tmp_path):
    write_files(tmp_path, {"student/a/Xor.hdl": "one\n", "student/b/Xor.hdl": "one\r\n"})
    found = read_submission(str(tmp_path / "student"), str(tmp_path / "tests")).find("Xor.hdl")
    assert found == str(tmp_path / "student/a/Xor.hdl")


def test_the_teachers_folder_inside_a_students_is_left_out(tmp_path):
    tests = write_files(tmp_path / "tests", {"Xor.hdl": ""})
    with pytest.raises(SourceError, match="there is no Xor"):
        read_submission(str(tmp_path), str(tests)).find(str(tests / "Xor.hdl"))
    assert read_submission(str(tests), str(tests)).find(str(tests / "Xor.hdl")) == str(tests / "Xor.hdl")
