"""hack.mk, as a user would copy it."""

import os
import shutil

import pytest

from support.chips import SOLVED
from support.tools import PROJECTS, printed_values, run, write_files

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="there is no make")

MAIN = "class Main { function void main() { do Memory.poke(8000, Part.value()); return; } }"
PART = "class Part { function int value() { return 42; } }"
BUILD = ["JackCompiler", "VMTranslator", "Assembler"]


@pytest.fixture
def folder(tmp_path):
    rules = (PROJECTS / "hack.mk").read_text()
    makefile = "VMFLAGS =\ninclude hack.mk\n"
    return write_files(
        tmp_path, {"hack.mk": rules, "Makefile": makefile, "A/Main.jack": MAIN, "A/Part.jack": PART}
    )


@pytest.fixture
def make(folder):
    """Gives the tools that ran. Afterwards all files are older, so that the next edit is surely newer."""

    def make(*arguments, status=0):
        result = run(
            "make", "-j4", "--output-sync", *arguments, cwd=folder, status=status, env={"MAKEFLAGS": ""}
        )
        for path in folder.rglob("*"):
            os.utime(path, ns=(path.stat().st_mtime_ns - 10**10,) * 2)
        return [
            line.split()[0] for line in result.stdout.splitlines() if line.split()[0].endswith(("er", "or"))
        ]

    return make


def result_of(folder, name="A"):
    options = "--set", "RAM[0]=256", "--print", "RAM[8000]"  # a lone .vm file has no bootstrap
    [word] = printed_values(run("CPUEmulator", f"build/{name}.hack", *options, cwd=folder))
    return word


def test_only_the_program_that_changed_is_built_again(folder, make):
    write_files(folder, {"games/B/Main.jack": MAIN, "games/B/Part.jack": PART})
    goals = "build/A.hack", "build/games/B.hack"
    assert sorted(make(*goals)) == sorted(BUILD * 2)
    assert make(*goals, "--question") == []

    write_files(folder, {"A/Part.jack": PART.replace("42", "43")})

    assert make(*goals) == BUILD
    assert (result_of(folder), result_of(folder, "games/B")) == (43, 42)


def test_a_deleted_class_is_missed_and_an_old_file_that_is_added_counts(folder, make):
    make("build/A.hack")
    (folder / "A/Part.jack").rename(folder / "Part.jack")
    assert "Assembler" not in make("build/A.hack", status=2)
    assert not (folder / "build/A/Part.vm").exists()

    write_files(folder, {"A/Part.vm": "function Part.value 0\npush constant 7\nreturn\n"})
    os.utime(folder / "A/Part.vm", (1e9, 1e9))
    assert make("build/A.hack") == BUILD
    assert result_of(folder) == 7

    (folder / "Part.jack").rename(folder / "A/Part.jack")
    assert make("build/A.hack") == BUILD
    assert result_of(folder) == 42


def test_an_error_stops_the_build_every_time_until_it_is_mended(folder, make):
    make("build/A.hack")
    write_files(folder, {"A/Part.jack": PART.replace("value()", "value(int x)")})

    assert make("build/A.hack", status=2) == make("build/A.hack", status=2) == ["JackCompiler"]

    write_files(folder, {"A/Part.jack": PART})
    assert make("build/A.hack") == BUILD


def test_new_flags_translate_again_and_compile_nothing(make):
    make("build/A.hack")

    assert make("build/A.hack", "VMFLAGS=-Os") == BUILD[1:]
    assert make("build/A.hack", "VMFLAGS=-Os") == []
    assert make("build/A.hack") == BUILD[1:]


def test_a_program_may_start_at_any_stage(folder, make):
    vm = "push constant 8000\npop pointer 1\npush constant 5\npop that 0\n"
    sys = f"function Sys.init 0\n{vm}label END\ngoto END\n"
    write_files(folder, {"One.vm": vm, "Folder/Sys.vm": sys, "Raw.asm": "@8000\nM=-1\n"})

    make("build/One.hack", "build/Folder.hack", "build/Raw.hack")

    assert [result_of(folder, name) for name in ("One", "Folder", "Raw")] == [5, 5, -1]
    assert make("build/Nothing.hack", status=2) == []


def test_a_script_runs_again_when_a_part_changes(folder, make):
    tests = {f"chips/And{ending}": (PROJECTS / f"01/And{ending}").read_text() for ending in (".tst", ".cmp")}
    write_files(folder, {**tests, "chips/And.hdl": SOLVED["And"], "parts/Not.hdl": SOLVED["Not"]})
    goal = "build/chips/And.passed", "PARTS=parts"
    assert make(*goal) == ["HardwareSimulator"]
    assert make(*goal) == []

    write_files(folder, {"parts/Not.hdl": SOLVED["Not"].replace("a=in", "a=false")})
    assert make(*goal, status=2) == make(*goal, status=2) == ["HardwareSimulator"]


def test_each_script_goes_to_its_own_simulator(folder, make):
    shutil.copytree(PROJECTS / "04", folder / "04")
    shutil.copytree(PROJECTS / "07/Segments", folder / "07")

    assert sorted(make("build/04/Mult.passed", "build/07/SegmentsVME.passed")) == [
        "CPUEmulator",
        "VMEmulator",
    ]


def test_it_refuses_to_build_among_the_sources(folder, make):
    write_files(folder, {"A/Own.vm": "function Own.f 0\n"})

    assert make("A.classes", "BUILD=.", status=2) == []
    assert (folder / "A/Own.vm").exists()
