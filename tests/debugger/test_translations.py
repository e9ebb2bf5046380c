"""--against: a student's translation, run beside the VM code."""

import pytest

from debugger.book_translator import COMPARE, POP_D, RECURSION, TEMPLATES, translated
from debugger.sessions import call
from n2t_cpu_emulator.debug import translation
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


def in_sys(commands, others=""):
    return {"Sys": f"function Sys.init 0, {commands}, label END, goto END{others}"}


def verdict_on(folder, files, *options, status=0, **mistakes):
    assembly = translated(folder, files, **mistakes)
    return call("CPUEmulator", assembly, "--against", folder, *options, status=status)


ZERO = ", function Sys.zero 0, push constant 0, return"
LOCAL = ", function Sys.local 1, push local 0, return"
TWO_STATICS = {
    "Sys": "function Sys.init 0, push constant 5, pop static 0, call Main.set 0, pop temp 0, label E, goto E",
    "Main": "function Main.set 0, push constant 7, pop static 0, push constant 0, return",
}
BUSY_END = "label L, push constant 0, not, if-goto L"
KEY = "push constant 24576, pop pointer 1, label UP, push that 0, if-goto UP, label NO, push that 0"
KEY += ", push constant 0, eq, if-goto NO"
NEG = {"neg": "@SP A=M-1 M=!M"}
SKIPS_LOCALS = {"function": "({name}) @{number} D=A @SP M=D+M"}
SLIPS = {
    "locals not zeroed": (in_sys("call Sys.local 0", LOCAL), SKIPS_LOCALS, "is 23130, not 0"),
    "locals not zeroed, where a call has left a zero": (
        in_sys("call Sys.zero 0, pop temp 0, call Sys.local 0", ZERO + LOCAL),
        SKIPS_LOCALS,
        "is 23130, not 0",
    ),
    "locals of the first function not zeroed": (
        {"Sys": "function Sys.init 2, label E, goto E"},
        SKIPS_LOCALS,
        "local 0 of Sys.init is 23130, not 0",
    ),
    "0 not written": ({"Flat": "push constant 0"}, {"constant": "@SP M=M+1"}, "is 23130, not 0"),
    "gt overflows": (
        in_sys("push constant 20000, push constant 20000, neg, gt, pop temp 2"),
        {},
        "temp 2 is 0, not -1",
    ),
    "temp misplaced": (in_sys("push constant 9, pop temp 1"), {"temp": "@6 D=A"}, "temp 1 is 0, not 9"),
    "temp used by return": (
        in_sys("push constant 9, pop temp 0, call Sys.zero 0", ZERO),
        {"return": TEMPLATES["return"].replace("R14", "R5")},
        "temp 0 is",
    ),
    "pointer misplaced": (
        in_sys("push constant 9, pop pointer 0"),
        {"pointer": "@4 D=A"},
        "THIS is 0, not 9",
    ),
    "statics shared, under other names": (TWO_STATICS, {"static": "@s{number} D=A"}, "Sys is 7, not 5"),
    "return address read after the result is stored": (
        in_sys("call Sys.zero 0", ZERO),
        {"return": f"@SP A=M-1 D=M @ARG A=M M=D {TEMPLATES['return']}"},
        "when that returns, the assembly",
    ),
    "ARG one too low": (
        in_sys("call Sys.zero 0", ZERO),
        {"call": TEMPLATES["call"].replace("@5 D", "@6 D")},
        "ARG is 260, not 261",
    ),
    "LCL never set": (
        in_sys("call Sys.zero 0", ZERO),
        {"call": TEMPLATES["call"].replace("@LCL M=D", "")},
        "when that calls Sys.zero, the assembly",
    ),
    "a wrong value under a busy last loop": (in_sys(f"push constant 3, neg, {BUSY_END}"), NEG, "-4, not -3"),
    "a value too many under a busy last loop": (
        in_sys(f"push constant 3, pop static 0, {BUSY_END}"),
        {"pop": TEMPLATES["pop"] + " @SP M=M+1"},
        "SP is 26",
    ),
    "no last loop": (in_sys("push constant 1"), {"goto": ""}, "runs past its last instruction"),
    "after a wait for a key that has no call": (
        in_sys(f"{KEY}, push that 0, neg, pop static 0"),
        NEG,
        "static 0 of Sys is -76, not -75",
    ),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_that_a_plain_run_might_hide_is_found(tmp_path, slip):
    files, mistakes, difference = SLIPS[slip]

    assert difference in verdict_on(tmp_path, files, "--keys", "K", status=1, **mistakes)
    if slip != "gt overflows":  # which the book's usual translation does
        assert "agrees" in verdict_on(tmp_path, files, "--keys", "K")


def test_statics_may_have_other_names(tmp_path):
    assert "agrees" in verdict_on(tmp_path, TWO_STATICS, static="@{file}_{number} D=A")


def test_a_function_may_set_lcl_itself(tmp_path):
    ways = {
        "call": TEMPLATES["call"].replace("@LCL M=D", ""),
        "function": "({name}) @SP D=M @LCL M=D {zeros}",
    }

    assert "at 14 calls and returns" in verdict_on(tmp_path, RECURSION, **ways)


def test_a_bootstrap_that_only_jumps_is_named(tmp_path):
    verdict = verdict_on(tmp_path, in_sys("push constant 1"), status=1, call="@{name} 0;JMP")

    assert "comes to Sys.init with SP = 256, not 261" in verdict


@pytest.mark.parametrize(("mistakes", "verdict"), [({}, "at 14 calls and returns"), (NEG, "is -3, not -2")])
def test_a_bootstrap_need_lay_no_frame(tmp_path, mistakes, verdict):
    assembly = translated(tmp_path, RECURSION, **mistakes)
    assembly.write_text("@261\nD=A\n@SP\nM=D" + assembly.read_text().partition("(BOOTED)")[2])

    assert verdict in call("CPUEmulator", assembly, "--against", tmp_path, status=None)


def test_assembly_that_is_cut_short_is_found(tmp_path):
    assembly = translated(tmp_path, RECURSION)
    lines = assembly.read_text().splitlines()
    for length in range(0, len(lines), 150):
        assembly.write_text("\n".join(lines[:length]))

        assert "agrees" not in call("CPUEmulator", assembly, "--against", tmp_path, status=1)


COUNT = "label L, call Sys.zero 0, pop temp 0, push static 0, push constant 1, add, pop static 0"


def test_a_long_run_is_judged_by_its_results(tmp_path, monkeypatch):
    monkeypatch.setattr(translation, "MOST_MEETINGS", 20)
    loop = f"{COUNT}, push static 0, push constant 500, lt, if-goto L"
    files = in_sys(f"{loop}, push static 0, neg, pop static 1", ZERO)

    assert "at 20 calls and returns, and in its results" in verdict_on(tmp_path, files)
    assert "static 1 of Sys is -501, not -500" in verdict_on(tmp_path, files, status=1, **NEG)


def test_a_run_that_does_not_end_agrees_only_as_far_as_was_asked(tmp_path, monkeypatch):
    monkeypatch.setattr(translation, "MOST_MEETINGS", 20)
    monkeypatch.setattr(translation, "LONGEST_STRETCH", 10_000)
    files = in_sys(f"{COUNT}, goto L", ZERO)

    assert "is still running" in verdict_on(tmp_path, files, status=1)
    assert "the rest was not run" in verdict_on(tmp_path, files, "--cycles", "100")


def test_all_the_steps_of_a_bound_are_compared(tmp_path):
    files = in_sys("push constant 3, neg, " + "push constant 1, add, " * 5 + "pop static 0")

    assert "is 1, not 2" in verdict_on(tmp_path, files, "--cycles", "5", status=1, **NEG)


def test_keys_reach_both_runs_after_a_slow_wait_for_release(tmp_path):
    delay = "push constant 20000, pop static 1, label D, push static 1, push constant 1, sub, pop static 1"
    read = f"function Sys.key 0, {delay}, push static 1, if-goto D, push constant 24576, pop pointer 1"
    waits = "label UP, call Sys.key 0, if-goto UP, label NO, call Sys.key 0, pop static 0, push static 0"
    commands = f"{waits}, push constant 0, eq, if-goto NO, push static 0, neg, pop static 2"
    files = in_sys(commands, f", {read}, push that 0, return")

    assert "agrees" in verdict_on(tmp_path, files, "--keys", "K")
    assert "static 2 of Sys is -76, not -75" in verdict_on(tmp_path, files, "--keys", "K", status=1, **NEG)
