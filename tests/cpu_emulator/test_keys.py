"""Each key of a list reaches a program once, even if it first waits for the keyboard to be clear."""

import pytest

from debugger.sessions import debug
from n2t_cpu_emulator.hack.emulator import CPUEmulator
from n2t_shared.simulation.keyboard import Typist, parse_keys
from support.chips import SOLVED, write_chips
from support.emulators import emulator, every_tier, get
from support.in_process import run_here
from support.jack_programs import build, compile_main, emulate, results_in
from support.tools import printed_values, write_files

IS_DOWN = "function boolean isDown() { return ~(Keyboard.keyPressed() = 0); }"
RELEASE = "while (~(Keyboard.keyPressed() = 0)) {%s}"
PRESS = "let j = 0; while (j = 0) { let j = Keyboard.keyPressed(); %s}"
WAITS = {
    "tight": RELEASE % "" + PRESS % "",
    "delays": RELEASE % "do Sys.wait(150);" + PRESS % "do Sys.wait(150);",
    "counters": RELEASE % "let a = a + 1;" + PRESS % "let a = a * 5 + 1;",
    "no two passes alike": RELEASE % "" + PRESS % "let a = a + 12345; let b = a * a;",
    "pause between": RELEASE % "" + "do Sys.wait(3000);" + PRESS % "",
    "twice": (RELEASE % "" + "do Sys.wait(200);") * 2 + PRESS % "",
    "first read apart": "let j = Keyboard.keyPressed(); while (j > 0) { let j = Keyboard.keyPressed(); }"
    + PRESS % "",
    "one function": "while (Main.isDown()) {} while (~Main.isDown()) {} let j = Keyboard.keyPressed();",
    "one loop": "let i = 0; let j = 0; while (j = 0) { let j = Keyboard.keyPressed();"
    "if (i = 0) { let i = (j = 0); let j = 0; } }",
    "readChar": RELEASE % "" + "let j = Keyboard.readChar();",
}
# Three times over: a pause, a wait for no key, and a wait for a key, which is logged from RAM[100] on.
THREE_KEYS = """@100 D=A @next M=D
(NEXT) @i M=0 (PAUSE) @i MD=M+1 @PAUSE D;JNE
(RELEASE) @KBD D=M @RELEASE D;JNE
(PRESS) @seed M=M+1 @KBD D=M @PRESS D;JEQ
@next AM=M+1 A=A-1 M=D D=A @102 D=D-A @NEXT D;JLT"""


def assembly(folder, text):
    return write_files(folder, {"X.asm": "\n".join(text.split())}) / "X.asm"


@pytest.mark.parametrize("wait", WAITS)
def test_each_key_comes_once_to_a_jack_program(tmp_path, wait):
    loop = f"while (true) {{ {WAITS[wait]} do Main.put(j); {RELEASE % ''} do Sys.wait(300); }}"
    compile_main(tmp_path, loop, IS_DOWN)
    options = ("--keys", "A,A,left", "--cycles", "40M")

    assert results_in(emulate(tmp_path, *options)) == [65, 65, 130]
    assert results_in(emulate(build(tmp_path), *options)) == [65, 65, 130]


@pytest.mark.parametrize("option", ["-O", "-Os"])
def test_optimised_code_gets_its_keys(tmp_path, option):
    compile_main(tmp_path, f"{WAITS['one function']} do Main.put(j);" * 2, IS_DOWN)

    assert results_in(emulate(build(tmp_path, option), "--keys", "A,B")) == [65, 66]


def test_a_game_gets_its_key_in_the_first_frame_although_later_frames_differ(tmp_path):
    frame = "if (i < 3) { let a = a + 1; } else { if (i < 5) { let b = b + 1; } } let i = i + 1;"
    compile_main(tmp_path, f"{PRESS % frame} do Main.put(i);")

    assert results_in(emulate(tmp_path, "--keys", "A")) == [1]


def test_a_key_that_follows_a_timed_one_waits_for_its_release_to_be_seen(tmp_path):
    compile_main(tmp_path, f"{WAITS['tight']} do Main.put(j);" * 2)

    assert results_in(emulate(tmp_path, "--keys", "A@2s,B")) == [65, 66]


@pytest.mark.parametrize("ending", ["", "(END) @END 0;JMP", "(ON) @i M=M+1 @ON 0;JMP"])
def test_a_single_read_gets_its_key(tmp_path, ending):
    program = assembly(tmp_path, f"@KBD D=M @R1 M=D {ending}")

    assert emulate(program, "--keys", "K", "--cycles", "100")[1] == 75


def test_the_computer_takes_keys_in_the_same_cycles_as_the_emulator(tmp_path):
    write_chips(tmp_path, SOLVED)
    program, keys = assembly(tmp_path, THREE_KEYS), ("--headless", "--keys", "A,A,B", "--print")

    emulated = printed_values(run_here("CPUEmulator", program, *keys, "RAM[100..102],time"))
    computer = tmp_path / "Computer.hdl"
    gates = run_here("HardwareSimulator", computer, "--rom", program, *keys, "RAM16K[100..102],time")

    assert emulated[:3] == [65, 65, 66]
    assert printed_values(gates) == emulated


@every_tier
def test_the_cycle_of_a_key_depends_on_neither_the_tier_nor_the_slices(tmp_path, tuning):
    machine = emulator(CPUEmulator, tuning)
    release = "(A) @KBD D=M @A D;JNE @1000 D=A (B) @B D=D-1;JGT"
    machine.load(str(assembly(tmp_path, f"{release} (C) @KBD D=M @C D;JEQ")), None)
    typist = Typist(machine, parse_keys("K", machine.nominal_rate))

    while typist.advance(777, stop_when_idle=True) == "running":
        pass

    assert (get(machine, "D"), machine.time) == (75, 4 + 2 + 2000 + 4)


def test_looking_ahead_shows_in_no_trace(tmp_path):
    program = assembly(tmp_path, "(A) @KBD D=M @A D;JNE (B) @KBD D=M @B D;JEQ")

    lines = run_here("CPUEmulator", program, "--keys", "K", "--trace").stdout.splitlines()

    assert [line.split("\t")[1] for line in lines] == list("01234567")


def test_the_debuggers_key_passes_a_wait_for_release_and_is_replayed(tmp_path):
    commands = ["key A,B,C", "watch RAM[101]", "continue", "print RAM[100..101]", "goto start", "continue"]

    answers = debug("CPUEmulator", assembly(tmp_path, THREE_KEYS), *commands)

    assert "65" in answers[3] and "66" in answers[3]
    assert answers[2].splitlines()[-1] == answers[5].splitlines()[-1]


@pytest.mark.parametrize("moves", [["stepi"] * 12, ["break if DRegister[] = 75", "continue"]], ids=len)
def test_the_debugger_on_gates_keeps_a_key_from_a_wait_for_release(tmp_path, moves):
    write_chips(tmp_path, SOLVED)
    options = ["--rom", assembly(tmp_path, "(A) @KBD D=M @A D;JNE (B) @KBD D=M @B D;JEQ")]
    commands = ["key K", *moves, "print DRegister[], PC[]"]

    answers = debug("HardwareSimulator", tmp_path / "Computer.hdl", *commands, options=options)

    assert answers[-1].splitlines() == ["DRegister[] = 75", "PC[] = 6"]
