"""Finds the VM loop that optimised code is stuck in.

There are no frames, and a command may have left no instruction, even in the loop that repeats. So every loop
that could run just this code is a suspect. One is blamed only on evidence, and in doubt it is an end.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from n2t_cpu_emulator.debug.code import HackCode, vm_file
from n2t_cpu_emulator.engine.coverage import visits_in
from n2t_cpu_emulator.engine.machine import Machine
from n2t_cpu_emulator.vm.call_stack import ERROR_FUNCTION, HALT_FUNCTION
from n2t_cpu_emulator.vm.faults import explain_stuck_loop
from n2t_cpu_emulator.vm.layout import VMPlace
from n2t_cpu_emulator.vm.loops import Loops
from n2t_shared.diagnostics import Diagnostic
from n2t_shared.source import read_source
from n2t_shared.source_map import recorded_sources
from n2t_shared.vm.commands import Command, class_of
from n2t_shared.vm.linker import BOOT, MAIN, OS_CLASSES, calls

MOST_NAMED = 4  # suspects


class Suspect(NamedTuple):
    name: str  # its function's
    loop: range
    tests: list[int]  # those that it makes and that could leave it


class OptimisedLoop:
    def __init__(self, code: HackCode, machine: Machine, period: int) -> None:
        recorded = recorded_sources(code.asm[0].source)
        files = [vm_file(read_source(path)) for path, has_changed in recorded.items() if not has_changed]
        self.starts = {
            function.name: VMPlace(file, function, 0) for file in files for function in file.functions
        }
        self.loops = {name: Loops(start.function) for name, start in self.starts.items()}
        self.callees = {
            name: {call.name for call in calls([start.function])} for name, start in self.starts.items()
        }
        self.is_bare_jump = period <= 2
        self.ran: dict[tuple[str, int], Command] = {}  # by function and number
        self.branches: dict[tuple[str, int], bool] = {}  # those that still do, and if they went both ways
        for pc, visit in visits_in(machine, period).items():
            if place := code.vm_place(pc):
                key = place.function.name, place.number
                self.ran[key] = place.command
                if len(code.program.successors(pc) or ()) == 2:
                    self.branches[key] = visit.went_both_ways or self.branches.get(key, False)

    def fault(self) -> Diagnostic | None:
        if not self.ran or self._may_be_in_tiny_callee():
            return None
        reachable = self._reached_from([BOOT, MAIN])
        suspects = [suspect for name in self.loops if name in reachable for suspect in self._suspects(name)]
        own = [suspect for suspect in suspects if not self.starts[suspect.name].file.supplied]
        ending = self._reached_from([HALT_FUNCTION, ERROR_FUNCTION, *self.callees.get(ERROR_FUNCTION, ())])
        if not own or any(suspect.name in ending for suspect in own):
            return None
        if proved := next((suspect for suspect in own if self._is_never_left(suspect)), None):
            return self._explained(proved)
        is_all_known = all(name in self.loops or class_of(name) in OS_CLASSES for name in reachable)
        if not is_all_known or not all(suspect.tests for suspect in suspects):
            return None
        # Whichever it is, it has a way out.
        fault, *others = map(self._explained, own[:MOST_NAMED])
        places = (other.span.place for other in others if other.span)
        notes = (f"or the loop at {place}: optimised code does not show which" for place in places)
        return fault._replace(notes=(*fault.notes, *notes))

    def _explained(self, suspect: Suspect) -> Diagnostic:
        head = self.starts[suspect.name]._replace(number=suspect.loop.start)
        return explain_stuck_loop(head, suspect.tests[0], [])

    def _suspects(self, name: str) -> Iterator[Suspect]:
        """The loops that hold or call all that ran, and were not seen to be left. The inner ones first."""
        loops = self.loops[name]
        for loop in loops.ranges:
            called = self._called(name, loop)
            # A routine that several calls share, as for strings, has the place of the first of them.
            if not all(
                (owner == name and number in loop) or owner in called or (op == "call" and callee in called)
                for (owner, number), (op, callee, _, _) in self.ran.items()
            ):
                continue
            first = loops.first_test(loop)  # it is made on each pass, though it may have been folded away
            tests = [test for test in loops.exit_tests(loop) if (name, test) in self.ran or test == first]
            if not any(self.branches.get((name, test)) for test in tests):
                yield Suspect(name, loop, tests)

    def _may_be_in_tiny_callee(self) -> bool:
        """Such a function's code has the place of its call, and so has a loop in it."""
        (op, callee, _, _), *others = self.ran.values()
        return (
            op == "call"
            and not others
            and any(
                self.loops[name].ranges if name in self.loops else self.is_bare_jump
                for name in self._reached_from([callee])
            )
        )

    def _is_never_left(self, suspect: Suspect) -> bool:
        """Whether it is the innermost suspect, its body ran, and its test stays as it is."""
        name, loop, tests = suspect
        if not tests or all(owner != name for owner, _ in self.ran) or next(self._suspects(name)) != suspect:
            return False
        loops, test = self.loops[name], tests[0]
        condition = loops.condition(test)
        callees = self._called(name, loop) - self._called(name, condition)
        has_run_body = any(
            number not in condition if owner == name else owner in callees for owner, number in self.ran
        )
        return has_run_body and ((name, test) in self.branches or loops.is_invariant(condition, loop))

    def _called(self, name: str, numbers: Iterable[int]) -> set[str]:
        commands = (self.loops[name].commands[number] for number in numbers)
        return self._reached_from(command.name for command in commands if command.op == "call")

    def _reached_from(self, names: Iterable[str]) -> set[str]:
        """These, and all that they can call. A class that left no instruction may be in no map."""
        found = set(waiting := list(names))
        while waiting:
            if (name := waiting.pop()) != ERROR_FUNCTION:  # or every loop that may fail would seem to print
                new = self.callees.get(name, set()) - found
                found |= new
                waiting += new
        return found
