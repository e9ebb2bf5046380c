"""--against: a student's translation, run beside the VM code."""

import pytest

from debugger.book_translator import COMPARE, POP_D, RECURSION, TEMPLATES, translated
from debugger.sessions import call
from support.in_process import run_here
from support.tools import official, writable_copy, write_files

SEGMENTS = {
    "Flat": "push constant 7, pop local 2, push constant 9, pop temp 3, push local 2, push temp 3, sub"
}


def test_a_right_translation_agrees_to_the_end(tmp_path):
    verdict = call("CPUEmulator", translated(tmp_path, RECURSION), "--against", tmp_path)

    assert "agrees with the VM code at 14 calls and returns, until it ends" in verdict


@pytest.mark.parametrize(
    ("op", "template", "function", "difference", "command"),
    [
        ("sub", f"{POP_D} A=A-1 M=D-M", "Main.sum", "argument 0 of Main.sum is -4, not 4", "sub"),
        ("lt", COMPARE % "JGT", "Main.sum", "calls Main.sum, the assembly returns", "call Main.sum 1"),
        ("neg", "@SP A=M-1 M=!M", "Main.store", "RAM[3004] is -3, not -2", "pop that 4"),
        ("static", "@Sys.{number} D=A", "Main.store", "static 0 of Sys is 17, not 15", "return"),
        ("function", "({name})", "Main.sum", "SP is 273, not 274", "call Main.sum 1"),
        (
            "return",
            TEMPLATES["return"].replace("@THAT M=D", ""),
            "Main.store",
            "THAT is 4000, not 3000",
            "return",
        ),
        (
            "return",
            TEMPLATES["return"].replace("@R14 A=M", "@R13 A=M"),
            "Main.sum",
            "returns, the assembly",
            "return",
        ),
        ("if-goto", POP_D + " @{function}${name} D;JGT", "Main.sum", "returns, the assembly calls", "return"),
    ],
)
def test_a_mistake_is_found_in_the_first_function_that_shows_it(
    tmp_path, op, template, function, difference, command
):
    assembly = translated(tmp_path, RECURSION, **{op: template})
    claim, line = call("CPUEmulator", assembly, "--against", tmp_path, status=1).splitlines()[:2]

    assert f"parts from the VM code in {function}:" in claim
    assert difference in claim
    assert line.endswith(f"| {command}")


@pytest.mark.parametrize(
    ("order", "claim"),
    [
        (("Main", "Sys"), "does not begin by calling Sys.init"),
        (("Sys", "Main"), "comes to Sys.init with SP = 0"),
    ],
)
def test_a_missing_bootstrap_is_named(tmp_path, order, claim):
    assembly = translated(tmp_path, {name: RECURSION[name] for name in order})
    assembly.write_text(assembly.read_text().partition("(BOOTED)")[2])

    verdict = call("CPUEmulator", assembly, "--against", tmp_path, status=1)

    assert claim in verdict


def test_code_with_no_functions_starts_as_its_script_says(tmp_path):
    script = (
        write_files(tmp_path, {"Flat.tst": "load Program.asm, set RAM[0] 256, set RAM[1] 300;"}) / "Flat.tst"
    )
    translated(tmp_path, SEGMENTS)
    assert "agrees" in call("CPUEmulator", script, "--against", tmp_path / "Flat.vm")

    translated(tmp_path, SEGMENTS, pop=TEMPLATES["pop"].replace("@R13 M=D", "@R13 M=D+1"))
    assert "RAM[302] is 0, not 7" in call("CPUEmulator", script, "--against", tmp_path / "Flat.vm", status=1)


def test_our_own_translation_agrees_with_the_os_in_it(lists):
    assembly = lists["CPUEmulator"].with_suffix(".asm")

    assert "until it ends" in call("CPUEmulator", assembly, "--against", lists["VMEmulator"])


def test_optimised_code_is_refused(optimised_lists):
    verdict = call("CPUEmulator", optimised_lists, "--against", optimised_lists.parent, status=1)

    assert "not optimised" in verdict


@pytest.mark.parametrize("script", official("classic/0[78]/*/*/*[!E].tst"))
def test_the_courses_programs_agree_with_a_right_translation(tmp_path, script):
    folder = writable_copy(script.parent, tmp_path / script.stem)
    run_here("VMTranslator", folder)

    assert "until it ends" in call("CPUEmulator", folder / script.name, "--against", folder)


@pytest.mark.parametrize("length", [1, 12, 120])
def test_a_last_loop_agrees_wherever_in_it_each_run_stops(tmp_path, length):
    body = "push constant 1, pop static 0, push constant 2, pop static 0, " * length
    files = {"Sys": f"function Sys.init 0, push constant 3, neg, pop static 1, label L, {body} goto L"}
    assert "agrees" in call("CPUEmulator", translated(tmp_path, files), "--against", tmp_path)

    wrong = translated(tmp_path, files, neg="@SP A=M-1 M=!M")
    if length < 50:  # the engine is sure to see so short a loop come round
        assert "parts from the VM code" in call("CPUEmulator", wrong, "--against", tmp_path, status=1)
