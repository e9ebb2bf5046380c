"""Grows a trace: the tree of likely paths from one entry, lowered as one routine."""

from collections.abc import Container
from heapq import heappop, heappush
from typing import Any, NamedTuple

from n2t_cpu_emulator.engine.frames import Assumption, Frame, frame_on, out_of_usual_range
from n2t_cpu_emulator.engine.hopes import HopefulPath, Hopes
from n2t_cpu_emulator.engine.instruction_set import ONWARD, InstructionSet
from n2t_cpu_emulator.engine.path import DeadEnd
from n2t_cpu_emulator.engine.profile import Profile
from n2t_cpu_emulator.engine.prune import prune
from n2t_shared.codegen.ir import FALSE, Goto, Repeat, Routine, Value

LEAST_LIKELIHOOD = 0.02
MOST_FORKS = 40  # Python allows 100 levels of indentation


class Trace(NamedTuple):
    routine: Routine
    frame: Frame | None
    covers: set[int]
    size: int  # statements: a measure of the work of compiling it


class Tracer:
    def __init__(self, program: InstructionSet[Any], entries: Container[int], profile: Profile) -> None:
        self.program = program
        self.entries = entries
        self.profile = profile
        self.hopes = Hopes()
        self._stubs: dict[int, bool] = {}

    def forget(self, pcs: set[int]) -> None:
        self.hopes.unframed -= pcs
        self.hopes.rungs = {key: rung for key, rung in self.hopes.rungs.items() if pcs.isdisjoint(key)}
        for pc in pcs:
            self._stubs.pop(pc, None)

    def is_stub(self, pc: int) -> bool:
        """Whether this starts a short shared routine, such as a translator's call, return or compare.

        A trace that goes through one often knows where it jumps to at its end, so it never stops inside.
        """
        if pc not in self._stubs:
            front = {pc}
            for _ in range(self.program.stub_length if self.program.is_shared(pc) else 0):
                front = {following for at in front for following in self.program.successors(at) or ()}
                if not 0 < len(front) <= 8:
                    break
            self._stubs[pc] = not front
        return self._stubs[pc]


class Growth:
    """The making of one trace."""

    most_store_copies = 0

    def __init__(self, tracer: Tracer, entry: int, frame: Frame | None, memory: memoryview) -> None:
        self.tracer = tracer
        self.program = tracer.program
        self.entry = entry
        self.root = HopefulPath(self.program.registers, tracer.hopes, entry, memory)
        is_unframed = entry in tracer.hopes.unframed
        self.assumption = Assumption(self.root, frame) if frame and not is_unframed else None
        self.covers: set[int] = set()
        # Where the frame varies, as in a loop that pushes, hand over soon to a trace that can assume one.
        self.room = self.program.trace_length // (8 if is_unframed else 1)
        self.reserve = 1
        self.size = 0
        self.forks = 0
        self.waiting: list[tuple[float, int, HopefulPath, Value]] = []

    def trace(self) -> Trace:
        body = self.root.code
        self._follow(self.root, self.entry)
        while self.waiting:
            _, _, branch, target = heappop(self.waiting)
            if self._goes_on(branch, target):
                self._follow(branch, target[1])
        routine = prune(Routine(self.entry, [], body, self.reserve), self.most_store_copies)
        if assumed := self.assumption:
            routine = routine._replace(prologue=assumed.prologue, assumes=assumed.name())
        return Trace(routine, assumed.frame if assumed else None, self.covers, self.size)

    def _follow(self, path: HopefulPath, pc: int) -> None:
        """Lower instructions until the path forks or ends."""
        program, entries = self.program, self.tracer.entries
        start = len(path.code)
        while True:
            self.covers.add(pc)
            self.room -= 1
            path.pc = (0, pc)
            shape, operand = program.decode(pc)
            try:
                condition, target, cost = flow = program.lower(path, shape, path.pc, (0, operand))
            except DeadEnd:
                break
            path.cost += cost
            following = (0, pc + 1)
            if condition[0]:
                self._fork(path, condition, target, following, self.chance_of_jump(pc))
                break
            if flow is ONWARD:
                pc += 1
                may_stop = self.room < -program.stub_length or pc in entries or pc == self.entry
                if may_stop and program.is_boundary(pc) and not self._goes_on(path, following):
                    break
                if self.room > -2 * program.trace_length or self._goes_on(path, following):
                    continue
                break
            returns = condition != FALSE and program.successors(pc) is None
            target = following if condition == FALSE else self.jump(path, pc, target)
            if not self._goes_on(path, target, returns):
                break
            pc = target[1]
        self.size += len(path.code) - start
        self.reserve = max(self.reserve, path.cost + 1)

    def _fork(
        self, path: HopefulPath, condition: Value, target: Value, following: Value, chance: float
    ) -> None:
        """The less likely side goes into the If, and the likelier is grown first."""
        if chance > 0.5:
            condition, chance = path.compare("eq", condition, FALSE), 1 - chance
            target, following = following, target
        if not condition[0]:  # an earlier fork has settled it
            sides = [(path, target if condition[1] else following, 1.0)]
        else:
            sides = [(path.fork(condition), target, chance), (path, following, 1 - chance)]
        for side, pc, share in sides:
            side.likelihood *= share
            self.forks += 1
            heappush(self.waiting, (-side.likelihood, self.forks, side, pc))

    def _goes_on(self, path: HopefulPath, target: Value, returns: bool = False) -> bool:
        """Decide whether a path that comes to this pc takes in the code there; if not, end it."""
        computed, pc = target
        if computed:
            path.leave(Goto(target, path.cost))
            return False
        if self.is_own_entry(path, pc):
            if not self.assumption or self.assumption.still_holds(path):
                path.leave(Repeat(path.cost))
                return False
        elif self.forks < 2 * MOST_FORKS and self.room > -self.program.trace_length:
            path.in_stub = (path.in_stub and not returns) or self.tracer.is_stub(pc)
            if path.in_stub or self.takes_in(path, pc, returns):
                return True
        path.leave(self.goto(path, pc, frame_on(path) if self.assumption else None))
        return False

    # The choices, which the inliner makes otherwise.

    def chance_of_jump(self, pc: int) -> float:
        return self.tracer.profile.chance_of_jump(pc)

    def jump(self, path: HopefulPath, pc: int, target: Value) -> Value:
        return target

    def is_own_entry(self, path: HopefulPath, pc: int) -> bool:
        return pc == self.entry

    def takes_in(self, path: HopefulPath, pc: int, returns: bool) -> bool:
        # What a stub has just worked out is about to be used, so do not stop on its heels.
        has_room = self.room > 0 and path.likelihood > LEAST_LIKELIHOOD and pc not in self.covers
        is_free = self.tracer.profile.visits[pc] > 0 and pc not in self.tracer.entries
        return is_free and (returns or has_room)

    def goto(self, path: HopefulPath, pc: int, frame: Frame | None) -> Goto:
        is_ensured = frame and out_of_usual_range(path, frame) == FALSE
        return Goto((0, pc), path.cost, ensures=frame if is_ensured else None)
