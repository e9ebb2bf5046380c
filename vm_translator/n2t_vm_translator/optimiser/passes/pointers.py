"""Turns a loop's index into a pointer.

Within the loop, `i` holds `i + a`, so that `a[i]` needs no addition, and each other use reads `i - a`. Words
wrap, so that is right whatever the loop does with `i`; it is done where it makes the loop shorter.
"""

from collections.abc import Callable
from functools import cache

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import binary, folded, split_constant
from n2t_vm_translator.optimiser.analysis.calls import CallGraph
from n2t_vm_translator.optimiser.analysis.liveness import liveness_of
from n2t_vm_translator.optimiser.analysis.sizes import VARIABLE_SIZE, expression_size
from n2t_vm_translator.optimiser.ir import Op
from n2t_vm_translator.optimiser.passes.loop_editor import Loop, hot_inner_loops

SETTING_UP_WORDS = 6
NEAR = 3  # a constant offset that stepping A reaches as quickly as a pointer would
MOST_TRIED = 8


def index_by_pointer(procedure: ir.Procedure, graph: CallGraph) -> ir.Procedure:
    blocks = dict(procedure.blocks)
    for loop in hot_inner_loops(procedure, graph):
        _rebase(loop, liveness_of(procedure).entering)
        blocks |= loop.edited()
    return procedure.with_blocks(blocks)


def _rebase(loop: Loop, live: dict[int, set[str]]) -> None:
    """The best base is tried first, as taking one spoils the others of the same index."""
    indexings = _indexings(loop, live[loop.head])[:MOST_TRIED]
    cost = _costing(loop)
    for index, base in sorted(indexings, key=lambda indexing: cost(_rebased(loop, *indexing))):
        rebased = _rebased(loop, index, base)
        if cost(rebased) + SETTING_UP_WORDS < cost(loop.blocks):
            loop.blocks = rebased
            loop.before.append(ir.Assign(index, binary(Op.ADD, index, base), loop.span))
            for target in (target for target in loop.exits if index in live[target]):
                undo = ir.Assign(index, binary(Op.SUB, index, base), loop.span)
                loop.after.setdefault(target, []).append(undo)


def _indexings(loop: Loop, live: set[str]) -> list[tuple[str, ir.Expression]]:
    """Each variable that the loop adds to a fixed base, with that base."""
    set_otherwise = {each.target for each in loop.statements if not isinstance(each, ir.Assign)}
    found: dict[tuple[str, ir.Expression], None] = {}
    for block in loop.blocks.values():
        for node in (node for item in block.items for each in item.operands for node in ir.nodes(each)):
            index, fixed = loop.split(node)
            if isinstance(index, str) and index in live and index not in set_otherwise:
                base = split_constant(fixed)[0]
                if not isinstance(base, int) or abs(base) > NEAR:
                    found[index, base] = None
    return list(found)


def _rebased(loop: Loop, index: str, base: ir.Expression) -> ir.Blocks:
    original = binary(Op.SUB, index, base)

    def rebased(operand: ir.Expression) -> ir.Expression:
        return folded(ir.replaced(operand, index, original) if index in ir.variables(operand) else operand)

    blocks = {}
    for label, block in loop.blocks.items():
        blocks[label] = block = block.mapped(rebased)
        for place, statement in enumerate(block.statements):
            if isinstance(statement, ir.Assign) and statement.target == index:
                block.statements[place] = statement._replace(value=binary(Op.ADD, statement.value, base))
    return blocks


def _costing(loop: Loop) -> Callable[[ir.Blocks], float]:
    """Cycles for one entry to a version of the loop, once what does not change has been hoisted."""

    @cache
    def size(expression: ir.Expression) -> int:
        changing, fixed = loop.split(expression)
        if fixed != 0:
            return size(changing) + min(expression_size(fixed), VARIABLE_SIZE)
        return sum(map(size, ir.children(expression))) or expression_size(expression)

    def cost(blocks: ir.Blocks) -> float:
        saving = VARIABLE_SIZE if _starts_from_d(loop.head, blocks) else 0
        return -loop.weights[loop.head] * saving + sum(
            loop.weights[label] * size(operand)
            for label, block in blocks.items()
            for item in block.items
            for operand in item.operands
        )

    return cost


def _starts_from_d(head: int, blocks: ir.Blocks) -> bool:
    """Whether each pass begins by adding to the variable whose sign the last one tested, and so left in D."""
    first = blocks[head].items[0]
    sums = [node for operand in first.operands for node in ir.nodes(operand) if isinstance(node, ir.Binary)]
    for _, exit in blocks.values():
        match exit:
            case ir.Branch(ir.Binary(Op.LT, str(index), 0) | ir.Binary(Op.LT, 0, str(index)), yes, no) if (
                head in (yes, no)
            ):
                return any(node.op == Op.ADD and index in (node.left, node.right) for node in sums)
    return False
