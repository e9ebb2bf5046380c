"""An entry that does not return leaves the machine usable."""

import pytest

SET_UP = """var int x; var Array none; var String kept, unset;
let kept = "kept";
function int deep(int n) { var int a, b, c, d, e; return deep(n + 1); }
function void leak() { while (true) { do Array.new(9); } return; }"""


@pytest.mark.parametrize(
    ("entry", "message", "x"),
    [
        ("1 / 0", "Sys.error(3): division by zero\n", 7),
        ("do Sys.error(3);", "stopped with Sys.error(3)\n", 7),
        ("kept.charAt(9)", "in String.charAt", 7),
        ("Memory.peek(30000)", "there is no RAM at address 30000", 7),
        ("let none[0] = 20;", "a null array or object is used", 7),
        ("while (x < 300) { let none[x + 16] = 0; }", "RAM[23] is below the heap", 7),
        ("let none[2047] = 0;", "a null or wild array", 7),
        ("unset.length()", "a null array or object is used", 7),
        ("while (true) { }", "this loop can never end", 7),
        ("Keyboard.readChar()", "this waits for a key", 7),
        ("do Memory.poke(256, 0);", "jumped out of its code", 7),
        ("deep(0)", "stack overflow", 0),
        ("leak()", "the heap is full", 0),
    ],
)
def test_the_machine_goes_on_after_a_fault(user, entry, message, x):
    user.types(SET_UP)
    assert message in user.fails(f"let x = 7; {entry}")
    assert user.types('x\nkept\n"a new string"\n6 * 7') == [str(x), '"kept"', '"a new string"', "42"]


@pytest.mark.parametrize("field", [1, 4, 20])
@pytest.mark.parametrize("statement", ["let f%s = 9;", "do Math.abs(f%s);"])
def test_no_field_of_a_null_object_is_used(user, statement, field):
    fields = ", ".join(f"f{number}" for number in range(21))
    user.types(f"class C {{ field int {fields}; method void use() {{ {statement % field} return; }} }}")
    assert "a null array or object is used" in user.fails("var C c; do c.use();")
    user.types("let c = Array.new(21); do c.use();")


def test_only_class_memory_stores_below_the_heap(user):
    store = "function void %s.store(Array a) { let a[0] = a[0] + 1; return; }"
    user.types(f"{store % 'Memory'}\n{store % 'Math'}\ndo Memory.poke(2000, 5); do Memory.store(2000);")
    assert "RAM[2000] is below the heap" in user.fails("do Math.store(2000);")
    assert user.types("Memory.peek(2000)") == ["6"]


def test_our_sys_error_spares_the_screen_and_the_users_runs(user):
    user.fails("1 / 0")
    assert user.types(":screen") == ["the screen is blank"]
    user.types("function void Sys.error(int code) { do Memory.poke(8000, code); do Sys.halt(); return; }")
    assert "Sys.error(4): the square root of a negative number" in user.fails("Math.sqrt(-1)")
    assert user.types("Memory.peek(8000)") == ["4"]


def test_a_halt_is_no_failure(user):
    assert user.types("do Sys.halt(); 1") == []
    assert "the program has ended with Sys.halt" in user.messages


def test_a_fault_lists_the_calls_in_progress(user):
    user.types("function int down(int n) { if (n = 0) { return 1 / n; } return down(n - 1); }")
    assert "    in Math.divide\n    in down, 4 calls deep\n" in user.fails("down(3)")


def test_the_heap_is_whole_wherever_an_entry_is_stopped(user):
    user.types("var Array a, b; var int size;")
    churn = """while (true) {
        let size = size + 1; let a = Array.new(20); let b = Array.new(30); do a.dispose(); do b.dispose();
    }"""
    start, largest = user.session.state, "do Array.new(14100);"
    for bound in range(5000, 7400, 37):
        user.session.go_to(start)
        user.session.bound = bound
        assert f"still running after {bound:,} cycles" in user.fails(churn)
        assert not [call for call in user.session.machine.calls() if call.word.file == "Memory"]
        user.session.bound = 10**6
        user.types(largest)


def test_a_stage_that_has_died_is_started_again(user):
    compiler = user.session.stages._compiler.process
    compiler.kill()
    compiler.wait()
    assert user.types("1 + 1") == ["2"]
