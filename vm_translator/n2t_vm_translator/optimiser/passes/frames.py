"""Gives procedures their return addresses, and recursive ones a stack.

Every variable has a fixed cell, which a recursive call would overwrite. So just those that are needed after
such a call are stored above the stack pointer before it, unless they are there already, and loaded after.
"""

from collections import Counter
from itertools import count

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import binary
from n2t_vm_translator.optimiser.analysis.calls import CallGraph
from n2t_vm_translator.optimiser.analysis.flow import flow_of
from n2t_vm_translator.optimiser.analysis.liveness import liveness_of
from n2t_vm_translator.optimiser.ir import Op

LINK = "link"

type Needed = dict[tuple[int, int], list[str]]  # after each recursive call, by its block and its place there


def add_frames(procedure: ir.Procedure, graph: CallGraph) -> ir.Procedure:
    if not procedure.returns:
        return procedure
    blocks = {
        label: ir.Block(statements, exit._replace(link=LINK) if isinstance(exit, ir.Return) else exit)
        for label, (statements, exit) in procedure.blocks.items()
    }
    procedure = procedure.with_blocks(blocks).with_link(LINK)
    if not graph.is_recursive(procedure.name):
        return procedure
    flow = flow_of(procedure)
    needed = _needed(procedure, graph)
    slots = _slots(needed)
    stored: dict[int, set[str]] = {}  # on leaving each block; one not yet visited is taken to have stored all
    while True:
        before = dict(stored)
        framed = {}
        for label in flow.order:
            arriving = [stored[source] for source in flow.predecessors[label] if source in stored]
            stored[label] = set.intersection(*arriving) if arriving else set()
            framed[label] = _framed(blocks[label], label, needed, slots, stored[label])
        if stored == before:
            return procedure.with_blocks(framed)


def _needed(procedure: ir.Procedure, graph: CallGraph) -> Needed:
    flow, liveness = flow_of(procedure), liveness_of(procedure)
    needed = {}
    for label in flow.order:
        last = len(flow.blocks[label].statements) - 1
        for back, (statement, live) in enumerate(liveness.backwards(label)):
            if isinstance(statement, ir.Call) and graph.recurses(procedure.name, statement.callee):
                needed[label, last - back] = sorted(live - {statement.target})
    return needed


def _slots(needed: Needed) -> dict[str, int]:
    """Variables that no call needs together may share a slot. The lowest slots are the quickest to reach."""
    uses = Counter(name for names in needed.values() for name in names)
    slots: dict[str, int] = {}
    for name in sorted(uses, key=lambda name: (name != LINK, -uses[name])):
        taken = {slots.get(other) for names in needed.values() if name in names for other in names}
        slots[name] = next(slot for slot in count() if slot not in taken)
    return slots


def _framed(block: ir.Block, label: int, needed: Needed, slots: dict[str, int], stored: set[str]) -> ir.Block:
    def address(name: str) -> ir.Expression:
        return binary(Op.ADD, ir.STACK_POINTER, slots[name])

    statements: list[ir.Statement] = []
    for index, statement in enumerate(block.statements):
        if isinstance(statement, ir.Call) and (label, index) in needed:
            names, span = needed[label, index], statement.span
            statements += [ir.Store(address(name), name, span) for name in names if name not in stored]
            statements.append(statement._replace(frame=max((slots[name] + 1 for name in names), default=0)))
            statements += [ir.Assign(name, ir.Load(address(name)), span) for name in names]
            stored.clear()
            stored.update(names)
        else:
            statements.append(statement)
            stored.discard(statement.target)
    return ir.Block(statements, block.exit)
