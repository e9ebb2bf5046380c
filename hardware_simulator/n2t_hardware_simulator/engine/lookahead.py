"""Runs a computer ahead with no key down, and puts it back."""

from functools import lru_cache

from n2t_hardware_simulator.engine.layout import ADDRESS, WRITE_CELLS
from n2t_hardware_simulator.engine.machine import Machine
from n2t_hardware_simulator.engine.tiers import Tiers
from n2t_shared.simulation.polling import Lookahead
from n2t_shared.simulation.simulator import Status

_spare_machine = lru_cache(1)(Machine)


def look_ahead(machine: Machine) -> Lookahead | None:
    """None for a chip that runs no program."""
    names = [memory.name for memory in machine.circuit.memories]
    return _MachineLookahead(machine, names.index("ROM32K")) if "ROM32K" in names else None


class _MachineLookahead(Lookahead):
    def __init__(self, machine: Machine, rom: int) -> None:
        layout = machine.layout
        self.start_time, self.start_cells = machine.time, machine.cells[: layout.size].tobytes()
        self.pc_cell = layout.writes + WRITE_CELLS * rom + ADDRESS
        self.machine = machine
        if type(machine.tiers) is not Tiers:  # the debugger's stops are for the real run
            self.machine = _spare_machine(machine.circuit)
            self.machine.program_length = machine.program_length
            self.close()
        self.machine.cells[layout.key] = 0

    @property
    def time(self) -> int:
        return self.machine.time

    @property
    def pc(self) -> int:
        return self.machine.cells[self.pc_cell]

    def advance(self, cycles: int, stop_at_key_read: bool) -> Status:
        return self.machine.run(
            cycles, stop_at_key_read=stop_at_key_read, stop_when_idle=cycles > 1, stop_at_end=True
        )

    def close(self) -> None:
        self.machine.time = self.start_time
        self.machine.cells[: self.machine.layout.size] = memoryview(self.start_cells).cast("H")
