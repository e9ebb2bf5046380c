from pathlib import Path

import pytest

BALL = """class Ball {
    constructor Ball new(int size) { return this; }
    method void move(int dx, int dy) { return; }
    function int count() { return 0; }
}"""
WRONG_CALLS = [
    ("do ball.mvoe(1, 2);", "class Ball has no subroutine 'mvoe'", "did you mean 'move'?"),
    ("do ball.move(1);", "Ball.move takes 2 arguments, but is given 1", "move(dx, dy)"),
    ("do Ball.move(1, 2);", "Ball.move is a method, but is called as a function", "variable of type Ball"),
    ("do ball.count();", "Ball.count is a function, but is called as a method", "Ball.count(...)"),
    ("do ball.new(1);", "Ball.new is a constructor, but is called as a method", "Ball.new(...)"),
]


def main_with(statements):
    return f"class Main {{ function void run(Ball ball) {{ {statements} return; }} }}"


def claims(outcome):
    return [message.split(": ", 1)[1] for message in outcome.messages]


@pytest.mark.parametrize(
    ("members", "claim"),
    [
        ("function int f() { return y; }", "'y' is not declared"),
        ("field int y; function int f() { return y + y; }", "a function cannot use the field 'y'"),
        ("function Main f() { return this; }", "a function has no 'this'"),
        (
            "function void f() { do g(); return; } method void g() { return; }",
            "a function cannot call the method 'g' without an object",
        ),
        ("function void f() { do f(); return; }", "Main.f is a function, but is called as a method"),
        (
            "method void f() { do f(); return; } method void f(int a) { return; }",
            "subroutine 'f' is declared twice",
        ),
        ("function void f() { }", "function 'f' can reach its end without a return"),
        ("method int f() { if (true) { return 1; } }", "method 'f' can reach its end without a return"),
        (
            "method int f() { if (true) { } else { return 1; } }",
            "method 'f' can reach its end without a return",
        ),
        ("function void f() { return 1; }", "function 'f' is void, but returns a value"),
        ("function int f() { return; }", "function 'f' must return a value"),
        ("constructor Main new() { return null; }", "a constructor must return 'this'"),
        ("constructor void new() { return this; }", "a constructor's type must be its class"),
    ],
)
def test_what_the_official_compiler_refuses_is_an_error(compile_jack, members, claim):
    outcome = compile_jack(f"class Main {{ {members} }}")

    assert (outcome.status, claims(outcome)) == (1, [f"error: {claim}"])
    assert not Path("Main.vm").exists()


def test_a_class_must_be_in_a_file_of_its_name(compile_jack):
    assert claims(compile_jack("class main { }")) == ["error: class main is in a file of another name"]


@pytest.mark.parametrize(
    ("members", "claim"),
    [
        ("function void f() { var int y; return; }", "variable 'y' is never used"),
        ("field int y; method int f(int y) { return y; }", "field 'y' is never used"),
        ("function int f() { var int y, y; return y; }", "'y' is declared twice"),
        ("function int f() { return 1; return 2; return 3; }", "this code can never run"),
        (
            "function int f() { if (true) { return 1; } else { return 2; } return 3; }",
            "this code can never run",
        ),
        ("function int f(int y) { while (y > 0) { return 1; } }", "function 'f' can reach its end"),
        ("function int f(int y) { return y + y * y; }", "'+' is applied before '*'"),
        ("function int f(int y) { return y < y + 1; }", "'<' is applied before '+'"),
        ("function int f(int y) { return y > 0 & y < 9; }", "'&' is applied before '<'"),
        ("function int f(int y) { while (y) { } return y; }", "this condition is a number"),
        ("function int f(int y) { while (1) { } return y; }", "this condition is a number"),
        ("function int f(int y) { while (y & 4) { } return y; }", "this condition is a number"),
        (
            "field int y; method int f(int y) { let y = y; return 0; } method int g() { return y; }",
            "'y' is assigned to itself",
        ),
        ("function int f() { return 1.5; }", "1.5 is read as 1"),
        ('function String f() { return "a\\n"; }', "character 10 is not in the Hack character set"),
        ("function int f() { return Math.sqr(4); }", "class Math has no subroutine 'sqr'"),
        ("function int f() { return Math.max(4); }", "Math.max takes 2 arguments, but is given 1"),
        ("function int f() { return String.length(); }", "String.length is a method"),
        (
            "function int f() { return Maths.abs(1) + Maths.abs(2); }",
            "'Maths' is neither a variable nor a known class",
        ),
        ("function int f(string y) { return y.length(); }", "'y' is of the unknown class string"),
        ("function int f(int y) { return y.length(); }", "'y' is of type int, which has no methods"),
        ("field String y; function int f() { return y.length(); }", "a function cannot use the field 'y'"),
    ],
)
def test_a_slip_that_the_official_compiler_accepts_compiles_with_a_warning(compile_jack, members, claim):
    outcome = compile_jack(f"class Main {{ {members} }}")

    [only] = claims(outcome)
    assert only.startswith(f"warning: {claim}")
    assert outcome.status == 0
    assert Path("Main.vm").exists()


@pytest.mark.parametrize(
    "members",
    [
        "function int f(int unusedParameter) { return 0; }",
        "function int f(int y) { return y * y + (y * 2) - 1; }",
        "function int f(int y) { return y & 1 = 0; }",
        "function int f(int y) { return y + 1 < 5 & (y > 0); }",
        "function int f() { while (true) { return 1; } }",
        "function int f(boolean b) { while (b & ~b) { return 1; } while (-1) { } return 0; }",
        "function int f() { if (true) { return 1; } else { return 2; } }",
        "function int f() { var String s; return s.length(); }",
    ],
)
def test_good_code_draws_no_message(compile_jack, members):
    assert compile_jack(f"class Main {{ {members} }}") == (0, "")


def test_an_os_may_call_a_main_that_is_not_there(compile_jack):
    source = "class Sys { function void init() { do Main.main(); return; } }"

    assert compile_jack({"Sys.jack": source}) == (0, "")


@pytest.mark.parametrize(("statement", "claim", "hint"), WRONG_CALLS)
@pytest.mark.parametrize(("given", "severity", "status"), [(".", "error", 1), ("Main.jack", "warning", 0)])
def test_calls_are_checked_across_classes(compile_jack, statement, claim, hint, given, severity, status):
    outcome = compile_jack({"Ball.jack": BALL, "Main.jack": main_with(statement)}, given)

    assert (outcome.status, claims(outcome)) == (status, [f"{severity}: {claim}"])
    assert hint in outcome.stderr


@pytest.mark.parametrize(
    "own",
    [
        {"Math.jack": "class Math { function int abs(int a, int b) { return 0; } }"},
        {"Math.vm": "function Math.abs 0\npush constant 0\nreturn\n"},
    ],
    ids=["source", "VM code"],
)
def test_the_folders_own_class_wins_over_the_os(compile_jack, own):
    outcome = compile_jack(
        {**own, "Main.jack": main_with("do Math.abs(1, 2); do Math.sqrt(4);")}, "Main.jack"
    )

    assert claims(outcome) == ["warning: class Math has no subroutine 'sqrt'"]


def test_a_whole_os_class_in_vm_code_is_taken_to_follow_the_book(compile_jack):
    array = "function Array.new 0\nfunction Array.dispose 0\nfunction Array.extra 0\n"
    outcome = compile_jack({"Array.vm": array, "Main.jack": main_with("do Array.new(); do Array.extra(1);")})

    assert claims(outcome) == ["warning: Array.new takes 1 argument, but is given 0"]


@pytest.mark.parametrize("damage", [("int dx,", "dx,"), ("method", "/* method")], ids=["heading", "comment"])
def test_a_broken_class_draws_no_errors_on_its_callers(compile_jack, damage):
    outcome = compile_jack(
        {"Ball.jack": BALL.replace(*damage), "Main.jack": main_with("do ball.move(1, 2);")}
    )

    assert len(outcome.messages) == 1
    assert not list(Path().glob("*.vm"))
