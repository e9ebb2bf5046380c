"""A circuit with its state and its clock."""

from n2t_hardware_simulator.engine.circuit import Circuit
from n2t_hardware_simulator.engine.routines import (
    KEY_NOTICED,
    LANDMARK_REACHED,
    PROBE_OUT_OF_RANGE,
    PROGRAM_ENDED,
    RUN,
    WATCH,
    WRITE_CELLS,
    Layout,
    Probe,
)
from n2t_hardware_simulator.engine.tiers import Tiers
from n2t_hardware_simulator.hdl.chip import bit_mask
from n2t_shared.hack import WORD_MASK
from n2t_shared.simulation.simulator import Status

LONGEST_STRIDE = 1 << 29  # operations in one call, during which Ctrl-C waits
LONGEST_IDLE_LOOP = 4096  # cycles
MOST_FALSE_LANDMARKS = 16  # a busy loop can bring the registers back time and again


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
            moved = address ^ cells[self.layout.writes + WRITE_CELLS * number]
            if moved & self.circuit.memories[number].eager_bits:
                cell = self.layout.memories[number] + address
                cells[cell] = self.latched[cell]

    def is_stale(self) -> bool:
        """Whether an output would change if it were evaluated."""
        outputs = slice(self.layout.outputs, self.layout.internals)
        shown = self.cells[outputs].tolist()
        self.evaluate()
        changes = zip(shown, self.cells[outputs], self.circuit.output_widths, strict=True)
        return any((before ^ after) & bit_mask(width) for before, after, width in changes)

    def tick(self) -> None:
        cells, layout = self.cells, self.layout
        cells[layout.clock] = 0
        self.tiers.evaluate()
        self.latched_registers = memoryview(bytearray(cells[layout.next_registers : layout.writes])).cast("H")
        for number, cell in enumerate(range(layout.writes, layout.landmark, WRITE_CELLS)):
            if cells[cell + 2]:
                self.latched_addresses[number] = cells[cell]
                self.latched[layout.memories[number] + cells[cell]] = cells[cell + 1]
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

    def run(self, cycles: int, stop_at_key_read: bool, stop_when_idle: bool) -> Status:
        """Whole cycles, each a tick and a tock."""
        end = self.time + cycles
        self.cells[self.layout.heeds_key] = WORD_MASK if stop_at_key_read else 0
        self.cells[self.layout.program_length] = self.program_length if stop_when_idle else WORD_MASK
        status: Status = "running"
        longest = LONGEST_STRIDE // max(self.circuit.size, 100)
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
        layout, program_length, self.program_length = self.layout, self.program_length, WORD_MASK
        self.tiers.watch(probe)
        self.cells[layout.range_start], self.cells[layout.range_span] = (
            first & WORD_MASK,
            last - first & WORD_MASK,
        )
        self.run(cycles, stop_at_key_read=False, stop_when_idle=True)
        self.cells[layout.range_span], self.program_length = WORD_MASK, program_length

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


_STOPS: dict[int, Status] = {PROGRAM_ENDED: "halted", PROBE_OUT_OF_RANGE: "halted", KEY_NOTICED: "key read"}
