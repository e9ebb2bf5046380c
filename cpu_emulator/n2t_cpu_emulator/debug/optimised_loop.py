"""Finds the VM loop that optimised code is stuck in.

There are no frames, and a command may have left no instruction: even the outer loop that really repeats.
So a loop is blamed only on evidence, and a doubtful one is an end.
"""

from collections import defaultdict
from collections.abc import Iterable

from n2t_cpu_emulator.debug.code import HackCode
from n2t_cpu_emulator.engine.coverage import visits_in
from n2t_cpu_emulator.engine.machine import Machine
from n2t_cpu_emulator.vm.call_stack import ERROR_FUNCTION, HALT_FUNCTION
from n2t_cpu_emulator.vm.faults import explain_stuck_loop
from n2t_cpu_emulator.vm.layout import VMPlace
from n2t_cpu_emulator.vm.loops import Loops
from n2t_shared.diagnostics import Diagnostic
from n2t_shared.vm.commands import Command
from n2t_shared.vm.linker import BOOT, MAIN, calls


class OptimisedLoop:
    def __init__(self, code: HackCode, machine: Machine, period: int) -> None:
        self.functions = {function.name: function for file in code.files for function in file.functions}
        self.loops = {name: Loops(function) for name, function in self.functions.items()}
        self.is_bare_jump = period <= 2
        self.ran: defaultdict[str, dict[int, VMPlace]] = defaultdict(dict)  # by function and number
        self.branches: dict[Command, bool] = {}  # those that still branch, and whether they went both ways
        for pc, visit in visits_in(machine, period).items():
            if place := code.vm_place(pc):
                self.ran[place.function.name][place.number] = place
                if len(code.program.successors(pc) or ()) == 2:
                    earlier = self.branches.get(place.command, False)
                    self.branches[place.command] = earlier or visit.went_both_ways

    def fault(self) -> Diagnostic | None:
        exempt = self._reached_from([HALT_FUNCTION, ERROR_FUNCTION])
        return next(filter(None, (self._fault_in(name) for name in self.ran if name not in exempt)), None)

    def _fault_in(self, name: str) -> Diagnostic | None:
        ran, loops = self.ran[name], self.loops[name]
        for loop in loops.around(ran):
            if not self._holds_all_that_ran(name, loop):
                continue
            first = loops.first_test(loop)  # it is made on each pass, though it may have been folded away
            tests = [test for test in loops.exit_tests(loop) if test in ran or test == first]
            if any(self.branches.get(loops.commands[test]) for test in tests):
                continue  # it is left, and an outer loop comes back to it
            if tests and not self._may_be_in_callee(name) and self._is_never_left(name, loop, tests[0]):
                return explain_stuck_loop(ran[min(ran)]._replace(number=loop.start), tests[0], [])
            break
        return None

    def _holds_all_that_ran(self, name: str, loop: range) -> bool:
        """A routine that several calls share, as for strings, has the place of the first: any call at all."""
        return all(
            all(place.command.op == "call" for place in self.ran[other].values())
            and name not in self._called(other, self.ran[other])
            for other in self.ran.keys() - {name} - self._called(name, loop)
        )

    def _may_be_in_callee(self, name: str) -> bool:
        """A tiny function's code has the place of its call, so the loop may be one of that function's."""
        ran = self.ran[name]
        return ran.keys().isdisjoint(self.loops[name].targets) and any(
            self.loops[callee].ranges if callee in self.loops else self.is_bare_jump
            for callee in self._called(name, ran)
        )

    def _is_never_left(self, name: str, loop: range, test: int) -> bool:
        ran, loops = self.ran[name], self.loops[name]
        if self._is_entered_once(name, loop):
            return True
        condition = loops.condition(test)
        callees = self._called(name, loop) - self._called(name, condition)
        has_run_body = not callees.isdisjoint(self.ran) or any(number not in condition for number in ran)
        return has_run_body and (loops.commands[test] in self.branches or loops.is_invariant(condition, loop))

    def _is_entered_once(self, name: str, loop: range) -> bool:
        """Whether no loop is around it, in its function or in those that lead there from the start."""
        looping = (self._called(each, other) for each, loops in self.loops.items() for other in loops.ranges)
        return (
            self.loops[name].around(loop) == [loop]
            and name in self._reached_from([BOOT, MAIN])
            and not any(name in callees for callees in looping)
        )

    def _called(self, name: str, numbers: Iterable[int]) -> set[str]:
        commands = (self.functions[name].commands[number] for number in numbers)
        return self._reached_from(command.name for command in commands if command.op == "call")

    def _reached_from(self, names: Iterable[str]) -> set[str]:
        """These, and all that they can call. A class that left no instruction is in no map, and unknown."""
        found = set(waiting := list(names))
        while waiting:
            if function := self.functions.get(waiting.pop()):
                new = {call.name for call in calls([function])} - found
                found |= new
                waiting += new
        return found
