"""hack.mk, as a user would copy it."""

import os
import shutil

import pytest

from support.chips import SOLVED
from support.tools import PROJECTS, contents, posix_only, printed_values, run, write_files

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="there is no make")

MAIN = "class Main { function void main() { do Memory.poke(8000, Part.value()); return; } }"
PART = "class Part { function int value() { return 42; } }"
BUILD = ["JackCompiler", "VMTranslator", "Assembler"]


@pytest.fixture
def folder(tmp_path):
    rules = (PROJECTS / "hack.mk").read_text()
    makefile = "include hack.mk\n"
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
    built = contents(folder / "build")
    write_files(folder, {"A/Part.jack": PART.replace("value()", "value(int x)")})

    assert make("build/A.hack", status=2) == make("build/A.hack", status=2) == ["JackCompiler"]
    assert contents(folder / "build") == built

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
    script = folder / "04/Mult.tst"
    script.write_text("// There is no vmstep here.\n" + script.read_text())

    tools = make("build/04/Mult.passed", "build/07/SegmentsVME.passed", "PARTS=04")

    assert sorted(tools) == ["CPUEmulator", "VMEmulator"]


@pytest.mark.parametrize("edit", ["43", "", "42 /* the same */"])
def test_a_script_never_passes_on_the_code_of_older_jack(folder, make, edit):
    script = "load, output-list RAM[8000]%D1.7.1; repeat 100000 { vmstep; } output;"
    write_files(folder, {"A/A.tst": script, "A/A.cmp": "|RAM[8000]|\n|      42 |\n"})
    run("JackCompiler", "A", cwd=folder)
    make("build/A/A.passed")
    write_files(folder, {"A/Part.jack": PART.replace("42", edit)})
    for old in ("A/Part.vm", "build/A/A.passed"):
        os.utime(folder / old, ((folder / "A/Part.jack").stat().st_mtime - 0.5,) * 2)

    assert make("build/A/A.passed", status=0 if "42" in edit else 2) == ["VMEmulator"]
    assert (folder / "build/A/A.passed").exists() == ("42" in edit)


def test_the_translation_is_plain_unless_told_otherwise(folder, make):
    make("build/A.asm")

    run("VMTranslator", "build/A", "-o", "plain.asm", cwd=folder)
    assert (folder / "build/A.asm").read_text() == (folder / "plain.asm").read_text()


@pytest.mark.parametrize(("source", "tool"), [("One.vm", "VMTranslator"), ("One.asm", "Assembler")])
def test_a_later_stage_that_failed_runs_again(folder, make, source, tool):
    write_files(folder, {source: "// nothing yet\n"})
    make("build/One.hack")
    write_files(folder, {source: "wrong\n"})

    assert make("build/One.hack", status=2) == make("build/One.hack", status=2) == [tool]


def test_it_refuses_to_build_among_the_sources(folder, make):
    write_files(folder, {"A/Own.vm": "function Own.f 0\n"})

    assert make("A.classes", "BUILD=.", status=2) == []
    assert (folder / "A/Own.vm").exists()


@posix_only
@pytest.mark.parametrize(("link", "target"), [("build", "."), ("build/A", "../A")])
def test_a_link_to_the_sources_costs_none_of_them(folder, make, link, target):
    before = contents(write_files(folder, {"A/Own.vm": "function Own.f 0\n"}) / "A")
    (folder / link).parent.mkdir(exist_ok=True)
    (folder / link).symlink_to(target)

    assert make("build/A.hack", status=2) == []
    assert contents(folder / "A") == before


@pytest.mark.parametrize("name", ["A/Main.vm", "A/Own.vm", "A.classes", "A.asm", "A.hack"])
@pytest.mark.parametrize("is_first", [True, False])
def test_a_file_that_it_did_not_make_is_left_alone(folder, make, name, is_first):
    if not is_first:
        make("build/A.hack")
    write_files(folder / "build", {name: "// by hand\n"})

    make("build/A.hack", "--always-make", status=2)

    assert (folder / "build" / name).read_text() == "// by hand\n"


def test_a_step_that_is_run_by_hand_does_not_stop_it(folder, make):
    make("build/A.hack")
    write_files(folder, {"A/Part.jack": PART.replace("42", "43")})
    run("JackCompiler", "A", "-g", "-o", "build/A", cwd=folder)

    assert make("build/A.hack") == BUILD
    assert result_of(folder) == 43
