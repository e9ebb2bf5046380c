"""A script under the debugger."""

import pytest

from debugger.sessions import debug
from support.tools import PROJECTS, writable_copy, write_files

COUNTER = "(LOOP)\n@R0\nM=M+1\n@LOOP\n0;JMP\n"
SCRIPT = """\
load Count.asm, output-file Count.out, compare-to Count.cmp, output-list RAM[0]%D1.6.1;
echo "counting", breakpoint RAM[0] 500;
repeat 4000 { ticktock; }
output!
clear-breakpoints, set RAM[0] 0;
while RAM[0] < 30000 { ticktock; ticktock; }
output;
"""


@pytest.fixture
def script(tmp_path):
    files = {"Count.asm": COUNTER, "Count.tst": SCRIPT, "Count.cmp": "| RAM[0] |\n|   1000 |\n|  30000 |\n"}
    return write_files(tmp_path, files) / "Count.tst"


def test_a_scripts_own_echo_breakpoint_and_pause_work(script):
    first, second, last, rows = debug(
        "CPUEmulator", script, "continue", "continue", "continue", "show output"
    )

    assert first.startswith(
        "echo: counting\nStopped by the script's breakpoint, RAM[0] = 500.\n[cycle 1,998]"
    )
    assert second.startswith("Stopped by the script's '!'.\n[cycle 4,000]")
    assert last.startswith("End of script - Comparison ended successfully\n[cycle 123,998]")
    assert "3 of 3 rows match" in rows
    assert not script.with_suffix(".out").exists()


def test_going_back_takes_the_script_and_its_comparison_along(script):
    commands = [
        "c",
        "c",
        "c",
        "goto 10",
        "show output",
        "delete",
        "break Count.tst:7",
        "c",
        "c",
        "c",
        "who RAM[0]",
    ]
    answers = debug("CPUEmulator", script, *commands, "goto 4000", "si", "si 2", "who 0")

    assert "1 of 3 rows match" in answers[4]
    assert "Breakpoint 1: Count.tst:7" in answers[9]
    assert "goes from 29999 to 30000, by LOOP at Count.asm:3" in answers[10]
    assert "goes from 1000 to 0, by the script's 'set RAM[0] 0' at Count.tst:5" in answers[14]


def test_the_script_level_steps_by_command_by_line_and_past_loops(script):
    answers = debug("CPUEmulator", script, "level script", "s", "n", "n", "s 3", "finish", "n", "rn")

    assert [answer.splitlines()[-1] for answer in answers] == [
        "[cycle 0] Count.tst:1: output-file Count.out",
        "[cycle 0] Count.tst:1: compare-to Count.cmp",
        '[cycle 0] Count.tst:2: echo "counting"',
        "[cycle 0] Count.tst:3: ticktock",
        "[cycle 3] Count.tst:3: ticktock",
        "[cycle 1,998] Count.tst:3: ticktock",
        "[cycle 4,000] Count.tst:4: output",
        "[cycle 1,998] Count.tst:3: ticktock",
    ]


def test_a_wrong_row_stops_the_run_and_fails_the_session(script):
    write_files(script.parent, {"Count.cmp": "| RAM[0] |\n|    999 |\n"})
    answers = debug("CPUEmulator", script, "c", "c", "c", "show output", status=1)
    mended = debug("CPUEmulator", script, "c", "c", "set R0 = 999", "c")

    assert answers[1].startswith("Comparison failure at line 2")
    assert answers[1] == answers[2]
    assert answers[3].splitlines()[-2:] == ["  got   |   1000 |", "  want  |    999 |"]
    assert "Stopped by the script's '!'" in mended[3]


def test_a_scripts_breakpoint_may_name_the_current_function(lists, tmp_path):
    folder = writable_copy(lists["VMEmulator"], tmp_path)
    text = "load, breakpoint currentFunction Node.sum; repeat 100000 { vmstep; }"
    answers = debug("VMEmulator", write_files(folder, {"Run.tst": text}) / "Run.tst", "continue")

    assert "currentFunction = Node.sum.\n[step" in answers[0]
    assert "Node.sum at Node.jack:16" in answers[0]


def test_a_loop_that_waits_for_a_key_gets_one(tmp_path):
    text = "load Keyboard.hdl; while out <> 75 { eval, } echo pressed;"
    script = write_files(tmp_path, {"Wait.tst": text}) / "Wait.tst"
    waiting, _, done = debug("HardwareSimulator", script, "continue", "key K", "continue")

    assert "waits for a key" in waiting
    assert done.startswith("echo: pressed\nEnd of script")


@pytest.mark.parametrize(
    ("tool", "path"),
    [
        ("HardwareSimulator", "03/PC.tst"),
        ("HardwareSimulator", "05/Computer.tst"),
        ("CPUEmulator", "04/Mult.tst"),
    ],
)
def test_a_passing_script_passes_again_from_the_start(tool, path):
    first, _, second = debug(tool, PROJECTS / path, "continue", "reverse-continue", "continue")

    assert "Comparison ended successfully" in first
    assert first == second
