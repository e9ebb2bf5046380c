"""JackShell as a process: what it boots from, and entries in a pipe."""

import os
import shutil
import subprocess

import pytest

from support.tools import OFFICIAL, environment, needs_course, run, write_files


def piped(text, *arguments, status=0, **options):
    result = subprocess.run(
        ["JackShell", *map(str, arguments)],
        input=text,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        **{"env": environment(), **options},
    )
    assert "Traceback" not in result.stderr and result.returncode == status, result.stderr
    return result


def test_a_pipe_gets_one_value_a_line_and_leaves_nothing_behind(tmp_path):
    result = piped(
        '\ufeff1 + 1\r\nvar int x;\r\n"two"\r\nx = 0', cwd=tmp_path, env=environment(TMPDIR=str(tmp_path))
    )
    assert (result.stdout, result.stderr) == ('2\n"two"\ntrue\n', "")
    assert not list(tmp_path.iterdir())


def test_a_pipe_goes_on_after_a_failure_and_exits_with_1():
    text = "1\n\ny\nvar int i; while (true) { let i = i + 1; }\n2\n:quit\n3\n"
    result = piped(text, "--cycles", "50k", status=1)
    assert result.stdout == "1\n2\n"
    assert "stdin:3:1: error: 'y'" in result.stderr and "still running after 50,000 cycles" in result.stderr


def test_a_folder_is_loaded_and_not_run_and_an_image_resumes_it(tmp_path):
    files = {
        "App/Main.jack": "class Main { function void main() {"
        " do Memory.poke(9000, Math.twice(4)); return; } }",
        "App/Keyboard.jack": "class Keyboard { static int k; function void init() { let k = 5; return; }"
        " function int keyPressed() { return k; } }",
    }
    write_files(tmp_path, files)
    text = "Memory.peek(9000)\nKeyboard.keyPressed()\n:save app.image"
    assert piped(text, "App", cwd=tmp_path).stdout == "0\n5\n"
    assert sorted(os.listdir(tmp_path / "App")) == ["Keyboard.jack", "Main.jack"]
    shutil.rmtree(tmp_path / "App")
    text = "function int Math.twice(int n) { return n + n; }\ndo Main.main();\nMemory.peek(9000)"
    assert piped(text, "app.image", cwd=tmp_path).stdout == "8\n"


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("Bad", "Main.jack:1:14: error"),
        ("Ba", "did you mean 'Bad'?"),
        ("Bad/Main.jack", ":load Bad/Main.jack"),
        ("notes", "is not a JackShell image"),
    ],
)
def test_what_cannot_be_booted_is_explained(tmp_path, argument, message):
    write_files(tmp_path, {"Bad/Main.jack": "class Main { oops }", "notes": "hello"})
    result = piped("1", argument, cwd=tmp_path, status=1)
    assert message in result.stderr and not result.stdout


def test_an_os_that_fails_to_start_can_be_mended(tmp_path):
    write_files(tmp_path, {"Keyboard.jack": "class Keyboard { }"})
    result = piped('function void Keyboard.init() { return; }\n:reset\n"up"', tmp_path, status=1)
    assert result.stderr.count("Keyboard.init is not defined") == 1 and result.stdout == '"up"\n'


@needs_course
def test_a_program_of_the_course_draws_what_it_does_in_the_vm_emulator(tmp_path):
    folder = OFFICIAL / "classic/11/ComplexArrays"
    piped("do Main.main();\n:screen shell.png", folder, cwd=tmp_path)
    run("JackCompiler", folder, "-o", tmp_path / "vm")
    run("VMEmulator", tmp_path / "vm", "--headless", "--screenshot", tmp_path / "vm.png")
    assert (tmp_path / "shell.png").read_bytes() == (tmp_path / "vm.png").read_bytes()
