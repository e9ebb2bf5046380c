"""Runs a circuit's routines: as Python at once, and as machine code when that will repay itself."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from n2t_hardware_simulator.engine.circuit import Circuit
from n2t_hardware_simulator.engine.pieces import renumbered
from n2t_hardware_simulator.engine.routines import EVALUATE, Layout, Probe, leave_if_out_of_range, routines
from n2t_shared.codegen.ir import REASON, Routine
from n2t_shared.codegen.python_printer import Compiled, compile_python

if TYPE_CHECKING:
    from n2t_shared.codegen.native import NativeCode

# The native tier's price, in operations that Python could do meanwhile: to load it, and to compile one.
LOADING_COST = 2_000_000
COMPILING_COST = 3_000


class Tiers:
    def __init__(self, circuit: Circuit, layout: Layout) -> None:
        self.circuit = circuit
        self.layout = layout
        self.cells = memoryview(bytearray(2 * layout.size)).cast("H")  # the native tier moves them
        self.probe: Probe | None = None
        self.compiled: dict[int, Compiled] = {}
        self.native: NativeCode | None = None
        self.native_entries: set[int] = set()
        self.cycles_until_native = LOADING_COST // circuit.size + COMPILING_COST

    def watch(self, probe: Probe) -> None:
        """From now on, cycles run only while this is in the range that the layout's cells give."""
        if probe != self.probe:
            self.probe = probe
            self.compiled, self.native_entries = {}, set()

    def evaluate(self) -> None:
        self._run_python(EVALUATE, 0)

    def run(self, entry: int, cycles: int) -> tuple[int, int]:
        """Run at most so many cycles. Gives the reason for stopping, and how many were run."""
        run = self._run_native if self.native or cycles >= self.cycles_until_native else self._run_python
        outcome, left = run(entry, cycles)
        self.cycles_until_native -= cycles - left
        return outcome // REASON, cycles - left

    def _routines(self, entry: int) -> Iterator[Routine]:
        guard = partial(leave_if_out_of_range, self.probe) if self.probe else None
        return routines(self.circuit, self.layout, entry, guard)

    def _run_python(self, entry: int, fuel: int) -> tuple[int, int]:
        if entry not in self.compiled:
            self.compiled |= {routine.entry: compile_python(routine) for routine in self._routines(entry)}
        while entry < REASON:
            entry, fuel = self.compiled[entry](self.cells, fuel)
        return entry, fuel

    def _run_native(self, entry: int, fuel: int) -> tuple[int, int]:
        if not self.native or entry not in self.native_entries:
            from n2t_shared.codegen.native import NativeCode, compile_module

            code = list(map(renumbered, self._routines(entry)))
            module = compile_module(code, self.layout.size, first=not self.native)
            if self.native:
                self.native.add(module)
            else:
                self.native = NativeCode(module, self.cells)
                self.cells = self.native.memory
            self.native_entries.add(entry)
        return self.native.run(entry, fuel)
