"""The targets of projects/Makefile, in a copy."""

import shutil
import sys

import pytest

from support.tools import OFFICIAL, OS_FOLDER, PROJECTS, ROOT, needs_course, run, writable_copy

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="there is no make")


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    root = tmp_path_factory.mktemp("checkout")
    writable_copy(OS_FOLDER, root / OS_FOLDER.relative_to(ROOT))
    return writable_copy(PROJECTS, root / "projects")


def make(projects, *arguments, status=0):
    arguments = "-s", f"PYTHON={sys.executable}", *arguments
    return run("make", *arguments, cwd=projects, status=status, env={"MAKEFLAGS": ""}).stdout


def test_all_runs_every_script(projects):
    lines = make(projects, "all").splitlines()

    ran = {line.split()[1] for line in lines if line.startswith("passed")}
    scripts = {path.relative_to(projects).as_posix() for path in projects.rglob("*.tst")}
    assert scripts - ran == {"09/Queens/Queens.tst"}  # alone in its command, so in no table
    assert lines.count("End of script - Comparison ended successfully") == 1


@pytest.mark.parametrize(
    ("project", "file", "right", "wrong"),
    [
        pytest.param("02", "01/Not.hdl", "a=in", "a=false", id="a chip of an earlier project"),
        pytest.param("06", "06/Instructions.asm", "@21845", "@21844", id="the first of two programs"),
        pytest.param("10", "10/Grammar.jack", "ready", "steady", id="the first of two classes"),
    ],
)
def test_a_fault_fails_its_project(tmp_path, project, file, right, wrong):
    path = writable_copy(PROJECTS, tmp_path / "projects") / file
    path.write_text(path.read_text().replace(right, wrong))

    make(tmp_path / "projects", project, status=2)


def test_tetris_plays_the_same_on_the_gates_as_on_the_emulator(projects):
    def picture(target, keys):
        make(projects, target, f"ARGS=--headless --keys {keys} --cycles 6M --screenshot ../shot.png")
        return (projects.parent / "shot.png").read_bytes()

    on_gates = picture("tetris-gates", "enter,left,space")

    assert on_gates == picture("tetris", "enter,left,space")
    assert on_gates != picture("tetris", "enter,right,space")


def test_the_gates_leave_only_the_devices_built_in(projects):
    [total] = [
        line for line in make(projects, "tetris-gates", "ARGS=--stats").splitlines() if "all of" in line
    ]

    assert total.split("|")[-2].strip() == "1 ROM32K, 1 Screen, 1 Keyboard"


@needs_course
def test_the_whole_course_passes(projects):
    assert make(projects, "course", f"COURSE={OFFICIAL}").splitlines() == [
        "passed  HardwareSimulator: 110 scripts: 110 passed",
        "passed  Assembler: 21 files compared",
        "passed  VMTranslator: 33 programs translated",
        "passed  CPUEmulator: 42 scripts: 39 passed, 3 skipped",
        "passed  JackCompiler: 43 programs compiled",
        "passed  VMEmulator: 41 scripts: 41 passed",
        "passed  JackAnalyzer: 28 files compared",
        "All 7 checks passed",
    ]
