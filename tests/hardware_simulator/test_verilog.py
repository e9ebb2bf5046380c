"""Chips as Verilog, and what Icarus Verilog makes of them."""

import random
import re
import shutil
import subprocess

import pytest

from support.chips import REGISTERS, SOLVED, chip, write_chips
from support.gates import Gates
from support.tools import write_files


@pytest.fixture(autouse=True)
def solved(tmp_path):
    write_chips(tmp_path, SOLVED)


def test_verilog_keeps_the_hierarchy_and_spells_any_name(simulate, tmp_path):
    parts = (
        "Or8Way(in[0]=reg, in[2..3]=true, in[4..5]=a-b[1..2], out=wire); Bit(in=wire, load=clk, out=out[1]);"
    )
    write_chips(tmp_path, {"X": chip("X", "reg, a-b[3], clk", "out[2]", parts)})

    simulate("X.hdl", "--verilog", "X.v")

    text = (tmp_path / "X.v").read_text()
    modules = re.findall(r"^module (\w+)", text, re.MULTILINE)
    assert modules == ["Nand", "Not", "Or", "Or8Way", "Mux", "DFF", "Bit", "X"]
    assert "(.in({2'h0, a$2d$b[2:1], 2'h3, 1'b0, reg$}), .out(wire$));" in text
    assert "(.in(wire$), .load(clk$), .out(out[1]), .clk(clk));" in text
    assert "assign out[0] = 1'b0;" in text


@pytest.mark.parametrize(
    "tool",
    [["iverilog", "-g2012"], ["yosys", "-q", "-p", "hierarchy -check"], ["verilator", "--lint-only"]],
    ids=lambda tool: tool[0],
)
def test_verilog_tools_take_their_own_words_as_names(tool, simulate, tmp_path):
    if not shutil.which(tool[0]):
        pytest.skip(f"{tool[0]} is not installed")
    parts = """wone(std=process, part[0]=mailbox);
    Nand(a=mailbox, b=switch, out=semaphore);
    Not(in=semaphore, out=wone);"""
    inner = chip("wone", "std", "part[2]", "Not(in=std, out=part[0]);")
    write_chips(tmp_path, {"X": chip("X", "process, switch", "wone", parts), "wone": inner})

    simulate("X.hdl", "--verilog", "X.v")

    subprocess.run([*tool, "X.v"], check=True)
    assert "input wire switch," in (tmp_path / "X.v").read_text()


@pytest.mark.skipif(not shutil.which("iverilog"), reason="Icarus Verilog is not installed")
@pytest.mark.parametrize("builtin", ["Nand", "ALU,PC,Mux16"])
def test_verilog_runs_as_the_gates_do(builtin, simulate, tmp_path):
    gates, rng, steps, expected = Gates(SOLVED | REGISTERS, "CPU"), random.Random(0), [], []
    for _ in range(100):
        for pin in ("inM", "instruction"):
            gates.set(pin, word := rng.getrandbits(16))
            steps.append(f"{pin} = {word};")
        gates.tick()
        gates.tock()
        steps.append('#1 clk = 1; #1 clk = 0; $display("%0d %0d", outM, pc);')
        expected.append(f"{gates.get('outM')} {gates.get('pc')}")
    bench = "module bench; reg clk = 0; reg [15:0] inM, instruction; wire [15:0] outM; wire [14:0] pc;"
    bench += "CPU cpu(.inM(inM), .instruction(instruction), .reset(1'b0), .outM(outM), .pc(pc), .clk(clk));"
    write_files(tmp_path, {"bench.v": f"{bench} initial begin {' '.join(steps)} end endmodule"})

    simulate("CPU.hdl", "--verilog", "CPU.v", "--builtin", builtin)

    subprocess.run(["iverilog", "-g2005", "-o", "bench", "CPU.v", "bench.v"], check=True)
    assert subprocess.check_output(["vvp", "bench"], text=True).splitlines() == expected
