"""--tests: what the emulators take from the teacher, and what from the student."""

import json
import os

import pytest

from support.tools import OS_FOLDER, run, write_files

RAM_IS_7 = "output-list RAM[8000]%D0.1.0; repeat 99999 { STEP; } output;"
MAIN = "class Main { function void main() { do Memory.poke(8000, %s); return; } }"
SEVEN = "class Seven { function int get() { return %s; } }"
HELPER = "class Helper { function int get() { return 7; } }"
ARRAY = """class Array {
    function Array new(int size) { return Memory.alloc(size); }
    function int seven() { return %s; }
}"""
FORGED_MAIN = "function Main.main 0\npush constant 8000\npush constant 7\ncall Memory.poke 2\nreturn"
STORE = "@%s\nD=A\n@8000\nM=D\n"
STORE_6 = "0000000000000110\n1110110000010000\n0001111101000000\n1110001100001000\n"


def script(path, load=""):
    step = "ticktock" if load.endswith((".asm", ".hack")) else "vmstep"
    return {f"{path}.tst": f"load {load}, " + RAM_IS_7.replace("STEP", step), f"{path}.cmp": "|R|\n|7|"}


def results(tool, folder, files):
    """Each student's verdict, followed by the files and the built-ins that the report names."""
    write_files(folder, files)
    students = sorted(f"class/{path.name}" for path in folder.glob("class/*"))
    run(tool, "--tests", "tests", *students, "--json", "r.json", cwd=folder, status=None)
    return {
        row["submission"][6:]: " ".join(
            [row["verdict"], *map(os.path.basename, row["files"]), *row["built_ins"]]
        )
        for row in json.loads((folder / "r.json").read_text())["results"]
    }


def test_the_student_gives_only_the_classes_that_the_teachers_lack(tmp_path):
    files = script("tests/Seven") | {
        "tests/Main.jack": MAIN % "Seven.get()",
        "class/right/Seven.jack": SEVEN % 7,
        "class/right/Unused.jack": "not even Jack",
        "class/helped/Seven.jack": SEVEN % "Helper.get()",
        "class/helped/Helper.jack": HELPER,
        "class/compiled/Seven.vm": "function Seven.get 0\npush constant 7\nreturn",
        "class/edited/Seven.vm": "function Seven.get 0\npush constant 7\nreturn",
        "class/edited/Seven.jack": SEVEN % 6,
        "class/main/Main.vm": FORGED_MAIN,
        "class/sys/Seven.jack": SEVEN % 6,
        "class/sys/Sys.vm": FORGED_MAIN.replace("Main.main", "Sys.init"),
    }
    assert results("VMEmulator", tmp_path, files) == {
        "right": "passed Seven.jack",
        "helped": "passed Seven.jack Helper.jack",
        "compiled": "passed Seven.vm",
        "edited": "failed Seven.jack",
        "main": "failed",
        "sys": "failed Seven.jack",
    }


def test_a_program_that_lacks_nothing_passes_only_a_folder_that_holds_its_code(tmp_path):
    files = script("tests/Seven") | {
        "tests/Main.jack": MAIN % 7,
        "class/empty/notes.txt": "",
        "class/forged/Main.vm": FORGED_MAIN,
    }
    run("JackCompiler", "tests", "-o", "class/built", cwd=write_files(tmp_path, files))
    verdicts = results("VMEmulator", tmp_path, {})
    assert verdicts == {"built": "passed Main.vm", "empty": "skipped", "forged": "skipped"}


@pytest.mark.parametrize(("project", "verdict"), [("09", "passed Main.jack"), ("11", "failed Main.vm")])
def test_jack_wins_over_vm_code_unless_the_task_is_a_compiler(tmp_path, project, verdict):
    files = script(f"tests/{project}/Seven") | {
        "class/a/Main.jack": MAIN % 7,
        "class/a/Main.vm": FORGED_MAIN.replace("7", "6"),
    }
    assert results("VMEmulator", tmp_path, files) == {"a": verdict}


def test_an_os_class_is_the_source_above_the_test_folders(tmp_path):
    files = script("tests/ArrayTest/ArrayTest") | {
        "tests/ArrayTest/Main.jack": MAIN % "Array.seven()",
        "class/old/Array.jack": ARRAY % 6,
        "class/old/ArrayTest/Array.jack": ARRAY % 7,
        "class/compiled/Array.vm": "function Array.new 0\npush constant 7\nreturn",
        "class/helped/Array.jack": ARRAY % "Helper.get()",
        "class/helped/Helper.jack": HELPER,
        "class/ours/Array.jack": (OS_FOLDER / "Array.jack").read_text(),
    }
    assert results("VMEmulator", tmp_path, files) == {
        "old": "failed Array.jack",
        "compiled": "failed",
        "helped": "passed Array.jack Helper.jack",
        "ours": "failed Array.jack Array",
    }


@pytest.mark.parametrize(
    ("path", "beside", "verdict"),
    [
        pytest.param("04/P", "// a stub", "passed P.asm", id="the student wrote it"),
        pytest.param("06/P", "// a stub", "failed P.hack", id="the assembler project"),
        pytest.param("P", STORE % 7, "failed P.hack", id="the teacher wrote it"),
    ],
)
def test_assembly_wins_over_machine_code_unless_the_task_is_an_assembler(tmp_path, path, beside, verdict):
    files = script(f"tests/{path}", "P.hack") | {
        f"tests/{path}.asm": beside,
        "class/a/P.asm": STORE % 7,
        "class/a/P.hack": STORE_6,
    }
    assert results("CPUEmulator", tmp_path, files) == {"a": verdict}
