"""A pointer that is seen to reach low RAM brings the plain translation; an ordinary pointer does not."""

import pytest

from n2t_shared.diagnostics import InputError, Report
from n2t_shared.hack import KBD
from n2t_shared.vm.linker import link
from n2t_vm_translator.optimiser.build import optimise
from vm_translator.translating import (
    BARE_SYS,
    RESULT,
    assert_all_modes_agree,
    compiled,
    run_rom,
    translated,
)

MEMORY = """class Memory {{
    static Array ram; static int free;
    function void init() {{ {} let free = 2048; return; }}
    function int peek(int address) {{ return ram[address]; }}
    function void poke(int address, int value) {{ let ram[address] = value; return; }}
    function int alloc(int size) {{ let free = free + size; return free - size; }}
    function void deAlloc(Array block) {{ if (~(block = null)) {{ let block[0] = 0; }} return; }}
}}"""
MEMORIES = {
    "supplied": {},
    "base set": {"Memory": MEMORY.format("let ram = 0;")},
    "base never set": {"Memory": MEMORY.format("")},
}
CELL = """class Cell {
    field int place; field Cell next;
    constructor Cell new(int where, Cell rest) { let place = where; let next = rest; return this; }
    method void set(int value) { do Memory.poke(place, value); return; }
    method int get() { return Memory.peek(place); }
    method int place() { return place; }
    method Cell next() { return next; }
}"""
TOOLS = """class Tools {
    static int kept, copy;
    function void put(int address, int value) { do Tools.putNear(address - 1, value); return; }
    function void putNear(int address, int value) { do Memory.poke(address + 1, value); return; }
    function void putHigh(int address) { if (address > 2047) { do Memory.poke(address, 7); } return; }
    function void putIf(boolean wanted) { if (wanted) { do Memory.poke(16, 7); } return; }
    function void putDeep(int depth, int address) {
        if (depth = 0) { do Memory.poke(address, 7); } else { do Tools.putDeep(depth - 1, address); }
        return;
    }
    function void fill(Array start, int count) {
        while (count > 0) { let start[0] = 7; let start = start + 1; let count = count - 1; }
        return;
    }
    function int twice(int x) { return x + x; }
    function void keep(int address) { let kept = address; return; }
    function void pass() { let copy = kept; return; }
    function void putAfterWaiting() {
        let kept = 0; while (kept = 0) { do Tools.keep(9300); } do Memory.poke(16, 7); return;
    }
    function void putKept() { do Memory.poke(copy, 7); return; }
}"""
KEY = f"Memory.peek({KBD})"


def program(folder, statements, memory="base set"):
    """Main's static is RAM[16]. The functions that it calls have other callers too."""
    main = f"""class Main {{
        static int flag;
        function void main() {{
            var int i, x; var Array a; var Cell cell, other;
            let flag = 1;
            do Tools.put(16384, 1); do Tools.put(9000 + {KEY}, 2); do Tools.fill(9100, 3);
            let other = Cell.new(9200, null); do other.set(other.get());
            {statements}
            do Memory.poke({RESULT}, flag);
            return;
        }}
    }}"""
    return compiled(folder, {"Main": main, "Sys": BARE_SYS, "Cell": CELL, "Tools": TOOLS, **MEMORIES[memory]})


def assert_falls_back(folder):
    translation = translated(folder, "-O")

    assert ["a pointer reaches" in warning for warning in translation.warnings] == [True]
    assert translation.rom == translated(folder, "plain").rom
    return run_rom(translation.rom).ram[RESULT]


@pytest.mark.parametrize("memory", MEMORIES)
def test_a_low_address_is_seen_through_any_memory_class(tmp_path, memory):
    assert assert_falls_back(program(tmp_path, "do Memory.poke(16, 7);", memory)) == 7
    assert not translated(program(tmp_path, "do Memory.poke(2048, 7);", memory), "-O").warnings


@pytest.mark.parametrize(
    "statements",
    [
        "do Tools.put(16, 7);",
        "do Tools.put(Tools.twice(4) * 2, 7);",
        "do Tools.put(Tools.twice(4000) - 7984, 7);",
        "do Tools.putDeep(9, 16);",
        "do Tools.putIf(true);",
        "do Tools.keep(9300); do Tools.keep(16); do Tools.pass(); do Tools.putKept();",
        "let cell = Cell.new(16, other); do cell.set(7);",
        "let cell = Cell.new(16, other); do Tools.put(cell.place(), 7);",
        f"if ({KEY} = 0) {{ let x = 16; }} else {{ let x = 9300; }} do Tools.put(x, 7);",
        f"do Tools.put(16 + ({KEY} & 1), 7);",
        f"do Tools.fill(16, {KEY} + 1);",
        "let a[16] = 7;",
        "do Tools.putAfterWaiting();",
        "while (i < 16) { let i = i + 1; } do Tools.put(i, 7);",
        "let i = 3000; while (i > 15) { do Tools.put(i, 7); let i = i - 2984; }",
        "let x = 9300; while (i < 2) { do Tools.put(x, 7); let x = 16; let i = i + 1; }",
    ],
)
def test_a_store_to_a_static_is_seen(tmp_path, statements):
    assert assert_falls_back(program(tmp_path, statements)) == 7


@pytest.mark.parametrize(
    "statements",
    [
        "let flag = Memory.peek(0);",
        "let cell = Cell.new(0, other); let flag = cell.get();",
        f"if ({KEY} = 0) {{ let x = 0; }} else {{ let x = 9300; }} let flag = Memory.peek(x);",
        f"while (i < ({KEY} + 2)) {{ let flag = Memory.peek(i); let i = i + 1; }}",
        "let i = 3000; while (i > 255) { let flag = Memory.peek(i); let i = i - 1; }",
        "let i = 200; while (i < 9000) { let flag = flag | Memory.peek(i); let i = i + 1; }",
    ],
)
def test_a_look_at_the_registers_or_the_stack_is_seen(tmp_path, statements):
    assert assert_falls_back(program(tmp_path, statements)) != 1


@pytest.mark.parametrize(
    "statements",
    [
        "do Memory.deAlloc(null);",
        "do Tools.putHigh(16); do Tools.putHigh(9300);",
        "do Tools.putIf(false);",
        "do Tools.fill(null, 0);",
        "let cell = other; while (~(cell = null)) { do cell.set(1); let cell = cell.next(); }",
        f"if ({KEY} = 0) {{ let x = 9300; }} if ({KEY} = 1) {{ let x = 9400; }} do Tools.put(x, 7);",
        "while (i < 3) { if (i > 0) { let a[1] = i; } let a = Array.new(2); let i = i + 1; }",
        "while (i < 300) { let x = x + 32; let i = i + 1; } do Tools.put(x, 7);",
        "let i = 2100; while (i > 2047) { let x = x + Memory.peek(i); let i = i - 1; }",
    ],
)
def test_nulls_and_small_numbers_that_are_no_addresses_leave_a_program_optimised(tmp_path, statements):
    assert assert_all_modes_agree(program(tmp_path, statements)).ram[RESULT] == 1


def test_the_warning_points_at_the_call_that_gives_the_address(tmp_path):
    folder = program(tmp_path, "do Tools.put(16, 7);")
    report = Report()

    optimise(link(str(folder), report), False, report, lambda step, procedures: None)

    [warning] = report.diagnostics
    lines = warning.span.source.text.splitlines()
    assert lines[warning.span.line - 3 : warning.span.line] == [
        "push constant 16",
        "push constant 7",
        "call Tools.put 2",
    ]


def test_an_address_is_followed_through_calls_that_nest_deeper_than_pythons(tmp_path):
    chain = "".join(f"function F.f{n} 0\npush argument 0\ncall F.f{n + 1} 1\nreturn\n" for n in range(1200))
    last = "function F.f1200 0\npush argument 0\npop pointer 1\npush that 0\nreturn\n"
    start = "function Sys.init 0\npush constant 1\ncall F.f0 1\nlabel END\ngoto END\n"

    with pytest.raises(InputError, match=r"reaches RAM\[1\]"):
        translated(compiled(tmp_path, {"Sys": start, "F": chain + last + "push local 0\n" * 9000}), "-O")


@pytest.mark.parametrize("mode", ["-O", "-Os"])
def test_a_program_that_needs_the_plain_translation_and_is_too_big_for_it_is_refused(tmp_path, mode):
    folder = program(tmp_path, "do Tools.put(16, 7);" + "do Tools.put(9300, 1);" * 2000)

    with pytest.raises(InputError, match=r"cannot be optimised.*RAM\[16\].*more than its 32,768"):
        translated(folder, mode)
