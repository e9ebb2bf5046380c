import re
from collections import Counter

from debugger.book_translator import RECURSION, translated
from debugger.sessions import SMALL_SYS, build, call
from support.tools import PROJECTS, writable_copy, write_files


def table(profile):
    """{function: [own, inclusive, calls]}"""
    rows = (line.replace(",", "").split(maxsplit=5) for line in profile.splitlines())
    return {
        row[5]: [int(row[0]), int(row[2]), int(row[4])] for row in rows if row[0].isdigit() and "." in row[1]
    }


def test_the_profile_is_what_the_trace_adds_up_to(lists):
    own, inclusive, calls, stack, highest = Counter(), Counter(), Counter(), [], 0
    for line in call("VMEmulator", lists["VMEmulator"], "--trace").splitlines():
        _, function, _, command, sp, _ = line.split("\t")
        if command.startswith("function"):
            stack.append(function)
            calls[function] += 1
        own[function] += 1
        inclusive.update(set(stack))
        highest = max(highest, int(sp[3:]))
        if command == "return":
            stack.pop()

    profile = call("VMEmulator", lists["VMEmulator"], "--profile")

    assert table(profile) == {name: [own[name], inclusive[name], calls[name]] for name in own}
    assert calls["Main.fib"] == 25
    assert f"peak of the stack: {highest - 256} of" in profile


def test_the_computers_profile_has_the_same_calls_and_every_cycle(lists):
    vm, cpu = (call(tool, path, "--profile", "--print", "time") for tool, path in lists.items())

    assert table(cpu)["Main.fib"][2] == table(vm)["Main.fib"][2]
    assert table(cpu)["Main.main"][1] > table(cpu)["Main.spin"][1] == table(cpu)["Main.spin"][0]
    assert f"time={sum(own for own, _, _ in table(cpu).values())}\n" in cpu
    assert re.findall("heap: .*", cpu) == re.findall("heap: .*", vm)


def test_counts_of_billions_and_the_heaps_peak_are_exact(tmp_path):
    main = """class Main {
        function void nothing() { return; }
        function void main() { var int i, j; var Array a, b;
            let a = Array.new(1000); let b = Array.new(500); do a.dispose(); let a = Array.new(700);
            while (i < 1000) { let j = 0; let i = i + 1;
                while (j < 15000) { do Main.nothing(); let j = j + 1; } }
            return; } }"""
    path = build(tmp_path, {"Main": main, "Sys": SMALL_SYS})["CPUEmulator"]
    profile = call("CPUEmulator", path, "--profile", "--print", "time")
    counts = table(profile)

    assert counts["Main.nothing"][2] == 15_000_000
    assert counts["Main.nothing"][0] % 15_000_000 == 0
    assert counts["Main.main"][1] > 2**31
    assert f"time={sum(own for own, _, _ in counts.values())}\n" in profile
    assert "peak of the heap: 1,500 of" in profile


def test_a_students_translation_is_profiled_with_no_map(tmp_path):
    counts = table(call("CPUEmulator", translated(tmp_path, RECURSION), "--profile"))

    assert {name: calls for name, (_, _, calls) in counts.items() if calls} == {
        "Sys.init": 1,
        "Main.sum": 6,
        "Main.store": 1,
    }


def test_plain_assembly_is_profiled_by_label_across_a_scripts_restarts(tmp_path):
    files = {
        "Down.asm": "@3\nD=A\n(LOOP)\n@LOOP\nD=D-1;JGT\n(END)\n@END\n0;JMP",
        "Down.tst": "load Down.asm; repeat 5 {ticktock;} set PC 0; repeat 20 {ticktock;}",
    }
    profile = call("CPUEmulator", write_files(tmp_path, files) / "Down.tst", "--profile")

    assert re.findall(r"(\d+) +\d+\.\d +(.*)", profile) == [
        ("12", "END"),
        ("9", "LOOP"),
        ("4", "(the start)"),
    ]


def test_optimised_code_is_profiled_without_calls(optimised_lists):
    profile = call("CPUEmulator", optimised_lists, "--profile")

    assert re.search(r"\d +\d+\.\d +Main.fib\n", profile)
    assert "inclusive" not in profile
    assert "cannot be counted" in profile


def test_a_trace_ends_where_the_program_does(tmp_path):
    path = write_files(tmp_path, {"Two.asm": "@2 // two\nD=-A\n@x\nM=D\n"}) / "Two.asm"

    assert call("CPUEmulator", path, "--trace").splitlines() == [
        "1\t0\tTwo.asm:1\t@2\tA=2\tD=0\t-",
        "2\t1\tTwo.asm:2\tD=-A\tA=2\tD=-2\t-",
        "3\t2\tTwo.asm:3\t@x\tA=16\tD=-2\t-",
        "4\t3\tTwo.asm:4\tM=D\tA=16\tD=-2\tRAM[16]=-2",
    ]


def test_a_trace_reaches_up_to_a_fault(tmp_path):
    path = write_files(tmp_path, {"Bad.vm": "push constant 1\nadd\n"}) / "Bad.vm"
    first, second = call("VMEmulator", path, "--trace", status=1).splitlines()[:2]

    assert first == "1\t(top level)\tBad.vm:1\tpush constant 1\tSP=257\ttop=1"
    assert "stack underflow" in second


def test_a_chip_is_traced_at_each_edge(tmp_path):
    folder = writable_copy(PROJECTS / "03", tmp_path)
    script = write_files(folder, {"One.tst": "load Bit.hdl, set in 1, set load 1, tick, tock;"}) / "One.tst"
    lines = [line.split("\t")[:4] for line in call("HardwareSimulator", script, "--trace").splitlines()]

    assert lines[1:3] == [["0+", "in=1", "load=1", "out=0"], ["1", "in=1", "load=1", "out=1"]]
