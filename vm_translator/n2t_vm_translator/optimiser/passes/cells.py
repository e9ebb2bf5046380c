"""Gives every variable a cell of RAM, named `#address`.

Callees choose first. A caller's variable avoids their cells only if it must outlive a call, so procedures
overlay each other, and an argument is often made in the very cell of its parameter.
"""

from collections import defaultdict
from itertools import count

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.analysis.calls import CallGraph
from n2t_vm_translator.optimiser.analysis.flow import flow_of
from n2t_vm_translator.optimiser.analysis.liveness import liveness_of
from n2t_vm_translator.optimiser.passes.webs import Unions


def allocate_cells(procedures: ir.Procedures, first: int) -> tuple[ir.Procedures, int]:
    """Also returns the first address that is left free."""
    graph = CallGraph(procedures)
    placed: ir.Procedures = {}
    overwritten: dict[str, set[int]] = {}  # by a call of each procedure
    for group in reversed(graph.groups):
        cells: set[int] = set()
        for name in group:
            allocation = _Allocation(procedures[name], placed, overwritten)
            placed[name] = allocation.placed(first)
            cells.update(
                allocation.cells.values(), *(overwritten.get(each, ()) for each in graph.callees[name])
            )
        overwritten |= dict.fromkeys(group, cells)
    end = max((cell + 1 for cells in overwritten.values() for cell in cells), default=first)
    return {name: placed[name] for name in procedures}, end


class _Allocation:
    def __init__(
        self, procedure: ir.Procedure, placed: ir.Procedures, overwritten: dict[str, set[int]]
    ) -> None:
        self.procedure = procedure
        self.cells: dict[str, int] = {}
        self.rivals: defaultdict[str, set[str]] = defaultdict(set)  # variables that are live together
        self.barred: defaultdict[str, set[int]] = defaultdict(set)
        self.copies: list[tuple[float, str, str]] = []
        self.wishes: list[tuple[float, str, int]] = []
        flow = flow_of(procedure)
        liveness = liveness_of(procedure)
        arriving = {*procedure.parameters, *filter(None, [procedure.link]), *liveness.entering[ir.ENTRY]}
        for name in arriving:
            self.rivals[name] = arriving - {name}
        for label, weight in flow.frequency.items():
            for statement, live in liveness.backwards(label):
                self._note_assignment(statement, live, weight)
                if isinstance(statement, ir.Call) and statement.callee in placed:
                    for name in live - {statement.target}:
                        self.barred[name] |= overwritten.get(statement.callee, set())
                    for parameter, value in zip(
                        placed[statement.callee].parameters, statement.operands, strict=True
                    ):
                        if isinstance(value, str) and not ir.is_global(value):
                            self.wishes.append((weight, value, int(parameter[1:])))

    def _note_assignment(self, statement: ir.Statement, live: set[str], weight: float) -> None:
        target = statement.target
        if target is None or ir.is_global(target):
            return
        rivals = live - {target}
        if isinstance(statement, ir.Assign):
            if isinstance(statement.value, str):
                rivals.discard(statement.value)
            for source in ir.locals_in(statement.value):  # x = x + y is shorter than z = x + y
                self.copies.append((weight if source == statement.value else weight / 4, target, source))
        self.rivals[target] |= rivals
        for rival in rivals:
            self.rivals[rival].add(target)

    def placed(self, first: int) -> ir.Procedure:
        unions = self._merge_copies()
        for _, name, cell in sorted(self.wishes, key=lambda wish: -wish[0]):
            if (name := unions.find(name)) not in self.cells and cell not in self._taken(name):
                self.cells[name] = cell
        for name in sorted(self.rivals.keys() - self.cells.keys()):
            taken = self._taken(name)
            self.cells[name] = next(cell for cell in count(first) if cell not in taken)
        return self.procedure.with_variables(
            lambda name: name if ir.is_global(name) else f"#{self.cells[unions.find(name)]}"
        )

    def _merge_copies(self) -> Unions:
        unions = Unions()
        for _, target, source in sorted(self.copies, key=lambda copy: -copy[0]):
            kept, other = unions.find(source), unions.find(target)
            if kept != other and other not in self.rivals[kept]:
                unions.join(kept, other)
                self.barred[kept] |= self.barred[other]
                for rival in self.rivals.pop(other):
                    self.rivals[rival].discard(other)
                    self.rivals[rival].add(kept)
                    self.rivals[kept].add(rival)
        return unions

    def _taken(self, name: str) -> set[int]:
        return self.barred[name] | {self.cells[rival] for rival in self.rivals[name] if rival in self.cells}
