"""projects/check, with right and wrong tools."""

import shlex
import sys

import pytest

from support.tools import OFFICIAL, PROJECTS, contents, needs_course, run, writable_copy, write_files

# Runs one of our tools, and then replaces texts in what it wrote: old, new, old, new....
ALTERED = """
import pathlib, subprocess, sys
tool, suffix, *changes, source = sys.argv[1:]
subprocess.run([tool, source], check=True)
folder = pathlib.Path(source) if pathlib.Path(source).is_dir() else pathlib.Path(source).parent
for path in folder.rglob(pathlib.Path(source).stem + suffix if suffix == ".hack" else "*" + suffix):
    for old, new in zip(changes[::2], changes[1::2]):
        path.write_text(path.read_text().replace(old, new))
"""
SEVEN = "class Main { function void main() { do Output.printInt(9 - 2); return; } }"
COUNT = """class Main { function void main() {
    var int i; while (i < 3) { do Output.printInt(i); let i = i + 1; } return; } }"""


@pytest.fixture
def check(tmp_path):
    def check(*arguments, status=0):
        command = "python", PROJECTS / "check", *arguments
        result = run(*command, cwd=tmp_path, status=status, env={"TMPDIR": str(tmp_path)})
        return result.stdout + result.stderr

    return check


def python(code, *arguments):
    return shlex.join([sys.executable, "-S", "-c", code, *arguments])


def failed(output):
    return [line.split()[1] for line in output.splitlines() if line.startswith("failed")]


@pytest.mark.parametrize(
    ("what", "tool", "count"),
    [
        ("assembler", "Assembler", 2),
        ("translator", "VMTranslator", 6),
        ("analyzer", "JackAnalyzer --tokens", 1),
    ],
)
def test_a_right_tool_passes_and_leaves_nothing_behind(check, tmp_path, what, tool, count):
    assert check(what, tool).splitlines()[-1].startswith(f"All {count} ")
    assert not [*tmp_path.iterdir()]


def test_what_a_tool_prints_cannot_drive_the_terminal(check):
    output = check("assembler", python(r"raise SystemExit(chr(27) + '[2J')"), status=1)

    assert r"\x1b[2J" in output and "\x1b" not in output


def test_a_wrong_assembler_fails_at_its_line(check):
    output = check("assembler", python(ALTERED, "Assembler", ".hack", "1111010101", "1111010100"), status=1)

    assert failed(output) == ["examples/06/Instructions.asm"]
    assert "Instructions.hack:33:" in output


def test_a_wrong_translator_fails_and_one_project_can_be_chosen(check):
    output = check(
        "translator", python(ALTERED, "VMTranslator", ".asm", "D|M", "D&M"), "--project", 7, status=1
    )

    assert "examples/07/Arithmetic/Arithmetic.vm" in failed(output)
    assert "/08/" not in output


def test_a_wrong_analyzer_fails(check):
    assert "Tokens.xml:" in check("analyzer", python(ALTERED, "JackAnalyzer", ".xml", "&amp;", "&"), status=1)


def test_a_compiler_is_judged_by_what_its_code_does_also_where_there_is_no_script(check, tmp_path):
    write_files(tmp_path, {"course/11/Seven/Main.jack": SEVEN, "course/11/Count/Main.jack": COUNT})
    other_labels = "WHILE_", "LOOP"
    wrong_in_seven = "constant 9\npush constant 2\nsub", "constant 9\npush constant 2\nadd"
    tool = python(ALTERED, "JackCompiler", ".vm", *other_labels, *wrong_in_seven)

    output = check("compiler", tool, "--course", "course", status=1)

    assert failed(output) == ["course/11/Seven"]
    assert "passed  course/11/Count\n" in output


@pytest.mark.parametrize("what", ["assembler", "translator", "analyzer", "compiler"])
def test_a_tool_that_does_nothing_cannot_pass_on_files_left_by_another(check, tmp_path, what):
    jack = {f"{project}/Seven/Main.jack": SEVEN for project in (10, 11)}
    stale = ("6/X.asm", "6/X.hack", "7/X/X.vm", "7/X/X.asm", "10/Seven/Main.xml", "11/Seven/Main.vm")
    write_files(tmp_path / "course", jack | dict.fromkeys(stale, ""))

    output = check(what, python("pass"), "--course", "course", status=1)

    assert "passed  " not in output
    assert any(name.startswith("course/") for name in failed(output))


@pytest.mark.parametrize(
    ("code", "claim"),
    [("import time; time.sleep(60)", "had not ended after 0.5 s"), ("raise SystemExit('oops')", "oops")],
)
def test_a_tool_that_hangs_or_stops_is_reported(check, code, claim):
    assert claim in check("analyzer", python(code), "--timeout", 0.5 if "sleep" in code else 60, status=1)


def test_wrong_usage_is_refused(check, tmp_path):
    (tmp_path / "empty").mkdir()

    assert "no program to run" in check("assembler", "no-such-assembler", status=2)
    assert "no folder absent" in check("course", "absent", status=2)
    assert "anything to check" in check("course", "empty", status=1)


def test_a_course_is_run_with_our_solutions_and_is_not_written_to(check, tmp_path):
    course = tmp_path / "course"
    for project in ("01", "04", "10", "12/MathTest"):
        writable_copy(PROJECTS / project, course / project)
    write_files(course, {"01/Xor.hdl": "CHIP Xor { IN a, b; OUT out; PARTS: }", "04/Mult.asm": ""})
    before = contents(course)

    assert "HardwareSimulator: 15 scripts: 15 passed" in check("course", course)
    assert contents(course) == before

    write_files(course, {"01/Xor.cmp": (course / "01/Or.cmp").read_text(), "10/Tokens.xml": "<class>"})
    assert failed(check("course", course, status=1)) == ["HardwareSimulator:", "JackAnalyzer:"]


@needs_course
@pytest.mark.parametrize(
    ("what", "tool", "count"), [("assembler", "Assembler", 9), ("analyzer", "JackAnalyzer", 4)]
)
def test_the_courses_files_are_used_too(check, what, tool, count):
    assert check(what, tool, "--course", OFFICIAL / "classic").endswith(f"All {count} checks passed\n")
