"""Turns `x < y` into tests of signs, which are all that Hack has.

The sign of x - y is the answer unless the difference overflows, and that needs operands of unlike sign.
The less is known of their ranges, the more signs have to be looked at.
"""

from collections.abc import Iterator

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import LARGEST, SMALLEST, binary, is_free
from n2t_vm_translator.optimiser.analysis.calls import CallGraph
from n2t_vm_translator.optimiser.analysis.flow import Flow, flow_of
from n2t_vm_translator.optimiser.analysis.intervals import Range, bounds
from n2t_vm_translator.optimiser.analysis.ranges import Facts, Ranges
from n2t_vm_translator.optimiser.ir import Op

NEGATIVE = 0.05  # the chance of it, for a number of which nothing is known
LIKELY = 0.8


def lower_comparisons(
    procedure: ir.Procedure, facts: Facts, graph: CallGraph, for_speed: bool
) -> ir.Procedure:
    """Leaves those of words in RAM that no range helps: their best form depends on the loop's pointers."""
    ranges = Ranges(procedure, facts, graph)
    blocks = dict(procedure.blocks)
    for comparison in _comparisons(procedure, ranges.flow, blocks):
        known = dict(ranges.entering.get(comparison.label, {}))
        for statement in comparison.statements:
            ranges.step(statement, known)
        x, y = ranges.of(comparison.x, known), ranges.of(comparison.y, known)
        reads_ram = ir.MEMORY in ir.variables(comparison.x) | ir.variables(comparison.y)
        if not (reads_ram and _may_overflow(x, y) and _has_both_signs(x) and _has_both_signs(y)):
            comparison.lower(x, y, for_speed)
    return procedure.with_blocks(blocks)


def lower_other_comparisons(procedure: ir.Procedure, for_speed: bool) -> ir.Procedure:
    blocks = dict(procedure.blocks)
    for comparison in _comparisons(procedure, flow_of(procedure), blocks):
        comparison.lower(bounds(comparison.x, {}, {}), bounds(comparison.y, {}, {}), for_speed)
    return procedure.with_blocks(blocks)


def _comparisons(procedure: ir.Procedure, flow: Flow, blocks: ir.Blocks) -> Iterator[_Comparison]:
    for label in flow.order:
        match procedure.blocks[label].exit:
            case ir.Branch(ir.Binary(Op.LT, x, y)) as branch if 0 not in (x, y):
                yield _Comparison(procedure, blocks, label, branch._replace(chance=flow.chance(label)), x, y)


def _may_overflow(x: Range, y: Range) -> bool:
    return x[0] - y[1] < SMALLEST or x[1] - y[0] > LARGEST


def _has_both_signs(x: Range) -> bool:
    return x[0] < 0 <= x[1]


def _is_at_hand(value: ir.Expression) -> bool:
    """Reading it again is cheaper than keeping it. A key may be pressed in between, but none is negative."""
    if isinstance(value, ir.Load):
        return isinstance(value.address, int) or is_free(value.address)
    return isinstance(value, int | str)


class _Comparison:
    def __init__(
        self,
        procedure: ir.Procedure,
        blocks: ir.Blocks,
        label: int,
        branch: ir.Branch,
        x: ir.Expression,
        y: ir.Expression,
    ) -> None:
        self.procedure, self.blocks, self.span = procedure, blocks, branch.span
        self.less, self.not_less, self.chance = branch.yes, branch.no, branch.chance or 0.0
        self.label, self.statements = label, blocks[label].statements
        self.x, self.y = x, y
        self.preparation: list[ir.Statement] = []

    def lower(self, x: Range, y: Range, for_speed: bool) -> None:
        exit = self._first_test(x, y, for_speed)
        self.blocks[self.label] = ir.Block([*self.statements, *self.preparation], exit)

    def _first_test(self, x: Range, y: Range, for_speed: bool) -> ir.Branch:
        if self.y == 1:
            return ir.Branch(binary(Op.LT, 0, self.x), self.not_less, self.less, self.span, 1 - self.chance)
        if self.x == -1:
            return self._if_negative(self.y, self.not_less, self.less, 1 - self.chance)
        if not _may_overflow(x, y):
            return self._by_difference(self.less, self.not_less)
        if not _has_both_signs(y):
            self.x = self._kept(self.x)
            return self._with_one_sign(self.x, for_speed, if_negative=y[0] >= 0, is_less=y[0] >= 0)
        if not _has_both_signs(x):
            self.y = self._kept(self.y)
            return self._with_one_sign(self.y, for_speed, if_negative=x[0] >= 0, is_less=x[0] < 0)
        return self._with_both_signs()

    def _with_one_sign(
        self, value: ir.Expression, for_speed: bool, *, if_negative: bool, is_less: bool
    ) -> ir.Branch:
        """One sign of `value`, the negative or the other, settles the matter as `is_less`."""
        settled, other = (self.less, self.not_less) if is_less else (self.not_less, self.less)

        def by_sign(otherwise: int) -> ir.Branch:
            ways = (settled, otherwise) if if_negative else (otherwise, settled)
            return self._if_negative(value, *ways, NEGATIVE)

        if for_speed and not self.preparation and (self.chance if is_less else 1 - self.chance) > LIKELY:
            check = self._block(by_sign(other))  # overflow never gives `settled` falsely
            return self._by_difference(*((settled, check) if is_less else (check, settled)))
        return by_sign(self._block(self._by_difference(self.less, self.not_less)))

    def _with_both_signs(self) -> ir.Branch:
        """Given one operand's sign, one sign of the difference can be trusted; the other needs a check."""
        if self._starts_with_y():
            self.x, self.y = self._kept(self.x), self._kept(self.y)
            check = self._block(self._if_negative(self.x, self.less, self.not_less, NEGATIVE))
            first, usual, rare = self.y, (self.less, check), (check, self.not_less)
        else:
            self.y, self.x = self._kept(self.y), self._kept(self.x)
            check = self._block(self._if_negative(self.y, self.not_less, self.less, NEGATIVE))
            first, usual, rare = self.x, (check, self.not_less), (self.less, check)
        ways = (self._block(self._by_difference(*rare)), self._block(self._by_difference(*usual)))
        return self._if_negative(first, *ways, NEGATIVE)

    def _starts_with_y(self) -> bool:
        """The first operand stays in D, so it need not be at hand. Failing that, trust the likelier way."""
        if _is_at_hand(self.x) != _is_at_hand(self.y):
            return _is_at_hand(self.x)
        return self.chance >= 0.5

    def _by_difference(self, yes: int, no: int) -> ir.Branch:
        return self._if_negative(binary(Op.SUB, self.x, self.y), yes, no, self.chance)

    def _if_negative(self, value: ir.Expression, yes: int, no: int, chance: float) -> ir.Branch:
        return ir.Branch(ir.Binary(Op.LT, value, 0), yes, no, self.span, chance)

    def _kept(self, value: ir.Expression) -> ir.Expression:
        if _is_at_hand(value):
            return value
        variable = self.procedure.new_variable()
        self.preparation.append(ir.Assign(variable, value, self.span))
        return variable

    def _block(self, branch: ir.Branch) -> int:
        self.blocks[label := self.procedure.new_label()] = ir.Block([], branch)
        return label
