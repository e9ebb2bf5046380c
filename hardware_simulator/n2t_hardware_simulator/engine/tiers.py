"""Runs a circuit's routines: as Python at once, and as machine code when that will repay itself."""

from typing import TYPE_CHECKING

from n2t_hardware_simulator.engine.circuit import Circuit
from n2t_hardware_simulator.engine.pieces import renumbered
from n2t_hardware_simulator.engine.routines import EVALUATE, RUN, WATCH, Layout, routines
from n2t_shared.codegen.ir import REASON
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
        self.compiled: dict[int, Compiled] = {}
        self.native: NativeCode | None = None
        self.cycles_until_native = LOADING_COST // circuit.size + COMPILING_COST

    def evaluate(self) -> None:
        self._run_python(EVALUATE, 0)

    def run(self, entry: int, cycles: int) -> tuple[int, int]:
        """Run at most so many cycles. Gives the reason for stopping, and how many were run."""
        if not self.native and cycles >= self.cycles_until_native:
            self._go_native()
        outcome, left = (self.native.run if self.native else self._run_python)(entry, cycles)
        self.cycles_until_native -= cycles - left
        return outcome // REASON, cycles - left

    def _run_python(self, entry: int, fuel: int) -> tuple[int, int]:
        if entry not in self.compiled:
            self.compiled |= {r.entry: compile_python(r) for r in routines(self.circuit, self.layout, entry)}
        while entry < REASON:
            entry, fuel = self.compiled[entry](self.cells, fuel)
        return entry, fuel

    def _go_native(self) -> None:
        from n2t_shared.codegen.native import NativeCode, compile_module

        code = [renumbered(r) for entry in (RUN, WATCH) for r in routines(self.circuit, self.layout, entry)]
        self.native = NativeCode(compile_module(code, self.layout.size, first=True), self.cells)
        self.cells = self.native.memory
