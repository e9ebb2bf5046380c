"""--tests: a teacher's scripts on students' folders, with bounds and reports."""

import json
import os
from xml.etree import ElementTree

import pytest

from support.tools import contents, posix_only, run, write_files

NOT = "CHIP Not { IN in; OUT out; PARTS: Nand(a=in, b=in, out=out); }"
TEACHER = {
    "tests/01/Not.tst": "load Not.hdl, output-file Not.out, compare-to Not.cmp, output-list in out;"
    "set in 0, eval, output; set in 1, eval, output;",
    "tests/01/Not.cmp": "|in |out|\n| 0 | 1 |\n| 1 | 0 |\n",
    "tests/01/Not.hdl": NOT,
}


def grade(tool, folder, *options, status=1):
    """The table, and why each student failed. No folder of theirs or the teacher's may change."""
    students = sorted(path.relative_to(folder) for path in folder.glob("class/*"))
    before = contents(folder)
    result = run(tool, "--tests", "tests", *students, "--json", "r.json", *options, cwd=folder, status=status)
    assert {path: data for path, data in contents(folder).items() if len(path.parts) > 1} == before
    results = json.loads((folder / "r.json").read_text())["results"]
    return result.stdout, {os.path.basename(row["submission"]): row["reason"] for row in results}


def test_a_class_is_graded_by_the_teachers_files_alone(tmp_path):
    wrong = NOT.replace("b=in", "b=false")
    students = {
        "class/flat/Not.hdl": NOT,
        "class/deep/projects/1/Not.hdl": NOT,
        "class/deep/old/Not.hdl": wrong,
        "class/wrong/01/Not.hdl": wrong,
        "class/wrong/01/Not.cmp": "|in |out|\n| 0 | 1 |\n| 1 | 1 |\n",
        "class/empty/notes.txt": "",
        "class/two/a/Not.hdl": NOT,
        "class/two/b/Not.hdl": wrong,
        "class/builtin/Not.hdl": "CHIP Not { IN in; OUT out; BUILTIN Not; }",
        "class/<&>/Not.hdl": "CHIP Not { \x1b]]> }",
    }
    if os.name != "posix":
        del students["class/<&>/Not.hdl"]
    table, reasons = grade("HardwareSimulator", write_files(tmp_path, TEACHER | students), "--junit", "r.xml")
    assert sorted(name for name, reason in reasons.items() if not reason) == ["deep", "flat"]
    assert reasons["wrong"] == "Comparison failure at line 3: 'out' is 1, but should be 0"
    assert "there is no Not.hdl" in reasons["empty"] and "several" in reasons["two"]
    assert "BUILTIN" in reasons["builtin"]
    assert table.splitlines()[-1] == f"{len(reasons)} submissions: 2 passed, {len(reasons) - 2} failed"
    report = ElementTree.parse(tmp_path / "r.xml").getroot()
    assert (int(report.get("tests")), len(report.findall(".//failure"))) == (len(reasons), len(reasons) - 2)


def test_a_result_names_its_file_and_the_built_ins_of_its_project(tmp_path):
    files = {
        "class/a/projects/01/Not.hdl": NOT.replace("Nand(a=in, b=in", "Inner(in=in"),
        "class/a/projects/01/Inner.hdl": NOT.replace("Not", "Inner").replace("Nand(a=in", "Xor(a=true"),
        "class/a/projects/demo/Not.hdl": NOT,
    }
    table, _ = grade(
        "HardwareSimulator", write_files(tmp_path, TEACHER | files), "--junit", "r.xml", status=0
    )
    path = os.path.normpath("class/a/projects/01/Not.hdl")
    assert f"graded: {path}  built in: Xor" in table
    assert ElementTree.parse(tmp_path / "r.xml").findtext(".//system-out") == f"graded: {path}\nbuilt in: Xor"
    [row] = json.loads((tmp_path / "r.json").read_text())["results"]
    assert (row["files"], row["built_ins"]) == ([path], ["Xor"])


def test_a_failure_names_the_files_that_were_passed_over(tmp_path):
    files = {"a/01/Not.hdl": NOT.replace("b=in", "b=false"), "a/Not.hdl": NOT, "a/demo/Not.hdl": NOT}
    result = run(
        "HardwareSimulator", "--tests", "tests", "a", cwd=write_files(tmp_path, TEACHER | files), status=1
    )
    assert "a/01/Not.hdl was graded, not a/Not.hdl\n" in result.stderr.replace(os.sep, "/")


@pytest.mark.parametrize("comparison", ["", "compare-to Gone.cmp,"])
def test_a_script_with_no_compare_file_is_wrong_usage(tmp_path, comparison):
    files = {"tests/More.tst": f"load Not.hdl, {comparison} eval;", "a/Not.hdl": NOT}
    result = run(
        "HardwareSimulator", "--tests", "tests", "a", cwd=write_files(tmp_path, TEACHER | files), status=2
    )
    assert "More.tst" in result.stderr and not result.stdout


def test_a_built_in_under_test_passes_nobody(tmp_path):
    write_files(tmp_path, TEACHER | {"class/a/Not.hdl": ""})
    assert grade("HardwareSimulator", tmp_path, "--builtin", "Not")[1] == {"a": "it tests the built-in Not"}


def test_a_students_scripts_are_not_the_teachers(tmp_path):
    write_files(tmp_path, TEACHER | {"tests/a/Not.hdl": NOT, "tests/a/Mine.tst": "load Not.hdl;"})
    assert (
        "1 script: 1 passed" in run("HardwareSimulator", "--tests", "tests", "tests/a", cwd=tmp_path).stdout
    )


@posix_only
@pytest.mark.parametrize(("open_files", "verdict"), [(24, "passed"), (6, "failed")])
def test_a_class_gets_its_report_however_few_processes_can_start(tmp_path, open_files, verdict):
    write_files(tmp_path, TEACHER | {f"class/{number}/Not.hdl": NOT for number in range(15)})
    command = f"ulimit -n {open_files}; HardwareSimulator --tests tests class/* --jobs 15 --json r.json"
    run("sh", "-c", command, cwd=tmp_path, status=int(verdict == "failed"))
    assert [row["verdict"] for row in json.loads((tmp_path / "r.json").read_text())["results"]] == [
        verdict
    ] * 15


@posix_only
def test_a_link_to_anothers_solution_is_no_solution(tmp_path):
    write_files(tmp_path, TEACHER | {"class/a/Not.hdl": NOT, "class/b/x": "", "class/c/x": ""})
    (tmp_path / "class/b/Not.hdl").symlink_to("../a/Not.hdl")
    (tmp_path / "class/c/Not.hdl").symlink_to("../../tests/01/Not.hdl")
    _, reasons = grade("HardwareSimulator", tmp_path)
    assert [name for name, reason in reasons.items() if reason] == ["b", "c"]


def test_a_run_that_takes_too_long_costs_only_its_own_row(tmp_path):
    files = {
        "tests/P.tst": "load P.asm, output-list RAM[0]%D0.1.0; repeat 999999999999999 { ticktock; } output;",
        "tests/P.cmp": "|R|\n|1|",
        "class/a/P.asm": "(L)\n@1\nM=M+1\n@L\n0;JMP",
        "class/b/P.asm": "@0\nM=1",
        "class/c/P.asm": "@0\nM=2",
    }
    table, reasons = grade("CPUEmulator", write_files(tmp_path, files), "--timeout", "3")
    assert os.path.normpath("class/a/P.asm") in table
    assert "had not ended after 3 s" in reasons["a"]
    assert reasons["b"] == ""
    assert "does not assemble" in reasons["c"]


def test_one_os_class_is_tried_with_the_teachers_program_and_the_supplied_rest(tmp_path):
    main = "class Main { function void main() { do Memory.poke(8000, %s); return; } }"
    array = "class Array { function Array new(int size) { return %s; } method void dispose() { return; } }"
    files = {
        "tests/ArrayTest/ArrayTest.tst": "load, output-list RAM[8000]%D0.4.0; repeat 9999 {vmstep;} output;",
        "tests/ArrayTest/ArrayTest.cmp": "|RAM[|\n|9000|",
        "tests/ArrayTest/Main.jack": main % "Array.new(1)",
        "tests/ArrayTest/Array.jack": array % 9000,
        "class/a/12/Array.jack": array % 9000,
        "class/a/12/Memory.jack": "not even Jack",
        "class/b/Array.jack": array % 9001,
        "class/b/Main.jack": main % 9000,
        "class/c/Math.jack": "",
    }
    _, reasons = grade("VMEmulator", write_files(tmp_path, files))
    assert reasons["a"] == "" and "9001" in reasons["b"] and "there is no Array.jack" in reasons["c"]
