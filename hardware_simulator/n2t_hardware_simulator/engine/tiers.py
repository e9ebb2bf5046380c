"""Runs whole cycles of a circuit: as Python at once, and as machine code when that will repay itself."""

from typing import TYPE_CHECKING

from n2t_hardware_simulator.engine.circuit import Circuit
from n2t_hardware_simulator.engine.routines import RUN, WATCH, Layout, cycling
from n2t_shared.codegen.ir import REASON
from n2t_shared.codegen.python_printer import Compiled, compile_python

if TYPE_CHECKING:
    from n2t_shared.codegen.native import NativeCode

# The native tier's price, in operations that Python could do meanwhile: to load it, and to compile one.
LOADING_COST = 2_000_000
COMPILING_COST = 3_000
LARGEST_NATIVE = 12_000  # operations: a wasm function has at most 50,000 locals, and lowering adds some


class Tiers:
    def __init__(self, circuit: Circuit, layout: Layout) -> None:
        self.circuit = circuit
        self.layout = layout
        self.cells = memoryview(bytearray(2 * layout.size)).cast("H")  # the native tier moves them
        self.compiled: dict[int, Compiled] = {}
        self.native: NativeCode | None = None
        self.cycles_until_native = LOADING_COST // circuit.size + COMPILING_COST

    def run(self, entry: int, cycles: int) -> tuple[int, int]:
        """Run at most so many cycles. Gives the reason for stopping, and how many were run."""
        if not self.native and cycles >= self.cycles_until_native and self.circuit.size <= LARGEST_NATIVE:
            self._go_native()
        if self.native:
            outcome, left = self.native.run(entry, cycles)
        else:
            if entry not in self.compiled:
                self.compiled[entry] = compile_python(cycling(self.circuit, self.layout, entry))
            outcome, left = self.compiled[entry](self.cells, cycles)
            self.cycles_until_native -= cycles - left
        return outcome // REASON, cycles - left

    def _go_native(self) -> None:
        from n2t_shared.codegen.native import NativeCode, compile_module

        routines = [cycling(self.circuit, self.layout, entry) for entry in (RUN, WATCH)]
        self.native = NativeCode(compile_module(routines, self.layout.size, first=True), self.cells)
        self.cells = self.native.memory
