"""JackShell as a process: in a pipe, at a terminal and with a window."""

import os
import re
import shutil
import subprocess

import pytest

from support.tools import OFFICIAL, ROOT, environment, needs_course, run, write_files
from support.windows import focus, xdotool

pexpect = pytest.importorskip("pexpect")

EXAMPLE = re.search(r"```text\n(.*?)```", (ROOT / "docs/jack-shell.md").read_text(), re.DOTALL)[1]
PROMPTS = ("jack> ", "  ... ")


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


@pytest.fixture
def terminal(tmp_path):
    started = []

    def start(**changes):
        env = environment(**{"HOME": str(tmp_path), "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", **changes})
        started.append(
            pexpect.spawn("JackShell", cwd=tmp_path, env=env, encoding="utf-8", dimensions=(40, 120))
        )
        started[-1].delaybeforesend = None
        until_prompt(started[-1])
        return started[-1]

    yield start
    for shell in started:
        shell.close(force=True)


def until_prompt(shell):
    """What was printed since the last entry was taken. The prompt turns bracketed paste on and off."""
    shell.expect_exact("\x1b[?2004h")
    printed = shell.before.rpartition("\x1b[?2004l")[2]
    return re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]|\r", "", printed)


def enter(shell, keys):
    shell.send(keys + "\r")
    return until_prompt(shell)


def test_the_example_in_the_docs(terminal):
    shell = terminal()
    for part in EXAMPLE.split(PROMPTS[0])[1:]:
        first, *rest = part.splitlines(keepends=True)
        typed = [first, *(line.removeprefix(PROMPTS[1]) for line in rest if line.startswith(PROMPTS[1]))]
        assert enter(shell, "\r".join(line.strip() for line in typed)) == "".join(rest[len(typed) - 1 :])
    shell.sendeof()
    shell.expect(pexpect.EOF)
    assert shell.wait() == 0


def test_completion_colour_and_history(terminal):
    shell = terminal()
    enter(shell, 'var String greeting; let greeting = "hello";')
    assert "\x1b[0;35;1mlet" in shell.before
    for keys, completed in (("gree\t", "ting"), (".len\t", "gth")):
        shell.send(keys)
        shell.expect_exact(completed)
    assert enter(shell, "()") == "5\n"
    assert enter(shell, "6 * 7") == "42\n"
    later = terminal()
    later.expect_exact("jack>")
    later.send("\x1b[A")
    later.expect_exact("7")
    assert enter(later, "") == "42\n"


def test_ctrl_c_stops_an_entry_or_drops_a_draft(terminal):
    shell = terminal()
    enter(shell, "var int i; var boolean began;")
    shell.send("while (true) { let began = true; let i = i + 1; }\r")
    shell.expect_exact("\x1b[?2004l")
    assert shell.expect([pexpect.TIMEOUT, "jack>"], timeout=1) == 0
    shell.sendintr()
    assert "interrupted after" in until_prompt(shell)
    shell.send("if (began) {\r\x03")
    until_prompt(shell)
    assert enter(shell, "if (~began) {\rlet i = 1;\r}\relse { let i = 2; }") == ""
    assert enter(shell, "i") == "2\n"


def test_the_window_is_the_keyboard(terminal, display):
    shell = terminal(DISPLAY=display)
    focus(display, "JackShell")
    shell.send("Keyboard.keyPressed() + Keyboard.readChar()\r")
    shell.expect_exact("\x1b[?2004l")
    xdotool(display, "sleep", "1", "key", "k")
    assert until_prompt(shell).endswith("75\n")
    assert "this loop can never end" in enter(shell, "while (true) { }")
    shell.close(force=True)


@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="counts open files in /proc")
def test_ctrl_c_beside_a_window_leaves_no_file_open(terminal, display):
    shell = terminal(DISPLAY=display)
    counts = []
    for _ in range(2):
        enter(shell, "1")
        counts.append(len(os.listdir(f"/proc/{shell.pid}/fd")))
        for _ in range(3):
            shell.sendintr()
            until_prompt(shell)
    assert counts[1] < counts[0] + 3
