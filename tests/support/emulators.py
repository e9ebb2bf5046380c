"""The emulators in-process, held to one tier."""

import pytest

from n2t_cpu_emulator.engine.dispatcher import Tuning
from n2t_shared.diagnostics import Report
from n2t_shared.rom_loader import RomLoader
from n2t_shared.simulation.simulator import Context, Word

every_tier = pytest.mark.parametrize(
    "tuning",
    [
        pytest.param(Tuning(hot=10**18, native=False), id="steps"),
        pytest.param(Tuning(hot=24, native=False), id="python"),
        pytest.param(Tuning(hot=24, native=True), id="native"),
    ],
)


def emulator(kind, tuning=None):
    return kind(Context(Report(), (), RomLoader(), None), tuning)


def get(simulator, name):
    return simulator.variable(Word(name, None)).get()


def put(simulator, name, value):
    simulator.variable(Word(name, None)).set(value & 0xFFFF)


def ram(simulator):
    return simulator.engine.memory[:24577].tolist()
