import pytest

from support.jack_programs import compile_main, emulate, results_in
from support.screen import BLOCK, text_of, text_rows


def test_read_char_echoes_the_key(tmp_path):
    program = compile_main(tmp_path, ["do Main.put(Keyboard.readChar());"] * 3)

    ram = emulate(program, "--keys", "a,a,7")

    assert (text_of(ram), results_in(ram)) == ("aa7", list(b"aa7"))


def test_a_cursor_shows_while_the_program_waits(tmp_path):
    program = compile_main(tmp_path, 'let s = Keyboard.readLine("Name? ");')

    assert text_of(emulate(program, "--keys", "A")) == f"Name? A{BLOCK}"


@pytest.mark.parametrize(
    ("keys", "line"),
    [
        pytest.param("", "", id="empty"),
        pytest.param("a,b,backspace,c,", "ac", id="backspace"),
        pytest.param("backspace,a,backspace,backspace,b,", "b", id="backspace on an empty line"),
        pytest.param("a,b,c," * 60, "abc" * 60, id="long"),
    ],
)
def test_read_line_returns_what_the_screen_shows(tmp_path, keys, line):
    statements = """let s = Keyboard.readLine(">"); do Output.printChar(46);
        while (i < s.length()) { do Main.put(s.charAt(i)); let i = i + 1; }"""

    ram = emulate(compile_main(tmp_path, statements), "--keys", keys + "enter")

    assert bytes(results_in(ram)).decode() == line
    assert "".join(text_rows(ram)).split() == [f">{line}", "."]


def test_read_int_leaves_nothing_on_the_heap(tmp_path):
    statements = """let s = "?"; let a = Array.new(200); do a.dispose();
        do Main.put(Keyboard.readInt(s)); do Main.put(Array.new(200) - a);"""

    assert results_in(emulate(compile_main(tmp_path, statements), "--keys=-,4,2,enter")) == [-42, 0]


@pytest.mark.parametrize("length", [0, 16, 17, 48, 49])
def test_a_line_has_room_for_16_more_characters(tmp_path, length):
    statements = """let s = Keyboard.readLine("");
        while (i < 16) { do s.appendChar(33); let i = i + 1; }
        do Main.put(s.length());"""

    ram = emulate(compile_main(tmp_path, statements), "--keys", "a," * length + "enter")

    assert results_in(ram) == [length + 16]
