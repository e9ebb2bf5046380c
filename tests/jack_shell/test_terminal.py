"""JackShell at a terminal, and with a window."""

import os
import re

import pexpect
import pytest

from support.tools import ROOT, environment, posix_only
from support.windows import focus, xdotool

pytestmark = posix_only

EXAMPLE = re.search(r"```text\n(.*?)```", (ROOT / "docs/jack-shell.md").read_text(), re.DOTALL)[1]
PROMPTS = ("jack> ", "  ... ")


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


def test_the_example_in_the_docs_prints_what_it_shows(terminal):
    shell = terminal()
    for part in EXAMPLE.split(PROMPTS[0])[1:]:
        first, *rest = part.splitlines(keepends=True)
        typed = [first, *(line.removeprefix(PROMPTS[1]) for line in rest if line.startswith(PROMPTS[1]))]
        assert enter(shell, "\r".join(line.strip() for line in typed)) == "".join(rest[len(typed) - 1 :])
    shell.sendeof()
    shell.expect(pexpect.EOF)
    assert shell.wait() == 0


def test_the_prompt_colours_completes_and_remembers(terminal):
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
