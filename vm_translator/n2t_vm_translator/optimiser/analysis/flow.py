"""The shape of a procedure: the order of its blocks, its loops, and how often each block is likely to run."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property

from n2t_vm_translator.optimiser import ir

PASSES_PER_LOOP = 8.0
RARELY = 0.001
OFTENEST = 1e12


def postorder[Node: Hashable](
    roots: Iterable[Node], following: Callable[[Node], Iterable[Node]], seen: set[Node]
) -> list[Node]:
    """All that the roots lead to and is not yet seen; a node comes after those that it leads to."""
    order: list[Node] = []
    path: list[Node] = []
    choices: list[Iterator[Node]] = [iter(roots)]
    while choices:
        for node in choices[-1]:
            if node not in seen:
                seen.add(node)
                path.append(node)
                choices.append(iter(following(node)))
                break
        else:
            choices.pop()
            if path:
                order.append(path.pop())
    return order


def flow_of(procedure: ir.Procedure) -> Flow:
    return procedure.analysed(Flow)


class Flow:
    def __init__(self, procedure: ir.Procedure) -> None:
        self.blocks = procedure.blocks
        self.successors = {label: ir.successors(block.exit) for label, block in self.blocks.items()}
        # The blocks that can run; but for loops, each comes after those that lead to it.
        self.order = postorder([ir.ENTRY], self.successors.__getitem__, set())[::-1]

    @cached_property
    def position(self) -> dict[int, int]:
        return {label: index for index, label in enumerate(self.order)}

    @cached_property
    def predecessors(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {label: [] for label in self.order}
        for label in self.order:
            for successor in self.successors[label]:
                found[successor].append(label)
        return found

    def goes_back(self, source: int, target: int) -> bool:
        return self.position[target] <= self.position[source]

    def latches(self, head: int) -> list[int]:
        """The blocks that go back to this one."""
        return [source for source in self.predecessors[head] if self.goes_back(source, head)]

    @cached_property
    def loops(self) -> dict[int, set[int]]:
        """The blocks of each loop, by its head. One that can be entered elsewhere too includes ENTRY."""
        loops = {}
        for head in self.order:
            if latches := self.latches(head):
                loops[head] = {head}
                postorder(latches, self.predecessors.__getitem__, loops[head])
        return loops

    @cached_property
    def _innermost_loop(self) -> dict[int, set[int]]:
        return {label: body for body in sorted(self.loops.values(), key=len, reverse=True) for label in body}

    @cached_property
    def loops_first(self) -> list[int]:
        """An order like `order`, in which all of a loop comes before what follows it."""

        def exits_first(label: int) -> list[int]:
            return sorted(self.successors[label], key=self._innermost_loop.get(label, set()).__contains__)

        return postorder([ir.ENTRY], exits_first, set())[::-1] if self.loops else self.order

    def chance(self, label: int) -> float:
        """A guess at how likely a block's branch is to be taken."""
        branch = self.blocks[label].exit
        assert isinstance(branch, ir.Branch)
        if self._fails(branch.yes) != self._fails(branch.no):
            return RARELY if self._fails(branch.yes) else 1 - RARELY
        if branch.chance is not None:
            return branch.chance
        loop = self._innermost_loop.get(label, set())
        if (branch.yes in loop) != (branch.no in loop):
            return 1 - 1 / PASSES_PER_LOOP if branch.yes in loop else 1 / PASSES_PER_LOOP
        return 0.5

    def _fails(self, label: int) -> bool:
        statements, exit = self.blocks[label]
        return isinstance(exit, ir.Halt) and [type(statement) for statement in statements] == [ir.Call]

    def edges(self, label: int) -> list[tuple[int, float]]:
        """Where a block leads, each with its chance."""
        exit = self.blocks[label].exit
        if isinstance(exit, ir.Branch):
            chance = self.chance(label)
            return [(exit.yes, chance), (exit.no, 1 - chance)]
        return [(successor, 1.0) for successor in self.successors[label]]

    @cached_property
    def frequency(self) -> dict[int, float]:
        """Runs of each block for one run of the procedure."""
        frequency = dict.fromkeys(self.order, 0.0)
        ceiling = dict.fromkeys(self.order, 1.0)  # the guesses for a loop's several exits must not pile up
        for body in self.loops.values():
            for label in body if ir.ENTRY not in body else ():
                ceiling[label] = min(ceiling[label] * PASSES_PER_LOOP, OFTENEST)
        frequency[ir.ENTRY] = 1.0
        for label in self.order:
            passes = PASSES_PER_LOOP if label in self.loops else 1
            frequency[label] = min(frequency[label] * passes, ceiling[label])
            for successor, chance in self.edges(label):
                if not self.goes_back(label, successor):
                    frequency[successor] += frequency[label] * chance
        return frequency
