"""Each simulator's debugger in a real terminal."""

import re
import shutil

import pexpect
from rich.cells import cell_len

from support.tools import PROJECTS, environment, posix_only, write_files

pytestmark = posix_only

CONTROL = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
CLEAR = "\x1b[2J"
READY = "\x1b[?2004h"  # the prompt turns on bracketed paste as it begins to read


class Terminal:
    def __init__(self, tool, path, size=(24, 80), **variables):
        env = environment(TERM="xterm-256color", PROMPT_TOOLKIT_NO_CPR="1", **variables)
        env.pop("NO_COLOR", None)
        command = shutil.which(tool, path=env["PATH"])
        self.size = size
        self.child = pexpect.spawn(
            command, [str(path), "--debug"], env=env, dimensions=size, encoding="utf-8", timeout=60
        )
        self.child.delaybeforesend = None
        self.first = self.screen()

    def screen(self):
        """What was drawn last, which must fit above the prompt."""
        self.child.expect_exact(CLEAR)
        self.child.expect_exact(READY)
        lines = CONTROL.sub("", self.child.before).splitlines()
        assert len(lines) < self.size[0]
        assert max(map(cell_len, lines)) <= self.size[1]
        return "\n".join(lines)

    def enter(self, keys):
        self.child.send(keys + "\r")
        return self.screen()

    def leave(self):
        self.child.sendeof()
        self.child.expect(pexpect.EOF)
        assert "Traceback" not in self.child.before
        return self.child.wait()


def test_the_vm_emulator_steps_through_jack_with_completion_and_history(lists):
    terminal = Terminal("VMEmulator", lists["VMEmulator"])
    assert re.search(r"8▶ +let word", terminal.first)

    assert re.search(r'word +"two words"', terminal.enter("next"))
    assert re.search(r"10▶ +let letter", terminal.enter(""))
    assert re.search(r"11▶ +let done", terminal.enter("\x1b[A"))
    terminal.child.send("break Node.s\t")
    terminal.child.expect("um")
    assert "Breakpoint 1: Node.sum" in terminal.enter("")
    screen = terminal.enter("continue")
    assert re.search(r"●17▶ +if \(next = null\)", screen)
    assert re.search(r"value +11", screen)
    assert "#1 Main.main at Main.jack:15" in screen
    assert "in the past" in terminal.enter("reverse-step")
    assert terminal.leave() == 0


def test_the_cpu_emulator_shows_registers_and_changed_ram_and_stops_on_ctrl_c(tmp_path):
    program = "(LOOP) // \x1b[31m [red]text\n@count\nM=M+1\nD=M\n@LOOP\nD;JNE\n@rounds\nM=M+1\n@LOOP\n0;JMP\n"
    terminal = Terminal("CPUEmulator", write_files(tmp_path, {"Count.asm": program}) / "Count.asm")
    assert "\\x1b[31m [red]text" in terminal.first

    screen = terminal.enter("step 2")
    assert re.search(r"A +16 +D +0 +M +1", screen)
    assert "count 0 → 1" in screen

    terminal.enter("break if ROM[0] = 0")  # checked a move at a time, so the run lasts
    terminal.child.send("continue\r")
    terminal.child.expect("Ctrl-C stops")
    terminal.child.sendintr()
    assert "Interrupted." in terminal.screen()
    assert "cycle 0 " in terminal.enter("goto start")
    assert terminal.leave() == 0


def test_the_hardware_simulator_shows_script_pins_parts_and_the_wrong_row(tmp_path):
    files = {name: (PROJECTS / "01" / name).read_bytes() for name in ("Xor.tst", "Xor.cmp")}
    files["Xor.hdl"] = (
        "CHIP Xor { IN a, b; OUT out; PARTS:\nNand(a=a, b=b, out=notBoth);\nOr(a=a, b=b, out=out); }"
    )
    terminal = Terminal("HardwareSimulator", write_files(tmp_path, files) / "Xor.tst")
    assert all(title in terminal.first for title in ("Xor.tst", "Xor.hdl", "Pins of Xor", "Parts"))

    screen = terminal.enter("continue")
    assert "Comparison failure at line 5" in screen
    assert re.search(r"got .* 1 +\|\n want .* 0 +\|", screen)
    assert "notBoth 0" in screen
    assert "Pins of Nand" in terminal.enter("into Nand")
    assert terminal.leave() == 1


def test_a_large_terminal_adds_the_vm_code_and_the_screen(lists):
    terminal = Terminal("CPUEmulator", lists["CPUEmulator"], size=(50, 170))
    screen = terminal.enter("until 16")

    assert all(title in screen for title in ("─ Main.jack", "─ Main.vm", "─ Screen"))
    assert re.search("[\u2801-\u28ff]", screen)
    assert terminal.leave() == 0


def test_the_panels_fit_a_terminal_that_has_only_ascii(lists):
    terminal = Terminal("VMEmulator", lists["VMEmulator"], size=(50, 170), PYTHONIOENCODING="ascii")
    screen = terminal.enter("until 16")

    assert re.search(r"16> +return", screen)
    assert screen.isascii() and "\\u" not in screen
    assert "name a .png file" in terminal.enter("screen")
    assert terminal.leave() == 0
