"""String and Output."""

import random

from support.jack_programs import EDGES, call, compile_main, emulate, evaluate, literal, results_in
from support.screen import BLOCK, font, text_of, text_rows

NUMBERS = [*EDGES, 9, 10, 99, 100, 1000, 1001, 9999, 10000, -10, 20304]


def test_every_character_has_a_glyph_of_its_own(tmp_path):
    statements = "let i = 32; while (i < 128) { do Output.printChar(i); let i = i + 1; }"

    first, second, *_ = text_rows(emulate(compile_main(tmp_path, statements)))

    assert len(font()) == 96
    assert first + second == "".join(font().values()).ljust(128)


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
        f"""let s = String.new({len(str(number))}); do s.appendChar(33); do s.setInt({literal(number)});
        do Output.printString(s); do Output.printChar(61); do Output.printInt({literal(number)});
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
