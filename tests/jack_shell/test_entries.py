"""What each kind of entry does."""

import pytest

from n2t_cpu_emulator.shell.entries import entries

COUNTER = """class Counter {
    static int made;
    field int count;
    constructor Counter new() { let made = made + 1; let count = 0; return this; }
    method int next() { let count = count + 1; return count; }
    function int made() { return made; }
}"""


@pytest.mark.parametrize(
    ("entry", "value"),
    [
        ("Math.sqrt(144) + 1", "13"),
        ("32767 + 1", "-32768"),
        ("Math.abs(-3);", "3"),
        ("true", "true"),
        ("1 + 1 = 3", "false"),
        ("~(1 < 2) | (2 > 1)", "true"),
        ("(1 < 2) & 6", "6"),
        ("(1 < 2) + 1", "0"),
        ("~5", "-6"),
        ("var boolean b; let b = 5; b", "5"),
        ('"a {string"', '"a {string"'),
        ('""', '""'),
        ("null", "null"),
        ('var String s; let s = "hi"; s.charAt(1)', "105 'i'"),
        ("var String s; let s = String.new(3); do s.appendChar(27); s.appendChar(128)", '"\\u001b\\n"'),
        ("var String s; let s = 7; s", "String@7"),
        ("var Array a; let a = 5000; a", "Array@5000"),
        ("var Array a; let a = Array.new(2); let a[1] = true; a[1]", "-1"),
        ("Memory.poke(8000, 4); Memory.peek(8000)", "4"),
        ("var int été; function int où() { return été + 2; } où()", "2"),
    ],
)
def test_a_value_is_shown_by_its_type(user, entry, value):
    assert user.types(entry) == [value]
    assert not user.messages


def test_statements_and_void_calls_print_nothing(user):
    assert user.types("do Math.abs(1);\nOutput.println()\nvar int x;\nlet x = 1;\n// a comment") == []


def test_variables_heap_statics_and_screen_persist(user):
    user.types(f"{COUNTER}\nvar Counter a, b;\nlet a = Counter.new();\nlet b = Counter.new();")
    user.types("do Screen.drawPixel(1, 0);\ndo a.next();")
    assert user.types("a.next()\nb.next()\nCounter.made()\nMemory.peek(16384)") == ["2", "1", "2", "2"]
    assert user.types("a")[0].endswith(" {count=2}")


def test_a_variable_declared_again_starts_at_zero_for_all_who_use_it(user):
    user.types("var int x, y;\nlet x = 5; let y = 6;\nfunction int sum() { return x + y; }\nvar boolean x;")
    assert user.types("x\nsum()") == ["false", "6"]


def test_a_new_definition_takes_effect_in_a_hot_caller(user):
    user.types("function int step() { return 1; }")
    user.types(
        "function int walk() { var int i, sum; while (i < 9000) { let sum = sum + step(); let i = i + 1; }"
        " return sum; }"
    )
    for step in (1, 2, 3):
        assert user.types(f"function int step() {{ return {step}; }}\nwalk()") == [str(9000 * step)]


def test_one_function_of_the_os_can_be_replaced_even_for_the_os(user):
    user.types("function int Math.multiply(int x, int y) { return x + y; }")
    user.types("var int asked;\nfunction int Memory.alloc(int size) { let size = 9000; return size; }")
    assert user.types("6 * 7\nArray.new(1)\nMath.abs(-1)") == ["13", "Array@9000", "1"]


def test_functions_may_call_what_comes_later(user):
    user.types("function boolean even(int n) { if (n = 0) { return true; } return odd(n - 1); }")
    assert "warning: 'odd' is not defined yet" in user.messages
    assert "error: odd is not defined" in user.fails("even(1)")
    user.types("function boolean odd(int n) { if (n = 0) { return false; } return even(n - 1); }")
    user.types("class A { function boolean f() { return B.g(); } }")
    user.types("class B { function boolean g() { return Shell.odd(7); } }")
    assert user.types("even(7)\nA.f()") == ["false", "true"]


def test_a_caller_never_passes_the_wrong_number_of_arguments(user):
    user.types("function int f(int a) { return a; }\nfunction int g() { return f(4); }")
    user.types("function int f(int a, int b) { return a + b; }")
    assert "warning: g was compiled when f took other arguments" in user.messages
    assert "hint: define g again" in user.fails("g()")
    assert user.types("function int f(int a) { return -a; }\ng()") == ["-4"]


def test_a_replaced_class_keeps_statics_by_name_and_loses_the_rest(user):
    user.types(
        f"{COUNTER}\nvar Counter c;\nlet c = Counter.new();\nfunction int next() {{ return c.next(); }}"
    )
    user.types(
        "class Counter { static int fresh, made; field int n;"
        " function int both() { return (made * 10) + fresh; } }"
    )
    assert "Counter.next is gone, but next still calls it" in user.messages
    assert "the fields of Counter have changed" in user.messages
    assert user.types("Counter.both()") == ["10"]
    assert "Counter.next is not defined" in user.fails("next()")


def test_a_method_joins_its_class(user):
    user.types(f"{COUNTER}\nvar Counter c;\nlet c = Counter.new();")
    user.types("method int Counter.skip() { do next(); return next() + (made * 100) + count; }")
    assert user.types("c.skip()") == ["104"]


def test_a_replaced_os_class_is_set_up(user):
    user.types("var int x;\nlet x = 3;")
    user.types(
        "class Keyboard { static char k; function void init() { let k = 65; return; }"
        " function char keyPressed() { return k; } }"
    )
    assert user.types("Keyboard.keyPressed()\nx") == ["65 'A'", "3"]
    user.types(
        "class Memory { static int top; function void init() { let top = 4000; return; }"
        " function int alloc(int n) { let top = top + n; return top - n; } }"
    )
    assert "the machine has restarted" in user.messages
    assert user.types('"new heap"\nx') == ['"new heap"', "0"]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("let x = 9; let y = 1;", "entry:1:16: error: 'y' is not declared"),
        ("var int z; let z = ;", "expected an expression"),
        ("function int f() {\n return y;\n}", "entry:2:9: error: 'y' is not declared"),
        ("function int f() { return 2; } nothing()", "there is no function 'nothing'"),
        ("class Math { function int abs(int x) { } }", "without a return"),
        ("class A { } class A { }", "class A is declared twice"),
        ("let x = 9; do Mat.abs(1);", "did you mean 'Math'?"),
        ("Math.sqrt(1, 2)", "takes 1 argument, but is given 2"),
        ("sqrt(4)", "did you mean 'Math.sqrt'?"),
        ("let quotient = 1;", "declare it first, as in: var int quotient;"),
        ("this", "only methods and constructors have an object\n"),
        ("do Nowhere.f();", "error: 'Nowhere' is neither a variable nor a known class"),
        ("x = 9;", "an assignment begins with 'let'"),
        ("int z;", "declared with 'var'"),
        ("let x = 9", "expected ';', but the entry ends"),
        ("1; 2", "expected a statement"),
        ("return 1;", "only a subroutine can return a value"),
        ("method int m() { return 1; }", "a method needs a class"),
        ("function int Mat.m() { return 1; }", "there is no class Mat"),
        ("field int z;", "'field' cannot stand here"),
        ("/* open", "this comment is never closed"),
        ("var int " + ", ".join(f"v{n}" for n in range(240)) + ";", "RAM holds only 240 static variables"),
        (f'var int z; "{"long" * 700}"', "words of ROM"),
    ],
    ids=lambda text: text[:30],
)
def test_a_refused_entry_changes_nothing(user, entry, message):
    user.types("var int x;\nlet x = 1;\nfunction int f() { return 1; }")
    before = user.session.state
    assert message in user.fails(entry)
    assert user.session.state == before
    assert user.types("x + f()") == ["2"]


@pytest.mark.parametrize(
    ("text", "first_lines"),
    [
        ("1\n\n// c\n2", [1, 4]),
        ("class A\n{\n\n}\n1", [1, 5]),
        ("function void f(int a,\nint b)\n{ return; }\n1", [1, 4]),
        ("if (a) {\n}\n\nelse {\n}\nif (b) { }\n1", [1, 6, 7]),
        ("let x = 1 +\n2;\n3", [1, 3]),
        ("Math.max(1,\n2)\n3", [1, 3]),
        ('"{"\n"/*"\n1 // {', [1, 2, 3]),
        ("/* {\n:vm */ 1\n2", [1, 3]),
        ("1 +\n2", [1, 2]),
        ("Math.abs(1\nlet x = 1;\nMath.abs(1\n\n2", [1, 2, 3, 5]),
        ("while (true) {\n:vm\n1", [1, 2, 3]),
    ],
)
def test_an_entry_goes_on_while_something_is_open(text, first_lines):
    assert [entry.line for entry in entries(text.split("\n"))] == first_lines


def test_adding_to_a_class_disturbs_none_of_its_variables(user, tmp_path):
    code = "function Raw.next 0\npush static 1\npush constant 1\nadd\npop static 1\npush static 1\nreturn"
    (tmp_path / "Raw.vm").write_text(code)
    assert user.types(":load Raw.vm\nRaw.next()\nfunction int Raw.f() { return 0; }\nRaw.next()") == [
        "1",
        "2",
    ]
    user.types("class Twice { static int a, a, b; function void set() { let b = 7; return; } }")
    assert user.types("do Twice.set();\nfunction int Twice.b() { return b; }\nTwice.b()") == ["7"]
