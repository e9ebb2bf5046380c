"""Every tier leaves exactly what a plain VM interpreter does, at any step count."""

import os
import random

import pytest

from n2t_cpu_emulator.vm.emulator import VMEmulator
from n2t_shared.diagnostics import InputError
from support.emulators import INLINED, STEPPED, emulator, every_tier, never_compile_steps, ram
from support.interpreters import BINARY, VMInterpreter, signed
from support.tools import ROOT, run, write_files

SEEDS = range(int(os.environ.get("RANDOM_PROGRAMS", 20)))


def random_program(rng):
    """Function n calls only later ones, and itself with a smaller argument, so the stack stays small."""
    count = rng.randrange(1, 6)
    labels = iter(range(10**6))
    owner = rng.choice(["Memory", "Memory", "Sys"])  # only that class may store below the heap
    bases = [2048, 2050, 24567, *([5, 14, 254 - 7] if owner == "Memory" else [])]

    def place():
        segment = rng.choice(["local", "local", "argument", "static", "temp", "this", "that"])
        return f"{segment} {1 if segment == 'argument' else rng.randrange(3)}"

    def expression(number, depth):
        choice = rng.randrange(8) if depth else rng.randrange(2)
        if choice == 0:
            return [f"push constant {rng.choice([0, 1, 2, 255, 32767, rng.randrange(32768)])}"]
        if choice == 1:
            return [f"push {place()}"]
        if choice == 2:
            return [*expression(number, depth - 1), rng.choice(["neg", "not"])]
        if choice == 3 and number + 1 < count:
            callee = rng.randrange(number + 1, count)
            return ["push constant 1", *expression(number, depth - 1), f"call {owner}.f{callee} 2"]
        return [*expression(number, depth - 1), *expression(number, depth - 1), rng.choice(list(BINARY))]

    def statement(number, depth):
        choice, label = rng.randrange(6 if depth else 4), f"L{next(labels)}"
        if choice < 3:
            return [*expression(number, 2), f"pop {place()}"]
        if choice == 3:  # the segments overlap each other, the statics and the temps
            base = [f"push constant {rng.choice(bases)}", "add"]
            return [
                *expression(number, 1),
                "push constant 3",
                "and",
                *base,
                f"pop pointer {rng.randrange(2)}",
            ]
        if choice == 4:
            return [
                *expression(number, 2),
                f"if-goto {label}",
                *statement(number, depth - 1),
                f"label {label}",
            ]
        again = ["push argument 0", "push constant 1", "sub", "push local 0", f"call {owner}.f{number} 2"]
        return [
            "push argument 0",
            "push constant 0",
            "eq",
            f"if-goto {label}",
            *again,
            "pop local 1",
            f"label {label}",
        ]

    lines = [
        "function Sys.init 0",
        "push constant 3000",
        "pop pointer 0",
        "push constant 3001",
        "pop pointer 1",
    ]
    lines += ["label AGAIN", "push constant 2", "push static 3", "push constant 77", "add", "pop static 3"]
    lines += ["push static 3", f"call {owner}.f0 2", "pop static 0", "goto AGAIN"]
    for number in range(count):
        lines.append(f"function {owner}.f{number} 3")
        for _ in range(rng.randrange(1, 7)):
            lines += statement(number, 2)
        lines += [*expression(number, 2), "return"]
    return "\n".join(lines)


def check(folder, tuning, step_counts):
    machine = emulator(VMEmulator, tuning)
    machine.load(str(folder), None)
    model = VMInterpreter(file.source.text for file in machine.layout.program.files)
    for steps in step_counts:
        machine.advance(steps)
        model.run(steps)
        assert machine.engine.pc == model.pc
        assert ram(machine) == model.ram
    assert machine.time == sum(step_counts)


@every_tier
@pytest.mark.parametrize("seed", SEEDS)
def test_random_programs(seed, tuning, tmp_path):
    rng = random.Random(seed)
    write_files(tmp_path, {"Sys.vm": random_program(rng)})
    check(tmp_path, tuning, [rng.choice([1, 5, 333, 2001]) for _ in range(10)])


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_random_programs_with_no_step_compiled(seed, tmp_path, monkeypatch):
    never_compile_steps(monkeypatch)
    test_random_programs(seed, STEPPED, tmp_path)


@pytest.mark.parametrize(
    "program", sorted((ROOT / "benchmarks/programs").iterdir()), ids=lambda path: path.name
)
def test_real_programs_with_the_os(program, tmp_path):
    run("JackCompiler", program, "-o", tmp_path)
    run("JackOS", tmp_path)
    check(tmp_path, INLINED, [1234, 100_001, 7, 50_000])


@every_tier
@pytest.mark.parametrize(("pointer", "segment"), [(0, "this"), (1, "that")])
def test_a_store_that_walks_below_the_heap_stops_before_it_changes_anything(
    pointer, segment, tuning, tmp_path
):
    program = f"""function Sys.init 0\npush constant 2500\npop pointer {pointer}\nlabel L
        push {segment} 0\nnot\npop {segment} 0
        push pointer {pointer}\npush constant 1\nsub\npop pointer {pointer}\ngoto L"""
    machine, model = emulator(VMEmulator, tuning), VMInterpreter([program])
    machine.load(str(write_files(tmp_path, {"Sys.vm": program})), None)
    machine.advance(2000)
    with pytest.raises(InputError, match=r"RAM\[2047\] is below the heap"):
        machine.advance(10_000)
    model.run(3 + 8 * (2500 - 2047) + 2)
    assert (machine.engine.pc, ram(machine)) == (model.pc, model.ram)


@every_tier
def test_the_supplied_multiply_and_divide_are_exact_on_edge_values(tuning, tmp_path):
    loop = "function Main.main 0\nlabel L\n"
    for name, result in (("multiply", 2), ("divide", 3)):
        loop += f"push temp 6\npush temp 7\ncall Math.{name} 2\npop static {result}\n"
    machine = emulator(VMEmulator, tuning)
    machine.load(str(write_files(tmp_path, {"Main.vm": loop + "goto L"})), None)
    machine.engine.write(12, 1)
    machine.advance(20_000)
    edges = [1, 2, 7, 181, 32767, 32768, 32769, 65529, 65535]
    for x in [0, *edges]:
        for y in edges:
            machine.engine.write(11, x)
            machine.engine.write(12, y)
            machine.advance(150)
            assert ram(machine)[18:20] == [x * y & 0xFFFF, int(signed(x) / signed(y)) & 0xFFFF]


def test_a_folders_own_multiply_is_never_cut_short(tmp_path):
    own = "function Math.multiply 0\npush constant 5\nreturn\nfunction Sys.init 0\n"
    own += "push constant 6\npush constant 7\ncall Math.multiply 2\nreturn"
    assert (
        run("VMEmulator", write_files(tmp_path, {"Math.vm": own}), "--print", "RAM[256]").stdout
        == "RAM[256]=5\n"
    )
