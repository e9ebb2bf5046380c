import pytest

from n2t_cpu_emulator.vm.emulator import VMEmulator
from support.in_process import run_here
from support.scripts import run_script
from support.tools import write_files

START = "function Sys.init 0\ncall Sys.f 0\nlabel END\ngoto END\n"


def run_jack(folder, body, more="", status=1):
    source = f"class Main {{\n function void main() {{\n {body}\n return; }}\n {more} }}"
    run_here("JackCompiler", write_files(folder, {"Main.jack": source}), "-g")
    return run_here("VMEmulator", folder, "--print", "RAM[8000]", status=status)


def test_a_jack_program_runs_on_the_supplied_os(tmp_path):
    assert (
        run_jack(tmp_path, "do Memory.poke(8000, Math.sqrt(144) * -3);", status=0).stdout == "RAM[8000]=-36\n"
    )


def test_sys_error_is_put_into_words_with_the_call_stack(tmp_path):
    errors = run_jack(tmp_path, "do Main.half(0);", "function int half(int n) { return 1 / n; }").stderr
    assert "Main.jack:5:2: error: the program stopped with Sys.error(3): division by zero" in errors
    assert "in Main.half (" in errors and "Main.jack:3: do Main.half(0);" in errors


def test_a_programs_own_error_code_is_not_given_the_oss_meaning(tmp_path):
    assert "Sys.error(3)\n" in run_jack(tmp_path, "do Sys.error(3);").stderr


def test_the_call_stack_of_an_endless_recursion_is_folded(tmp_path):
    errors = run_jack(tmp_path, "do Main.main();").stderr
    assert "stack overflow" in errors and "calls deep" in errors and len(errors.splitlines()) < 12


@pytest.mark.parametrize(
    ("function", "line", "words"),
    [
        ("0\npop temp 0\n" + "pop temp 0\n" * 10, 16, "stack underflow"),
        ("0\nlabel L\npush constant 1\ngoto L", 7, "stack overflow"),
        ("2000", 5, "stack overflow"),
        ("1\npush local 1", 6, "has 1 local, so no local 1"),
        ("0\npush argument 0", 6, "called with 0 arguments"),
        ("0\npush this 2", 6, "null object"),
        ("0\npush constant 24576\npop pointer 1\npush that 1", 8, "address 24577, outside RAM"),
        ("0\npush constant 1\nfunction Sys.g 0\nreturn", 6, "Sys.f ran past its last command"),
        ("0\npush constant 261\npush constant 999\ncall Memory.poke 2\nreturn", 9, "overwritten"),
        ("0\npush constant 1\npop this 2", 7, "null object"),
        ("0\npush constant 1\npop that 0", 7, "null or wild array: RAM[0]"),
        ("0\npush constant 2040\npop pointer 0\npush constant 1\npop this 7", 9, "wild object: RAM[2047]"),
        (
            "0\npush constant 0\nnot\npop pointer 1\npush constant 1\npop that 0",
            10,
            "address -1, outside RAM",
        ),
    ],
)
def test_a_run_time_fault_is_placed_and_explained(function, line, words, tmp_path):
    write_files(tmp_path, {"Sys.vm": f"{START}function Sys.f {function}"})
    errors = run_here("VMEmulator", ".", cwd=tmp_path, status=1).stderr
    assert f"Sys.vm:{line}:1: error" in errors and words in errors


def test_a_store_into_an_array_that_was_never_made_names_its_statement(tmp_path):
    errors = run_jack(tmp_path, "var Array a;\n let a[20] = 7;").stderr
    assert "Main.jack:4:2: error: this stores into a null or wild array: RAM[20]" in errors


def test_low_ram_can_be_poked_and_read_and_an_array_at_0_reaches_the_heap(tmp_path):
    body = "var Array ram; do Memory.poke(100, 7); let ram[8000] = ram[100];"
    assert run_jack(tmp_path, body, status=0).stdout == "RAM[8000]=7\n"


def test_a_script_reads_the_vms_variables_and_labels_cost_no_step(tmp_path):
    script = """load, output-list currentFunction%S0.8.0 line%S0.10.0 sp%D0.3.0
        local[1]%D0.2.0 temp[2]%D0.1.0;
        set sp 261, set temp[2] 7, output;
        while currentFunction <> Sys.f { vmstep; } repeat 3 { vmstep; } output;"""
    table = "|currentF|line|sp|lo|t|\n||.0|261|0|7|\n|Sys.f|Sys.f.3|268|9|7|"
    program = f"{START}function Sys.f 2\n  label A\nlabel B\npush constant 9\npop local 1\nlabel C\ngoto C"
    write_files(tmp_path, {"Sys.vm": program, "X.tst": script, "X.cmp": table.replace("|0|7", "|*|7")})
    assert run_script(tmp_path / "X.tst", kind=VMEmulator)[0] == "passed"


def test_a_project_12_script_never_passes_on_our_class(tmp_path):
    main = "function Main.main 0\npush constant 0\nreturn"
    script = write_files(tmp_path, {"Main.vm": main, "MathTest.tst": "load, vmstep;"}) / "MathTest.tst"
    assert "Math.vm, the OS class under test, is missing" in run_script(script, kind=VMEmulator)[1]
    assert run_script(script, "--builtin", "Math", kind=VMEmulator)[0] == "ran"


def test_too_many_statics_are_counted_by_file(tmp_path):
    write_files(tmp_path, {"A.vm": "push static 199", "B.vm": "push static 49"})
    errors = run_here("VMEmulator", ".", cwd=tmp_path, status=1).stderr
    assert "250 statics, 10 more" in errors and errors.index("200 in") < errors.index("50 in")


def test_a_program_far_too_big_for_rom_runs(tmp_path):
    body = "push static 0\npush constant 1\nadd\npop static 0\n" * 15000
    write_files(
        tmp_path, {"Sys.vm": f"{START}function Sys.f 0\n{body}call Sys.g 0\nreturn\nfunction Sys.g 1\nreturn"}
    )
    assert run_here("VMEmulator", tmp_path, "--print", "RAM[16]").stdout == "RAM[16]=15000\n"
