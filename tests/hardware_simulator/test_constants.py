"""true and false where they meet other connections, and numbers in their place."""

import re

import pytest

from support.chips import chip, write_chips


@pytest.fixture
def with_b(simulate, tmp_path):
    """Runs a chip whose output is what these connections put on a 16-bit pin b, when x is 0x35."""

    def run(connections, status=0):
        parts = f"Not16(in[0..7]=x, out[0..7]=notX); Or16(a=false, {connections}, out=out);"
        write_chips(tmp_path, {"X": chip("X", "x[8]", "out[16]", parts)})
        return simulate("X.hdl", "--set", "x=53", "--print", "out", status=status)

    return run


def hint(printed):
    return re.search("hint: (.*)", printed.err)[1]


@pytest.mark.parametrize(
    ("connections", "value"),
    [
        (["b=false", "b[1]=true"], 2),
        (["b=true", "b[0]=false"], -2),
        (["b=false", "b[4..11]=x"], 0x350),
        (["b=false", "b[0..7]=notX"], 0xCA),
        (["b[0..7]=false", "b[0..7]=x"], 0x35),
        (["b[7..15]=false", "b[0..7]=notX"], 0xCA),
        (["b=false", "b[0..7]=x", "b[8]=true"], 0x135),
        (["b=false", "b[0..3]=true", "b[1]=false"], 13),
        (["b[0..7]=x", "b[0..7]=x"], 0x35),
        (["b[1..4]=x[0..3]", "b[3..8]=x[2..7]"], 0x6A),
        (["b[0..2]=true", "b[2..3]=true"], 15),
        (["b[0..7]=x", "b[8..15]=false", "out[3..15]=false"], 0x35),
        (["b=false", "out=true"], 0),
    ],
)
def test_a_plain_meaning_is_accepted_with_a_warning_in_either_order(connections, value, with_b):
    for order in (connections, connections[::-1]):
        printed = with_b(", ".join(order))

        assert printed.out == f"out={value}\n"
        assert "warning:" in printed.err


@pytest.mark.parametrize(
    ("connections", "advice"),
    [
        (["b[0..7]=x", "b[2]=false"], "connect only b[0..1] and b[3..7]"),
        (["b=true", "b[0..7]=x"], "connect only b[8..15]"),
        (["b[0..7]=x", "b[0]=true"], "connect only b[1..7]"),
        (["b[0]=true", "b[0]=false"], "one source"),
        (["b[0..7]=true", "b[7..15]=false"], "one source"),
        (["b[0..7]=x", "b[0..7]=notX"], "one source"),
        (["b[0..7]=x", "b[1..8]=x"], "one source"),
    ],
)
def test_two_sources_are_refused_where_the_java_tool_misses_the_meaning(connections, advice, with_b):
    for order in (connections, connections[::-1]):
        printed = with_b(", ".join(order), status=1)

        assert "is already fed" in printed.err
        assert advice in hint(printed)


def test_the_hint_of_a_warning_keeps_the_value(with_b):
    printed = with_b("b[4]=true, b=false")

    assert hint(printed) == "in place of b=false, write b[0..3]=false, b[5..15]=false"


def test_a_part_whose_outputs_are_all_thrown_away_leaves_false_at_0(simulate, tmp_path):
    parts = "Not(in=false, out=false); HalfAdder(a=a, b=true, sum=x, carry=false); Or(a=x, b=false, out=out);"
    write_chips(tmp_path, {"X": chip("X", "a", "out", parts)})

    assert simulate("X.hdl", "--table").out == "| a | out |\n| 0 |  1  |\n| 1 |  0  |\n"


@pytest.mark.parametrize(
    ("connection", "value"),
    [
        ("b=0", 0),
        ("b=1", 1),
        ("b=5", 5),
        ("b=10", 10),
        ("b=-1", -1),
        ("b=-32768", -32768),
        ("b=65535", -1),
        ("b=0x1F", 31),
        ("b=0b110", 6),
        ("b=0000000000000110", 6),
        ("b[3]=1", 8),
        ("b[4..7]=1", 16),
        ("b[0..1]=01", 1),
        ("b[0..1]=10", 2),
        ("b[0..1]=11", 3),
        ("b[0..2]=10", 2),
    ],
)
def test_the_hint_for_a_number_gives_that_number(connection, value, with_b):
    advice = re.search("write ([^;]*)", hint(with_b(connection, status=1)))[1]

    printed = with_b(advice)

    assert (printed.out, printed.err) == (f"out={value}\n", "")


@pytest.mark.parametrize("connection", ["b[0]=2", "b=65536", "b[0..1]=-3", "b=" + "9" * 5000], ids=len)
def test_a_number_that_does_not_fit_gets_no_connections(connection, with_b):
    assert "does not fit" in hint(with_b(connection, status=1))
