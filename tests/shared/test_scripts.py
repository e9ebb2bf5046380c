"""The script language, tried on the CPUEmulator."""

import pytest
from hypothesis import HealthCheck, given, settings

from support.mutation import mutations
from support.scripts import run_script
from support.tools import run, write_files

# RAM[1] = RAM[0] + 1, then a halt loop.
INCREMENT = "".join(f"{word:016b}\n" for word in (0, 0xFDD0, 1, 0xE308, 4, 0xEA87))
HEAD = "load X.hack, output-file X.out, compare-to X.cmp, output-list RAM[0]%D1.6.1 RAM[1]%B1.4.1;\n"
SCRIPT = HEAD + "set RAM[0] 4, repeat 6 { ticktock; } output;\n"
TABLE = "| RAM[0] |RAM[1]|\n|      4 | 0101 |\n"
WAIT_FOR_KEY = "(WAIT)\n@KBD\nD=M\n@0\nM=D\n@WAIT\n0;JMP\n"


@pytest.fixture
def folder(tmp_path):
    return write_files(tmp_path, {"X.hack": INCREMENT, "X.tst": SCRIPT, "X.cmp": TABLE})


def attempt(folder, files, *options):
    write_files(folder, files)
    return run_script(folder / "X.tst", *options)


def test_a_passing_script_prints_the_official_line_and_writes_its_output(folder):
    assert run("CPUEmulator", folder / "X.tst").stdout == "End of script - Comparison ended successfully\n"
    assert (folder / "X.out").read_text() == TABLE


def test_a_failure_shows_the_place_the_column_and_the_bits(folder):
    write_files(folder, {"X.cmp": TABLE.replace("0101", "0111")})
    lines = run("CPUEmulator", "X.tst", cwd=folder, status=1).stderr.splitlines()
    assert lines[:2] == [
        "Comparison failure at line 2",
        "X.cmp:2:11: error: 'RAM[1]' is 0101, but should be 0111 (bit 1 differs)",
    ]
    assert lines[5:8] == [
        "    expected  |      4 | 0111 |",
        "    actual    |      4 | 0101 |",
        "                           ^",
    ]
    assert (folder / "X.out").read_text() == TABLE


def test_a_script_that_stops_at_a_fault_leaves_its_own_rows(folder):
    write_files(folder, {"X.out": TABLE, "X.tst": HEAD + "set time 1;"})
    run("CPUEmulator", "X.tst", cwd=folder, status=1)
    assert (folder / "X.out").read_text().splitlines() == TABLE.splitlines()[:1]


def test_an_unfinished_program_is_pointed_out(folder):
    verdict, text = attempt(folder, {"X.tst": SCRIPT.replace("repeat 6", "repeat 2")})
    assert verdict == "failed" and "had not finished after 2 cycles" in text and "X.hack:3" in text


@pytest.mark.parametrize(
    "table",
    [
        pytest.param("\n  " + TABLE.replace("\n", "  \r\n\n"), id="white space"),
        pytest.param(TABLE.replace("0101", "0*0*"), id="wildcards"),
        pytest.param(TABLE.replace("      4 ", "*"), id="a cell of stars"),
        pytest.param(TABLE.encode("utf-16"), id="UTF-16"),
    ],
)
def test_a_compare_file_that_means_the_same_passes(folder, table):
    assert attempt(folder, {"X.cmp": table})[0] == "passed"


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (TABLE + "|      5 | 0110 |\n", "1 row of this file unchecked"),
        (TABLE.split("\n")[0], "X.cmp ends after 1 row"),
        ("", "X.cmp ends after 0 rows"),
        (TABLE.replace("RAM[1]", "RAM[2]"), "the script's column is 'RAM[1]'"),
        (TABLE.replace("| 0101 |", "|"), "does not have the script's 2 columns"),
    ],
)
def test_a_compare_file_of_another_shape_fails(folder, table, words):
    verdict, text = attempt(folder, {"X.cmp": table})
    assert verdict == "failed" and words in text


@pytest.mark.parametrize(
    ("column", "value", "header", "cell"),
    [
        ("RAM[0]%D1.3.1", -12345, "RAM[0", " 345 "),
        ("D%X0.6.1", -12345, "   D   ", "  cfc7 "),
        ("D%S1.4.2", 7, "   D   ", " 7     "),
        ("D%B0.3.1", "%B1110", " D  ", "110 "),
        ("D%D0.6.0", "%XFFFF", "  D   ", "    -1"),
        ("D%D0.6.0", 65535, "  D   ", "    -1"),
        ("D", 5, "        D         ", " 0000000000000101 "),
    ],
)
def test_columns_print_as_in_the_official_tools(tmp_path, column, value, header, cell):
    script = f"output-file X.out, output-list {column}; set {column.split('%')[0]} {value}, output;"
    assert attempt(tmp_path, {"X.tst": script, "X.hack": INCREMENT}) == ("ran", "End of script")
    assert (tmp_path / "X.out").read_text() == f"|{header}|\n|{cell}|\n"


def test_a_web_ide_script_finds_its_program_and_compare_file_by_name(folder):
    write_files(folder, {"X-basic.tst": SCRIPT.split("X.cmp,")[1], "X-basic.cmp": TABLE})
    assert run_script(folder / "X-basic.tst")[0] == "passed"
    assert not list(folder.glob("*.out"))


@pytest.mark.parametrize(
    ("script", "place", "words"),
    [
        ("set RAM[0] 4\noutput;", "2:13", "not ended"),
        ("output", "2:7", "not ended"),
        ("tiktock;", "2:1", "did you mean 'ticktock'"),
        ("set RAM[0];", "2:1", "needs a variable and a value"),
        ("set ram[0] 1;", "2:5", "did you mean 'RAM[0]'"),
        ("set RAM[24577] 1;", "2:5", "0 to 24576"),
        ("set RAM[0] 70000;", "2:12", "does not fit"),
        ("set RAM[0] five;", "2:12", "not a number"),
        ("set time 1;", "2:5", "not set"),
        ("repeat 0 { ticktock; }", "2:1", "1 or more"),
        ("repeat 3 { ticktock;", "2:10", "never closed"),
        ("repeat 3 { repeat 2 { ticktock; } }", "2:12", "inside another"),
        ("repeat 3 { }", "2:1", "no commands"),
        ("repeat 3 { ticktock; };", "2:23", "no command before"),
        ("while PC 3 { ticktock; }", "2:1", "one comparison"),
        ("while Pc <> 3 { ticktock; }", "2:7", "did you mean 'PC'"),
        ('echo "open;', "2:6", "not closed"),
        ("/* open", "2:1", "never closed"),
        ("output-list D%Q1.2.3;", "2:13", "not a column"),
        ("load Y.hack;", "2:6", "does not exist"),
        ("output-file X.cmp;", "2:13", "scripts read such a file"),
        ("output-file ../X.out;", "2:13", "its own folder"),
        ("repeat { ticktock; }", "2:1", "never ends"),
        ("while RAM[0] <> 9 { ticktock; }", "2:1", "never ends"),
    ],
)
def test_a_mistake_is_placed_and_explained(folder, script, place, words):
    verdict, text = attempt(folder, {"X.tst": HEAD + script})
    assert verdict == "failed"
    assert f"X.tst:{place}: error" in text and words in text and text.count("error:") == 1
    assert (folder / "X.cmp").read_text() == TABLE


def test_all_of_a_scripts_errors_come_in_one_run(folder):
    _, text = attempt(folder, {"X.tst": HEAD + "tiktock;\nrepeat x { ticktock; }\nset D;\n"})
    assert [line.split(":")[-4] for line in text.splitlines() if "error:" in line] == ["2", "3", "4"]


def test_a_stop_cannot_hide_unchecked_rows(folder):
    assert attempt(folder, {"X.tst": SCRIPT.replace("4,", "4!")})[0] == "failed"
    assert attempt(folder, {"X.tst": SCRIPT.replace("output;", "output! output;")})[1].endswith("terminator")


def test_keys_go_to_waiting_loops_in_order(tmp_path):
    wait = "while RAM[0] <> {} {{ ticktock; }} output;"
    script = "output-list RAM[0]%D0.3.0 RAM[24576]%D0.3.0;" + wait.format(75) + "output;" + wait.format(130)
    files = {"X.asm": WAIT_FOR_KEY, "X.tst": script, "X.cmp": "|RAM|RAM|\n| 75| 75|\n| 75|  0|\n|130|130|"}
    assert attempt(tmp_path, files, "--keys", "K,left")[0] == "passed"
    verdict, text = attempt(tmp_path, files, "--keys", "K")
    assert verdict == "failed" and "--keys" in text


def test_cycles_bounds_a_loop_that_keeps_changing(tmp_path):
    files = {"X.asm": "(L)\n@0\nM=M+1\n@L\n0;JMP", "X.tst": "while RAM[1] = 0 { ticktock; }"}
    verdict, text = attempt(tmp_path, files, "--cycles", "5000")
    assert verdict == "failed" and "has not ended after 5,000" in text


@pytest.mark.parametrize(
    ("condition", "body", "time"),
    [
        ("RAM[1] < 300", "ticktock;", 300 * (4 * 65536 + 4) - 2),
        ("RAM[1] <> 20", "ticktock; ticktock; ticktock;", 20 * (4 * 65536 + 4) - 2),
        ("PC <> 6", "ticktock;", 4 * 65536 + 2),
        ("-30000 <= D", "ticktock;", 4 * 32767 + 2),
    ],
)
def test_a_long_while_stops_on_the_exact_cycle(tmp_path, condition, body, time):
    program = "(L)\n@0\nMD=M+1\n@L\nD;JNE\n@1\nM=M+1\n@L\n0;JMP"
    script = f"output-list time%D0.12.0; while {condition} {{ {body} }} output;"
    time += -time % body.count(";")
    assert attempt(tmp_path, {"X.asm": program, "X.tst": script, "X.cmp": f"|time|\n|{time}|"})[0] == "passed"


def test_a_folder_is_searched_for_this_tools_scripts(folder):
    others = {
        "deep/er/X.tst": SCRIPT,
        "deep/er/X.hack": INCREMENT,
        "deep/er/X.cmp": TABLE.replace("4", "5"),
        "Chip.tst": "load Chip.hdl, eval;",
        "Endless.tst": "load X.hack, repeat { ticktock; }",
    }
    result = run("CPUEmulator", ".", cwd=write_files(folder, others), status=1)
    assert result.stdout.splitlines()[-1] == "3 scripts: 1 passed, 1 skipped, 1 failed"
    assert "Comparison failure at line 2" in result.stderr
    assert "run: HardwareSimulator" in run("CPUEmulator", folder / "Chip.tst", status=1).stderr


def test_finding_no_script_is_a_failure(tmp_path):
    assert "no CPUEmulator script" in run("CPUEmulator", tmp_path, status=1).stderr


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(mutations(SCRIPT + "while RAM[0] > 9 { ticktock; }\n"))
def test_a_damaged_script_gives_a_verdict_and_harms_no_input(folder, script):
    verdict, text = attempt(folder, {"X.tst": script}, "--cycles", "100")
    assert verdict != "failed" or "error:" in text
    assert ((folder / "X.cmp").read_text(), (folder / "X.hack").read_text()) == (TABLE, INCREMENT)
