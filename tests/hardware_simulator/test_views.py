"""Tables, statistics, waveforms and schematics."""

from xml.etree import ElementTree

import pytest
from vcd.reader import TokenKind, tokenize

from support.chips import SOLVED, chip, write_chips
from support.gates import Gates
from support.tools import write_files

BIT_SCRIPT = (
    "load Bit.hdl, output-list out; set in 1, set load 1, tick, tock, set in 0, repeat 1 {tick, tock;}"
)


@pytest.fixture(autouse=True)
def solved(tmp_path):
    write_chips(tmp_path, SOLVED)


def cells(text):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines() if line[0] == "|"]


def test_a_truth_table_has_a_row_for_each_input(simulate):
    rows = cells(simulate("HalfAdder.hdl", "--table").out)

    assert rows == [["a", "b", "sum", "carry"], *map(list, ("0000", "0110", "1010", "1101"))]


def test_one_evaluation_can_show_an_internal_pin(simulate):
    [_, row] = cells(simulate("ALU.hdl", "--table", "--set", "x=5", "--set", "y=-7", "--print", "sum").out)

    assert [cell.split()[-1] for cell in row[-4:]] == ["1", "0", "0", "-2"]


@pytest.mark.parametrize(("name", "claim"), [("ALU", "2^38 rows"), ("Bit", "is clocked")])
def test_a_wide_or_clocked_chip_has_no_table(name, claim, simulate):
    assert claim in simulate(f"{name}.hdl", "--table", status=1).err


@pytest.mark.parametrize("name", ["Xor", "Add16", "ALU", "PC", "RAM8"])
def test_stats_agree_with_the_flattened_gates(name, simulate):
    gates, depths = Gates(SOLVED, name), {}
    for out, a, b in gates.order:
        depths[out] = 1 + max(depths.get(a, 0), depths.get(b, 0))
    ends = [*(gates.origin(net) for pin in gates.outputs for net in gates.pins[pin]), *gates.dffs.values()]

    printed = simulate(f"{name}.hdl", "--stats").out

    assert cells(printed)[-1][2:] == [f"{len(gates.nands):,}", f"{len(gates.dffs):,}"]
    assert f"Longest path: {max(depths.get(net, 0) for net in ends)} Nands" in printed


def test_stats_name_the_built_in_parts(simulate):
    rows = cells(simulate("Computer.hdl", "--stats", "--builtin", "ALU").out)

    assert rows[-1][3] == "262,160"
    assert "1 ALU" in rows[-1][4]


def test_a_waveform_has_internal_pins_and_is_written_for_a_failure_too(simulate, tmp_path):
    write_files(tmp_path, {"T.tst": BIT_SCRIPT + "output;", "T.cmp": "|out|\n| 1 |"})

    simulate("T.tst", "--vcd", "T.vcd", status=1)

    names, changes, time = {}, {}, 0
    with open(tmp_path / "T.vcd", "rb") as file:
        for token in tokenize(file):
            if token.kind is TokenKind.VAR:
                names[token.var.id_code] = token.var.reference
            elif token.kind is TokenKind.CHANGE_TIME:
                time = token.time_change
            elif token.kind is TokenKind.CHANGE_SCALAR:
                changes.setdefault(names[token.data.id_code], []).append((time, token.data.value))
    assert changes["next"] == [(0, "0"), (1, "1"), (3, "0")]
    assert changes["out"] == [(0, "0"), (2, "1"), (4, "0")]


def test_a_timing_diagram_draws_each_step(simulate, tmp_path):
    write_files(tmp_path, {"T.tst": BIT_SCRIPT})

    lines = simulate("T.tst", "--timing").out.replace("\N{MACRON}", "^").splitlines()

    assert "   time 0  0+ 1  1+ 2" in lines
    assert "    out ______/^^^^^\\__" in lines


def test_a_schematic_shows_every_part_and_wire(simulate, tmp_path):
    simulate("CPU.hdl", "--schematic", "CPU.svg")

    picture = ElementTree.parse(tmp_path / "CPU.svg")
    texts = [text.text for text in picture.iterfind(".//{*}text")]
    assert {"ALU", "ARegister", "aOrM", "instruction[12]", "inc=true", "writeM"} <= set(texts)
    assert texts.count("And") == 4
    assert len(picture.findall(".//{*}g[@class='edge']")) == 42  # every connection but inc=true


def test_a_tangled_schematic_names_its_long_wires_at_each_end(simulate, tmp_path):
    parts = " ".join(f"Nand(a=w{n}, b=w{n // 2}, out=w{n + 1});" for n in range(100))
    write_chips(tmp_path, {"Tangle": chip("Tangle", "w0", "w100", parts)})

    simulate("Tangle.hdl", "--schematic", "Tangle.svg")

    nodes = ElementTree.parse(tmp_path / "Tangle.svg").iterfind(".//{*}g[@class='node']/{*}text")
    names = [text.text for text in nodes]
    assert (names.count("Nand"), names.count("w30"), names.count("w70")) == (100, 3, 0)


@pytest.mark.parametrize("option", ["--schematic", "--verilog"])
def test_an_output_never_replaces_a_source(option, simulate, tmp_path):
    simulate("And.hdl", option, "Not.hdl", status=1)

    assert (tmp_path / "Not.hdl").read_text() == SOLVED["Not"]


@pytest.mark.parametrize(
    "arguments",
    [
        "And.hdl --prove --table",
        "T.tst --stats",
        "And.hdl --vcd a.vcd",
        "And.hdl --junit j.xml",
        "T.tst --rom P.hack",
    ],
)
def test_options_that_do_not_go_together_are_refused(arguments, simulate):
    assert "usage:" in simulate(*arguments.split(), status=2).err
