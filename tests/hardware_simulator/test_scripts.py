"""Scripts: the clock, the state of parts, what is loaded, and what a failure tells."""

import pytest

from support.chips import SOLVED, changed, chip, write_chips
from support.tools import write_files

RAMS = ("RAM8", "RAM64", "RAM512", "RAM4K", "RAM16K")


@pytest.fixture
def outputs(simulate, tmp_path):
    """Runs commands on a chip, and gives a tuple for each `output`."""

    def run(name, columns, commands, *options):
        listed = " ".join(f"{column}%D0.6.0" for column in columns.split())
        write_files(
            tmp_path, {"T.tst": f"load {name}.hdl, output-file T.out, output-list {listed}; {commands}"}
        )
        simulate("T.tst", *options)
        rows = (tmp_path / "T.out").read_text().splitlines()[1:]
        return [tuple(map(int, row.strip("|").split("|"))) for row in rows]

    return run


@pytest.fixture
def failure(simulate, tmp_path):
    def run(chips, script, compare=None, *options):
        write_files(write_chips(tmp_path, chips), {"T.tst": script} | ({"T.cmp": compare} if compare else {}))
        return simulate("T.tst", *options, status=1).err

    return run


def test_set_does_not_evaluate_and_a_negative_value_is_cut_to_the_pin(outputs):
    commands = "set in -1, output; eval, output;"

    assert outputs("Not", "in out", commands, "--builtin", "Not") == [(1, 1), (1, 0)]


def test_single_bits_can_be_set_and_read(outputs):
    commands = "set in 1, set in[15] 1, eval, output;"

    assert outputs("Not16", "in out[0] out[1]", commands, "--builtin", "Not16") == [(-32767, 0, 1)]


@pytest.mark.parametrize("options", [[], ["--builtin", "PC"]], ids=["own", "built-in"])
def test_state_shows_at_tick_and_the_pin_at_tock(options, outputs, tmp_path):
    write_chips(tmp_path, SOLVED)
    commands = "set inc 1, tick, output; set reset 1, tock, output; set PC[] 9, output;"

    assert outputs("PC", "PC[] out", commands, *options) == [(1, 0), (1, 1), (9, 9)]


@pytest.mark.parametrize(
    ("own", "away", "shown"),
    [
        pytest.param(RAMS[:0], 1, 7, id="a built-in RAM shows the word once its address has moved"),
        pytest.param(RAMS[1:], 1, 7, id="so does one inside proved chips"),
        pytest.param(RAMS[1:], 8, 0, id="but not if its own address bits stood still"),
        pytest.param(RAMS, 1, 0, id="registers never do"),
    ],
)
def test_between_tick_and_tock_a_ram_shows_what_the_official_one_does(own, away, shown, outputs, tmp_path):
    write_chips(tmp_path, {name: SOLVED[name] for name in ("Memory", *own)})
    commands = (
        f"set in 7, set load 1, tick, eval, output; set address {away}, eval, set address 0, eval, output;"
    )

    assert outputs("Memory", "RAM16K[0] out", commands + "tock, output;") == [(7, 0), (7, shown), (7, 7)]


def test_a_name_means_the_first_part_even_inside_a_chip_that_a_proof_could_replace(outputs, tmp_path):
    write_chips(tmp_path, SOLVED)
    commands = "set RAM64[9] 5, set address 9, eval, output; set address 73, eval, output;"

    assert outputs("RAM4K", "out", commands) == [(5,), (0,)]


def test_an_own_ram_is_reached_by_address_however_it_stores_its_words(outputs, tmp_path):
    odd = "Not16(in[0..2]=address, out[0..2]=at); RAM8(in[0..7]=in[8..15], in[8..15]=in[0..7], load=load,"
    odd += "address=at, out[0..7]=out[8..15], out[8..15]=out[0..7]);"
    pins = ("address[3], load, in[16]", "out[16]")
    write_chips(tmp_path, {"Odd": chip("Odd", *pins, odd), "RAM64": SOLVED["RAM64"].replace("RAM8(", "Odd(")})
    commands = "set RAM64[10] 258, set address 10, eval, output; set in 3, set load 1, tick, tock, output;"

    assert outputs("RAM64", "out RAM64[10]", commands) == [(258, 258), (3, 3)]


def test_clk_is_low_from_tick_to_tock(outputs, tmp_path):
    write_chips(tmp_path, {"X": chip("X", "a", "now, held", "Or(a=clk, out=now); DFF(in=clk, out=held);")})

    assert outputs("X", "now held", "output; tick, output; tock, output;") == [(1, 0), (0, 0), (1, 0)]


def test_keys_go_down_while_a_loop_waits(outputs, tmp_path):
    write_chips(tmp_path, SOLVED)
    commands = "set address 24576, while out <> 75 {eval,} output; eval, output;"

    assert outputs("Memory", "out Keyboard[]", commands, "--keys", "K") == [(75, 75), (0, 0)]


@pytest.mark.parametrize(
    ("condition", "stop"),
    [
        ("out <> 30001", 30001),
        ("PC[] < 20000", 20000),
        ("PC[] >= 0", -32768),
        ("count <= 9000", 9001),
        ("out[14] = 0", 16384),
        ("next > -1", 32767),
        ("5000 > out", 5000),
    ],
)
def test_a_long_while_stops_on_the_exact_cycle(condition, stop, outputs, tmp_path):
    counter = chip("X", "go", "out[16]", "PC(inc=go, out=out, out=count); Inc16(in=count, out=next);")
    write_chips(tmp_path, {"X": counter})
    commands = f"set go 1, while {condition} {{tick, tock;}} output; repeat 65536 {{tick, tock;}} output;"

    assert outputs("X", "out", commands) == [(stop,), (stop,)]


def test_a_fault_deep_in_a_large_ram_stays(outputs, tmp_path):
    write_chips(tmp_path, SOLVED | {"RAM64": changed("RAM64", "load=load3", "load=load2")})
    commands = "set address 4112, set in 6, set load 1, tick, tock, set address 4120, eval, output;"

    assert outputs("RAM16K", "out", commands + "set address 4128, eval, output;") == [(6,), (0,)]
    assert outputs("RAM16K", "out", commands, "--builtin", "RAM64") == [(0,)]


@pytest.mark.parametrize(
    ("chips", "script", "message"),
    [
        ({}, "load Xor.hdl;", "Xor.hdl does not exist"),
        ({"xor": SOLVED["Xor"]}, "load Xor.hdl;", "only xor.hdl"),
        (SOLVED, "load Bit.hdl, tick, tick;", "has had no tock"),
        (SOLVED, "load Bit.hdl, tock;", "follows no tick"),
        (SOLVED, "load Bit.hdl, set lod 1;", "did you mean 'load'?"),
        (SOLVED, "load Bit.hdl, set out 1;", "not set"),
        (SOLVED, "load Bit.hdl, set in 2;", "does not fit"),
        (SOLVED, "load Bit.hdl, set PC[] 1;", "has no PC among its parts"),
        (SOLVED, "load RAM8.hdl, set RAM8[8] 1;", "has 8 words"),
        (SOLVED, "load Memory.hdl, while out <> 75 {tick, tock;}", "--keys"),
        (SOLVED | {"PC": changed("PC", "b=false", "b[9]=true")}, "load CPU.hdl, set PC[] 1;", "--builtin PC"),
    ],
)
def test_a_mistake_in_a_script_is_explained(chips, script, message, failure):
    assert message in failure(chips, script)


def test_a_fault_is_placed_at_the_command_that_met_it_not_at_an_earlier_one_like_it(failure):
    assert ".tst:3:3: error" in failure(SOLVED, "load Bit.hdl,\ntick, tock;\n  tock;")


@pytest.mark.parametrize(
    ("chips", "cause"),
    [
        ({"Mux": chip("Mux", "a, b, sel", "out", "")}, "chip Mux has no parts yet"),
        ({"Mux": SOLVED["Mux"], "Not": chip("Not", "in", "out", "")}, "chip Not has no parts yet"),
        ({"Mux": changed("Mux", "out=out", "out=ouy")}, "no part feeds the output 'out' of Mux"),
        ({"Mux": changed("Mux", "a=a, ", "")}, "the input 'a' of this Nand is not connected"),
        (
            {"Mux": SOLVED["Mux"], "Not": changed("Not", "b=in", "b=true").replace("a=in", "a=true")},
            "part Not",
        ),
    ],
)
def test_a_failure_tells_its_likely_cause(chips, cause, failure):
    told = failure(chips, "load Mux.hdl, output-list a out; set a 1, eval, output;", "| a |out|\n| 1 | 1 |")

    assert told.startswith("Comparison failure at line 2")
    assert "the row does not show these inputs: b=0, sel=0" in told
    assert cause in told


def test_causes_are_only_those_that_reach_the_wrong_column(failure):
    two = chip("X", "a", "x, y", "And(a=a, out=x);\nOr(a=a, out=y);")

    told = failure({"X": two}, "load X.hdl, output-list a x y; set a 1, eval, output;", "|a|x|y|\n|1|1|1|")

    assert "of this And" in told
    assert "of this Or" not in told


def test_a_missing_eval_is_pointed_out(failure):
    assert "not evaluated" in failure(
        SOLVED, "load Not.hdl, output-list in out; set in 1, output;", "|in|out|\n|1|0|"
    )
