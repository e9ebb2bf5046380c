import re

import pytest

from n2t_cpu_emulator.vm.emulator import NOMINAL_VM_RATE
from n2t_shared.hack import SCREEN
from support.jack_programs import RESULTS, compile_main, emulate, results_in
from support.screen import text_of
from support.tools import OS_FOLDER, write_files

ERRORS = {
    "Sys.wait(-1)": 1,
    "Array.new(0)": 2,
    "Math.divide(0, 0)": 3,
    "Math.sqrt(-1)": 4,
    "Memory.alloc(~32767)": 5,
    "Memory.alloc(14270)": 6,
    "Memory.alloc(32767)": 6,
    "String.new(32767)": 6,
    "Screen.drawPixel(512, 0)": 7,
    "Screen.drawPixel(0, -1)": 7,
    "Screen.drawLine(0, 256, 5, 5)": 8,
    "Screen.drawLine(5, 5, -1, 5)": 8,
    "Screen.drawRectangle(6, 5, 5, 5)": 9,
    "Screen.drawRectangle(5, 6, 5, 5)": 9,
    "Screen.drawRectangle(5, 5, 512, 5)": 9,
    "Screen.drawCircle(5, 256, 0)": 12,
    "Screen.drawCircle(506, 50, 6)": 13,
    "Screen.drawCircle(50, 50, -1)": 13,
    "Screen.drawCircle(50, 50, 32767)": 13,
    "String.new(-1)": 14,
    "s.charAt(2)": 15,
    "s.charAt(~32767)": 15,
    "s.setCharAt(-1, 65)": 16,
    "s.appendChar(65)": 17,
    "s.eraseLastChar(); do s.eraseLastChar(); do s.eraseLastChar()": 18,
    "s.setInt(-10)": 19,
    "Output.moveCursor(23, 0)": 20,
    "Output.moveCursor(0, 64)": 20,
    "Sys.error(-321)": -321,
}


@pytest.mark.parametrize(("action", "code"), ERRORS.items())
def test_a_bad_argument_prints_its_code_and_halts(tmp_path, action, code):
    text = 'let s = "ab";' if action.startswith("s.") else ""

    ram = emulate(compile_main(tmp_path, f"{text} do {action}; do Main.put(1);"), fails=True)

    assert (text_of(ram), ram[RESULTS]) == (f"ERR{code}", 0)


def test_the_error_is_printed_although_the_heap_is_full(tmp_path):
    program = compile_main(tmp_path, 'while (true) { let s = ""; }')

    assert text_of(emulate(program, fails=True)) == "ERR6"


def test_halt_never_returns(tmp_path):
    program = compile_main(tmp_path, "do Main.put(1); do Sys.halt(); do Main.put(2);")

    assert results_in(emulate(program)) == [1]


def test_wait_counts_milliseconds_at_the_nominal_rate(tmp_path):
    program = compile_main(tmp_path, "while (true) { do Sys.wait(0); do Sys.wait(1000); do Main.put(0); }")

    assert emulate(program, "--cycles", 100 * NOMINAL_VM_RATE)[RESULTS] in range(98, 103)


@pytest.mark.parametrize("order", ["Math Output Screen Keyboard Memory", "Screen Memory Output"])
def test_a_sys_class_may_set_up_the_others_in_any_order(tmp_path, order):
    statements = """let a = Array.new(300); while (i < 300) { let a[i] = -1; let i = i + 1; }
        do Output.printString("Hi"); do Screen.drawLine(0, 50, 99, 90);"""
    expected = emulate(compile_main(tmp_path, statements))
    calls = " ".join(f"do {name}.init();" for name in order.split())
    source = (OS_FOLDER / "Sys.jack").read_text()
    write_files(tmp_path, {"Sys.jack": re.sub(r"(do \w+\.init\(\);\s+)+", calls, source)})

    assert emulate(compile_main(tmp_path, statements))[SCREEN:] == expected[SCREEN:]
