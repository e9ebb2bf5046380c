import pytest


@pytest.mark.parametrize(
    ("statement", "message", "hint"),
    [
        ("let x = 1\n\n// note", "2:10: error: expected ';' after '1'", "semicolon"),
        ("do m(x, b, a, t;", "2:16: error: expected ')', found ';'", "not closed"),
        ("let x = (1));", "2:12: error: expected ';', found ')'", "has no '('"),
        ("x = 1;", "2:1: error: expected a statement, found 'x'", "'let'"),
        ("Sys.halt();", "2:1: error: expected a statement, found 'Sys'", "'do'"),
        ("whle (b) { let x = 1; }", "2:1: error: expected a statement, found 'whle'", "did you mean 'while'"),
        ("int y; let y = 1;", "2:1: error: expected a statement, found 'int'", "'var'"),
        ("var int y = 1; let y = 2;", "2:11: error: expected ';', found '='", "use let"),
        ("let x = 1; var int y; let y = 2;", "2:12: error: 'var' comes after a statement", "at the top"),
        ("static int y; let y = 2;", "2:1: error: 'static' is inside a subroutine", "use 'var'"),
        ("var int method;", "2:9: error: expected a variable's name, found 'method'", "keyword"),
        ("for (i = 0; i < 3; i++) { let x = i; }", "2:1: error: expected a statement, found 'for'", "while"),
        ("if (x == 1) {} else {}", "2:7: error: Jack has no '==' operator", "single ="),
        ("if (x <= 1) {}", "2:7: error: Jack has no '<=' operator", "~(a > b)"),
        ("if (x != 1) {}", "2:7: error: Jack has no '!=' operator", "~(a = b)"),
        ("let x += 1;", "2:7: error: Jack has no '+=' operator", "let x = x + y"),
        ("if (b) {} else if (b) {} else {}", "2:16: error: Jack has no 'else if'", "else { if"),
        ("if (b) let x = 1;", "2:8: error: expected '{', found 'let'", "braces"),
        ("if (b) let x = 1; }", "2:8: error: expected '{', found 'let'", "braces"),
        ("if (b) { let x = 1; else { }", "2:8: error: this '{' is never closed", "missing"),
        ("let x = '{';", "2:9: error: Jack has no single quotes", "123"),
        ("let a = {1, 2};", "2:9: error: expected an expression, found '{'", "Array.new"),
        ("let this.f = 1;", "2:5: error: expected a variable's name, found 'this'", "leave out"),
        ("let x = t.length;", "2:17: error: expected '(', found ';'", "parentheses"),
        ("let x = a[1][2];", "2:13: error: expected ';', found '['", "variable first"),
        ("let x = 0x10;", "2:10: error: expected ';', found 'x10'", "decimal"),
        ("let x = -32768;", "2:10: error: 32768 is too big", "~32767"),
        ('do Output.printString("a);', "2:23: error: this string is not closed", "same line"),
        ('let t = "\U0001f600";', "2:10: error: character 128512 is not in the Hack character set", "ASCII"),
        ("let x = 1\uff1b", "2:10: error: '\uff1b' has no meaning in Jack", "full-width"),
        ("let x = 1;;", "2:11: error: expected a statement, found ';'", "remove"),
        ("/* note", "2:1: error: this comment is never closed", "*/"),
    ],
)
def test_one_slip_gives_one_message(compile_body, statement, message, hint):
    outcome = compile_body(statement)

    assert (outcome.status, outcome.messages) == (1, [message])
    assert hint in outcome.stderr.partition("hint:")[2]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "1:1: error: this file has no class"),
        ("Class Main { }", "1:1: error: expected 'class', found 'Class'"),
        ("class Main {", "1:12: error: this '{' is never closed"),
        ("class Main { } class B { }", "1:16: error: a file holds only one class"),
        ("class Main { };", "1:15: error: expected nothing after the class's last '}', found ';'"),
        ("class Main { var int x; }", "1:14: error: 'var' is outside any subroutine"),
        ("class Main { void f() { return; } }", "1:14: error: expected a declaration, found 'void'"),
        ("class Main { static void f() { return; } }", "1:21: error: expected a type, found 'void'"),
        ("class Main { function void f() { return } }", "1:41: error: expected ';', found '}'"),
        (
            "class Main { function f() { return; } method void g() { do Main.f(); return; } }",
            "1:24: error: expected the subroutine's name, found '('",
        ),
        (
            "class Main { method int f() { return x; } field int x; }",
            "1:43: error: 'field' comes after a subroutine",
        ),
        ("class Main { function void f() { } return; } }", "1:36: error: 'return' is outside any subroutine"),
        (
            "class Main { } function void f() { return; } }",
            "1:14: error: this '}' ends the class, but more follows",
        ),
    ],
)
def test_one_slip_in_a_class_gives_one_message(compile_jack, source, message):
    assert compile_jack(source).messages == [message]


@pytest.mark.parametrize("rest", ["", "  function void g() { return; }\n"], ids=["last", "not last"])
def test_indentation_shows_which_brace_is_not_closed(compile_jack, rest):
    outcome = compile_jack(f"""class Main {{
  function void f(boolean b) {{
    while (b) {{
      if (b) {{
        let b = false;
    }}
    return;
  }}
{rest}}}""")

    assert outcome.messages == ["4:14: error: this '{' is never closed"]
    assert "before line 6" in outcome.stderr


def test_independent_errors_come_in_one_run_in_order(compile_jack):
    outcome = compile_jack("""class Main {
        field int count
        method int a() { let count = ; return cuont; }
        method int b() { if (count == 1) { let count = 40000; } return 1; }
        method int c() { do b(1); }
    }""")

    assert [message.partition(":")[0] for message in outcome.messages] == list("2334455")
    assert "did you mean 'count'?" in outcome.stderr
