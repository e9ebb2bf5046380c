"""The emulators in-process, held to one tier."""

from contextlib import suppress

import pytest

from n2t_cpu_emulator.engine.machine import Trap, Tuning
from n2t_shared.diagnostics import Report
from n2t_shared.rom_loader import RomLoader
from n2t_shared.simulation.simulator import Context, Word

INLINED = Tuning(hot=3, native=True)
TIERS = [
    pytest.param(Tuning(hot=10**18, native=False), id="steps"),
    pytest.param(Tuning(hot=3, native=False), id="python"),
    pytest.param(Tuning(hot=3, native=True), id="native"),
]
every_tier = pytest.mark.parametrize("tuning", [*TIERS, pytest.param(INLINED, id="inlined")])


def emulator(kind, tuning=None):
    machine = kind(Context(Report(), (), RomLoader(), None), tuning)
    if tuning is INLINED:
        advance = machine.advance

        def advance_and_inline(cycles, **options):
            status = advance(cycles, **options)
            if cycles > 500 and machine.engine.dispatcher.traces:
                inline(machine.engine)
            return status

        machine.advance = advance_and_inline
    return machine


def inline(engine, steps=3000):
    """What a long run does by itself, with the next steps as its sample."""
    here = engine.snapshot()
    with suppress(Trap):
        engine.dispatcher.sample.add_stretch(engine, engine.time + steps)
    engine.restore(here)
    engine.dispatcher.inline()


def get(simulator, name):
    return simulator.variable(Word(name, None)).get()


def put(simulator, name, value):
    simulator.variable(Word(name, None)).set(value & 0xFFFF)


def ram(simulator):
    return simulator.engine.memory[:24577].tolist()
