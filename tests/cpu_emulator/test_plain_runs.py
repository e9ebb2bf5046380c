import pygame
import pytest

from support.in_process import run_here
from support.tools import printed_values, run, write_files

ADD = "@0\nD=M\n@1\nD=D+M\n@2\nM=D\n"
# Logs each change of the keyboard from RAM[100] on, after a long spell of not looking.
KEY_LOG = """
@100\nD=A\n@next\nM=D\n(BUSY)\n@i\nMD=M+1\n@BUSY\nD;JNE
(POLL)\n@KBD\nD=M\n@last\nD=D-M\n@POLL\nD;JEQ\n@last\nMD=D+M\n@next\nAM=M+1\nA=A-1\nM=D\n@POLL\n0;JMP
"""


def cpu(folder, program, *options, status=0):
    return run_here("CPUEmulator", write_files(folder, {"X.asm": program}) / "X.asm", *options, status=status)


@pytest.mark.parametrize(("ending", "time"), [("", 6), ("(END)\n@END\n0;JMP", 7)])
def test_a_program_ends_at_a_halt_loop_or_its_last_instruction(ending, time, tmp_path):
    result = cpu(tmp_path, ADD + ending, "--set", "RAM[0]=5", "--set", "RAM[1]=-7", "--print", "RAM[2],time")
    assert result.stdout == f"RAM[2]=-2\ntime={time}\n"


def test_cycles_is_exact_even_when_the_program_idles(tmp_path):
    result = cpu(tmp_path, "(END)\n@END\n0;JMP", "--cycles", 10**15 - 1, "--print", "time,PC")
    assert printed_values(result) == [10**15 - 1, 1]


def test_each_key_is_seen_to_come_and_go(tmp_path):
    result = cpu(
        tmp_path, KEY_LOG, "--keys", "a,a,f12,comma,200", "--cycles", "5M", "--print", "RAM[100..110]"
    )
    assert printed_values(result) == [97, 0, 97, 0, 152, 0, 44, 0, 200, 0, 0]


@pytest.mark.parametrize(
    ("cycles", "key"), [(999_999, 0), (1_000_001, 130), (1_199_999, 130), (1_200_001, 0)]
)
def test_a_timed_key_keeps_to_its_times(cycles, key, tmp_path):
    result = cpu(tmp_path, KEY_LOG, "--keys", "left@0.5s:100ms", "--cycles", cycles, "--print", "RAM[24576]")
    assert printed_values(result) == [key]


def test_a_wait_for_a_key_that_cannot_come_is_an_error(tmp_path):
    result = cpu(tmp_path, KEY_LOG, "--keys", "K", "--print", "RAM[100]", status=1)
    assert printed_values(result) == [75] and "waits for a key" in result.stderr


def test_a_wait_with_a_long_delay_in_it_is_recognised_too(tmp_path):
    program = "(POLL)\n@30000\nD=A\n(DELAY)\n@DELAY\nD=D-1;JGT\n@KBD\nD=M\n@POLL\nD;JEQ"
    assert "waits for a key" in cpu(tmp_path, program, status=1).stderr
    assert printed_values(cpu(tmp_path, program, "--cycles", 60006 * 10**12 + 4, "--print", "D")) == [29999]


def test_a_screenshot_has_bit_0_leftmost(tmp_path):
    cpu(tmp_path, "@16417\nM=1", "--screenshot", tmp_path / "s.png")
    picture = pygame.image.load(tmp_path / "s.png")
    black = [(x, y) for x in range(512) for y in range(256) if picture.get_at((x, y))[0] == 0]
    assert (picture.get_size(), black) == ((512, 256), [(16, 1)])


@pytest.mark.parametrize(
    ("program", "options", "words"),
    [
        ("@24576\nA=A+1\nD=M", [], "X.asm:3:1: error: there is no RAM at address 24577"),
        ("A=-1\n0;JMP", [], "X.asm:2:1: error: this jumps to 65535"),
        ("@1\nD=Q", [], "X.asm:2:3: error"),
        (ADD, ["--set", "ROM[1]=%XC010"], "error: 1100000000010000 is not an instruction\n    at ROM[1]"),
        (ADD, ["--print", "RAM[99999]"], "0 to 24576"),
        (ADD, ["--window"], "no display"),
        (ADD, ["--terminal"], "needs a terminal"),
    ],
)
def test_a_fault_is_explained(program, options, words, tmp_path):
    assert words in cpu(tmp_path, program, *options, status=1).stderr


def test_a_shift_is_placed_and_named(tmp_path):
    write_files(tmp_path, {"X.hack": "0000000000000110\n\n1010110000010000\n"})
    errors = run_here("CPUEmulator", tmp_path / "X.hack", status=1).stderr
    assert "X.hack:3:1: error: 1010110000010000 is not an instruction" in errors and "D<<" in errors


def test_a_fault_is_traced_back_to_jack_unless_that_is_gone(tmp_path):
    main = "class Main { function void main() {\nvar Array a; let a = 30000;\nlet a[1] = 5;\nreturn; } }"
    write_files(tmp_path, {"Main.jack": main})
    run_here("JackCompiler", tmp_path, "-g")
    run_here("VMTranslator", tmp_path, "-g", "-o", tmp_path / "P.asm")
    run_here("Assembler", tmp_path / "P.asm", "-g")
    assert "Main.jack:3: let a[1] = 5;" in run("CPUEmulator", tmp_path / "P.hack", status=1).stderr
    (tmp_path / "Main.jack").unlink()
    errors = run("CPUEmulator", tmp_path / "P.hack", status=1).stderr
    assert "Main.vm" in errors and "Main.jack" not in errors


def test_a_short_run_loads_no_heavy_library(tmp_path):
    write_files(tmp_path, {"X.asm": ADD, "X.tst": "repeat 1000000 { ticktock; }"})
    imports = run("CPUEmulator", tmp_path / "X.tst", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "n2t_cpu_emulator" in imports
    assert not [name for name in ("wasmtime", "rich", "pygame", "dataclasses") if name in imports]
