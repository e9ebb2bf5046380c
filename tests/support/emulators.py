"""The emulators in-process, held to one tier."""

from contextlib import suppress

import pytest

from n2t_cpu_emulator.engine import steps
from n2t_cpu_emulator.engine.machine import Trap, Tuning
from n2t_shared.diagnostics import Report
from n2t_shared.rom_loader import RomLoader
from n2t_shared.simulation.simulator import Context, Word

STEPPED = Tuning(first_cycles=10**18)
INTERPRETED = Tuning(first_cycles=0, python_seconds=0, hot=10**9)
TRACED, INLINED = (INTERPRETED._replace(hot=3, at_once=True) for _ in range(2))
TIERS = [
    pytest.param(STEPPED, id="steps"),
    pytest.param(Tuning(first_cycles=0, python_seconds=float("inf"), hot=48), id="python"),
    pytest.param(INTERPRETED, id="interpreted"),
    pytest.param(TRACED, id="traced"),
    pytest.param(Tuning(first_cycles=50, python_seconds=0.001, hot=40), id="each in turn"),
]
every_tier = pytest.mark.parametrize("tuning", [*TIERS, pytest.param(INLINED, id="inlined")])


def never_compile_steps(monkeypatch):
    monkeypatch.setattr(steps, "_compiled", {})
    monkeypatch.setattr(steps, "FOLDED_USES", float("inf"))


def emulator(kind, tuning=None):
    machine = kind(Context(Report(), (), RomLoader(), None), tuning)
    if tuning is INLINED:
        advance = machine.advance

        def advance_and_inline(cycles, **options):
            status = advance(cycles, **options)
            if cycles > 500 and machine.engine.native_tier.traces:
                inline(machine.engine)
            return status

        machine.advance = advance_and_inline
    return machine


def inline(engine, cycles=3000):
    """What a long run does by itself, with the next steps as its sample."""
    here = engine.snapshot()
    with suppress(Trap):
        engine.native_tier.sample.add_stretch(engine, engine.time + cycles)
    engine.restore(here)
    engine.native_tier.inline()


def get(simulator, name):
    return simulator.variable(Word(name, None)).get()


def put(simulator, name, value):
    simulator.variable(Word(name, None)).set(value & 0xFFFF)


def ram(simulator):
    return simulator.engine.memory[:24577].tolist()
