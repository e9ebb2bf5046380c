"""A breakpoint stops only at the place that it names."""

import pytest

from debugger.sessions import SMALL_SYS, build, debug
from support.tools import write_files

COUNTDOWN = """class Main {
    function void main() { do Main.down(3); do Main.down(2); return; }
    function void down(int n) {
        while (n > 0) { let n = n - 1; }
        return;
    }
}"""


@pytest.mark.parametrize("tool", ["VMEmulator", "CPUEmulator"])
def test_a_function_that_begins_with_a_loop_stops_once_for_each_call(tmp_path, tool):
    program = build(tmp_path, {"Main": COUNTDOWN, "Sys": SMALL_SYS})[tool]

    answers = debug(tool, program, "break Main.down", *["continue", "print n"] * 2, "continue")

    assert (answers[2], answers[4]) == ("n = 3", "n = 2")
    assert "halted" in answers[5]


@pytest.mark.parametrize("line", [1, 3])
def test_a_breakpoint_stays_with_its_program_when_a_script_loads_another(tmp_path, line):
    script = "".join(f"load {name}.asm; repeat 5 {{ ticktock; }}\n" for name in "ABA")
    files = {"A.asm": "@1\nD=A\n@0\n0;JMP", "B.asm": "@2\nD=A\n@0\n0;JMP", "X.tst": script}
    forwards, backwards = (["print ROM[0]", move] * 3 for move in ("continue", "reverse-continue"))
    commands = [f"break A.asm:{line}", *forwards, *backwards]

    answers = debug("CPUEmulator", write_files(tmp_path, files) / "X.tst", *commands)

    assert set(answers[1::2]) == {"ROM[0] = 1"}
    assert all("Breakpoint 1" in answers[index] for index in (2, 4, 8, 10))
