"""Every tier leaves exactly what a plain interpreter does, at any cycle count."""

import os
import random

import pytest

from n2t_assembler.encoding import COMPS, encode
from n2t_cpu_emulator.engine import native_tier
from n2t_cpu_emulator.engine.interpreter import WAIVED
from n2t_cpu_emulator.hack.emulator import CPUEmulator
from n2t_shared.codegen import native
from n2t_shared.diagnostics import InputError
from n2t_shared.rom import Rom
from support.emulators import (
    INLINED,
    INTERPRETED,
    STEPPED,
    TRACED,
    emulator,
    every_tier,
    get,
    inline,
    never_compile_steps,
    put,
    ram,
)
from support.interpreters import Fault, HackInterpreter
from support.tools import OFFICIAL, needs_course

SEEDS = range(int(os.environ.get("RANDOM_PROGRAMS", 40)))
JUMPS = ["JGT", "JEQ", "JGE", "JLT", "JNE", "JLE", "JMP"]


def code(text):
    words = []
    for line in text.split():
        head, _, jump = line.partition(";")
        dest, _, comp = head.rpartition("=")
        words.append(int(line[1:]) if line[0] == "@" else encode(dest, comp, jump))
    return words


def random_program(rng):
    """Blocks that keep to legal addresses more often than not, in one big loop."""

    def cell():
        return rng.choice([0, 1, 2, 3, 4, 13, 16, 17, 18, 300, 2048, 24576])

    def pointer():
        return rng.choice([3, 4, 16, 17])

    def computation(dests=("M", "D", "MD")):
        if rng.random() < 0.3:  # any setting of the ALU, not only the book's 28
            return [code(f"{rng.choice(dests)}=D")[0] & ~(0x7F << 6) | rng.randrange(128) << 6]
        return code(f"{rng.choice(dests)}={rng.choice(list(COMPS))}")

    def block():
        base = rng.choice([0, 0, 10, 250, 296, 2040, 4000, 24562])
        match rng.randrange(12):
            case 0 | 1:
                return code(f"@{rng.choice([5, 13, 18, 19, 300, 2048])}") + computation()
            case 2:
                return code(f"@{cell()}") + computation(["D"])
            case 3:  # a pointer that wanders over a few cells, the lowest and the highest too
                return code(f"@{rng.choice([3, 14])} D=D&A @{base} D=D+A @{pointer()} M=D")
            case 4 | 5:
                walk = rng.choice(["A=M", "A=M", "A=M+1", "A=M A=A+1 A=A+1", "A=M-1"])
                return code(f"@{pointer()} {walk}") + computation()
            case 6:
                return code("@0 AM=M+1 A=A-1 M=D") + block() + code("@0 AM=M-1") + computation(["D"])
            case 7:
                return code(f"@{rng.choice([1, 2])} D=M @{rng.randrange(6)} A=D+A") + computation()
            case 8:
                return code(f"@19 MD=M+1 @{rng.choice([1, 7, 64])} D=D&A")
            case 9:
                return [("jump", rng.randrange(count)), *code(f"D;{rng.choice(JUMPS)}")]
            case 10:
                return [("jump", rng.randrange(count)), *code("D=A @14 M=D"), ("jump", count), *code("0;JMP")]
        return [("jump", rng.randrange(count)), *code(f"{rng.choice(['A', 'AD'])}=D-1;{rng.choice(JUMPS)}")]

    count = rng.randrange(3, 30)
    blocks = [block() for _ in range(count)]
    blocks[-1] += [("jump", 0), *code("0;JMP")]
    blocks.append([*code("@18 MD=M-1"), *computation(["D"]), *code("@14 A=M 0;JMP")])  # a subroutine
    starts = [sum(map(len, blocks[:index])) for index in range(len(blocks))]
    return [starts[word[1]] if isinstance(word, tuple) else word for words in blocks for word in words]


def pair(words, tuning):
    machine = emulator(CPUEmulator, tuning)
    machine.load_rom(Rom(list(words), lambda _: None))
    return machine, HackInterpreter(words)


def advance_both(machine, model, cycles):
    """True if the program faulted."""
    faults = []
    for run, fault in ((machine.advance, InputError), (model.run, Fault)):
        try:
            run(cycles)
        except fault:
            faults.append(fault)
    registers = [get(machine, name) & 0xFFFF for name in ("A", "D", "PC")]
    assert (*registers, machine.time) == (model.a, model.d, model.pc, model.time)
    assert ram(machine) == model.ram
    assert len(faults) != 1
    return bool(faults)


def set_both(machine, model, address, value):
    put(machine, f"RAM[{address}]", value)
    model.ram[address] = value


@every_tier
@pytest.mark.parametrize("seed", SEEDS)
def test_random_programs(seed, tuning):
    rng = random.Random(seed)
    machine, model = pair(random_program(rng), tuning)
    faulted = True
    for _ in range(12):
        if faulted:
            for address, value in {0: 300, 1: 297, 2: 290, 3: 3000, 4: 16384, 16: 20, 17: 3001}.items():
                set_both(machine, model, address, value)
            put(machine, "PC", 0)
            model.pc = 0
        faulted = advance_both(machine, model, rng.choice([1, 7, 100, 999, 3001]))
        set_both(machine, model, rng.choice([18, 19, 24576]), rng.randrange(65536))


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_random_programs_with_no_step_compiled(seed, monkeypatch):
    never_compile_steps(monkeypatch)
    test_random_programs(seed, STEPPED)


@every_tier
def test_every_alu_setting_on_edge_values(tuning):
    words = []
    for setting in range(128):
        words += [*code("@1 D=M @2"), 0xE010 | setting << 6, *code(f"@{100 + setting} M=D")]
    machine, model = pair([*words, *code("@0 0;JMP")], tuning)
    for x, y in [(0, 0), (1, 65535), (32767, 1), (32768, 32768), (21845, 13107), (65535, 32768)]:
        set_both(machine, model, 1, x)
        set_both(machine, model, 2, y)
        advance_both(machine, model, 3 * (len(words) + 2))


@every_tier
def test_rom_that_changes_in_mid_run(tuning):
    machine, model = pair(code("@16 M=M+1 @0 0;JMP"), tuning)
    advance_both(machine, model, 1001)
    model.rom[1] = code("M=M-1")[0]
    put(machine, "ROM[1]", model.rom[1])
    advance_both(machine, model, 2002)
    assert get(machine, "RAM[16]") == -251


@every_tier
def test_a_pointer_that_runs_off_memory_stops_at_the_exact_cycle(tuning):
    machine, model = pair(code("@16 AM=M+1 M=-1 @0 0;JMP"), tuning)
    set_both(machine, model, 16, 20000)
    assert advance_both(machine, model, 30_000)
    assert get(machine, "A") == 24577


@every_tier
@pytest.mark.parametrize("start", [0b100, 0b101, 0b110])
def test_a_word_outside_the_book_stops_the_run_when_it_is_reached(start, tuning):
    word = code("M=-1")[0] & 0x1FFF | start << 13
    machine, _ = pair([*code("@1000 D=A @2 D=D-1;JGT"), word], tuning)
    machine.advance(2002)
    with pytest.raises(InputError, match=f"{word:016b} is not an instruction"):
        machine.advance(100)
    assert (machine.time, get(machine, "PC"), get(machine, "RAM[2]")) == (2002, 4, 0)


@every_tier
def test_the_unused_rom_before_a_word_that_was_set_does_nothing(tuning):
    machine, _ = pair(code("@7 D=A"), tuning)
    put(machine, "ROM[50]", code("M=D")[0])
    machine.advance(51)
    assert get(machine, "RAM[7]") == 7


@every_tier
def test_idle_cycles_are_skipped_but_counted(tuning):
    machine, model = pair(code("@16 M=!M @17 M=-1 @0 0;JMP"), tuning)  # the same again after 12 cycles
    machine.advance(12 * 10**15 + 17)
    model.run(17)
    model.time += 12 * 10**15
    advance_both(machine, model, 0)


@every_tier
@pytest.mark.parametrize("count", [1, 3, 1000, 20000])
def test_a_halt_is_dated_to_its_first_cycle(count, tuning):
    machine, _ = pair(code(f"@{count} D=A @2 D=D-1;JGT @4 0;JMP"), tuning)
    assert machine.advance(10**9, stop_when_idle=True) == "halted"
    assert machine.time == 2 + 2 * count + 1


def test_a_halt_is_seen_even_if_no_probe_was_due():
    machine, _ = pair(code("@100 D=A @2 D=D-1;JGT @4 0;JMP"), None)
    machine.engine.next_probe = float("inf")
    assert (machine.advance(1000, stop_when_idle=True), machine.time) == ("halted", 203)


def test_a_guard_that_keeps_failing_is_compiled_away():
    machine, model = pair(code("@16 A=M M=M+1 @17 M=M+1 @0 0;JMP"), TRACED)
    set_both(machine, model, 16, 3000)
    advance_both(machine, model, 7000)
    set_both(machine, model, 16, 5)
    advance_both(machine, model, 70_000)
    assert sum(machine.engine.native_tier.interpreter.profile.visits) < 500


def test_a_guard_may_fail_after_its_trace_is_forgotten():
    machine, model = pair(code("@16 A=M M=M+1 @0 0;JMP"), TRACED)
    set_both(machine, model, 16, 3000)
    advance_both(machine, model, 5000)
    tier = machine.engine.native_tier
    [guard] = tier.tracer.hopes.guards
    machine.engine.forget({0})
    tier._give_up(guard)
    advance_both(machine, model, 5000)


def test_a_guard_is_not_waived_if_its_traces_successor_is_forgotten():
    machine, model = pair(code("@16 A=M M=M+1 @0 0;JMP @17 M=M+1 @5 0;JMP"), TRACED)
    set_both(machine, model, 16, 3000)
    advance_both(machine, model, 5000)
    tier = machine.engine.native_tier
    [guard] = tier.tracer.hopes.guards
    tier._give_up(guard)
    tier.traces[0].covers.add(100)  # as if the new trace went further than the one that is compiled
    machine.engine.forget({100})
    put(machine, "PC", 5)
    machine.advance(5000)

    assert set(tier.compiler.compiled) == {0, 5}
    assert tier.interpreter.failures[guard.reason] != WAIVED


def test_a_long_run_is_traced_by_itself():
    machine, _ = pair(code("@16 MD=M+1 @0 D;JNE @17 M=M+1 @0 0;JMP"), None)
    machine.advance(1000 * (4 * 65536 + 4))
    assert get(machine, "RAM[17]") == 1000
    assert machine.engine.native_tier.compiler.compiled


@needs_course
@pytest.mark.parametrize("tuning", [None, INLINED], ids=["as users run it", "inlined"])
def test_the_courses_pong(tuning):
    words = [int(line, 2) for line in (OFFICIAL / "expected/06/pong/Pong.hack").read_text().split()]
    machine, model = pair(words, tuning)
    for cycles in (333_333, 4_700_001, 77_777, 200_003):
        advance_both(machine, model, cycles)
        set_both(machine, model, 24576, 130)


@every_tier
def test_instructions_that_change_are_forgotten(tuning):
    machine, model = pair(code("@16 M=M+1 @0 0;JMP"), tuning)
    for comp in ("M-1", "M+1", "M-1"):
        advance_both(machine, model, 5001)
        machine.engine.program.words[1] = model.rom[1] = code(f"M={comp}")[0]
        machine.engine.forget({1})
    advance_both(machine, model, 5001)


def test_code_that_is_met_late_may_have_new_instructions():
    rng, words = random.Random(0), []
    for _ in range(1500):
        words += [rng.randrange(16, 20), 0xE000 | rng.randrange(128) << 6 | rng.randrange(4) << 3]
    machine, model = pair([*words, *code("@0 0;JMP")], INTERPRETED)
    set_both(machine, model, 16, 12345)
    advance_both(machine, model, 10_001)
    assert len({place >> 16 for place in machine.engine.native_tier.interpreter.places.values()}) > 3


def test_a_run_begins_afresh_when_it_has_too_many_modules(monkeypatch):
    monkeypatch.setattr(native, "MOST_MODULES", 4)
    loops = " ".join(f"@20 D=A @16 M=D+M @{6 * n + 2} D=D-1;JGT" for n in range(5))
    machine, model = pair(code(f"{loops} @0 0;JMP"), TRACED)
    first = machine.engine.native_tier
    advance_both(machine, model, 1001)
    assert machine.engine.native_tier is not first


@every_tier
def test_jumps_too_tangled_to_nest(tuning):
    rng, count = random.Random(0), 300
    stir = code("@16 D=M M=D+M M=D+M M=D+M M=D+M MD=M+1")
    length = len(stir) + 4
    words = []
    for _ in range(count):
        words += [*stir, rng.randrange(count) * length, *code("D;JLT")]
        words += [rng.randrange(count) * length, *code("0;JMP")]
    machine, model = pair(words, tuning._replace(at_once=False))
    advance_both(machine, model, 60_000)
    machine.engine.tuning = tuning
    if tuning is INLINED:
        inline(machine.engine)
    advance_both(machine, model, 40_001)


def test_a_long_run_samples_and_inlines_by_itself(monkeypatch):
    monkeypatch.setattr(native_tier, "SAMPLE_PAUSE", 0)
    monkeypatch.setattr(native_tier, "STRETCH_COUNT", 3)
    calls = "@6 D=A @14 M=D @14 0;JMP @12 D=A @14 M=D @14 0;JMP @0 0;JMP"
    count_down = "@5 D=A @17 M=D+M @16 D=D-1;JGT @14 A=M 0;JMP"
    machine, model = pair(code(f"{calls} {count_down}"), TRACED)
    machine.engine.next_probe = float("inf")
    advance_both(machine, model, 20_000)
    machine.engine.native_tier.sampling_age = 0
    for _ in range(8):
        advance_both(machine, model, 5003)
    loops = [trace for trace in machine.engine.native_tier.traces.values() if trace.routine.entry == 16]
    assert len({trace.routine.context for trace in loops}) == 3  # for each call, and for any other


def test_a_return_may_go_elsewhere_than_its_call_suggests():
    calls = "@18 D=M @14 M=D @10 0;JMP @16 M=M+1 @0 0;JMP @17 M=M+1 @14 A=M 0;JMP @19 M=M+1 @0 0;JMP"
    machine, model = pair(code(calls), INLINED)
    for site in (6, 6, 15, 6, 15):
        set_both(machine, model, 18, site)
        advance_both(machine, model, 2001)
    assert get(machine, "RAM[19]") > 0
