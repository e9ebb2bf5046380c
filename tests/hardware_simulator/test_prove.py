import random

import pytest

from n2t_hardware_simulator.proof import equivalence
from support.chips import SOLVED, changed, chip, write_chips
from support.gates import Gates
from support.tools import PROJECTS, official, write_files


def counter(name, width, last):
    """out is 1 when a count of the cycles in which `go` was 1 has all its low bits set."""
    parts = (
        f"PC(inc=go, out[0..{width - 1}]=count); Not16(in[0..{width - 1}]=count, out[0..{width - 1}]=zeros);"
    )
    return chip(name, "go", "out", f"{parts} Or8Way(in[0..{width - 1}]=zeros, out=any); {last}")


def test_every_solution_is_proved(simulate, tmp_path):
    assert simulate(PROJECTS, "--prove").out.endswith("30 of 30 chips proved\n")
    assert simulate(write_chips(tmp_path, SOLVED), "--prove").out.count("for all sequences of inputs") == 10


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("Mux8Way16", "d=h", "d[0..14]=h[0..14]"),
        ("ALU", "out[8..15]=high", "out[7..14]=high"),
        ("Bit", "sel=load", "sel=true"),
        ("PC", "a=count, b=following", "a=following, b=following"),
        ("RAM8", "load=load6", "load=load7"),
        ("RAM16K", "address=address[0..11], out=bank2", "address[0..10]=address[0..10], out=bank2"),
        ("Memory", "sel=address[13], a=loadScreen", "sel=address[12], a=loadScreen"),
        ("CPU", "And(a=instruction[15], b=met", "And(a=true, b=met"),
        ("CPU", "out=result, out=outM", "out=result, out[0..14]=outM[0..14]"),
    ],
)
def test_a_counterexample_is_a_script_that_shows_the_fault(name, right, wrong, simulate, tmp_path):
    def output(folder):
        simulate(write_files(folder, {"T.tst": script}) / "T.tst")
        return (folder / f"{name}.out").read_text()

    faulty = write_chips(tmp_path / "faulty", SOLVED | {name: changed(name, right, wrong)})

    table, _, script = simulate(faulty / f"{name}.hdl", "--prove", status=1).out.partition("in a script:\n")

    assert table.startswith("wrong:")
    assert "| expected |" in table
    assert output(faulty) != output(write_chips(tmp_path / "right", SOLVED))


@pytest.mark.parametrize("script", official("classic/02/ALU.tst"))
def test_a_proof_finds_a_fault_that_the_official_script_misses(script, simulate, tmp_path):
    write_chips(tmp_path, {"ALU": changed("ALU", "out[15]=ng", "out[14]=ng")})
    write_files(tmp_path, {path.name: path.read_bytes() for path in (script, script.with_suffix(".cmp"))})

    simulate("ALU.tst")
    assert "at ng" in simulate("ALU.hdl", "--prove", status=1).out


def test_what_the_book_leaves_open_is_not_compared(simulate, tmp_path):
    quiet = changed("CPU", "out=result, out=outM", "out=result").replace(
        "out=writeM", "out=writeM, out=write"
    )
    write_chips(tmp_path, {"CPU": quiet.replace("PARTS:", "PARTS: Mux16(b=result, sel=write, out=outM);")})

    assert "outM counts only when writeM is 1" in simulate("CPU.hdl", "--prove").out
    assert "at outM" in simulate("CPU.hdl", "--against", PROJECTS / "05" / "CPU.hdl", status=1).out


def test_pins_may_be_declared_in_another_order(simulate, tmp_path):
    write_chips(
        tmp_path, {"DMux": changed("DMux", "IN in, sel", "IN sel, in").replace("OUT a, b", "OUT b, a")}
    )

    assert simulate("DMux.hdl", "--prove").out.startswith("proved")


def test_a_wrong_part_of_a_chip_too_large_for_the_solver_is_found_by_trial(simulate, tmp_path):
    write_chips(tmp_path, SOLVED | {"RAM64": changed("RAM64", "load=load3", "load=load2")})

    printed = simulate("RAM16K.hdl", "--prove", status=1)

    assert printed.out.startswith("wrong:")
    assert "RAM64.hdl --prove" in printed.err


def test_equal_chips_may_keep_their_state_differently(simulate, tmp_path):
    early = "Xor(a=a, b=b, out=x); DFF(in=x, out=y); DFF(in=y, out=out);"
    late = "DFF(in=a, out=p); DFF(in=p, out=q); DFF(in=b, out=r); DFF(in=r, out=s); Xor(a=q, b=s, out=out);"
    write_chips(
        tmp_path, {"Early": chip("Early", "a, b", "out", early), "Late": chip("Late", "a, b", "out", late)}
    )

    assert "for all sequences" in simulate("Early.hdl", "--prove", "--against", "Late.hdl").out


def test_a_pipeline_longer_than_a_bounded_check_is_proved(simulate, tmp_path):
    parts = " ".join(f"Register(in=w{n}, load=load, out=w{n + 1});" for n in range(40))
    write_chips(tmp_path, {name: chip(name, "w0[16], load", "w40[16]", parts) for name in ("One", "Other")})

    assert "for all sequences" in simulate("One.hdl", "--against", "Other.hdl").out


def test_a_bounded_check_says_so_and_is_no_pass(simulate, tmp_path):
    never = chip("Never", "go", "out", "")
    ending = "Not(in=any, out=out);"
    write_chips(
        tmp_path, {"Never": never, "Soon": counter("Soon", 4, ending), "Late": counter("Late", 8, ending)}
    )

    assert "| time 15 " in simulate("Soon.hdl", "--against", "Never.hdl", status=1).out.replace("  ", " ")
    late = simulate("Late.hdl", "--against", "Never.hdl", status=1).out
    assert late.startswith("not proved")
    assert f"up to {equivalence.MOST_CYCLES} cycles" in late


@pytest.mark.parametrize("seed", range(40))
def test_verdicts_on_random_circuits_agree_with_a_search_of_every_state(seed, simulate, tmp_path):
    rng = random.Random(seed)
    wires, gates = ["a", "b", "q0", "q1", "q2"], []
    for number in range(6):
        gates.append([rng.choice(["Nand", "Xor", "Or"]), rng.choice(wires), rng.choice(wires)])
        wires.append(f"w{number}")
    flip_flops = "".join(f"DFF(in={rng.choice(wires)}, out=q{number});" for number in range(3))
    chips = {}
    for name in ("A", "B"):
        parts = "".join(f"{gate}(a={a}, b={b}, out=w{number});" for number, (gate, a, b) in enumerate(gates))
        chips[name] = chip(name, "a, b", "out", f"{parts} {flip_flops} Or(a=w5, b=w4, out=out);")
        rng.choice(gates)[1] = rng.choice(wires[:5])
    both = "A(a=a, b=b, out=x); B(a=a, b=b, out=y); Xor(a=x, b=y, out=differ);"
    pair = Gates(SOLVED | chips | {"Both": chip("Both", "a, b", "differ", both)}, "Both")
    states, differ = [pair.values.copy()], False
    for state in states:
        for inputs in range(4):
            pair.values = state.copy()
            pair.set("a", inputs)
            pair.set("b", inputs >> 1)
            pair.tick()
            differ |= bool(pair.get("differ"))
            pair.tock()
            states += [pair.values] * (pair.values not in states)
    write_chips(tmp_path, chips)

    assert simulate("A.hdl", "--against", "B.hdl", status=None).out.startswith("wrong") == differ


@pytest.mark.parametrize(
    ("arguments", "claim"),
    [(["Computer.hdl"], "no specification"), (["And.hdl", "--against", "Not.hdl"], "does not have the pins")],
)
def test_a_chip_with_nothing_to_be_held_against_is_refused(arguments, claim, simulate, tmp_path):
    write_chips(tmp_path, SOLVED)

    assert claim in simulate(*arguments, "--prove", status=1).err
