"""A large RAM whose smallest parts are faulty cannot become an array, and shows just that fault."""

import random

import pytest

from debugger.sessions import debug
from support.chips import SOLVED, changed, chip, write_chips
from support.tools import write_files

LOSES_A_SIGN = changed("RAM8", "in=in, load=load7", "in[0..14]=in[0..14], load=load7")  # of every eighth word


@pytest.fixture(autouse=True)
def chips(tmp_path):
    write_chips(tmp_path, SOLVED | {"RAM8": LOSES_A_SIGN})


@pytest.mark.parametrize("banks", [1, 5], ids=["one", "more registers than a word can count"])
def test_every_word_keeps_what_its_gates_let_through(banks, simulate, tmp_path):
    rng = random.Random(banks)
    parts = "".join(
        f"RAM16K(in=in, load=load[{bank}], address=address, out=out{bank});" for bank in range(banks)
    )
    outputs = [f"out{bank}" for bank in range(banks)]
    write_chips(
        tmp_path,
        {"Banks": chip("Banks", "in[16], load[8], address[14]", "[16], ".join(outputs) + "[16]", parts)},
    )
    lines = [f"load Banks.hdl, output-list {' '.join(f'{pin}%D1.6.1' for pin in outputs)};"]
    rows = ["|" + "********|" * banks]
    addresses, words = [0, 7, 16383, *rng.sample(range(16384), 3)], {}
    for address in addresses * 3:
        word, load = rng.randrange(-32768, 0), rng.getrandbits(banks)
        kept = word & 0x7FFF if address % 8 == 7 else word
        words |= {(bank, address): kept for bank in range(banks) if load >> bank & 1}
        lines.append(f"set address {address}, set in {word}, set load {load}, tick, set in 1, tock, output;")
        rows.append(f"|{'|'.join(f' {words.get((bank, address), 0):6} ' for bank in range(banks))}|")
    write_files(tmp_path, {"T.tst": "\n".join(lines), "T.cmp": "\n".join(rows)})

    simulate("T.tst")


def test_a_program_runs_on_it_to_its_halt_loop(simulate, tmp_path):
    count_down = (
        "@1000\nD=A\n@R0\nM=D\n(LOOP)\n@R7\nM=M-1\n@R0\nMD=M-1\n@LOOP\nD;JGT\n@R7\nD=M\n(END)\n@END\n0;JMP"
    )
    write_files(tmp_path, {"P.asm": count_down})

    printed = simulate("Computer.hdl", "--rom", "P.asm", "--headless", "--print", "DRegister[]")

    assert printed.out == f"DRegister[]={-1000 & 0x7FFF}\n"


def test_a_program_that_waits_for_a_key_on_it_is_stopped(simulate, tmp_path):
    write_files(tmp_path, {"P.asm": "(WAIT)\n@KBD\nD=M\n@WAIT\nD;JEQ"})

    assert "waits for a key" in simulate("Computer.hdl", "--rom", "P.asm", "--headless", status=1).err


def test_a_proof_finds_the_fault(simulate):
    printed = simulate("RAM16K.hdl", "--prove", status=1)

    assert printed.out.startswith("wrong")
    assert "the part RAM8 does not seem" in printed.err


def test_the_debugger_goes_down_to_one_of_its_registers(tmp_path):
    stores = ["set load 1", "set in -1", "set address 16383", "next", "set address 16382", "next"]
    way_down = ["into 5", "into 9", "into 9", "into 9"]  # the last bank of each, after the DMux

    answers = debug("HardwareSimulator", tmp_path / "RAM16K.hdl", *stores, *way_down, "p word5, word6, word7")

    assert answers[-1].splitlines() == ["word5 = 0", "word6 = -1", "word7 = 32767"]
