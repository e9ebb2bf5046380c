"""A built file whose source has changed is refused by every tool, and no other file is."""

import json
import os
import re
import shlex

import pytest

from support.in_process import run_here
from support.tools import contents, printed_values, write_files

SYS = """class Sys {
    function void init() { var Array a; let a = 8000; let a[0] = Part.value(); while (true) {} return; }
}"""
PART = "class Part { function int value() { if (true) { return 42; } return 0; } }"
CHIP = "CHIP Rom { IN address[15]; OUT out[16]; PARTS: ROM32K(address=address, out=out); }"
BUILD = ["JackCompiler 'my app'", "VMTranslator 'my app'", "Assembler 'my app/my app.asm'"]
PLAY = "CPUEmulator 'my app/my app.hack' --headless --print RAM[8000]"


@pytest.fixture
def call(tmp_path):
    write_files(tmp_path, {"my app/Sys.jack": SYS, "my app/Part.jack": PART})

    def call(*commands, status=0):
        return [run_here(*shlex.split(command), cwd=tmp_path, status=status) for command in commands][-1]

    return call


@pytest.fixture
def edit(tmp_path):
    """Changes files, so many seconds after all else was written."""

    def edit(files, seconds=60):
        now = 1.6e9
        for path in tmp_path.rglob("*"):
            os.utime(path, (now, now))
        write_files(tmp_path, files)
        for name in files:
            os.utime(tmp_path / name, (now + seconds,) * 2)

    return edit


def mending(errors):
    return re.search("hint: run: (.*)", errors)[1].split(" && ")


@pytest.mark.parametrize("flag", ["", " -g"])
@pytest.mark.parametrize("goal", ["", " -O", " -Os"])
def test_the_hint_mends_the_whole_chain(call, edit, tmp_path, flag, goal):
    call(BUILD[0] + flag, BUILD[1] + goal + flag, BUILD[2] + flag)
    edit({"my app/Part.jack": PART.replace("42", "43")})
    before = contents(tmp_path)

    errors = call(PLAY, status=1).stderr

    assert re.search("my app.hack is out of date: my app.Part.jack has changed", errors)
    assert contents(tmp_path) == before
    assert shlex.split(mending(errors)[1]) == shlex.split(BUILD[1] + goal + flag)
    assert printed_values(call(*mending(errors), PLAY)) == [43]


@pytest.mark.parametrize("flag", ["", " -g"])
def test_a_build_that_stopped_half_way_is_out_of_date(call, edit, tmp_path, flag):
    call(*(command + flag for command in BUILD))
    edit({"my app/Part.jack": PART.replace("42", "43")})

    for done, source in [(BUILD[0], "Part.vm"), (BUILD[1], "my app.asm")]:
        call(done + flag)
        edit({f"my app/{source}": (tmp_path / "my app" / source).read_text()})
        assert f"{source} has changed" in call(PLAY, status=1).stderr


@pytest.mark.parametrize(
    "command",
    [
        "VMEmulator 'my app' --headless",
        "VMEmulator 'my app/Part.vm' --debug",
        "VMEmulator 'my app/VM.tst'",
        "VMTranslator 'my app'",
        "VMTranslator 'my app' --no-link",
        "CPUEmulator One.hack --headless",
        "CPUEmulator One.hack --debug",
        "CPUEmulator CPU.tst",
        "CPUEmulator Own.asm --against 'my app'",
        "HardwareSimulator Rom.tst",
        "HardwareSimulator Rom.hdl --rom One.hack",
        "HardwareSimulator Rom.hdl --rom One.hack --verilog Rom.v",
    ],
)
def test_every_tool_refuses_old_code(call, edit, tmp_path, command):
    scripts = {"my app/VM.tst": "load, vmstep;", "CPU.tst": "load One.hack, ticktock;"}
    scripts |= {"Rom.tst": "load Rom.hdl, ROM32K load One.hack;", "Rom.hdl": CHIP}
    write_files(tmp_path, scripts | {"One.asm": "@1", "Own.asm": "@1"})
    call(BUILD[0], "Assembler One.asm")
    edit({"One.asm": "@2", "my app/Part.jack": PART.replace("42", "43")})

    assert re.search(r"out of date: .*(One.asm|Part.jack) has changed", call(command, status=1).stderr)


def test_a_map_decides_whatever_the_times_and_wherever_the_source(call, edit):
    call("JackCompiler 'my app' -g -o build")
    edit({"my app/Part.jack": PART + "// a note", "my app/Sys.jack": SYS + "\n"}, seconds=-60)

    errors = call("VMTranslator build", status=1).stderr

    assert "Part.jack has changed" in errors and "Sys.jack has changed" in errors
    [command] = mending(errors)
    call(command, "VMTranslator build")


def test_a_map_records_a_class_that_left_no_line(call, edit, tmp_path):
    write_files(tmp_path, {"my app/Unused.vm": "function Unused.f 0\npush constant 1\nreturn\n"})
    call(BUILD[0], BUILD[1] + " -O -g", BUILD[2])
    edit({"my app/Unused.vm": ""}, seconds=0)

    assert "Unused.vm has changed" in call(PLAY, status=1).stderr


def test_a_map_needs_no_stamp_in_the_assembly(call, edit, tmp_path, monkeypatch):
    monkeypatch.setattr("n2t_vm_translator.cli.stamp", lambda *_: "")
    call(*(command + " -g" for command in BUILD))
    edit({"my app/Part.jack": PART.replace("42", "43")})

    assert printed_values(call(*mending(call(PLAY, status=1).stderr), PLAY)) == [43]


def test_a_source_that_no_longer_builds_is_shown_with_its_fault(call, edit):
    call(*BUILD)
    edit({"my app/Part.jack": PART.replace("42", "answer")})

    errors = call(PLAY, status=1).stderr

    assert "out of date" in errors and "'answer' is not declared" in errors


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        pytest.param(PART + "// a note", 60, id="a comment"),
        pytest.param(PART.replace("42", "43"), 2, id="the times of a clone"),
    ],
)
def test_with_no_map_a_source_must_be_newer_and_give_other_code(call, edit, text, seconds):
    call(*BUILD)
    edit({"my app/Part.jack": text}, seconds)

    assert printed_values(call(PLAY)) == [42]


def test_another_compilers_labels_and_comments_are_the_same_code(call, edit, tmp_path):
    call(BUILD[0])
    code = tmp_path / "my app/Part.vm"
    code.write_text(code.read_text().replace("IF_", "L").replace("\n", " // mine\n  "))
    edit({"my app/Part.jack": PART})

    call(BUILD[1])


def test_another_translators_assembly_is_not_held_against_ours(call, edit, tmp_path):
    write_files(tmp_path, {"One.vm": "push constant 1\n"})
    call("VMTranslator One.vm -g")
    write_files(tmp_path, {"One.asm": "@8000\nM=1\n"})
    edit({"One.vm": "push constant 2\n"})

    assert printed_values(call("CPUEmulator One.asm --headless --print RAM[8000]")) == [1]


@pytest.mark.parametrize("gone", ["Part.jack", "Part.vm", "my app.asm"])
def test_a_source_that_is_gone_is_no_fault(call, tmp_path, gone):
    call(*(command + " -g" for command in BUILD))
    (tmp_path / "my app" / gone).unlink()

    assert printed_values(call(PLAY)) == [42]


def test_an_upgrade_of_the_os_puts_nothing_out_of_date(call, tmp_path):
    write_files(tmp_path, {"my app/Part.jack": PART.replace("42", "Math.abs(42)")})
    call(*(command + " -g" for command in BUILD))
    path = tmp_path / "my app/my app.asm.map"
    content = json.loads(path.read_text())
    [supplied] = [source for source in content["sources"] if source[0].endswith("Math.vm")]
    supplied[1] += 1
    path.write_text(json.dumps(content))

    assert printed_values(call(PLAY)) == [42]
