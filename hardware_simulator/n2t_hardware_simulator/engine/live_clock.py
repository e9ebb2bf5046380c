"""Runs a program that someone is watching, and finds out that it has ended however slowly it is run."""

from n2t_hardware_simulator.engine.machine import LONGEST_IDLE_LOOP, Machine
from n2t_shared.simulation.simulator import Status

MOST_CYCLES_BETWEEN_LOOKS = 250_000


class LiveClock:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.period: int | None = None  # of the state, once the program has ended
        self.next_look = 0

    def disturb(self) -> None:
        self.period, self.next_look = None, 0

    def run(self, cycles: int, stop_at_key_read: bool) -> Status:
        machine = self.machine
        time, end = machine.time, machine.time + cycles
        if not self.period and time >= self.next_look:
            # Looks grow longer and rarer with the run, so they take a small share of it.
            self.period = machine.halt_loop_period(min(time // 16 + 2, LONGEST_IDLE_LOOP))
            self.next_look = time + min(time // 4, MOST_CYCLES_BETWEEN_LOOKS)
        if not self.period:
            status = machine.run(cycles, stop_at_key_read=stop_at_key_read, stop_at_end=True)
            if status != "halted":
                return status
            self.period = 1  # past its last instruction, only the time goes on
        machine.run((end - machine.time) % self.period)
        machine.time = end
        return "halted"
