"""String, Output and Keyboard."""

import random

import pytest

from jack_os.jack_programs import (
    BLOCK,
    EDGES,
    call,
    compile_main,
    emulate,
    evaluate,
    font,
    jack,
    results_in,
    text_of,
    text_rows,
)

NUMBERS = [*EDGES, 9, 10, 99, 100, 1000, 1001, 9999, 10000, -10, 20304]


def test_every_character_has_a_glyph_of_its_own(tmp_path):
    statements = "let i = 32; while (i < 128) { do Output.printChar(i); let i = i + 1; }"

    assert len(font()) == 96
    assert "".join(text_rows(emulate(compile_main(tmp_path, statements)))[:2]) == "".join(
        font().values()
    ).ljust(128)


def test_the_cursor_wraps_and_erases_like_a_model_terminal(tmp_path):
    rng = random.Random(1)
    cells, cursor, statements = [" "] * (23 * 64), 0, []
    for _ in range(3000):
        code = rng.choice(
            [*rng.choices(range(32, 127), k=8), 128, 129, 129, rng.choice([0, 31, 130, *EDGES])]
        )
        if rng.random() < 0.05:
            row, column = rng.choice([(0, 0), (22, 63), (rng.randrange(23), rng.randrange(64))])
            statements.append(call("Output.moveCursor", row, column))
            cursor = row * 64 + column
            cells[cursor] = " "
        statements.append(call("Output.printChar", code))
        if code == 128:
            cursor = (cursor // 64 + 1) % 23 * 64
        elif code == 129:
            cursor = (cursor - 1) % len(cells)
            cells[cursor] = " "
        else:
            cells[cursor] = chr(code) if 32 <= code < 127 else BLOCK
            cursor = (cursor + 1) % len(cells)

    assert "".join(text_rows(emulate(compile_main(tmp_path, statements)))) == "".join(cells)


def test_numbers_are_printed_spelt_and_read_back(tmp_path):
    statements = [
        f"""let s = String.new({len(str(number))}); do s.appendChar(33); do s.setInt({jack(number)});
        do Output.printString(s); do Output.printChar(61); do Output.printInt({jack(number)});
        do Output.printChar(32); do Main.put(s.intValue());"""
        for number in NUMBERS
    ]

    ram = emulate(compile_main(tmp_path, statements))

    assert "".join(text_rows(ram)).split() == [f"{number}={number}" for number in NUMBERS]
    assert results_in(ram) == NUMBERS


def test_int_value_reads_up_to_the_first_other_character(tmp_path):
    cases = {"": 0, "-": 0, "007": 7, "12a3": 12, "-4-5": -4, " 1": 0, "9:": 9, "8/": 8, "--1": 0}

    assert evaluate(tmp_path, [f'String.intValue("{text}")' for text in cases]) == list(cases.values())


def test_a_string_is_edited_in_place(tmp_path):
    statements = """
        let s = "cart";
        do s.eraseLastChar();
        do s.setCharAt(0, 98);
        do Output.printString(s.appendChar(String.doubleQuote()));
        do Main.put(s.length()); do Main.put(s.charAt(2));
        do Main.put(String.newLine()); do Main.put(String.backSpace());
        do s.dispose();
        do Main.put(String.new(4) = s);"""

    ram = emulate(compile_main(tmp_path, statements))

    assert (text_of(ram), results_in(ram)) == ('bar"', [4, ord("r"), 128, 129, -1])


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
