"""The VM code is the official compiler's, line for line, so here the text itself is the behaviour."""

from pathlib import Path

import pytest

from support.tools import OFFICIAL, official, run, write_files


def lines(commands):
    return commands.split("; ")


def emitted():
    return Path("Main.vm").read_text().splitlines()


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("let x = 007;", "push constant 7; pop argument 1"),
        ("let f = (true);", "push constant 0; not; pop this 0"),
        ("let s = (null);", "push constant 0; pop static 0"),
        ("let a = this;", "push pointer 0; pop argument 3"),
        ("let x = -~x;", "push argument 1; not; neg; pop argument 1"),
        (
            "let x = x * 2 - 1;",
            "push argument 1; push constant 2; call Math.multiply 2; push constant 1; sub; pop argument 1",
        ),
        (
            "let x = x / (f + s);",
            "push argument 1; push this 0; push static 0; add; call Math.divide 2; pop argument 1",
        ),
        (
            "let x = a[1];",
            "push constant 1; push argument 3; add; pop pointer 1; push that 0; pop argument 1",
        ),
        (
            "let a[1] = 2;",
            "push constant 1; push argument 3; add; push constant 2; "
            "pop temp 0; pop pointer 1; push temp 0; pop that 0",
        ),
        ("do t.setInt(3);", "push argument 4; push constant 3; call String.setInt 2; pop temp 0"),
        ("do Sys.wait(3);", "push constant 3; call Sys.wait 1; pop temp 0"),
        (
            "do m(x, b, a, t);",
            "push pointer 0; push argument 1; push argument 2; push argument 3; push argument 4; "
            "call Main.m 5; pop temp 0",
        ),
        (
            "if (b) { if (b) {} } else {}",
            "push argument 2; if-goto IF_TRUE0; goto IF_FALSE0; label IF_TRUE0; "
            "push argument 2; if-goto IF_TRUE1; goto IF_FALSE1; label IF_TRUE1; label IF_FALSE1; "
            "goto IF_END0; label IF_FALSE0; label IF_END0",
        ),
        (
            "while (b) {}",
            "label WHILE_EXP0; push argument 2; not; if-goto WHILE_END0; goto WHILE_EXP0; label WHILE_END0",
        ),
    ],
)
def test_a_statement_gives_the_official_code(compile_body, statement, expected):
    assert compile_body(statement) == (0, "")
    assert emitted()[3:-4] == lines(expected)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ('""', ""),
        ('"// /* a */"', "// /* a */"),
        (r'"a\"b\\"', 'a"b\\'),
        (r'"\101\q\n\400"', "Aq\n 0"),
        (r'"\"', "\\"),
        (r'"/\ /\"', "/\\ /\\"),
        ('"a\\"b\\"\n', 'a"b"'),
        ('"open\n', "open"),
        ('"é"', "é"),
    ],
)
def test_a_string_has_the_official_compilers_characters(compile_body, written, value):
    assert compile_body(f"let t = {written};").status == 0
    constants = [int(line.split()[2]) for line in emitted()[3:-4] if line.startswith("push constant")]
    assert constants == [len(value), *map(ord, value)]


def test_entry_code_and_variables_indexes_are_the_official_ones(compile_jack):
    compile_jack("""class Main { field int a, b; static int c; field int d;
        constructor Main new(int a) { var int e, g; let g = a; let e = d; return this; }
        function int get() { return c; } }""")

    assert emitted() == lines(
        "function Main.new 2; push constant 3; call Memory.alloc 1; pop pointer 0; push argument 0; "
        "pop local 1; push this 2; pop local 0; push pointer 0; return; "
        "function Main.get 0; push static 0; return"
    )


def test_of_two_variables_with_one_name_the_parameter_wins_and_else_the_later(compile_jack):
    compile_jack("class Main { function int f(int a) { var int a, b, b; let b = a; return b; } }")

    assert emitted() == lines("function Main.f 3; push argument 0; pop local 2; push local 2; return")


def test_a_compiled_program_runs(tmp_path):
    main = """class Main {
        field int total;
        constructor Main new() { let total = 0; return this; }
        method int add(int n) { let total = total + n; return total; }
        function void main() {
            var Main sum; var Array a; var int i; var String s;
            let sum = Main.new(); let a = 8000; let s = "/*x";
            while (i < 5) { let a[0] = sum.add(i); let i = i + 1; }
            let a[a[0] - 9] = 2 + 3 * 4;
            if (6) { let a[2] = s.charAt(2); } else { let a[2] = 0; }
            return;
        } }"""
    run("JackCompiler", write_files(tmp_path, {"Main.jack": main}))
    shown = [argument for address in (8000, 8001, 8002) for argument in ("--print", f"RAM[{address}]")]

    output = run("VMEmulator", tmp_path, "--headless", *shown).stdout

    assert output.split() == ["RAM[8000]=10", "RAM[8001]=20", "RAM[8002]=120"]


@pytest.mark.parametrize("main", official("expected/**/Main.vm"))
def test_course_programs_compile_to_the_official_code_without_a_word(compile_jack, main):
    folder = main.parent.relative_to(OFFICIAL / "expected").as_posix()
    source = folder.replace("edition2", "edition2/zip") if "edition2" in folder else f"classic/{folder}"

    assert compile_jack({}, OFFICIAL / source, "-o", ".") == (0, "")
    assert {path.name: path.read_bytes() for path in Path().glob("*.vm")} == {
        path.name: path.read_bytes() for path in main.parent.glob("*.vm")
    }
