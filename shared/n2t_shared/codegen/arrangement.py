"""Arranges routines to share a function: their order, their loops, and where the fuel must be tested."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from n2t_shared.codegen.ir import REASON, Goto, If, Load, Repeat, Routine, Statement, Store
from n2t_shared.codegen.loops import Item, Loop, members, nested

LONGEST_UNTESTED = 300  # fuel that one test may answer for, on behalf of the routines after it
MOST_HELD = 8  # cells that a loop keeps in machine registers


class Jump(NamedTuple):
    source: int  # labels
    target: int
    cost: int
    is_ensured: bool  # the target's prologue is sure to pass


class Arrangement:
    def __init__(self, routines: Sequence[Routine]) -> None:
        self.routines = {routine.label: routine for routine in routines}
        self.statements = {routine.label: list(_flattened(routine.body)) for routine in routines}
        jumps = {label: list(self._links(label)) for label in self.routines}
        graph = {label: {jump.target for jump in jumps[label]} for label in jumps}
        self.items = nested(graph, {routine.label for routine in routines if routine.is_hot})
        self.places = {label: place for place, label in enumerate(members(self.items))}
        self.loops = dict(_loops_around(self.items, ()))  # by label, their heads from the outermost on
        self.entries = [label for label in self.places if label < REASON]
        self.dispatched = set(self.entries)  # those that are reached by their place
        self.needs: dict[int, int] = {}  # fuel
        for label in reversed(self.places):
            direct = list(filter(self._is_direct, jumps[label]))
            self.dispatched.update(jump.target for jump in direct if self.side_door(jump) is not None)
            onward = [jump.cost + self.needs[jump.target] for jump in direct if self.has_fuel_for(jump)]
            self.needs[label] = max([self.routines[label].reserve, *onward])

    def jump(self, source: int, way: Goto | Repeat) -> Jump | None:
        """None if it must go through a table."""
        jump = self._link(source, way)
        return jump if jump and self._is_direct(jump) else None

    def _is_direct(self, jump: Jump) -> bool:
        return self.places[jump.target] > self.places[jump.source] or jump.target in self.loops[jump.source]

    def _links(self, source: int) -> Iterator[Jump]:
        ways = (statement for statement in self.statements[source] if isinstance(statement, Goto | Repeat))
        return filter(None, (self._link(source, way) for way in ways))

    def _link(self, source: int, way: Goto | Repeat) -> Jump | None:
        if isinstance(way, Repeat):
            return Jump(source, source, way.cost, is_ensured=True)
        computed, pc = way.target
        routine = None if computed else self.routines.get(pc + way.context * REASON) or self.routines.get(pc)
        if not routine:
            return None
        is_ensured = not routine.prologue or (way.ensures is not None and way.ensures == routine.assumes)
        return Jump(source, routine.label, way.cost, is_ensured)

    def entered(self, jump: Jump) -> list[int]:
        return [head for head in self.loops[jump.target] if head not in self.loops[jump.source]]

    def side_door(self, jump: Jump) -> int | None:
        """The head of the outermost loop whose middle a jump leads into."""
        return next((head for head in self.entered(jump) if head != jump.target), None)

    def has_fuel_for(self, jump: Jump) -> bool:
        """Whether the test before the source answers for the target too."""
        if jump.target in self.loops[jump.target] or self.entered(jump):
            return False
        return jump.is_ensured and jump.cost + self.needs[jump.target] <= LONGEST_UNTESTED

    def worth_holding(self, loop: Loop, held: Collection[int]) -> dict[int, bool]:
        """The cells that an innermost loop uses most, and no pointer reaches; and whether it writes them."""
        if any(isinstance(item, Loop) for item in loop.rest):
            return {}
        code = [s for label in members([loop]) for s in self.statements[label] if isinstance(s, Load | Store)]
        reaches = {range(s.low, s.high + 1) for s in code if s.address[0]}
        uses = Counter(s.low for s in code if not s.address[0])
        written = {s.low for s in code if not s.address[0] and isinstance(s, Store)}
        free = [cell for cell in uses if cell not in held and not any(cell in reach for reach in reaches)]
        free.sort(key=lambda cell: (cell not in written, -uses[cell]))
        return {cell: cell in written for cell in free[:MOST_HELD]}


def _flattened(code: list[Statement]) -> Iterator[Statement]:
    for statement in code:
        if isinstance(statement, If):
            yield from _flattened(statement.body)
        else:
            yield statement


def _loops_around(items: list[Item], around: tuple[int, ...]) -> Iterator[tuple[int, tuple[int, ...]]]:
    for item in items:
        if isinstance(item, Loop):
            yield item.head, (*around, item.head)
            yield from _loops_around(item.rest, (*around, item.head))
        else:
            yield item, around
