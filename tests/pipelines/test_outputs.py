"""No command loses a file: one that fails changes nothing, and no output replaces a file of another kind."""

import errno
import os
import subprocess

import pytest

from n2t_shared.assembling import assemble_together
from n2t_shared.diagnostics import SourceError
from n2t_shared.files import write_together
from support.in_process import run_here
from support.tools import contents, environment, posix_only, write_files

SOURCES = {
    "One.asm": "@1\n",
    "One.tst": "load One.asm, output-file One.out, output-list A; output;",
    "Two.vm": "function Sys.init 0\npush constant 2\npop temp 0\nlabel END\ngoto END\n",
    "App/Main.jack": "class Main { function void main() { return; } }",
    "Not.hdl": "CHIP Not { IN in; OUT out; PARTS: Nand(a=in, b=in, out=out); }",
    "Not.tst": "load Not.hdl, output-list out; eval, output;",
}
# `{}` stands for a name that the user is free to choose.
FREE = [
    "Assembler One.asm -o {}",
    "Assembler --disassemble Five.hack -o {}",
    "VMTranslator Two.vm -o {}",
    "VMTranslator Two.vm -O -o {}",
    "HardwareSimulator Not.hdl --schematic {}",
    "HardwareSimulator Not.hdl --verilog {}",
    "HardwareSimulator Not.tst --vcd {}",
]
# A command, and a file of its output whose name does not tell its kind.
BY_CONTENT = [
    ("Assembler One.asm --symbols-out s.json", "s.json"),
    ("JackCompiler App --symbols-out s.json", "s.json"),
    ("CPUEmulator One.tst --json r.json", "r.json"),
    ("Assembler One.asm -g", "One.hack.map"),
    ("HardwareSimulator Not.tst --json r.json --junit r.xml", "r.json"),
    ("HardwareSimulator Not.tst --json r.json --junit r.xml", "r.xml"),
    *((command.format("result.txt"), "result.txt") for command in FREE),
]
BY_NAME = [
    ("Assembler One.asm", "One.hack"),
    ("VMTranslator Two.vm", "Two.asm"),
    ("JackCompiler App", "App/Main.vm"),
    ("JackAnalyzer App --tokens", "App/xml/MainT.xml"),
    ("CPUEmulator One.tst", "One.out"),
    ("CPUEmulator Five.hack --headless --screenshot s.png", "s.png"),
]


@pytest.fixture
def folder(tmp_path):
    return write_files(tmp_path, SOURCES | {"Five.hack": "0000000000000101\n"})


def fails_and_changes_nothing(command, folder):
    before = contents(folder), sorted(folder.rglob("*"))
    errors = run_here(*command.split(), cwd=folder, status=1).stderr
    assert (contents(folder), sorted(folder.rglob("*"))) == before
    return errors


@pytest.mark.parametrize(
    ("command", "output", "changes"),
    [
        ("Assembler . -g", "One.hack", {"One.asm": "@7", "Typo.asm": "D=X"}),
        ("Assembler One.asm -g --symbols-out s.json", "s.json", {"One.asm": "D=X"}),
        ("VMTranslator Two.vm -g -O --dump ir", "Two.asm.map", {"Two.vm": "pop"}),
        (
            "JackCompiler App -g",
            "App/Main.vm",
            {"App/Bad.jack": "class Bad {", "App/New.jack": "class New {}"},
        ),
        (
            "JackAnalyzer App",
            "App/xml/Main.xml",
            {"App/Bad.jack": "class Bad {", "App/Main.jack": "class Main {}"},
        ),
        ("HardwareSimulator Not.hdl --schematic s.svg --verilog s.v", "s.v", {"Not.hdl": "CHIP"}),
        ("HardwareSimulator Not.tst --vcd s.vcd", "s.vcd", {"Not.hdl": "CHIP"}),
        ("HardwareSimulator Not.tst --vcd s.vcd", "s.vcd", {"Not.tst": "load Not.hdl, compare-to No.cmp;"}),
        ("CPUEmulator One.tst", "One.out", {"One.asm": "D=X"}),
        ("CPUEmulator One.tst", "One.out", {"One.tst": "output-file One.out, load None.asm;"}),
    ],
)
def test_a_build_that_fails_keeps_the_last_good_one(folder, command, output, changes):
    run_here(*command.split(), cwd=folder)
    assert (folder / output).stat().st_size

    fails_and_changes_nothing(command, write_files(folder, changes))


@pytest.mark.parametrize(("command", "output"), BY_CONTENT)
def test_an_output_replaces_its_own_kind_and_no_other(folder, command, output):
    for _ in range(2):
        run_here(*command.split(), cwd=folder)
    write_files(folder, {output: '{"version": 3, "name": "mine"}\n', "One.asm": "@7\n"})

    assert f"{output} is not" in fails_and_changes_nothing(command, folder)


@pytest.mark.parametrize("command", FREE)
@pytest.mark.parametrize("output", ["App/Main.jack", "App/MAIN.JACK", "App", "new/"])
def test_no_output_takes_the_name_of_a_source_or_a_folder(folder, command, output):
    fails_and_changes_nothing(command.format(output), folder)


@posix_only
@pytest.mark.parametrize(("command", "output"), BY_CONTENT + BY_NAME)
def test_a_link_hides_no_file_of_another_kind(folder, command, output):
    write_files(folder, {"tool.py": "print()\n"})
    (folder / output).parent.mkdir(exist_ok=True)
    (folder / output).symlink_to(folder / "tool.py")

    assert "tool.py" in fails_and_changes_nothing(command, folder)


def test_a_script_replaces_only_an_out_file(folder):
    write_files(folder, {"One.tst": SOURCES["One.tst"].replace("One.out", "tool.py"), "tool.py": "print()"})

    assert "One.tst:1:27: error: tool.py is not an .out file" in fails_and_changes_nothing(
        "CPUEmulator One.tst", folder
    )


def test_two_outputs_may_not_share_a_file(folder):
    assert "two outputs" in fails_and_changes_nothing(
        "Assembler One.asm -o s.json --symbols-out s.json", folder
    )


def test_a_build_with_no_map_removes_only_its_own_old_map(folder):
    run_here("Assembler", "One.asm", "-g", cwd=folder)
    write_files(folder, {"Two.asm.map": "the memory map, by hand"})

    run_here("Assembler", "One.asm", cwd=folder)
    run_here("VMTranslator", "Two.vm", cwd=folder)

    assert [path.name for path in folder.glob("*.map")] == ["Two.asm.map"]


def shell(command, folder):
    return subprocess.run(
        ["sh", "-c", command], cwd=folder, env=environment(), capture_output=True, text=True
    )


@posix_only
def test_standard_output_is_written_to_and_never_replaced(folder):
    command = "Assembler One.asm -g -o /dev/stdout"

    shell(f"echo before > log; {command} >> log; {command} | cat >> log", folder)

    assert (folder / "log").read_text() == "before\n" + "0000000000000001\n" * 2


@posix_only
def test_a_dash_is_standard_output(folder):
    before = contents(folder)

    assert shell("Assembler One.asm -g -o -", folder).stdout == "0000000000000001\n"
    assert contents(folder) == before


@posix_only
def test_a_write_that_fails_takes_back_the_others(folder):
    before = contents(write_files(folder, {"One.hack": "old", "Two.asm": "@2\n" * 1000, "Two.hack": "old"}))

    assert "cannot write Two.hack" in shell("ulimit -f 2; Assembler One.asm Two.asm -g", folder).stderr
    assert contents(folder) == before


def test_a_file_that_cannot_be_replaced_takes_back_the_others(tmp_path, monkeypatch):
    before = contents(write_files(tmp_path, {"first": "1", "gone": "2", "busy": "3"}))
    replace = os.replace

    def replace_unless_busy(old, new):
        if new.endswith("busy"):
            raise OSError(errno.EBUSY, "in use")
        replace(old, new)

    monkeypatch.setattr(os, "replace", replace_unless_busy)
    changes = {"first": b"", "gone": None, "deep/er/new": b"", "busy": b""}
    with pytest.raises(SourceError, match="busy: in use"):
        write_together({str(tmp_path / name): data for name, data in changes.items()})

    assert contents(tmp_path) == before
    assert not (tmp_path / "deep").exists()


def test_one_bad_program_in_a_batch_costs_the_others_nothing(tmp_path):
    files = {"Bad.asm": "D=X", "Doubtful.asm": "@x\n0;JMP", "Good.asm": "@7"}
    write_files(tmp_path, files)

    assert assemble_together([str(tmp_path / name) for name in files]) == {str(tmp_path / "Good.asm"): [7]}
