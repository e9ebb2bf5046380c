"""Runs a circuit's routines: as Python at once, and as machine code when that will repay itself."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from n2t_hardware_simulator.engine.circuit import Circuit
from n2t_hardware_simulator.engine.layout import Layout, Probe
from n2t_hardware_simulator.engine.lowering import CLOCK_CALLED, EVALUATE
from n2t_hardware_simulator.engine.pieces import renumbered
from n2t_hardware_simulator.engine.routines import leave_if_out_of_range, routines, subroutines
from n2t_shared.codegen.ir import REASON, Compiled, Routine
from n2t_shared.codegen.python_printer import compile_python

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
        self.compiled_subroutines = _compiled(subroutines(circuit, layout))
        self.compiled = self.compiled_subroutines.copy()
        self.native: NativeCode | None = None
        self.native_entries: set[int] = set()
        callees = circuit.callees
        self.cycle_cost = circuit.size + sum(callee.size for callee in callees)  # in operations
        code_size = circuit.size + sum(callee.size for callee in set(callees))
        self.cycles_until_native = (LOADING_COST + COMPILING_COST * code_size) // self.cycle_cost

    def watch(self, probe: Probe) -> None:
        """From now on, cycles run only while this is in the range that the layout's cells give."""
        if probe != self.probe:
            self.probe = probe
            self.compiled, self.native_entries = self.compiled_subroutines.copy(), set()

    def evaluate(self) -> None:
        self._run_python(EVALUATE, 0)

    def clock_called_parts(self) -> None:
        if self.compiled_subroutines:
            self._run_python(CLOCK_CALLED, 0)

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
            self.compiled |= _compiled(self._routines(entry))
        while entry < REASON:
            entry, fuel = self.compiled[entry](self.cells, fuel)
        return entry, fuel

    def _run_native(self, entry: int, fuel: int) -> tuple[int, int]:
        if not self.native or entry not in self.native_entries:
            from n2t_shared.codegen.native import NativeCode

            called = () if self.native else subroutines(self.circuit, self.layout)
            code = [[renumbered(routine)] for routine in chain(self._routines(entry), called)]
            if not self.native:
                self.native = NativeCode(self.layout.size)
                self.native.memory[:] = self.cells
                self.cells = self.native.memory
            self.native.add(self.native.compile(code))
            self.native_entries.add(entry)
        return self.native.run(entry, fuel)


def _compiled(code: Iterable[Routine]) -> dict[int, Compiled]:
    return {routine.entry: compile_python(routine) for routine in code}
