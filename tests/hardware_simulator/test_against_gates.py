"""However a chip is compiled, it does what its gates do."""

import random
import re
from functools import cache

import pytest

from hardware_simulator.random_chips import random_chip
from n2t_hardware_simulator import workbench
from n2t_hardware_simulator.engine import calls, elaborate, pieces, tiers
from support.chips import REGISTERS, SOLVED, changed, chip, write_chips
from support.gates import Gates, pins_of
from support.tools import write_files

SOURCES = SOLVED | REGISTERS
EDGES = (0, 1, 0x7FFF, 0x8000, 0xFFFF)


@pytest.fixture(
    params=[
        "as wired",
        "proved, in pieces",
        "as wired, native",
        "proved, native, in pieces",
        "as wired, called, in pieces",
        "proved, called, native",
    ]
)
def tier(request, monkeypatch):
    monkeypatch.setattr("n2t_hardware_simulator.simulator.HardwareSimulator.stepped_cycles", 0)
    monkeypatch.setattr(workbench, "LARGEST_UNPROVED", -1 if "proved" in request.param else 10**9)
    if "in pieces" in request.param:
        monkeypatch.setattr(pieces, "LONGEST_PIECE", 37)
    if "called" in request.param:
        monkeypatch.setattr(elaborate, "LARGEST_COPIED", 0)
        monkeypatch.setattr(calls, "SMALLEST_CALLED", 0)
    if "native" in request.param:
        monkeypatch.setattr(tiers, "LOADING_COST", 0)
        monkeypatch.setattr(tiers, "COMPILING_COST", 0)


def script_and_expectation(gates, name, steps):
    """Steps are {pin: word}, 'eval', 'tick', 'tock', or a number of whole cycles."""
    columns = " ".join(f"{pin}%D0.6.0" for pin in gates.pins)
    lines, rows = [f"load {name}.hdl, output-list {columns};"], ["|" + "******|" * len(gates.pins)]
    for step in steps:
        if isinstance(step, dict):
            for pin, word in step.items():
                gates.set(pin, word)
                lines.append(f"set {pin} {word},")
            continue
        for action in (
            ["tick", "tock"] * step if isinstance(step, int) else [step.replace("eval", "evaluate")]
        ):
            getattr(gates, action)()
        lines.append(
            f"repeat {step} {{tick, tock;}} output;" if isinstance(step, int) else f"{step}, output;"
        )
        rows.append("|" + "".join(f"{(gates.get(pin) ^ 0x8000) - 0x8000:6}|" for pin in gates.pins))
    return {"T.tst": "\n".join(lines), "T.cmp": "\n".join(rows)}


def random_steps(rng, inputs, rounds, mid_cycle):
    def settings():
        words = {pin: rng.choice(EDGES) if rng.random() < 0.2 else rng.getrandbits(16) for pin in inputs}
        return {pin: word % (1 << inputs[pin]) for pin, word in words.items() if rng.random() < 0.7}

    for _ in range(rounds):
        yield settings()
        between = [settings(), "eval", settings(), "eval"] if mid_cycle else []
        yield from rng.choice([["eval"], ["tick", *between, "tock"], [1], [3]])


@pytest.mark.parametrize("seed", range(25))
def test_a_random_chip_does_what_its_gates_do(seed, tier, simulate, tmp_path):
    rng, chips = random.Random(seed), {}
    for name in ("Low", "Middle", "Top"):
        chips[name] = random_chip(rng, name, dict(chips))
    own = {name: text for name, text in SOLVED.items() if rng.random() < 0.6}
    gates = Gates(SOLVED | chips, "Top")
    steps = random_steps(rng, gates.inputs, 12, mid_cycle="RAM8" in own)
    write_files(write_chips(tmp_path, own | chips), script_and_expectation(gates, "Top", steps))

    simulate("T.tst")


def with_one_wire_changed(rng, text):
    """One input is fed from elsewhere. The chip may then be wrong, but is still legal."""
    inputs, _ = pins_of(text)
    reads = [found for found in re.finditer(r"=(\w+)(\[(\d+)\])?(?=[,)])", text) if found[1] in inputs]
    found = rng.choice(reads)
    others = [pin for pin, width in inputs.items() if width == inputs[found[1]] and pin != found[1]]
    choices = ["true", "false", *(pin + (found[2] or "") for pin in others)]
    choices += [f"{found[1]}[{(int(found[3]) + 1) % inputs[found[1]]}]"] * 3 if found[3] else []
    return f"{text[: found.start()]}={rng.choice(choices)}{text[found.end() :]}"


@cache
def faulty_course(top, victim):
    rng = random.Random(victim)
    chips = SOURCES | {victim: with_one_wire_changed(rng, SOURCES[victim])}
    gates = Gates(chips, top)
    files = script_and_expectation(gates, top, random_steps(rng, gates.inputs, 30, mid_cycle=True))
    return files | {f"{name}.hdl": text for name, text in chips.items()}


@pytest.mark.parametrize(
    ("top", "victim"),
    [
        *(("CPU", name) for name in ("CPU", "ALU", "Add16", "FullAdder", "Inc16", "PC", "Mux16", "Or8Way")),
        *(("RAM64", name) for name in ("RAM64", "RAM8", "Register", "Bit", "DMux4Way", "Mux4Way16", "Mux")),
    ],
)
def test_a_course_chip_with_one_wire_changed_does_what_its_gates_do(top, victim, tier, simulate, tmp_path):
    write_files(tmp_path, faulty_course(top, victim))

    simulate("T.tst")


def test_an_adder_that_is_wrong_for_one_pair_of_inputs_stays_wrong(tier, simulate, tmp_path):
    trap = """
        Not16(in=a, out[0..7]=a0, out[8..15]=a1); Or8Way(in=a0, out=x0); Or8Way(in=a1, out=x1);
        Or8Way(in=b[0..7], out=x2); Or8Way(in=b[8..15], out=x3);
        Or8Way(in[0]=x0, in[1]=x1, in[2]=x2, in[3]=x3, out=usual); And(a=bit, b=usual, out=out[9]);
    """
    adder = changed("Add16", "sum=out[9]", "sum=bit").replace("PARTS:", "PARTS:" + trap)
    user = chip(
        "Sum", "a[16], b[16]", "out[16]", "Add16(a=a, b=b, out=sum); Register(in=sum, load=true, out=out);"
    )
    script = "load Sum.hdl, output-list out%D1.5.1; set a -1, repeat 2 {tick, tock;} output;"
    script += "set b 1, repeat 2 {tick, tock;} output;"
    write_chips(tmp_path, SOLVED | {"Add16": adder, "Sum": user})
    write_files(tmp_path, {"T.tst": script, "T.cmp": "|out|\n|-513|\n|0|"})

    simulate("T.tst")
