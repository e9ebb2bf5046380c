"""Grows a trace: the tree of likely paths from one entry, lowered as one routine."""

from collections import defaultdict
from collections.abc import Container
from heapq import heappop, heappush
from typing import Any, NamedTuple

from n2t_cpu_emulator.engine.hopes import Guard, HopefulPath, Hopes
from n2t_cpu_emulator.engine.instruction_set import ONWARD, InstructionSet
from n2t_cpu_emulator.engine.path import CARRIED, DeadEnd
from n2t_cpu_emulator.engine.prune import prune
from n2t_shared.codegen.arithmetic import plus
from n2t_shared.codegen.ir import FALSE, Bail, Goto, Repeat, Routine, Statement, Value
from n2t_shared.hack import ARG, HEAP, LCL, SP, STACK

LARGEST_FRAME = 200
LEAST_LIKELIHOOD = 0.02
MOST_FORKS = 40  # Python allows 100 levels of indentation

Frame = tuple[int, int]  # LCL - SP and ARG - SP, which at one place in compiled code hardly ever change


class Trace(NamedTuple):
    routine: Routine
    frame: Frame | None
    covers: set[int]
    size: int  # statements: a measure of the work of compiling it


class Profile:
    """What stepping has seen, by pc."""

    def __init__(self) -> None:
        self.visits: defaultdict[int, int] = defaultdict(int)
        self.jumps: defaultdict[int, int] = defaultdict(int)


def frame_in(memory: memoryview) -> Frame | None:
    sp, local, argument = memory[SP], memory[LCL], memory[ARG]
    in_a_call = STACK <= argument <= local <= sp < min(HEAP, argument + LARGEST_FRAME)
    return (local - sp, argument - sp) if in_a_call else None


class Tracer:
    def __init__(self, program: InstructionSet[Any], profile: Profile, entries: Container[int]) -> None:
        self.program = program
        self.profile = profile
        self.entries = entries
        self.hopes = Hopes()
        self.trace_length, self.stub_length = program.trace_length, program.stub_length
        self.is_bold = False
        self._stubs: dict[int, bool] = {}

    def become_bold(self) -> None:
        """From now on take in larger functions: quicker code, at twice the cost of compiling."""
        self.is_bold = True
        self.trace_length *= 2
        self.stub_length *= 4
        self._stubs.clear()

    def trace(self, entry: int, frame: Frame | None, memory: memoryview) -> Trace:
        path = HopefulPath(self.program.registers, self.hopes, entry, memory)
        return _Growth(self, entry, None if entry in self.hopes.unframed else frame).trace(path)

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
            for _ in range(self.stub_length if self.program.is_shared(pc) else 0):
                front = {following for at in front for following in self.program.successors(at) or ()}
                if not 0 < len(front) <= 8:
                    break
            self._stubs[pc] = not front
        return self._stubs[pc]


class _Growth:
    def __init__(self, tracer: Tracer, entry: int, frame: Frame | None) -> None:
        self.tracer = tracer
        self.entry = entry
        self.frame = frame
        self.covers: set[int] = set()
        # Where the frame varies, as in a loop that pushes, hand over soon to a trace that can assume one.
        self.room = tracer.trace_length // (8 if entry in tracer.hopes.unframed else 1)
        self.reserve = 1
        self.size = 0
        self.forks = 0
        self.waiting: list[tuple[float, int, HopefulPath, Value]] = []
        self.assumed: dict[int, Value] = {}  # the cells that the prologue has checked

    def trace(self, path: HopefulPath) -> Trace:
        if self.frame:
            self._assume_frame(path, self.frame)
        prologue = path.code
        body: list[Statement] = []
        path.code = body
        self._follow(path, self.entry)
        while self.waiting:
            _, _, branch, target = heappop(self.waiting)
            if self._goes_on(branch, target):
                self._follow(branch, target[1])
        return Trace(
            prune(Routine(self.entry, prologue, body, self.reserve, carried=CARRIED)),
            self.frame,
            self.covers,
            self.size,
        )

    def _assume_frame(self, path: HopefulPath, frame: Frame) -> None:
        """With one base for the stack, the locals and the arguments, no access to them hides another."""
        guard = Guard(self.entry, checks_frame=True)
        sp = self.assumed[SP] = path.cell(SP)
        bail = Bail(path.pc, 0, path.hopes.reason_for(guard))
        for cell, distance in zip((LCL, ARG), frame, strict=True):
            self.assumed[cell] = plus(sp, distance)
            path.leave_if(path.compare("ne", path.cell(cell), self.assumed[cell]), bail)
            path.known.put((0, cell), cell, cell, self.assumed[cell])
        path.guard(sp[0], STACK, HEAP - 1, guard)

    def _follow(self, path: HopefulPath, pc: int) -> None:
        """Lower instructions until the path forks or ends."""
        tracer, program = self.tracer, self.tracer.program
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
                visits, jumps = tracer.profile.visits[pc], tracer.profile.jumps[pc]
                self._fork(path, condition, target, following, (jumps + 0.5) / (visits + 1))
                break
            if flow is ONWARD:
                pc += 1
                may_stop = self.room < -program.stub_length or pc in tracer.entries or pc == self.entry
                if may_stop and program.is_boundary(pc) and not self._goes_on(path, following):
                    break
                if self.room > -2 * tracer.trace_length or self._goes_on(path, following):
                    continue
                break
            returns = condition != FALSE and program.successors(pc) is None
            target = following if condition == FALSE else target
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
            condition, target, following, chance = (
                path.compare("eq", condition, FALSE),
                following,
                target,
                1 - chance,
            )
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
        tracer = self.tracer
        computed, pc = target
        if not computed and pc == self.entry:
            if all(path.cell(cell) == value for cell, value in self.assumed.items()):
                path.leave(Repeat(path.cost, path.carried()))
                return False
        elif not computed and self.forks < 2 * MOST_FORKS and self.room > -tracer.trace_length:
            path.in_stub = (path.in_stub and not returns) or tracer.is_stub(pc)
            if path.in_stub:
                return True
            # What a stub has just worked out is about to be used, so do not stop on its heels.
            has_room = self.room > 0 and path.likelihood > LEAST_LIKELIHOOD and pc not in self.covers
            if tracer.profile.visits[pc] and pc not in tracer.entries and (returns or has_room):
                return True
        path.leave(Goto(target, path.cost, path.carried()))
        return False
