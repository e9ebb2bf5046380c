"""A translated program that fails does not pass for one that has ended, though gates cannot tell."""

import pytest

from debugger.sessions import build
from support.in_process import run_here
from support.tools import ROOT

MAIN = """class Main { function void main() { var int key;
if (Memory.peek(9000) = 1) { do Sys.error(42); }
while (Memory.peek(16385) = 1) {}
while (key = 0) { let key = Memory.peek(24576); }
do Memory.poke(8000, 1 / (key - 49));
return; } }"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build(tmp_path_factory.mktemp("program"), {"Main": MAIN})["CPUEmulator"]


def on_gates(program, options, status):
    computer = ROOT / "projects/05/Computer.hdl"
    arguments = (computer, "--rom", program, "--headless", *options.split())
    return run_here("HardwareSimulator", *arguments, status=status).stderr


@pytest.mark.parametrize(
    ("options", "line", "fault"),
    [
        ("--set RAM16K[9000]=1", 2, "Sys.error(42)"),
        ("--set Screen[1]=1", 3, "this loop never ends"),
        ("--keys 1", 5, "division by zero"),
        ("--keys none:1ms,1@20ms --cycles 500k", 5, "division by zero"),
    ],
)
def test_a_fault_is_told_at_its_jack_line(program, options, line, fault):
    errors = on_gates(program, options, 1)
    assert f"Main.jack:{line}:" in errors and fault in errors


def test_assembly_is_judged_by_its_map_too(program):
    assert "division by zero" in on_gates(program.with_suffix(".asm"), "--keys 1", 1)


@pytest.mark.parametrize("options", ["--keys 2", "--cycles 50k"])
def test_a_right_run_passes(program, options):
    assert on_gates(program, options, 0) == ""
