"""A loop that only counts keeps the plain translation's time; one that works something out gets faster."""

import pytest

from vm_translator.translating import BARE_SYS, MODES, RESULT, compiled, run_rom, translated

INPUT = 9000
DELAYS = {
    "up": "while (i < 3000) { let i = i + 1; }",
    "down, in an argument": "while (n > 0) { let n = n - 1; }",
    "until equal": "while (~(n = 0)) { let n = n - 1; }",
    "in threes": "while (i < n) { let i = i + 3; }",
    "nested": "while (n > 0) { let j = 5; while (j > 0) { let j = j - 1; } let n = n - 1; }",
    "reset after": "while (i < 50) { while (j < 50) { let j = j + 1; } let j = 0; let i = i + 1; }",
    "a triangle": "while (i < 70) { let j = i; while (j > -1) { let j = j - 1; } let i = i + 1; }",
    "a static": "while (s < n) { let s = s + 1; }",
    "a static, in twos": "while (s < n) { let s = s + 2; }",
    "nested statics": "while (s < 900) { let t = 2; while (t > 0) { let t = t - 1; } let s = s + 1; }",
    "a field": "let f = n; while (f > 0) { let f = f - 1; }",
    "nested fields": "while (f < 900) { let g = 0; while (g < 4) { let g = g + 2; } let f = f + 1; }",
    "to a field": "let f = n; while (i < f) { let i = i + 1; }",
    "an element": "let a[0] = n; while (a[0] > 0) { let a[0] = a[0] - 1; }",
    "its counter is used": "while (i < n) { let i = i + 1; } let result = i;",
    "to a product": "while (i < (n * 2)) { let i = i + 1; }",
    "to a quotient": "while (s < (n / 3)) { let s = s + 1; }",
    "until a flag": "while (~j) { let i = i + 1; if (i > n) { let j = true; } }",
    "until it returns": "while (true) { let i = i + 1; if (i > n) { return 0; } }",
    "an unread tally": "while (i < n) { let s = s + 1; let i = i + 1; }",
    "unused work": "while (i < n) { let j = i * i; let i = i + 1; }",
    "calls a delay": "while (i < n) { do Main.spin(2); let i = i + 1; }",
    "a constant argument": "do Main.spin(2000); do Main.spin(1);",
    "keeps a key": "while (i < n) { let g = Keyboard.keyPressed(); let i = i + 1; }",
    "polls a key": "while ((i < n) & (result = 0)) { let result = Keyboard.keyPressed(); let i = i + 1; }",
}
WORK = {
    "a product": "while (n > 0) { let result = result + 3; let n = n - 1; }",
    "a sum in a static": "while (n > 0) { let s = s + 1; let n = n - 1; } let result = s;",
    "a sum in a field": "while (n > 0) { let f = f + n; let n = n - 1; } let result = f;",
    "nested": """while (n > 0) {
        let j = 3; while (j > 0) { let result = result + 1; let j = j - 1; } let n = n - 1; }""",
    "a remainder": "while (n > 1) { let n = n - 2; } let result = n;",
    "a field's remainder": "let f = n; while (f > 1) { let f = f - 2; } let result = f;",
    "a search": "let a[n] = 5; while (a[i] = 0) { let i = i + 1; } let result = i;",
    "a search that returns": "while (i < n) { if (a[i] = 5) { return 1; } let i = i + 1; }",
    "a search that flags": "while (i < n) { if (a[i] = 5) { let result = 1; } let i = i + 1; }",
    "a list": """while (i < n) { let a[i] = i + 1; let i = i + 1; }
        while (~(j = n)) { let j = a[j]; } let result = j;""",
    "a check": "while (i < n) { if (a[i] < 0) { do Sys.error(9); } let i = i + 1; }",
    "a root": "while ((i * i) < 30000) { let i = i + 1; } let result = i;",
}


def runs(folder, statements):
    main = f"""class Main {{
        static int s, t; field int f, g;
        constructor Main new() {{ let f = 0; return this; }}
        function void main() {{
            var Main main;
            let main = Main.new(); do Memory.poke({RESULT}, main.run(Memory.peek({INPUT}), 10000));
            return;
        }}
        function void spin(int n) {{ while (n > 0) {{ let n = n - 1; }} return; }}
        method int run(int n, Array a) {{ var int i, j, result; {statements} return result; }}
    }}"""
    compiled(folder, {"Main": main, "Sys": BARE_SYS})
    plain, *optimised = (run_rom(translated(folder, mode).rom, {INPUT: 2001}) for mode in MODES)
    assert all(run.visible == plain.visible for run in optimised)
    return [run.cycles / plain.cycles for run in optimised]


@pytest.mark.parametrize("name", DELAYS)
def test_a_delay_keeps_about_its_time(tmp_path, name):
    assert runs(tmp_path, DELAYS[name]) == pytest.approx([1, 1], abs=0.15)


@pytest.mark.parametrize("name", WORK)
def test_a_loop_that_works_something_out_is_no_delay(tmp_path, name):
    assert max(runs(tmp_path, WORK[name])) < 0.4
