import pytest
from hypothesis import given
from hypothesis import strategies as st

from n2t_assembler.disassembler import disassemble
from n2t_assembler.encoding import COMPS
from n2t_assembler.parser import parse
from n2t_assembler.symbols import resolve
from n2t_shared.diagnostics import Report
from n2t_shared.display import plain_text
from n2t_shared.rom import Rom
from n2t_shared.source import Source
from support.in_process import run_here
from support.mutation import mutations
from support.tools import OFFICIAL, official

SAMPLE = "@i\nM=1\n(LOOP)\n@i\nD=M\n@100\nD=D-A\n@END\nD;JGT\n@i\nM=M+1\n@LOOP\n0;JMP\n(END)\n@END\n0;JMP\n"


def assemble(text):
    report = Report()
    words = resolve(parse(Source("X.asm", text), report), report).words
    return words, plain_text(report.diagnostics)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("@0\n@32767\n@007", [0, 32767, 7]),
        ("D=M", [0b1111110000010000]),
        ("AMD=D|A;JLE", [0b1110010101111110]),
        ("0;JMP", [0b1110101010000111]),
        ("M=!M", [0b1111110001001000]),
        ("@R15\n@THAT\n@SCREEN\n@KBD", [15, 4, 16384, 24576]),
        pytest.param("@b\n@L\n@a\n(L)\n@b", [16, 3, 17, 16], id="variables count from 16 in order of use"),
    ],
)
def test_encodes_as_the_book_does(text, words):
    assert assemble(text) == (words, "")


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("DM=M+D", "MD=D+M"),
        ("ADM=A&D", "AMD=D&A"),
        ("\tD = M ; JGT // why", "D=M;JGT"),
        ("D=NOTM;", "D=!M"),
        ("D=M[5]", "@5\nD=M"),
        ("(L) @L /* a\nb */ D=A", "@0\nD=A"),
        ("@x\u3000\r\n@x", "@16\n@16"),
    ],
)
def test_other_spellings_mean_the_same(text, plain):
    assert assemble(text) == assemble(plain)


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("@32768", "1:2", "does not fit"),
        ("@" + "9" * 5000, "1:2", "does not fit"),
        ("@-1", "1:2", "A=-A"),
        ("@", "1:2", "missing"),
        ("(A)\n(A)", "2:2", "defined twice"),
        ("(R0)", "1:2", "predefined"),
        ("(LOOP", "1:6", "closing"),
        ("LOOP:", "1:1", "(LOOP)"),
        ("  D = 1 + D", "1:7", "write 'D+1'"),
        ("d=M", "1:1", "write 'D'"),
        ("D=A+M", "1:3", "must be D"),
        ("D=D+5", "1:3", "@5"),
        ("D=A # why", "1:3", "a comment starts with //"),
        ("JMP", "1:1", "0;JMP"),
        ("D;JGR", "1:3", "did you mean"),
        ("@a#b", "1:3", "cannot be part"),
        ("/* open", "1:1", "never closed"),
        ("D\uff1dM", "1:1", "full-width"),
        ("D=A\n" * 32770, "32769:1", "2 more than ROM holds"),
        ("D=A\n" * 32767 + "@END\n(END)", "32768:2", "past the last address"),
    ],
    ids=lambda value: value[:12],
)
def test_a_mistake_is_placed_and_explained(text, place, words):
    _, messages = assemble(text)
    assert messages.startswith(f"X.asm:{place}: error")
    assert words in messages
    assert messages.count("error:") == 1


@pytest.mark.parametrize(("text", "plain"), [("0,JMP", "0;JMP"), ("D-1 @ JGT", "D-1;JGT")])
def test_another_mark_before_a_jump_is_taken_as_by_the_java_assembler(text, plain):
    words, messages = assemble(text)
    assert words == assemble(plain)[0] and messages.startswith("X.asm:1:1: warning")


def test_every_faulty_line_is_reported():
    assert assemble("D=Q\n@1\nD=Q\n@99999\n")[1].count("error:") == 3


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(LOOP)\n@LOPO\n0;JMP", "did you mean 'LOOP'"),
        ("(LOOP)\n@loop\nD=A", "case-sensitive"),
        ("@SCREEN+1", "not a value"),
        ("@0x4000", "not a value"),
    ],
)
def test_a_variable_that_was_not_meant_is_a_warning(text, words):
    _, messages = assemble(text)
    assert "warning" in messages and words in messages and "error" not in messages


def test_a_full_rom_assembles():
    assert assemble("@5\n" * 32768) == ([5] * 32768, "")


c_instructions = st.builds(
    lambda comp, rest: 0xE000 | comp << 6 | rest, st.sampled_from(list(COMPS.values())), st.integers(0, 63)
)


@given(st.lists(c_instructions | st.integers(0, 20) | st.integers(0, 32767), max_size=40))
def test_disassembly_assembles_to_the_same_words(words):
    assert assemble(disassemble(Rom(words, lambda _: None), Report())) == (words, "")


@given(mutations(SAMPLE))
def test_a_damaged_source_gives_words_or_placed_messages(text):
    words, messages = assemble(text)
    assert messages.startswith("X.asm:") or (not messages and all(0 <= word < 65536 for word in words))


@pytest.mark.parametrize("source", [*official("classic/06/*/*.asm"), *official("edition2/*/*6/**/*.asm")])
def test_project_6_is_matched_line_for_line(source, tmp_path):
    [expected] = OFFICIAL.glob(f"expected/06/*/{source.stem}.hack")
    assert run_here("Assembler", source, "-o", tmp_path / "out.hack").stderr == ""
    assert (tmp_path / "out.hack").read_text() == expected.read_text()
