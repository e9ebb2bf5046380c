"""Jack that the book allows and the official compiler refuses. Each verdict is that compiler's own."""

import re
from pathlib import Path

import pytest

from support.tools import ROOT

REFUSES = "warning: the official compiler refuses"
HEADING = "class Main { method int m(int i, char c, boolean b, Array a) {"


def main_with(statements, end="return 0;"):
    return f"{HEADING}\n{statements}\n{end} }} }}"


@pytest.mark.parametrize(
    ("statement", "mended"),
    [
        ("let i = c;", "let i = (c);"),
        ("let c = i + 48;", "let c = (i) + 48;"),
        ("let i = -b;", "let i = -(b);"),
        ("let i = true;", "let i = (true);"),
        ("let i = null;", "let i = (null);"),
        ('let c = "a";', 'let c = ("a");'),
        ("let b = c = 65;", "let b = (c) = 65;"),
        ("let b = this;", "let b = (this);"),
        ("let i = c + i - c;", "let i = (c) + i - (c);"),
        ("if (c = i) { }", "if (c = (i)) { }"),
        ("if (1 + a + i < c) { }", "if (1 + a + i < (c)) { }"),
        ("if (b = true) { }", "if (b = (true)) { }"),
        ("while (b = 0) { }", "while (b = (0)) { }"),
        ("if (b & ~i) { }", "if (b & ~(i)) { }"),
        ("if (i = null) { }", "if (i = (null)) { }"),
        ("if (null = 0) { }", "if (null = (0)) { }"),
        ("do Sys.wait((i + c));", "do Sys.wait((i + (c)));"),
        ('return "a" + a[0];', 'return ("a") + a[0];'),
        ('let a["a"] = a[null];', 'let a[("a")] = a[(null)];'),
    ],
)
def test_mixed_types_draw_warnings_whose_hints_mend_them(compile_jack, statement, mended):
    end = "" if statement.startswith("return") else "return 0;"
    outcome = compile_jack(main_with(statement, end))
    code = Path("Main.vm").read_text()

    found = re.findall(rf":2:(\d+): {REFUSES} .*\n.*\n.*\n hint: write \((.*?)\)", outcome.stderr)
    assert (outcome.status, len(found)) == (0, len(outcome.messages))
    for column, term in reversed(found):
        at = int(column) - 1
        statement = f"{statement[:at]}({term}){statement[at + len(term) :]}"
    assert statement == mended
    assert compile_jack(main_with(mended, end)) == (0, "")
    assert Path("Main.vm").read_text() == code


@pytest.mark.parametrize(
    "statements",
    [
        "let c = 65; let c = c + 1; let b = i; let b = 1; let b = i < 1;",
        'let a = c; let a = "a"; let a[i] = true; let i = a; let i = a[c] + a[b] + a[true];',
        "let i = Keyboard.readChar() + i; let i = Math.max(c, b); let c = c + (i + 1);",
        'if (0 = b) { } if (true & b) { } if (a = null) { } if (this = a) { } if (a = "a") { }',
        'let a = "a" + -(1);',
        r'let a = "\"a\""; let a = "\\"; // "\"',
        "/* \xa0 */ // \u3000",
    ],
)
def test_what_the_official_compiler_takes_draws_no_warning(compile_jack, statements):
    assert compile_jack(main_with(statements)) == (0, "")


@pytest.mark.parametrize(
    ("statements", "refused_at"),
    [
        ("return 1; if (b) { return 2; }", 11),
        ("while (true) { return 1; } if (b) { }", 28),
        ("if (b) { return 1; if (b) { } } else { return 2; }", 20),
        ("return 1; while (b) { if (b) { } }", 23),
        ("return 1; if (b) { } else { }", None),
        ("return 1; while (b) { }", None),
        ("return 1; if (b) { } while (b) { return 2; }", None),
    ],
)
def test_an_if_with_no_else_needs_a_return_after_it(compile_jack, statements, refused_at):
    outcome = compile_jack(main_with(statements, end=""))

    places = re.findall(rf":2:(\d+): {REFUSES} an 'if'", outcome.stderr)
    assert (outcome.status, places) == (0, [str(refused_at)] if refused_at else [])
    assert "official" not in compile_jack(main_with(statements)).stderr


@pytest.mark.parametrize(
    "statement",
    [
        r'let a = "/\ /\";',
        r'let a = Math.max("/\ /\", "|");',
        r'let a = "/\ /\"; // a "roof"',
    ],
)
def test_a_string_may_end_in_a_backslash(compile_jack, statement):
    outcome = compile_jack(main_with(statement))
    code = Path("Main.vm").read_text()

    [only] = outcome.messages
    assert only.startswith(f"2:{statement.index('/')}: {REFUSES} or misreads a string")
    assert r'hint: write "/\\ /\\"' in outcome.stderr
    assert compile_jack(main_with(statement.replace("\\", "\\\\"))) == (0, "")
    assert Path("Main.vm").read_text() == code


def test_each_space_beyond_ascii_is_told_of_once(compile_jack):
    outcome = compile_jack(main_with("/* \xa0 */\n\xa0\xa0let i =\u200b1;"))

    assert outcome.messages == [
        f"3:1: {REFUSES} or misreads the space U+00A0",
        f"3:10: {REFUSES} or misreads the space U+200B",
    ]
    assert "the file has 1 more" in outcome.stderr


@pytest.mark.parametrize(
    ("encoding", "what"), [("utf-8", "a byte-order mark"), ("utf-16-le", "UTF-16"), ("utf-16-be", "UTF-16")]
)
def test_a_byte_order_mark_draws_a_warning(compile_jack, encoding, what):
    Path("Main.jack").write_bytes(f"\ufeff{main_with('')}".encode(encoding))

    outcome = compile_jack({})

    assert (outcome.status, outcome.messages) == (0, [f"1:1: {REFUSES} {what}"])


def test_an_extension_in_capitals_draws_a_warning(compile_jack):
    outcome = compile_jack({"Main.JACK": main_with("")})

    assert outcome.status == 0
    assert "hint: name it Main.jack" in outcome.stderr


@pytest.mark.parametrize("entry", ["var int i; var char c; let i = c;", main_with(r'let i = "\";')])
def test_what_is_typed_at_a_prompt_draws_none(compile_jack, entry):
    assert compile_jack({"Shell.jack": entry}, "--fragment", "Shell.jack", "-o", ".") == (0, "")


@pytest.mark.parametrize("programs", ["benchmarks/programs", "projects/09", "projects/11"])
def test_our_own_programs_draw_none(compile_jack, programs):
    folders = {path.parent for path in (ROOT / programs).rglob("*.jack")}
    assert folders
    for folder in folders:
        assert compile_jack({}, folder, "-o", folder.name) == (0, "")
