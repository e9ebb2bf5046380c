"""A proof also compares what is seen from outside a chip: the screen, and the state that scripts name."""

import re

import pytest

from support.chips import REGISTERS, SOLVED, changed, chip, write_chips
from support.tools import PROJECTS, write_files

RAM8K = chip(
    "RAM8K",
    "in[16], load, address[13]",
    "out[16]",
    """DMux(in=load, sel=address[12], a=low, b=high);
    RAM4K(in=in, load=low, address=address[0..11], out=a);
    RAM4K(in=in, load=high, address=address[0..11], out=b);
    Mux16(a=a, b=b, sel=address[12], out=out);""",
)
SCREEN = "Screen(in=in, load=loadScreen, address=address[0..12], out=pixels);"
PLAIN_SCREEN = SCREEN.replace("Screen(", "RAM8K(")
SWAPPED = re.sub("[AD]Register", lambda m: "AD"[m[0][0] == "A"] + "Register", SOLVED["CPU"])


@pytest.mark.parametrize(
    ("name", "text", "word"),
    [
        (
            "Memory",
            changed(
                "Memory", "address=address[0..12]", "address[0]=address[12], address[1..12]=address[0..11]"
            ),
            "Screen",
        ),
        ("Memory", changed("Memory", SCREEN, f"{PLAIN_SCREEN} Screen(load=false);"), "Screen"),
        ("Memory", changed("Memory", SCREEN, f"Screen(load=false); {SCREEN}"), "Screen"),
        (
            "Memory",
            changed(
                "Memory", "address=address[0..13]", "address[0]=address[13], address[1..13]=address[0..12]"
            ),
            "RAM16K",
        ),
        ("CPU", SWAPPED, "[AD]Register"),
        ("CPU", changed("CPU", "DRegister(", "DRegister(in=inM, load=true); Register("), "DRegister"),
        (
            "CPU",
            changed("CPU", "PC(in=a,", "PC(in[0..14]=a15, in[15]=true,").replace(
                "out=a,", "out=a, out[0..14]=a15,"
            ),
            "PC",
        ),
    ],
    ids=[
        "screen permuted",
        "screen blank",
        "second screen",
        "RAM permuted",
        "swapped",
        "decoy",
        "PC negative",
    ],
)
def test_right_pins_do_not_make_up_for_a_wrong_word(name, text, word, simulate, tmp_path):
    def output(folder):
        simulate(write_files(folder, {"T.tst": script}) / "T.tst")
        return (folder / f"{name}.out").read_text()

    faulty = write_chips(tmp_path / "faulty", {name: text, "RAM8K": RAM8K})

    table, _, script = simulate(faulty / f"{name}.hdl", "--prove", status=1).out.partition("in a script:\n")

    assert re.match(rf"wrong: .*, at {word}\[\d*\]", table)
    assert output(faulty) != output(write_chips(tmp_path / "right", {name: SOLVED[name]}))


@pytest.mark.parametrize("options", [["--prove"], ["--against", "right/Other.hdl"]], ids=["book", "against"])
@pytest.mark.parametrize(
    ("name", "right", "wrong", "cause"),
    [
        ("Memory", SCREEN, PLAIN_SCREEN, "has no Screen"),
        ("Memory", SCREEN, PLAIN_SCREEN + SCREEN.replace(", out=pixels", ""), "never reads its Screen"),
        ("Memory", "Keyboard(out=key);", "Not16(in=true, out=key);", "never reads a Keyboard"),
        ("Memory", "RAM16K(", "Big(", "has no RAM16K"),
        ("CPU", "ARegister(", "Register(", "has no ARegister"),
        ("CPU", "DRegister(", "ARegister(", "has no DRegister"),
        ("CPU", "PC(", "Counter(", "has no PC"),
    ],
    ids=lambda text: text[:12],
)
def test_a_missing_part_is_named(name, right, wrong, cause, options, simulate, tmp_path):
    parts = {
        "Big": SOLVED["RAM16K"].replace("RAM16K", "Big"),
        "Counter": changed("PC", "CHIP PC", "CHIP Counter"),
    }
    write_chips(tmp_path, {name: changed(name, right, wrong), "RAM8K": RAM8K, **parts})
    write_chips(tmp_path / "right", {"Other": changed(name, f"CHIP {name}", "CHIP Other")})

    printed = simulate(f"{name}.hdl", *options, status=1)

    assert printed.out.startswith("wrong:")
    assert cause in printed.err


def test_own_and_wrapped_parts_are_observed(simulate, tmp_path):
    data = chip(
        "Data", "in[16], load, address[14]", "out[16]", "RAM16K(in=in, load=load, address=address, out=out);"
    )
    held = chip("Held", "in[16], load", "out[16]", "DRegister(in=in, load=load, out=out);")
    chips = {"Memory": changed("Memory", "RAM16K(", "Data("), "CPU": changed("CPU", "DRegister(", "Held(")}
    write_chips(tmp_path, {**chips, **REGISTERS, "Data": data, "Held": held})

    assert "2 of 2 chips proved" in simulate("Memory.hdl", "CPU.hdl", "--prove", "--parts", PROJECTS).out


def test_a_jump_may_take_15_bits_of_a(simulate, tmp_path):
    cpu = changed("CPU", "PC(in=a,", "PC(in[0..14]=a15,").replace("out=a,", "out=a, out[0..14]=a15,")
    write_chips(tmp_path, {"CPU": cpu})

    assert simulate("CPU.hdl", "--prove").out.startswith("proved:")


def test_an_own_pc_may_hold_its_word_twice(simulate, tmp_path):
    parts = """Inc16(in=count, out=more);
    Mux8Way16(a=count, b=more, c=in, d=in, sel[0]=inc, sel[1]=load, sel[2]=reset, out=next);
    Register(in=next, load=true, out=count);
    Register(in=next, load=true, out=out);"""
    script = "load CPU.hdl, output-file T.out, output-list PC[]%D1.2.1; tick, tock, tick, tock, output;"
    write_chips(
        tmp_path, {"CPU": SOLVED["CPU"], "PC": chip("PC", "in[16], load, inc, reset", "out[16]", parts)}
    )

    assert simulate("CPU.hdl", "--prove").out.startswith("proved:")
    simulate(write_files(tmp_path, {"T.tst": script}) / "T.tst")
    assert (tmp_path / "T.out").read_text().endswith("|  2 |\n")


def test_an_own_pc_whose_word_no_script_can_read_is_not_proved(simulate, tmp_path):
    write_chips(tmp_path, {"CPU": SOLVED["CPU"], "PC": changed("PC", "sel=inc", "sel=true")})

    printed = simulate("CPU.hdl", "--prove", status=1)

    assert re.match("not proved: .* its own PC", printed.out)
    assert "PC.hdl --prove" in printed.err


def test_against_compares_any_screen_but_no_other_names(simulate, tmp_path):
    parts = {
        "Draws": "Screen(in=in, load=true); DRegister(in=in, load=true, out=out);",
        "Same": "Screen(in=in, load=true); Register(in=in, load=true, out=out);",
        "Beside": "Screen(in=in, load=true, address[0]=true); DRegister(in=in, load=true, out=out);",
    }
    write_chips(tmp_path, {name: chip(name, "in[16]", "out[16]", text) for name, text in parts.items()})

    assert simulate("Same.hdl", "--against", "Draws.hdl").out.startswith("proved:")
    assert "at Screen[" in simulate("Beside.hdl", "--against", "Draws.hdl", status=1).out
