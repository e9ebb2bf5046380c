"""Start-up is most of a short run, so one that simply passes loads nothing heavy, and leaves at once."""

import re
import subprocess
import sys

import pytest

from support.tools import environment, run, write_files

HEAVY = {
    *("dataclasses", "gettext", "inspect", "json", "pathlib", "shutil", "subprocess", "tempfile"),
    *("pebble", "prompt_toolkit", "pygame", "rich", "wasmtime"),
}
FILES = {
    "Not.hdl": "CHIP Not { IN in; OUT out; PARTS: Nand(a=in, b=in, out=out); }",
    "Not.tst": "load Not.hdl, output-file Not.out, output-list out%D1.1.1; set in 0, eval, output;",
    "Not.cmp": "|out|\n| 1 |\n",
    "Five.hack": "0000000000000101\n",
    "Five.tst": "load Five.hack, output-list A%D1.1.1; repeat 5 { ticktock; } output;",
    "Five.cmp": "| A |\n| 5 |\n",
    "Six.vm": "push constant 6\n",
    "Six.tst": "load Six.vm, output-list RAM[256]%D3.2.3; repeat 1 { vmstep; } output;",
    "Six.cmp": "|RAM[256]|\n|    6   |\n",
    "Seven.asm": "@7\n",
    "App/Main.jack": "class Main { function void main() { do Output.printInt(8); return; } }",
}


def imported(messages):
    return set(re.findall(r"^import time:.*\| +(\w+)", messages, re.MULTILINE))


@pytest.fixture(scope="module")
def inevitable():
    """What Python loads for any parser."""
    code = (
        "from argparse import *; ArgumentParser(formatter_class=lambda prog: HelpFormatter(prog, width=99))"
    )
    command = [sys.executable, "-X", "importtime", "-c", code]
    messages = subprocess.run(command, env=environment(), capture_output=True, text=True, check=True).stderr
    return imported(messages) - {"gettext"}


@pytest.mark.parametrize(
    ("tool", "path"),
    [
        ("HardwareSimulator", "Not.tst"),
        ("CPUEmulator", "Five.tst"),
        ("VMEmulator", "Six.tst"),
        ("Assembler", "Seven.asm"),
        ("VMTranslator", "Six.vm"),
        ("JackCompiler", "App"),
    ],
)
def test_a_passing_run_loads_nothing_heavy(tmp_path, inevitable, tool, path):
    messages = run(tool, path, cwd=write_files(tmp_path, FILES), env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr

    assert "n2t_shared" in imported(messages)
    assert imported(messages) & HEAVY - inevitable == set()


def test_a_program_that_calls_a_command_keeps_its_own_ending(tmp_path):
    code = (
        "import atexit; atexit.register(print, 'last');"
        "from n2t_assembler.cli import main; main(); import gettext; gettext.translation; raise SystemExit(7)"
    )
    command = [sys.executable, "-c", code, "Seven.asm"]
    result = subprocess.run(command, cwd=write_files(tmp_path, FILES), capture_output=True, text=True)

    assert (result.returncode, result.stdout, result.stderr) == (7, "last\n", "")
