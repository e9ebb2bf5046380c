"""Chips under the debugger: pins, parts and clock edges."""

import random

import pytest

from debugger.sessions import debug
from support.chips import SOLVED, write_chips
from support.tools import write_files


@pytest.fixture(scope="module")
def chips(tmp_path_factory):
    """Every chip is the user's own, down to Nand."""
    program = (
        "(LOOP)\n@R0\nM=M+1\nD=M\n@LOOP\nD;JGE\n@R1\nM=M+1\n@R0\nM=0\n@KBD\nD=M\n@R2\nM=D|M\n@LOOP\n0;JMP"
    )
    return write_files(write_chips(tmp_path_factory.mktemp("chips"), SOLVED), {"Count.asm": program})


def session(path, *commands, **keywords):
    return debug("HardwareSimulator", path, *commands, **keywords)


def test_pins_change_at_eval_tick_and_tock_and_all_can_be_undone(chips):
    commands = ["set in = 0x12", "set load 1", "tick", "p out", "tock", "p/b out", "rsi 2", "p out, load"]
    answers = session(chips / "Register.hdl", *commands)

    assert answers[2].startswith("[cycle 0+]")
    assert answers[3::2] == ["out = 0", "out = 0b0000000000010010", "out = 0\nload = 1"]


def test_the_panel_says_when_an_input_has_not_been_evaluated(chips):
    before, _, after = session(chips / "Not.hdl", "set in 1", "show pins", "eval", "show pins")[1:]

    assert before.split() == ["Pins", "of", "Not,", "before", "an", "eval", "in", "1", "out→", "1"]
    assert after.split() == ["Pins", "of", "Not", "in", "1", "out→", "0"]


def test_each_bit_of_each_register_shows_its_own_state(chips):
    words = random.Random(3).sample(range(1 << 15), 8)
    names = [line.split()[:2] for line in session(chips / "RAM8.hdl", "show parts")[0].splitlines()[1:]]
    registers = [number for number, name in names if name == "Register"]
    stores = [c for at, word in enumerate(words) for c in (f"set address {at}", f"set in {word}", "next")]
    looks = [c for number in registers for c in (f"into {number}", "into 4", "into DFF", "p out", "up 3")]
    answers = session(chips / "RAM8.hdl", "set load 1", *stores, *looks)

    assert answers[-len(looks) + 3 :: 5] == [f"out = {word >> 3 & 1}" for word in words]


def test_a_part_shows_its_inner_pins_and_the_way_to_it(chips):
    commands = ["set a 3", "set b 1", "eval", "into 2", "p a, b, c, sum, carry", "bt", "watch carry"]
    answers = session(chips / "Add16.hdl", *commands, "up", "set a 1", "rc")

    assert answers[4].replace(" = ", "").split() == ["a1", "b0", "c1", "sum0", "carry1"]
    assert [line.split()[1] for line in answers[5].splitlines()] == ["FullAdder", "Add16"]
    assert "carry goes from 1 to 0, by your 'set a 1'" in answers[9]


def test_stops_are_found_on_their_clock_edge_over_millions_of_cycles(chips):
    commands = ["break if RAM16K[1] = 20", "continue", "delete", "who RAM16K[2]", "p RAM16K[1]"]
    options = ["--rom", chips / "Count.asm", "--keys", "A@1000000:200000"]
    answers = session(chips / "Computer.hdl", *commands, "goto latest", "p RAM16K[0..2]", options=options)

    # A round is 32,768 passes of five instructions, and ten more; RAM[1] changes in the second of those.
    assert f"[cycle {20 * (32768 * 5 + 10) - 9:,}+]" in answers[1]
    assert "goes from 0 to 65, by a tick" in answers[3]
    assert answers[4] == "RAM16K[1] = 7"
    assert answers[6] == "RAM16K[0] = -32768\nRAM16K[1] = 20\nRAM16K[2] = 65"


def test_a_pin_that_changes_and_changes_back_is_caught(chips):
    answers = session(chips / "PC.hdl", "set inc 1", "break if out = 9", "c", "c", "rc", "watch out[3]", "c")

    assert [answer.splitlines()[-1].split("]")[0] for answer in (*answers[2:5], answers[6])] == [
        *("[cycle 9", "[cycle 65,545", "[cycle 9", "[cycle 16"),
    ]


def test_what_a_chip_cannot_do_is_explained(chips):
    commands = [
        "into CPU",
        "into Mux16",
        "into PC",
        "into 1",
        "break 3",
        "finish",
        "set out 1",
        "up 2",
        "tock",
    ]
    answers = session(chips / "Computer.hdl", *commands, status=1)

    assert "give a number" in answers[1]
    assert "proved to act as the built-in" in answers[3]
    assert "no place to stop at" in answers[4]
    assert "no calls" in answers[5]
    assert "not set" in answers[6]
    assert "follows no tick" in answers[8]
