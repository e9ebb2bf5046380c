"""Finds the nested loops of a graph."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

DEEPEST = 12  # a tangle of jumps would otherwise make nearly every node the head of a loop

type Graph = Mapping[int, Collection[int]]  # each node's successors


class Loop(NamedTuple):
    head: int
    rest: list[Item]


type Item = int | Loop


def nested(graph: Graph, hot: Collection[int] = ()) -> list[Item]:
    """Each edge leads forward or to the head of a loop around it, but for some in the deepest loops.

    An edge may lead into the middle of a loop.
    """
    predecessors: dict[int, set[int]] = {node: set() for node in graph}
    for node, successors in graph.items():
        for successor in successors:
            predecessors[successor].add(node)
    well_trodden = {node for node in graph if predecessors[node] or node in hot}

    def head_of(cycle: set[int]) -> int:
        """Where it is entered. An edge from a cold node that nothing leads to is seldom taken."""
        doors = [node for node in cycle if not well_trodden.isdisjoint(predecessors[node] - cycle)]
        return min(doors or cycle)

    def order(nodes: set[int], depth: int) -> list[Item]:
        items: list[Item] = []
        for cycle in _components(nodes, graph, predecessors):
            if len(cycle) == 1 or depth == DEEPEST:
                items += [Loop(node, []) if node in graph[node] else node for node in sorted(cycle)]
            else:
                head = head_of(cycle)
                items.append(Loop(head, order(cycle - {head}, depth + 1)))
        return items

    return order(set(graph), 0)


def members(items: Iterable[Item]) -> Iterator[int]:
    for item in items:
        if isinstance(item, Loop):
            yield item.head
            yield from members(item.rest)
        else:
            yield item


def heads(items: Iterable[Item]) -> Iterator[int]:
    for item in items:
        if isinstance(item, Loop):
            yield item.head
            yield from heads(item.rest)


def reachable(graph: Graph, *starts: int) -> Iterator[int]:
    return _postorder(starts, graph, set(graph))


def _components(nodes: set[int], graph: Graph, predecessors: Graph) -> Iterator[set[int]]:
    """The strongly connected ones, sources first, by Kosaraju's algorithm."""
    unplaced = nodes.copy()
    for node in reversed(list(_postorder(sorted(nodes, reverse=True), graph, nodes.copy()))):
        if node in unplaced:
            yield set(_postorder([node], predecessors, unplaced))


def _postorder(roots: Iterable[int], graph: Graph, unseen: set[int]) -> Iterator[int]:
    """Search depth first, taking nodes out of `unseen`."""
    trail: list[int] = []
    choices = [iter(roots)]
    while choices:
        node = next((node for node in choices[-1] if node in unseen), None)
        if node is not None:
            unseen.remove(node)
            trail.append(node)
            choices.append(iter(graph[node]))
            continue
        choices.pop()
        if trail:
            yield trail.pop()
