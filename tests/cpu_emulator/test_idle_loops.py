"""An idle loop is an end if it has no way out, and a fault if it never takes the one that it has."""

import pytest

from debugger.sessions import build, debug
from n2t_cpu_emulator.engine.period import find_period
from n2t_cpu_emulator.hack.emulator import CPUEmulator
from n2t_cpu_emulator.vm.emulator import VMEmulator
from n2t_shared.diagnostics import InputError
from n2t_shared.simulation.live_run import LiveRun
from support.emulators import emulator, every_tier, get
from support.in_process import run_here
from support.scripts import run_script
from support.tools import write_files

STUCK = "this loop never ends: its test can never change"
FORGETFUL = "while (i < 10) {\n do Memory.poke(8000, i); }"
MAIN = """class Main {{ static int s;
function void main() {{
var int i, j; let s = Memory.peek(9000);
{}
return; }}
function void count() {{ while (s < 10) {{ let s = s + 1; }} return; }}
function void spin() {{ while (true) {{}} return; }}
function void again(int n) {{ while (n > 0) {{ do Main.again(0); }} return; }} }}"""
SYS = """class Sys {{
function void init() {{ do Memory.init(); do Screen.init(); do Main.main(); do Sys.halt(); return; }}
function void halt() {{ {} return; }}
function void spin() {{ while (Memory.peek(9000) = 0) {{}} return; }}
function void error(int code) {{ {} return; }} }}"""


def programs(folder, body, halt="while (true) {}", error="do Sys.halt();"):
    """The VM code, its plain translation and its optimised one, each with the tool that runs it."""
    classes = {"Main": MAIN.format(body), "Sys": SYS.format(halt, error)}
    plain, optimised = build(folder / "Plain", classes), build(folder / "Fast", classes, "-O")
    return [*plain.items(), ("CPUEmulator", optimised["CPUEmulator"])]


def run_vm(folder, body, status):
    write_files(folder, {"Sys.vm": "function Sys.init 1\n" + body.replace(", ", "\n")})
    return run_here("VMEmulator", ".", "--headless", cwd=folder, status=status).stderr


@pytest.fixture(scope="module")
def forgetful(tmp_path_factory):
    return programs(tmp_path_factory.mktemp("forgetful"), FORGETFUL)


@pytest.mark.parametrize(
    ("body", "line"),
    [
        pytest.param("while (s = 0) {}", 4, id="empty"),
        pytest.param("while (i < 10) {\n do Main.count(); let s = 0; }", 4, id="a callee's loop ends"),
        pytest.param("while (i < 10) {\n do Main.count(); }", 4, id="only the callee has code"),
        pytest.param("while (i < 10) {\n do Screen.drawPixel(i, 0); }", 4, id="only the OS has code"),
        pytest.param("while (s < 1) {\n let j = 0;\n while (j < 5) { let j = j + 1; } }", 4, id="outer"),
        pytest.param(f"while (true) {{\n {FORGETFUL} let s = 1; }}", 5, id="inner"),
        pytest.param("while (true) {\n if (s > 9) { return; } }", 4, id="left by return"),
        pytest.param(FORGETFUL + " while (true) {}", 4, id="before an end"),
    ],
)
def test_a_loop_that_never_takes_its_way_out_is_a_fault(body, line, tmp_path):
    for tool, path in programs(tmp_path, body):
        errors = run_here(tool, path, "--headless", status=1).stderr
        assert f"Main.jack:{line}:" in errors.splitlines()[0] and STUCK in errors


@pytest.mark.parametrize(
    "body",
    [
        pytest.param("", id="Sys.halt"),
        pytest.param("while (true) { if (s > 5) { let s = s - 1; } else { let s = 2; } }", id="settled"),
        pytest.param("while (true) { if (s = 1) { if (i = 2) { return; } } }", id="no exit is tried"),
        pytest.param("while (true) { if (s = 1) { while (true) {} } }", id="another end inside"),
        pytest.param("while (true) { while (s < 10) { let s = s + 1; } }", id="inner loop is over"),
        pytest.param("while (true) { do Main.count(); }", id="callee's loop is over"),
        pytest.param("while (true) { let i = 0; while (i = 0) { let s = 1; let i = 1; } }", id="one pass"),
        pytest.param("while (s < 10) { do Main.spin(); }", id="callee has no way out"),
        pytest.param("while (s < 10) { if (s = 5) { do Sys.halt(); } let s = s + 1; }", id="halt inside"),
    ],
)
def test_a_loop_with_no_way_out_is_an_end(body, tmp_path):
    for tool, path in programs(tmp_path, body):
        assert run_here(tool, path, "--headless").stderr == ""


@pytest.mark.parametrize("halt", ["var int i; while (i < 1) {}", "do Sys.spin();"])
def test_any_loop_inside_sys_halt_is_an_end(halt, tmp_path):
    for tool, path in programs(tmp_path, "", halt):
        assert run_here(tool, path, "--headless").stderr == ""


def test_a_loop_that_calls_its_own_function_is_blamed_in_the_right_call(tmp_path):
    for tool, path in programs(tmp_path, "do Main.again(1);")[:2]:
        errors = run_here(tool, path, "--headless", status=1).stderr
        assert "Main.jack:8:1: error" in errors and errors.count("in Main.again") == 1
        assert "Main.jack:4: do Main.again(1);" in errors


@pytest.mark.parametrize(
    "test",
    [
        "push constant 0, not",
        "push constant 1, neg",
        "push constant 1, push constant 1, eq",
        "push constant 0, push constant 1, lt",
        "push constant 1, push constant 1, neg, gt, push constant 0, or",
        "push constant 2, push constant 3, call Math.multiply 2, push constant 6, eq",
    ],
)
def test_a_constant_test_is_no_way_out_however_it_is_spelt(test, tmp_path):
    assert STUCK not in run_vm(tmp_path, f"label L, {test}, not, if-goto END, goto L, label END, return", 0)


@pytest.mark.parametrize(
    ("body", "head", "test"),
    [
        pytest.param("label L, push local 0, if-goto END, goto L, label END, goto END", 2, 4, id="top"),
        pytest.param("goto T, label L, label T, push local 0, not, if-goto L, return", 3, 7, id="bottom"),
        pytest.param(
            "label L, push local 0, not, if-goto B, goto E, label B, goto L, label E", 2, 5, id="two"
        ),
    ],
)
def test_vm_code_with_no_map_is_blamed_at_its_label_and_its_test(body, head, test, tmp_path):
    errors = run_vm(tmp_path, body, 1)
    assert f"Sys.vm:{head}:1: error: {STUCK}" in errors and f"Sys.vm:{test}: if-goto" in errors


def test_a_wait_for_a_key_is_not_stuck(tmp_path):
    for tool, path in programs(tmp_path, "while (Memory.peek(24576) = 0) {}"):
        assert run_here(tool, path, "--headless", "--cycles", "10k").stderr == ""


def test_assembly_with_no_map_may_end_in_a_conditional_jump(tmp_path):
    write_files(tmp_path, {"X.asm": "(END)\n@END\nD;JEQ"})
    assert run_here("CPUEmulator", tmp_path / "X.asm", "--headless").stderr == ""


def test_a_run_of_so_many_cycles_is_judged_where_it_stops(forgetful):
    for tool, path in forgetful:
        assert run_here(tool, path, "--headless", "--cycles", 1).stderr == ""
        result = run_here(tool, path, "--headless", "--cycles", 5001, "--print", "time", status=1)
        assert STUCK in result.stderr and result.stdout == "time=5001\n"


def test_an_asm_file_is_judged_by_its_map(forgetful):
    assert (
        STUCK in run_here("CPUEmulator", forgetful[1][1].with_suffix(".asm"), "--headless", status=1).stderr
    )


def test_the_debugger_tells_of_it(forgetful):
    for tool, path in forgetful:
        assert STUCK in debug(tool, path, "continue", status=1)[0]


def test_a_watched_run_is_stopped(forgetful):
    class Blank:
        def events(self):
            return []

        def draw(self, screen, status):
            pass

    for tool, path in forgetful:
        machine = emulator(VMEmulator if tool == "VMEmulator" else CPUEmulator)
        machine.load(str(path), None)
        with pytest.raises(InputError, match=STUCK):
            LiveRun(machine, Blank(), None).run(10 * machine.nominal_rate)


@pytest.mark.parametrize("steps", [1, 500])
def test_a_script_is_judged_by_its_compare_file_and_a_failure_names_the_loop(steps, tmp_path):
    script = f"load, output-list RAM[8000]%D4.1.4; repeat {steps} {{ vmstep; }} output;"
    program = "function Sys.init 0\npush constant 1\npop temp 1\nlabel L\npush temp 1\nif-goto L"
    write_files(tmp_path, {"Sys.vm": program, "X.tst": script, "X.cmp": "|RAM[8000]|\n|0|"})
    assert run_script(tmp_path / "X.tst", kind=VMEmulator)[0] == "passed"
    write_files(tmp_path, {"X.cmp": "|RAM[8000]|\n|1|"})
    verdict, text = run_script(tmp_path / "X.tst", kind=VMEmulator)[:2]
    assert verdict == "failed" and "Sys.vm:4:1" in text and STUCK in text


@pytest.mark.parametrize(("test", "status"), [("i < 10", 1), ("true", 0)])
def test_a_loop_too_long_to_step_through_is_judged_too(test, status, tmp_path):
    tool, path = programs(tmp_path, f"while ({test}) {{ let j = j + 1; }}")[0]  # 65,536 passes, and j wraps
    for options in ([], ["--cycles", "2M"]):
        assert (STUCK in run_here(tool, path, "--headless", *options, status=status).stderr) == bool(status)


@every_tier
def test_looking_ahead_finds_a_period_and_changes_nothing(tuning, tmp_path):
    source = "@100\nD=A\n(WAIT)\n@WAIT\nD=D-1;JGT\n(L)\n@9000\nD=M+1\n@255\nD=D&A\n@9000\nM=D\n@L\n0;JMP"
    machine = emulator(CPUEmulator, tuning)
    machine.load(str(write_files(tmp_path, {"X.asm": source}) / "X.asm"), None)
    assert find_period(machine.engine, 5000) == 0  # the loop has not begun
    machine.advance(303)
    before = machine.engine.snapshot()
    assert [find_period(machine.engine, reach) for reach in (1000, 3000)] == [0, 256 * 8]
    assert machine.engine.snapshot() == before and get(machine, "RAM[9000]") == 12


def test_a_translated_program_that_ends_in_sys_error_fails(tmp_path):
    _, plain, optimised = programs(tmp_path, "if (s = 0) { do Sys.error(7); }")
    for options in ([], ["--cycles", "5k"]):
        errors = run_here(*plain, "--headless", *options, status=1).stderr
        assert "Main.jack:4:1: error: the program stopped with Sys.error(7)" in errors
        assert "stopped with Sys.error" in run_here(*optimised, "--headless", *options, status=1).stderr
    for program in (plain, optimised):
        assert run_here(*program, "--headless", "--set", "RAM[9000]=1").stderr == ""


def test_a_sys_error_that_returns_is_not_where_the_program_ends(tmp_path):
    error = "var int i; while (i < code) { do Memory.poke(8000 + i, code); let i = i + 1; }"
    for tool, path in programs(tmp_path, "do Sys.error(s); do Sys.error(3); let s = 1;", error=error):
        assert run_here(tool, path, "--headless").stderr == ""
