"""Compiles the debugger's stops into a circuit's cycle, so that they are watched at full speed."""

from collections.abc import Iterator, Sequence
from copy import copy

from n2t_hardware_simulator.engine.lowering import Lowering
from n2t_hardware_simulator.engine.routines import PROBE_OUT_OF_RANGE, probed, routines
from n2t_hardware_simulator.engine.tiers import Tiers
from n2t_hardware_simulator.variables import Variables
from n2t_shared.codegen.ir import Routine, Value
from n2t_shared.debugger.stops import Paused
from n2t_shared.debugger.terms import Cell, Named, Term, lower
from n2t_shared.simulation.simulator import Word


class GuardedTiers(Tiers):
    """Pauses before a cycle when a term is not what its cell, after the machine's own, expects."""

    def __init__(self, variables: Variables, terms: Sequence[Term]) -> None:
        self.variables = variables
        self.terms = terms
        layout = copy(variables.machine.layout)
        self.first_expected = layout.size
        layout.size += len(terms)
        super().__init__(variables.machine.circuit, layout)

    def run(self, entry: int, cycles: int) -> tuple[int, int]:
        reason, done = super().run(entry, cycles)
        if reason == PROBE_OUT_OF_RANGE:
            self.variables.machine.time += done
            raise Paused
        return reason, done

    def _routines(self, entry: int) -> Iterator[Routine]:
        return routines(self.circuit, self.layout, entry, self._guard)

    def _guard(self, code: Lowering) -> None:
        def pin(term: Cell | Named) -> Value:
            assert isinstance(term, Named), "a chip has no RAM of its own"
            return probed(code, self.variables.probe(Word(term.name, None)))

        for cell, term in enumerate(self.terms, self.first_expected):
            code.leave_if("ne", lower(term, code, pin), code.cell(cell), PROBE_OUT_OF_RANGE)
