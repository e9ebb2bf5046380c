"""The options that let a program be built in parts, used without the shell."""

import json
import subprocess

import pytest

from support.tools import environment, run, write_files


def test_assembly_in_two_parts_is_the_same_as_in_one(tmp_path):
    first, second = "@i\nM=1\n(LOOP)\n@LOOP\n0;JMP\n", "(NEXT)\n@j\n@i\n@LOOP\n@NEXT\n0;JMP\n"
    write_files(tmp_path, {"A.asm": first, "B.asm": second, "Both.asm": first + second})
    run("Assembler", "Both.asm", cwd=tmp_path)
    run("Assembler", "A.asm", "--symbols-out", "a.json", cwd=tmp_path)
    options = ["--origin", 4, "--symbols-in", "a.json", "--symbols-out", "b.json", "--listing"]
    assert "    4  NEXT" in run("Assembler", "B.asm", *options, cwd=tmp_path).stdout
    a, b, both = ((tmp_path / f"{name}.hack").read_text() for name in ("A", "B", "Both"))
    assert a + b == both
    symbols = {"labels": {"NEXT": 4}, "variables": {"j": 17}, "uses": {"LOOP": [6], "NEXT": [7]}}
    assert json.loads((tmp_path / "b.json").read_text()) == symbols


def test_calls_are_checked_against_given_symbols(tmp_path):
    files = {
        "lib/A.jack": "class A { function int f(int x) { return x; } }",
        "app/B.jack": "class B { function int g() { return A.f(); } }",
    }
    write_files(tmp_path, files)
    run("JackCompiler", "lib", "--symbols-out", "lib.json", cwd=tmp_path)
    result = run("JackCompiler", "app", "--symbols-in", "lib.json", cwd=tmp_path, status=1)
    assert "A.f takes 1 argument, but is given 0" in result.stderr


def test_a_part_is_translated_with_no_bootstrap_and_no_os(tmp_path):
    write_files(tmp_path, {"Main.vm": "function Main.main 0\ncall Math.init 0\nreturn"})
    run("VMTranslator", "Main.vm", "--no-link", cwd=tmp_path)
    text = (tmp_path / "Main.asm").read_text()
    assert "@Math.init" in text and "(Math.init)" not in text and "Sys.init" not in text


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("Assembler X.asm --origin 32767", 1, "1 more than ROM holds from address 32767"),
        ("Assembler X.asm --origin -1", 2, "an address from 0 to 32767"),
        ("Assembler X.asm --symbols-in X.asm", 1, "not a file of symbols"),
        ("Assembler X.asm --symbols-in far.json", 1, "not an address"),
        ("Assembler X.asm --symbols-out X.asm", 1, "does not end in .json"),
        ("Assembler X.asm --serve", 2, "takes no other argument"),
        ("JackCompiler X.jack --symbols-in far.json", 1, "not a file of symbols"),
        ("JackCompiler X.jack --fragment", 2, "takes one file and -o"),
    ],
)
def test_wrong_use_is_explained(tmp_path, command, status, message):
    far = '{"labels": {"A": 40000}, "variables": {}, "uses": {}}'
    write_files(tmp_path, {"X.asm": "@1\n@2", "X.jack": "class X { }", "far.json": far})
    assert message in run(*command.split(), cwd=tmp_path, status=status).stderr
    assert (tmp_path / "X.asm").read_text() == "@1\n@2"


def test_a_server_answers_every_request(tmp_path):
    write_files(tmp_path, {"Good.asm": "@1", "Bad.asm": "@1\nD=X"})
    requests = '["Bad.asm"]\nnonsense\n["--nonsense"]\n["Good.asm", "--listing"]\n'
    options = {"cwd": tmp_path, "env": environment(), "capture_output": True, "text": True, "check": True}
    replies = subprocess.run(["Assembler", "--serve"], input=requests, **options).stdout.splitlines()
    bad, *_, good = replies = list(map(json.loads, replies))
    assert [reply["status"] for reply in replies] == [1, 2, 2, 0]
    assert [(found["path"], found["start"]) for found in bad["messages"]] == [("Bad.asm", 5)]
    assert "0000000000000001" in good["output"] and (tmp_path / "Good.hack").exists()
