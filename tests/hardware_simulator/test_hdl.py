"""What HDL is accepted, and how each mistake is told."""

import random
import re
from itertools import pairwise

import pytest

from support.chips import SOLVED, chip, write_chips
from support.tools import write_files

NOT_TABLE = "| a | out |\n| 0 |  1  |\n| 1 |  0  |\n"


def errors(printed):
    return re.findall(r"^(?:\S+:(\d+):\d+: )?error: (.*)", printed.err, re.MULTILINE)


@pytest.mark.parametrize(
    "body",
    [
        pytest.param("IN a,; OUT out,; PARTS: Not(in=a, out=out,);", id="trailing commas"),
        pytest.param("IN a [ 1 ]; OUT out; PARTS :Not(in [0 .. 0]=a[0], out=out);", id="spaces"),
        pytest.param("IN a; OUT out; PARTS:Not(in=a, out=x-1.y); Or(a=x-1.y, out=out);", id="dash and dot"),
        pytest.param("IN a; OUT out; PARTS: Or(a=größe, out=out); Not(in=a, out=größe);", id="any letters"),
        pytest.param("IN a; OUT out; PARTS: Not(in=a, out=OUT); Or(b=OUT, out=out);", id="keyword as a name"),
        pytest.param("IN a; OUT out; PARTS: Not(in=a, out=out); CLOCKED a;", id="CLOCKED after parts"),
        pytest.param("IN a; OUT out; BUILTIN Not;", id="BUILTIN binds by position"),
        pytest.param("IN a; OUT out; PARTS: Xor16(a[3]=a, b=true, out[3]=out);", id="the web IDE's Xor16"),
        pytest.param("IN a; OUT out; PARTS: Xor(a=a, b=clk, out=out);", id="clk starts at 1"),
        pytest.param("IN a; /** x */ OUT out; PARTS: / old\nNot(/**/in=a, out=out); // }\n", id="comments"),
    ],
)
def test_what_either_official_tool_takes_is_accepted(body, simulate, tmp_path):
    write_chips(tmp_path, {"X": f"CHIP X {{ {body} }}"})

    assert simulate("X.hdl", "--table").out == NOT_TABLE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "shift_jis"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_file_is_read_however_it_was_saved(encoding, newline, simulate, tmp_path):
    text = "// 否定\n" + chip("X", "a", "out", "\tNot(in=a, out=out); /* 表 */").strip()
    write_files(tmp_path, {"週 1/X.hdl": text.replace("\n", newline).encode(encoding)})

    assert simulate("週 1/X.hdl", "--table").out == NOT_TABLE


@pytest.mark.parametrize(
    ("parts", "claim", "hint"),
    [
        ("Nto(in=a, out=x); Not(in=x, out=out);", "there is no chip Nto", "'Not'"),
        ("Mux(a=a, sle=a, out=out);", "chip Mux has no pin 'sle'", "'sel'"),
        ("Not(in=a, ot=x); Not(in=x, out=out);", "chip Not has no pin 'ot'", "'out'"),
        ("Not(in=a, out=notA); Not(in=nota, out=out);", "nothing feeds the pin 'nota'", "'notA'"),
        ("Not(in=w, out=out);", "'in' has 1 bit, but 'w' has 16", "w[0]"),
        ("Not(in=w[16], out=out);", "'w' has no bit 16", "0..15"),
        ("Or8Way(in=w[7..0], out=out);", "the lower bit comes first", "w[0..7]"),
        ("Not16(in=w, out[8..15]=x); Not(in=x[1], out=out);", "cannot be picked", "out[9]="),
        ("Not(in=a, out=x[0]); Not(in=x, out=out);", "cannot be fed in parts", "join"),
        ("Not(in=a, out=out); Not(in=out, out=x);", "cannot feed a part", "out=outCopy"),
        ("Not(in=true, out=a);", "which is an input of X", "new name"),
        ("Not(in=a, out=out); Not(in=a, out=out);", "already fed, on line 5", "one source"),
        ("Not(in=a, out=x); Not(in=a, out=x);", "already fed", "one source"),
        ("Not16(in=w, in[2]=a, out[0]=out);", "'in[2]' of Not16 is already fed, by in=w", "one source"),
        ("Not(in=a, out=true);", "cannot feed the constant", "left out"),
        ("Not(in=true[0], out=out);", "no bits to pick", "any width"),
        ("Not(in=1, out=x); Not(in=x, out=out);", "not '1'", "true"),
        ("Not(in=a, out=0);", "not '0'", "left out"),
        ("Add16(a=w, b=-w, out[0]=out);", "not '-'", "Not16 and then Inc16"),
        ("Add16(a=w, b=w-1, out[0]=out);", "nothing feeds the pin 'w-1'", "no operators"),
        ("And16(a=w, b=a, out[0]=out);", "'b' has 16 bits, but 'a' has 1", "to every bit"),
        ("DMux4Way(in=a, sel=w, a=out);", "'sel' has 2 bits", "from w[0..1] up to w[14..15]"),
        ("Not16(in[8..15]=w[0..3], out[0]=out);", "has 8 bits", "from in[8..11] up to in[12..15]"),
        ("Not16(in=w, out[0..7]=x); Not(in=x[9], out=out);", "'x' has no bit 9", "0..7"),
        ("ALU(x=w, out[15]=out); Not(in=out, out=x);", "cannot feed a part", "out[15]=outCopy"),
        ("HalfAdder(a=a, carry=out); Not(in=out, out=x);", "cannot feed a part", "carry=outCopy"),
        ("And(a=a, b=!a, out=out);", "not '!'", "no operators"),
        ("Not(in=a out=x); Not(in=x, out=out);", "missing ',' after 'a'", ""),
        ("Not(in=a, out=x)\nNot(in=x, out=out);", "missing ';'", ""),
        ("Not(in=a, out=x;\nNot(in=x, out=out);", "missing ')'", ""),
        ("Not(in=a, out=out)\uff1b", "expected ';'", "full-width"),
        ("Not(in=a, out=out); /* to do", "never closed", "*/"),
        ("X(a=a, out=out);", "built from itself: X -> X", "simpler"),
    ],
)
def test_one_mistake_gives_one_error_on_its_line(parts, claim, hint, simulate, tmp_path):
    write_chips(tmp_path, {"X": chip("X", "a, w[16]", "out", parts)})

    printed = simulate("X.hdl", status=1)

    [(line, message)] = errors(printed)
    assert (line, claim in message) == ("5", True), message
    assert hint in printed.err.partition("hint:")[2]


@pytest.mark.parametrize("ending", ["\n/** notes, never closed", "\r\n\x1a"])
def test_a_chip_may_end_as_the_java_tool_allows(ending, simulate, tmp_path):
    write_chips(tmp_path, {"X": chip("X", "a", "out", "Not(in=a, out=out);") + ending})

    assert "no errors in 1 part" in simulate("X.hdl").out


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("", "expected 'CHIP'"),
        ("CHIP Y { PARTS: }", "called Y, but its file is X.hdl"),
        ("CHIP X { IN a[17]; PARTS: Not(in=a); }", "1 to 16 bits"),
        ("CHIP X { IN a, a; PARTS: }", "already has a pin 'a'"),
        ("CHIP X { OUT o; IN a; PARTS: Not(in=a, out=o); }", "comes before OUT"),
        ("CHIP X { IN a OUT o; PARTS: Not(in=a, out=o); }", "missing ';'"),
        ("CHIP X { IN a; OUT o; Not(in=a, out=o); }", "expected 'PARTS:'"),
        ("CHIP X { IN a; OUT o; PARTS: Not(in=a, out=o);", "missing '}'"),
        ("CHIP X { IN a; OUT o; BUILTIN And; }", "do not fit the built-in And"),
        ("CHIP X { IN a; OUT o; BUILTIN; }", "no built-in X"),
    ],
)
def test_a_mistake_outside_the_parts_gives_one_error(text, claim, simulate, tmp_path):
    write_chips(tmp_path, {"X": text})

    [(_, message)] = errors(simulate("X.hdl", status=1))
    assert claim in message


def test_all_errors_come_in_one_run_and_from_every_file(simulate, tmp_path):
    parts = "Not(in=a out=x);\nY(a=x, out=y);\nY(b=y, out=z);\nAnd(a=z, b=zz, out=out);"
    write_chips(
        tmp_path, {"X": chip("X", "a", "out", parts), "Y": chip("Y", "a", "out", "Nor(a=a, out=out);")}
    )

    printed = simulate("X.hdl", status=1)

    assert re.findall(r"^\w\.hdl:\d", printed.err, re.MULTILINE) == [
        "X.hdl:5",
        "X.hdl:7",
        "X.hdl:8",
        "Y.hdl:5",
    ]


def test_a_loop_is_shown_as_its_path(simulate, tmp_path):
    parts = "And(a=a, b=z, out=x);\nNot(in=y, out=z, out=out);\nRAM8(address[1]=x, out[0]=y);"
    write_chips(tmp_path, {"X": chip("X", "a", "out", parts)})

    printed = simulate("X.hdl", status=1)

    assert len(errors(printed)) == 1
    assert re.findall(r"line \d: .*", printed.err) == [
        "line 7: x -> RAM8.address -> RAM8.out -> y",
        "line 6: y -> Not.in -> Not.out -> z",
        "line 5: z -> And.b -> And.out -> x",
    ]


def test_a_part_may_feed_itself_where_the_pins_are_not_joined_inside(simulate, tmp_path):
    pair = chip("Pair", "p, q", "r, s", "Not(in=p, out=r); Or(a=q, out=s);")
    write_chips(tmp_path, {"Pair": pair, "X": chip("X", "a", "out", "Pair(p=a, r=x, q=x, s=out);")})

    assert simulate("X.hdl", "--table").out == NOT_TABLE


def test_warnings_do_not_stop_a_chip(simulate, tmp_path):
    write_chips(
        tmp_path, {"X": chip("X", "a", "out", "Not(in=a, out=not_a); Or(a=not_a, out=out);"), "or": ""}
    )

    printed = simulate("X.hdl", "--table")

    assert "refuse the '_' in 'not_a'" in printed.err
    assert "this is the built-in Or, not or.hdl" in printed.err


def test_a_chain_of_20000_parts_is_evaluated(simulate, tmp_path):
    parts = "\n".join(f"Not(in=w{number}, out=w{number + 1});" for number in reversed(range(20_001)))
    write_chips(tmp_path, {"X": chip("X", "w0", "w20001", parts)})

    assert simulate("X.hdl", "--print", "w20001,w20000").out == "w20001=1\nw20000=0\n"


def test_chips_may_be_nested_a_thousand_deep(simulate, tmp_path):
    names = [f"C{number}" for number in range(1200)]
    pairs = zip(names, [*names[1:], "Nand"], strict=True)
    write_chips(
        tmp_path, {name: chip(name, "a, b", "out", f"{part}(a=a, b=true, out=out);") for name, part in pairs}
    )

    assert simulate("C0.hdl", "--vary", "a").out.endswith("| 0 | 0 |  1  |\n| 1 | 0 |  0  |\n")


@pytest.mark.parametrize(
    ("leaf", "depth", "claim"), [("DFF", 60, "100,000,000 parts"), ("RAM16K", 12, "words")]
)
def test_a_chip_that_explodes_is_refused(leaf, depth, claim, simulate, tmp_path):
    names = [*(f"C{number}" for number in range(depth)), leaf]
    for name, part in pairwise(names):
        parts = f"{part}(in[0]=in, out[0]=x); {part}(in[0]=x, out[0]=out);"
        write_chips(tmp_path, {name: chip(name, "in", "out", parts)})

    assert claim in simulate("C0.hdl", status=1).err


def test_mutated_sources_never_crash(simulate, tmp_path):
    rng = random.Random(1)
    extras = ["[", "]", "..", "0", "16", "true", "clk", "BUILTIN", "CLOCKED", "/*", "}", "\0", "é", "CPU", ""]
    statuses = set()
    for _ in range(400):
        name = rng.choice(["CPU", "PC", "Memory", "DMux4Way", "Computer"])
        tokens = re.findall(r"\w+|\s+|.", SOLVED[name].partition("*/")[2])
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(tokens))
            tokens[at : at + rng.choice([0, 1, 1, 1, 4, 99])] = [rng.choice(rng.choice([tokens, extras]))]
        write_chips(tmp_path, {name: "".join(tokens)})
        printed = simulate(f"{name}.hdl", "--stats", "--table", "--set", "RAM16K[0]=1", status=None)
        statuses.add("Longest path" in printed.out)
        (tmp_path / f"{name}.hdl").unlink()
    assert statuses == {True, False}
