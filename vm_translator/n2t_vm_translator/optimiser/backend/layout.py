"""Orders a procedure's blocks so that the likeliest jumps need not be made."""

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.analysis.flow import Flow


def layout(flow: Flow) -> list[int]:
    following: dict[int, int] = {}
    followers: set[int] = set()
    edges = []
    for label in flow.order:
        ways = flow.edges(label)
        for successor, chance in ways:
            # A branch costs the same taken or not, so it only needs one of its two ways to follow it.
            saved = 1.0 if len(ways) == 1 else min(chance, 1 - chance) + chance / 100
            if not flow.goes_back(label, successor):
                edges.append((flow.frequency[label] * saved, label, successor))
    for _, label, successor in sorted(edges, key=lambda edge: -edge[0]):
        if label not in following and successor not in followers:
            following[label] = successor
            followers.add(successor)
    order = []
    for label in flow.order:
        if label not in followers:
            order.append(label)
            while order[-1] in following:
                order.append(following[order[-1]])
    assert order[0] == ir.ENTRY
    return order
