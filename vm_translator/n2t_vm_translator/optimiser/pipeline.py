"""The order of the passes."""

from collections.abc import Callable
from typing import Concatenate, NamedTuple

from n2t_shared.hack import STACK, STATIC
from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.analysis.calls import CallGraph
from n2t_vm_translator.optimiser.backend.assembly import instructions
from n2t_vm_translator.optimiser.backend.code import Sections
from n2t_vm_translator.optimiser.lift import Lifted
from n2t_vm_translator.optimiser.passes.arithmetic import lower_arithmetic
from n2t_vm_translator.optimiser.passes.cells import allocate_cells
from n2t_vm_translator.optimiser.passes.comparisons import lower_comparisons, lower_other_comparisons
from n2t_vm_translator.optimiser.passes.conditions import split_conditions
from n2t_vm_translator.optimiser.passes.constants import ConstantPropagation
from n2t_vm_translator.optimiser.passes.copies import reuse_values
from n2t_vm_translator.optimiser.passes.dead_code import drop_dead_code
from n2t_vm_translator.optimiser.passes.frames import add_frames
from n2t_vm_translator.optimiser.passes.hoist import hoist_invariants
from n2t_vm_translator.optimiser.passes.inline import inline_hot, inline_single_calls, inline_small
from n2t_vm_translator.optimiser.passes.jumps import tidy_jumps
from n2t_vm_translator.optimiser.passes.pointers import index_by_pointer
from n2t_vm_translator.optimiser.passes.registers import inherit_pointers, share_temps
from n2t_vm_translator.optimiser.passes.rotate import rotate_loops
from n2t_vm_translator.optimiser.passes.signatures import trim_signatures
from n2t_vm_translator.optimiser.passes.substitute import substitute
from n2t_vm_translator.optimiser.passes.tables import roll_up_tables
from n2t_vm_translator.optimiser.passes.tail_calls import loop_tail_calls
from n2t_vm_translator.optimiser.passes.truth_values import branch_for_truth_values
from n2t_vm_translator.optimiser.passes.webs import split_webs

type Observer = Callable[[str, ir.Procedures], None]  # sees each pass's name and result

KEPT_WHOLE = frozenset(["Sys.error"])  # so that an emulator can tell when a program gets there


class Spending(NamedTuple):
    """How much ROM to give for speed."""

    inlining: tuple[int, ...]  # words, in each round
    dividers: int
    for_speed: bool


class Compiled(NamedTuple):
    sections: Sections
    stack: int  # where it starts in RAM, above all cells


def with_registers(lifted: Lifted, observer: Observer) -> Lifted:
    """The passes that complete the program's meaning: they come before any analysis of it."""
    procedures = share_temps(lifted.procedures, lifted.shown_stack_end > 0)
    observer(share_temps.__name__, procedures)
    procedures = inherit_pointers(procedures)
    observer(inherit_pointers.__name__, procedures)
    return lifted._replace(procedures=procedures)


def compile_program(lifted: Lifted, spending: Spending, observer: Observer) -> Compiled:
    pipeline = _Pipeline(lifted, observer)
    pipeline.prepare()
    return pipeline.finish(spending)


class _Pipeline:
    def __init__(self, lifted: Lifted, observer: Observer) -> None:
        self.procedures = lifted.procedures
        self.lifted = lifted
        self.observer = observer
        self.arithmetic = lifted.arithmetic
        self.constants = ConstantPropagation()
        self.settled: dict[tuple[object, str], ir.Procedure] = {}  # what a pass has found nothing to do in

    def prepare(self) -> None:
        """All that makes a program both smaller and faster."""
        self._tidy()
        self._whole(inline_small)
        self._simplify()
        self._each(loop_tail_calls)
        self._whole(inline_small)
        self._whole(inline_single_calls, self.arithmetic | KEPT_WHOLE)
        self._simplify()

    def finish(self, spending: Spending) -> Compiled:
        self._whole(roll_up_tables, not spending.for_speed)
        for budget in spending.inlining:
            self._whole(inline_hot, budget)
            self._simplify()
        self._whole(lower_arithmetic, spending.dividers)
        self.arithmetic = frozenset()
        self._whole(inline_single_calls, KEPT_WHOLE)
        self._simplify()
        if spending.for_speed:
            self._each(rotate_loops, CallGraph(self.procedures))
        self._each(branch_for_truth_values)
        self._simplify()
        self._each(branch_for_truth_values)
        self._each(split_webs)
        self._each(lower_comparisons, self.constants.facts, CallGraph(self.procedures), spending.for_speed)
        if spending.for_speed:
            self._each(index_by_pointer, CallGraph(self.procedures))
        self._each(lower_other_comparisons, spending.for_speed)
        if spending.for_speed:
            self._tidy()
            self._each(hoist_invariants, CallGraph(self.procedures))
        self._each(split_webs)
        self._each(add_frames, graph := CallGraph(self.procedures))
        self._each(drop_dead_code)
        self._each(substitute, graph)
        first = max(STACK, STATIC + self.lifted.static_count, self.lifted.shown_stack_end)
        self.procedures, first_free = allocate_cells(self.procedures, first)
        self.observer(allocate_cells.__name__, self.procedures)
        return Compiled(*instructions(self.procedures, first_free))

    def _simplify(self) -> None:
        self._tidy()
        self._whole(self.constants.propagate_constants, self.arithmetic)
        self._each(drop_dead_code)
        self._whole(trim_signatures, self.arithmetic)
        self._tidy()

    def _tidy(self) -> None:
        graph = CallGraph(self.procedures)
        self._each(tidy_jumps)
        self._each(reuse_values, graph)
        self._each(drop_dead_code)
        self._each(substitute, graph)
        self._each(split_conditions)
        self._each(tidy_jumps)

    def _whole[**More](
        self,
        step: Callable[Concatenate[ir.Procedures, More], ir.Procedures],
        *more: More.args,
        **named: More.kwargs,
    ) -> None:
        self.procedures = step(self.procedures, *more, **named)
        self.observer(step.__name__, self.procedures)

    def _each[**More](
        self,
        step: Callable[Concatenate[ir.Procedure, More], ir.Procedure],
        *more: More.args,
        **named: More.kwargs,
    ) -> None:
        results = {}
        for name, procedure in self.procedures.items():
            if self.settled.get((step, name)) is not procedure:
                procedure, before = step(procedure, *more, **named), procedure
                if procedure is before:
                    self.settled[step, name] = procedure
            results[name] = procedure
        self.procedures = results
        self.observer(step.__name__, self.procedures)
