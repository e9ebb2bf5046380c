"""Optimised programs mean what they meant."""

from pathlib import Path

import pytest

from n2t_cpu_emulator.hack.emulator import CPUEmulator
from n2t_shared.diagnostics import InputError
from n2t_shared.hack import KBD, NOMINAL_CLOCK, SCREEN, signed
from n2t_shared.vm.linker import supplied_class
from support.emulators import emulator
from support.tools import write_files
from vm_translator.random_jack import literal
from vm_translator.translating import (
    BARE_SYS,
    MODES,
    RESULT,
    assert_all_modes_agree,
    compiled,
    jack_program,
    run_rom,
    translated,
)

EDGES = (-32768, -32767, -16385, -257, -16, -3, -1, 0, 1, 2, 15, 16, 17, 255, 1000, 16384, 32766, 32767)
INPUTS = dict(enumerate(EDGES, 9000))


def results_for_every_edge(tmp_path, expressions):
    """Work expressions of x out in a loop, where nothing is known of x, and in every mode."""
    stores = "".join(f"let out[0] = {expression}; let out = out + 1;" for expression in expressions)
    body = f"""var int i, x; var Array out;
        let out = {SCREEN};
        while (i < {len(EDGES)}) {{ let x = Memory.peek(9000 + i); {stores} let i = i + 1; }}"""
    ram = assert_all_modes_agree(jack_program(tmp_path, body), INPUTS).ram
    return ram[SCREEN : SCREEN + len(EDGES) * len(expressions)]


def test_multiplying_by_a_constant_wraps(tmp_path):
    factors = (*EDGES, 3, 7, 10, 31, 77, 21845, -21846)

    results = results_for_every_edge(tmp_path, [f"x * {literal(factor)}" for factor in factors])

    assert results == [signed(x * factor) for x in EDGES for factor in factors]


@pytest.mark.parametrize("divisors", [(2, 3, 10, 16, 16384, 32767), (1, -1, -2, -7, 256, -32768)])
def test_dividing_by_a_constant_rounds_toward_zero(tmp_path, divisors):
    forms = ("x / {0}", "x - ((x / {0}) * {0})")

    results = results_for_every_edge(tmp_path, [form.format(literal(y)) for y in divisors for form in forms])

    assert results == [signed(n) for x in EDGES for y in divisors for n in (int(x / y), x - int(x / y) * y)]


def test_comparisons_are_signed_whatever_is_known_of_their_operands(tmp_path):
    others = {literal(y): lambda x, y=y: y for y in (-32768, -2, -1, 0, 1, 2, 32767)}
    others |= {"(x + 30000)": lambda x: signed(x + 30000), "(~x)": lambda x: ~x}
    others |= {"((~x) & 32767)": lambda x: ~x & 32767, "((~x) | (~32767))": lambda x: ~x | -32768}

    results = results_for_every_edge(tmp_path, [f"x {op} {other}" for other in others for op in "<>"])

    assert results == [-truth for x in EDGES for y in others.values() for truth in (x < y(x), x > y(x))]


@pytest.mark.parametrize("y", ["y", "(y & 32767)", "(y | (~32767))"])
def test_a_loops_comparison_is_signed_whichever_way_it_is_expected_to_go(tmp_path, y):
    tests = (f"x < {y}", f"~(x < {y})", f"x > {y}", f"~(x > {y})")
    loops = "".join(
        f"let n = 0; while (({test}) & (n < 3)) {{ let n = n + 1; }} let out[0] = n; let out = out + 1;"
        for test in tests
    )
    body = f"""var int i, j, n, x, y; var Array out;
        let out = {SCREEN};
        while (i < {len(EDGES)}) {{
            let j = 0;
            while (j < {len(EDGES)}) {{
                let x = Memory.peek(9000 + i); let y = Memory.peek(9000 + j); {loops} let j = j + 1;
            }}
            let i = i + 1;
        }}"""

    ram = assert_all_modes_agree(jack_program(tmp_path, body), INPUTS).ram

    assert ram[SCREEN:KBD].count(3) == 2 * len(EDGES) ** 2


@pytest.mark.parametrize("test", ["a[j] < a[i]", "a[j] > x", "x > a[j]", "~(a[j] > a[i])", "a[j] < a[j + 1]"])
def test_elements_are_compared_as_signed_words_in_a_loop_over_them(tmp_path, test):
    body = f"""var int i, j, x; var Array a, out;
        let out = {SCREEN}; let a = Memory.peek(8999);
        while (i < {len(EDGES)}) {{
            let j = 0; let x = a[i];
            while (j < {len(EDGES)}) {{ if ({test}) {{ let out[j] = 1; }} let j = j + 1; }}
            let out = out + j; let i = i + 1;
        }}"""
    shuffled = dict(enumerate(EDGES[::2] + EDGES[1::2], 9000))

    ram = assert_all_modes_agree(jack_program(tmp_path, body), shuffled | {8999: 9000}).ram

    assert 0 < ram[SCREEN:KBD].count(1) < len(EDGES) ** 2


@pytest.mark.parametrize(("call", "first"), [("do Main.f(n - 1);", EDGES[5]), ("let v0 = Main.f(n - 1);", 4)])
def test_many_variables_outlive_a_recursive_call(tmp_path, call, first):
    names = [f"v{index}" for index in range(12)]
    reads = "".join(f"let {name} = Memory.peek({9000 + index} + n);" for index, name in enumerate(names))
    main = f"""class Main {{
        function void main() {{ do Memory.poke(8000, Main.f(5)); return; }}
        function int f(int n) {{
            var int {", ".join(names)};
            if (n = 0) {{ return 0; }}
            {reads} {call}
            do Memory.poke({SCREEN} + n, {" + ".join(names)});
            return n;
        }}
    }}"""

    ram = assert_all_modes_agree(compiled(tmp_path, {"Main": main, "Sys": BARE_SYS}), INPUTS).ram

    assert ram[SCREEN + 5] == signed(first + sum(EDGES[6:17]))


def test_arguments_may_change_places_in_a_recursive_call(tmp_path):
    main = """class Main {
        function void main() { do Memory.poke(8000, Main.turn(Memory.peek(9000), 1, 20, 300)); return; }
        function int turn(int n, int a, int b, int c) {
            if (n = 0) { return a; }
            return Main.back(n - 1, b, c, a) + a;
        }
        function int back(int n, int a, int b, int c) {
            if (n = 0) { return a; }
            return Main.turn(n - 1, b + c, a, c) - Main.back(n - 1, c, b, a) - Main.turn(0, b, a, c);
        }
    }"""

    def turn(n, a, b, c):
        return back(n - 1, b, c, a) + a if n else a

    def back(n, a, b, c):
        return turn(n - 1, b + c, a, c) - back(n - 1, c, b, a) - turn(0, b, a, c) if n else a

    ram = assert_all_modes_agree(compiled(tmp_path, {"Main": main, "Sys": BARE_SYS}), {9000: 9}).ram

    assert ram[RESULT] == signed(turn(9, 1, 20, 300))


def test_if_takes_any_word_but_0_and_while_only_true(tmp_path):
    body = """var int x, y, count;
        let x = Memory.peek(9000); let y = Memory.peek(9001);
        if (x & y) { let count = count + 1; }
        if ((x > 0) & y) { let count = count + 10; }
        while ((x > 0) & y) { let count = count + 100; let x = 0; }
        while ((x < 0) | (y - 3)) { let count = count + 1000; let y = 0; }
        do Memory.poke(8000, count);"""

    assert assert_all_modes_agree(jack_program(tmp_path, body), {9000: 1, 9001: 2}).ram[RESULT] == 1010


@pytest.mark.parametrize("mode", MODES)
def test_dividing_by_zero_is_an_error_even_if_the_result_is_unused(tmp_path, mode):
    rom = translated(jack_program(tmp_path, "var int x; let x = 5 / x;"), mode).rom

    assert run_rom(rom).ram[KBD - 1] == 3


@pytest.mark.parametrize("mode", MODES)
def test_the_keyboard_is_read_on_every_pass(tmp_path, mode):
    body = """var int first; var Array keyboard;
        let keyboard = 24576; let first = keyboard[0]; do Memory.poke(8001, first);
        while (keyboard[0] = first) {}
        do Memory.poke(8000, keyboard[0]);"""
    rom = translated(jack_program(tmp_path, body), mode).rom

    assert run_rom(rom, {KBD: 75}, preset_at=50_000).ram[RESULT] == 75


@pytest.mark.parametrize("mode", MODES)
def test_a_last_call_of_itself_that_never_ends_runs_off_the_end_of_ram(tmp_path, mode):
    main = """class Main {
        function void main() { do Memory.poke(8000, Main.down(Memory.peek(9000))); return; }
        function int down(int n) { if (n = 0) { return 5; } return Main.down(n - 2); }
    }"""
    translation = translated(compiled(tmp_path, {"Main": main, "Sys": BARE_SYS}), mode)
    machine = emulator(CPUEmulator)
    machine.load(str(write_files(tmp_path, {"Down.asm": translation.text}) / "Down.asm"), None)
    machine.engine.write(9000, 401)

    assert run_rom(translation.rom, {9000: 400}).ram[RESULT] == 5
    with pytest.raises(InputError, match="24577"):
        machine.advance(2_000_000)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("copied", [False, True], ids=["supplied", "copied"])
def test_sys_wait_keeps_time(tmp_path, mode, copied):
    own = {"Sys": Path(supplied_class("Sys")).read_text()} if copied else {}
    main = "class Main { function void main() { do Sys.wait(Memory.peek(9000)); return; } }"
    rom = translated(compiled(tmp_path, {"Main": main, **own}), mode).rom

    second, no_time, error = (run_rom(rom, preset={9000: duration}) for duration in (1000, 0, -1))

    assert second.cycles - no_time.cycles == pytest.approx(NOMINAL_CLOCK, rel=0.01)
    assert any(error.ram[SCREEN:KBD]) and not any(second.ram[SCREEN:KBD])


def test_a_users_own_os_functions_are_not_taken_for_ours(tmp_path):
    math = """class Math {
        function void init() { return; }
        function int multiply(int x, int y) { return x + y; }
        function int divide(int x, int y) { return x - y; }
    }"""
    sys = BARE_SYS[:-1] + "function void wait(int time) { do Memory.poke(8001, time); return; } }"
    body = "do Sys.wait(9); do Memory.poke(8000, (6 * 8) / 2);"

    ram = assert_all_modes_agree(jack_program(tmp_path, body, Math=math, Sys=sys)).ram

    assert ram[8000:8002] == [12, 9]


@pytest.mark.parametrize("mode", MODES)
def test_statics_keep_their_addresses_and_what_a_script_puts_there(tmp_path, mode):
    main = """class Main {
        static int count, sum;
        function void main() {
            while (count > 0) { let sum = sum + count; let count = count - 1; }
            return;
        }
    }"""
    rom = translated(compiled(tmp_path, {"Main": main, "Sys": BARE_SYS}), mode).rom

    assert run_rom(rom, preset={16: 10}).ram[16:18] == [0, 55]


def test_recursion_goes_as_deep_as_on_the_standard_stack(tmp_path):
    main = """class Main {
        function void main() { do Memory.poke(8000, Main.even(240)); return; }
        function int even(int n) { if (n = 0) { return 0; } return Main.odd(n - 1) + n; }
        function int odd(int n) { return Main.even(n - 1) - (n & 3); }
    }"""

    ram = assert_all_modes_agree(compiled(tmp_path, {"Main": main, "Sys": BARE_SYS})).ram

    assert ram[RESULT] == sum(n if n % 2 == 0 else -(n & 3) for n in range(241))


def test_a_function_inlined_into_itself_needs_no_more_stack(tmp_path):
    main = """class Main {
        function void main() { do Main.flood(16384, 16384 + 230); return; }
        function void flood(Array cell, int end) {
            if (cell[0] | (cell < 16384) | (cell > end)) { return; }
            let cell[0] = 1;
            do Main.flood(cell - 1, end); do Main.flood(cell - 2, end); do Main.flood(cell + 1, end);
            let cell[0] = cell[0] + (end - cell);
            return;
        }
    }"""

    ram = assert_all_modes_agree(compiled(tmp_path, {"Main": main, "Sys": BARE_SYS})).ram

    assert ram[SCREEN : SCREEN + 232] == list(range(231, -1, -1))


def test_tables_hold_any_words(tmp_path):
    words = [0, -32768, 0, 1, -32767, 32767, -1, *range(40), 5, 5, 5, *EDGES]
    body = f"var Array a; let a = {SCREEN};" + "".join(
        f"let a[{i}] = {literal(w)};" for i, w in enumerate(words)
    )

    assert assert_all_modes_agree(jack_program(tmp_path, body)).ram[SCREEN : SCREEN + len(words)] == words


def test_a_factor_may_equal_the_address_of_its_product(tmp_path):
    body = "do Memory.poke(8000, Memory.peek(9000) * 8000);"

    assert assert_all_modes_agree(jack_program(tmp_path, body), {9000: 3}).ram[RESULT] == 24000


def test_unused_low_ram_can_be_a_programs_own(tmp_path):
    body = """do Memory.poke(200, 5); do Memory.poke(2000, 6);
        do Memory.poke(8000, Memory.peek(200) * Memory.peek(2000));"""

    assert assert_all_modes_agree(jack_program(tmp_path, body)).ram[RESULT] == 30


def test_unused_low_ram_can_be_reached_by_an_address_known_only_at_run_time(tmp_path):
    body = """var Array a; var int i, sum;
        let a = Memory.peek(9000);
        while (i < 100) { do Memory.poke(a + i, i * i); let i = i + 1; }
        while (i > 0) { let i = i - 1; let sum = sum + a[i]; }
        do Memory.poke(8000, sum);"""

    for address in (100, 1900):
        ram = assert_all_modes_agree(jack_program(tmp_path, body), {9000: address}).ram

        assert ram[RESULT] == signed(sum(i * i for i in range(100)))


@pytest.mark.parametrize("address", [200, 2000, 9000])
def test_a_word_that_points_to_itself_is_read_again_after_a_store_through_it(tmp_path, address):
    peek = f"Memory.peek({address})"
    body = f"do Memory.poke({peek}, Memory.peek({peek}) + 1); do Memory.poke(8000, Memory.peek({peek}));"

    ram = assert_all_modes_agree(jack_program(tmp_path, body), {address: address, address + 1: 7}).ram

    assert ram[RESULT] == 7
