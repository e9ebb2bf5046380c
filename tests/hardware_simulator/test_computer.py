"""Programs on the whole computer, built from Nand and DFF."""

import random

import pytest

from support.chips import SOLVED, changed, write_chips
from support.tools import PROJECTS, official, run, write_files

FILL, MULT = PROJECTS / "04" / "Fill.asm", PROJECTS / "04" / "Mult.asm"


@pytest.fixture(autouse=True)
def computer(tmp_path):
    write_chips(tmp_path, SOLVED)


def test_a_run_ends_at_its_halt_loop(simulate):
    settings = ("--set", "RAM16K[0]=123", "--set", "RAM16K[1]=231")

    printed = simulate("Computer.hdl", "--rom", MULT, "--headless", *settings, "--print", "RAM16K[2]")

    assert printed.out == "RAM16K[2]=28413\n"


def test_a_run_ends_at_the_last_instruction(simulate, tmp_path):
    write_files(tmp_path, {"P.hack": "0000000000000011\n1111110111001000\n"})  # @3, M=M+1

    printed = simulate("Computer.hdl", "--rom", "P.hack", "--headless", "--print", "RAM16K[3],time")

    assert printed.out.split() == ["RAM16K[3]=1", "time=2"]


def test_a_program_that_waits_for_a_key_is_stopped(simulate):
    assert "waits for a key" in simulate("Computer.hdl", "--rom", FILL, "--headless", status=1).err


@pytest.mark.parametrize(("cycles", "word"), [("150k", -1), ("400k", 0)])
def test_a_key_is_held_and_let_go(cycles, word, simulate):
    printed = simulate(
        "Computer.hdl", "--rom", FILL, "--headless", "--keys", "x", "--cycles", cycles, "--print", "Screen[9]"
    )

    assert printed.out == f"Screen[9]={word}\n"


def test_a_key_waits_for_its_first_read(simulate, tmp_path):
    delay = "(WAIT)\n@i\nMD=M+1\n@WAIT\nD;JGT\n@KBD\nD=M\n@R1\nM=D\n"
    write_files(tmp_path, {"P.asm": delay})

    printed = simulate(
        "Computer.hdl", "--rom", "P.asm", "--headless", "--keys", "x:10", "--print", "RAM16K[1]"
    )

    assert printed.out == "RAM16K[1]=120\n"


@pytest.mark.parametrize("cycles", [7, 900, 123_457], ids=["stepped", "Python", "native"])
def test_own_gates_and_built_in_chips_agree_on_a_random_program(cycles, simulate, tmp_path):
    rng = random.Random(cycles)
    words = [rng.getrandbits(13) | 0xE000 if rng.random() < 0.6 else rng.randrange(40) for _ in range(40)]
    words = [word & ~7 if word >> 15 and rng.random() < 0.9 else word for word in words] + [0, 0xEA87]
    write_files(tmp_path, {"P.hack": "\n".join(f"{word:016b}" for word in words)})
    options = (
        "--rom",
        "P.hack",
        "--headless",
        "--cycles",
        cycles,
        "--print",
        "PC[],ARegister[],RAM16K[0..39]",
    )

    own = simulate("Computer.hdl", *options).out

    assert own == simulate("Computer.hdl", *options, "--builtin", "CPU,RAM16K").out
    assert len({line.partition("=")[2] for line in own.split()}) > 1


def test_a_wrong_adder_computes_wrongly_at_full_speed(simulate, tmp_path):
    write_chips(tmp_path, {"Add16": changed("Add16", "c=carry14", "c=false")})
    options = ("--set", "RAM16K[0]=8192", "--set", "RAM16K[1]=2", "--cycles", "1M", "--print", "RAM16K[2]")

    assert simulate("Computer.hdl", "--rom", MULT, "--headless", *options).out == "RAM16K[2]=0\n"


def test_a_chip_with_no_screen_has_no_screenshot(simulate):
    assert "has no Screen" in simulate("CPU.hdl", "--screenshot", "s.png", status=1).err


@pytest.mark.parametrize("pong", official("expected/06/pong/Pong.hack"))
def test_pong_draws_what_it_does_on_the_cpu_emulator(pong, tmp_path):
    options = ("--cycles", "12M", "--keys", "left:1s", "--screenshot")

    run("HardwareSimulator", "Computer.hdl", "--rom", pong, *options, "gates.png", cwd=tmp_path)
    run("CPUEmulator", pong, *options, "emulator.png", cwd=tmp_path)

    assert (tmp_path / "gates.png").read_bytes() == (tmp_path / "emulator.png").read_bytes()
