"""Runs an engine ahead with no key down, and puts it back."""

from functools import lru_cache

from n2t_cpu_emulator.engine.engine import Engine
from n2t_cpu_emulator.engine.machine import Trap
from n2t_cpu_emulator.engine.watch import Watched
from n2t_shared.hack import KBD
from n2t_shared.simulation.polling import Lookahead
from n2t_shared.simulation.simulator import Status

_spare_engine = lru_cache(1)(Engine)


class EngineLookahead(Lookahead):
    def __init__(self, engine: Engine) -> None:
        self.start = engine.snapshot()
        if isinstance(engine.program, Watched):  # its breakpoints are for the real run
            engine = _spare_engine(engine.program.program, engine.tuning)
            engine.restore(self.start)
        self.engine = engine
        engine.memory[KBD] = 0
        engine.disturb()

    @property
    def time(self) -> int:
        return self.engine.time

    @property
    def pc(self) -> int:
        return self.engine.pc

    def advance(self, cycles: int, stop_at_key_read: bool) -> Status:
        try:
            return self.engine.advance(cycles, stop_at_key_read, stop_when_idle=cycles > 1)
        except Trap:
            return "halted"

    def close(self) -> None:
        self.engine.restore(self.start)
        self.engine.disturb()
