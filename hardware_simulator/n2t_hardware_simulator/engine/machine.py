"""A circuit with its state and its clock."""

from n2t_hardware_simulator.engine.circuit import Circuit
from n2t_hardware_simulator.engine.layout import ADDRESS, LOAD, WRITE_CELLS, WRITTEN, Layout, Probe
from n2t_hardware_simulator.engine.lowering import RUN, WATCH
from n2t_hardware_simulator.engine.routines import (
    KEY_NOTICED,
    LANDMARK_REACHED,
    PROBE_OUT_OF_RANGE,
    PROGRAM_ENDED,
)
from n2t_hardware_simulator.engine.tiers import Tiers
from n2t_hardware_simulator.hdl.chip import bit_mask
from n2t_shared.hack import WORD_MASK
from n2t_shared.simulation.simulator import Status

LONGEST_STRIDE = 1 << 29  # operations in one call, during which Ctrl-C waits
LONGEST_IDLE_LOOP = 4096  # cycles
MOST_FALSE_LANDMARKS = 16  # a busy loop can bring the registers back time and again
_STOPS: dict[int, Status] = {PROGRAM_ENDED: "halted", PROBE_OUT_OF_RANGE: "halted", KEY_NOTICED: "key read"}


class Machine:
    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self.layout = Layout(circuit)
        self.tiers = Tiers(circuit, self.layout)
        self.time = 0
        self.ticked = False
        self.latched: dict[int, int] = {}  # what tock will put into the cells of memories
        self.latched_registers = self.cells[:0]
        self.latched_addresses: dict[int, int] = {}  # by memory
        self.program_length = WORD_MASK
        self.cells[self.layout.clock] = self.cells[self.layout.range_span] = WORD_MASK
        self.evaluate()

    @property
    def cells(self) -> memoryview:
        return self.tiers.cells

    def evaluate(self) -> None:
        cells = self.cells
        self.tiers.evaluate()
        for number, address in self.latched_addresses.items():
            moved = address ^ cells[self.layout.writes + WRITE_CELLS * number + ADDRESS]
            if moved & self.circuit.memories[number].eager_bits:
                cell = self.layout.memories[number] + address
                cells[cell] = self.latched[cell]

    def is_stale(self) -> bool:
        """Whether an output would change if it were evaluated."""
        shown = self.outputs()
        self.evaluate()
        return self.outputs() != shown

    def outputs(self) -> list[int]:
        widths = enumerate(self.circuit.output_widths, self.layout.outputs)
        return [self.cells[cell] & bit_mask(width) for cell, width in widths]

    def tick(self) -> None:
        cells, layout = self.cells, self.layout
        cells[layout.clock] = 0
        self.tiers.evaluate()
        self.latched_registers = memoryview(bytearray(cells[layout.next_registers : layout.writes])).cast("H")
        for number, cell in enumerate(range(layout.writes, layout.landmark, WRITE_CELLS)):
            if cells[cell + LOAD]:
                self.latched_addresses[number] = address = cells[cell + ADDRESS]
                self.latched[layout.memories[number] + address] = cells[cell + WRITTEN]
        self.ticked = True

    def tock(self) -> None:
        cells, layout = self.cells, self.layout
        cells[layout.clock] = WORD_MASK
        cells[layout.registers : layout.registers + len(self.latched_registers)] = self.latched_registers
        for cell, word in self.latched.items():
            cells[cell] = word
        self.latched, self.latched_addresses, self.latched_registers = {}, {}, cells[:0]
        self.ticked = False
        self.time += 1
        self.tiers.clock_called_parts()
        self.tiers.evaluate()

    def peek(self, cell: int) -> int:
        """A word of state. After a tick it is already the new one, although no pin shows it yet."""
        register = cell - self.layout.registers
        if register < len(self.latched_registers):
            return self.latched_registers[register]
        return self.latched.get(cell, self.cells[cell])

    def poke(self, cell: int, word: int) -> None:
        register = cell - self.layout.registers
        if register < len(self.latched_registers):
            self.latched_registers[register] = word
        elif cell in self.latched:
            self.latched[cell] = word
        self.cells[cell] = word

    def remembered(self) -> bytes:
        return self.cells[self.layout.registers :].tobytes()

    def remember(self, state: bytes) -> None:
        self.cells[self.layout.registers :].cast("B")[:] = state

    def run(
        self,
        cycles: int,
        *,
        stop_at_key_read: bool = False,
        stop_when_idle: bool = False,
        stop_at_end: bool = False,
    ) -> Status:
        """Whole cycles, each a tick and a tock. The end is that of the program in the ROM."""
        end = self.time + cycles
        self.cells[self.layout.heeds_key] = WORD_MASK if stop_at_key_read else 0
        self.cells[self.layout.program_length] = self.program_length if stop_at_end else WORD_MASK
        status: Status = "running"
        longest = LONGEST_STRIDE // max(self.tiers.cycle_cost, 100)
        while self.time < end and status == "running":
            # Strides grow with the run, so that a short program is soon seen to have ended.
            stride = min(self.time + 1, longest) if stop_when_idle else longest
            if stop_when_idle:
                status = self._look_for_idle_loop(min(end, self.time + min(stride, LONGEST_IDLE_LOOP)))
            if status == "running":
                status = _STOPS.get(self._run(WATCH if stop_at_key_read else RUN, stride, end), "running")
        self.evaluate()
        return status

    def run_while(self, probe: Probe, first: int, last: int, cycles: int) -> None:
        """Run until the chip idles, or a probe leaves first..last, which may wrap round."""
        self.tiers.watch(probe)
        self.cells[self.layout.range_start] = first & WORD_MASK
        self.cells[self.layout.range_span] = last - first & WORD_MASK
        self.run(cycles, stop_when_idle=True)
        self.cells[self.layout.range_span] = WORD_MASK

    def halt_loop_period(self, most: int) -> int | None:
        """The cycles after which this state comes again with no key read. It looks ahead, and comes back."""
        time, state = self.time, self.remembered()
        self.cells[self.layout.heeds_key] = 0
        self.cells[self.layout.program_length] = WORD_MASK
        status = self._look_for_idle_loop(time + most)
        period, self.time = self.time - time, time
        self.remember(state)
        return period if status == "halted" else None

    def _run(self, entry: int, most: int, end: int) -> int:
        reason, cycles = self.tiers.run(entry, min(most, end - self.time))
        self.time += cycles
        return reason

    def _look_for_idle_loop(self, end: int) -> Status:
        layout, count, before = self.layout, len(self.circuit.registers), self.remembered()
        self.cells[layout.landmark : layout.spare] = self.cells[layout.registers :][:count]
        self.cells[layout.key_was_noticed] = 0
        for _ in range(MOST_FALSE_LANDMARKS):
            reason = self._run(WATCH, LONGEST_IDLE_LOOP, end)
            if reason != LANDMARK_REACHED:
                return _STOPS.get(reason, "running")
            if self.remembered() == before:
                return "waiting" if self.cells[layout.key_was_noticed] else "halted"
        return "running"
