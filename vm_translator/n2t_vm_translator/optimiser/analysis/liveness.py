"""Which of a procedure's variables may yet be read."""

from collections.abc import Iterable, Iterator
from functools import cache

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.analysis.flow import Flow, flow_of

type Step = tuple[str | None, Iterable[str]]  # what a statement writes, and what it reads before that


def reads(item: ir.Statement | ir.Exit) -> tuple[str, ...]:
    return _locals_in(item.operands)


@cache
def _locals_in(operands: tuple[ir.Expression, ...]) -> tuple[str, ...]:
    return sum(map(ir.locals_in, operands), ())


def liveness_of(procedure: ir.Procedure) -> Liveness:
    return procedure.analysed(_of_variables)


class Liveness:
    def __init__(self, flow: Flow, steps: dict[int, list[Step]]) -> None:
        self.blocks = flow.blocks
        self.entering: dict[int, set[str]] = {}
        self.leaving: dict[int, set[str]] = {label: set() for label in flow.order}
        written: dict[int, set[str | None]] = {}
        for label in flow.order:
            live: set[str] = set()
            written[label] = set()
            for target, sources in reversed(steps[label]):
                written[label].add(target)
                live.discard(target)
                live.update(sources)
            self.entering[label] = live
        waiting = dict.fromkeys(flow.order)
        while waiting:
            label, _ = waiting.popitem()
            for source in flow.predecessors[label]:
                if new := self.entering[label] - self.leaving[source]:
                    self.leaving[source] |= new
                    self.entering[source] |= new - written[source]
                    waiting[source] = None

    def backwards(self, label: int) -> Iterator[tuple[ir.Statement, set[str]]]:
        """A block's statements from the last, each with what is live after it. The set is reused."""
        block = self.blocks[label]
        live = self.leaving[label].union(reads(block.exit))
        for statement in reversed(block.statements):
            yield statement, live
            live.discard(statement.target)
            live.update(reads(statement))


def _of_variables(procedure: ir.Procedure) -> Liveness:
    return Liveness(flow_of(procedure), {label: _steps(block) for label, block in procedure.blocks.items()})


def _steps(block: ir.Block) -> list[Step]:
    steps: list[Step] = [(statement.target, reads(statement)) for statement in block.statements]
    return [*steps, (None, reads(block.exit))]
