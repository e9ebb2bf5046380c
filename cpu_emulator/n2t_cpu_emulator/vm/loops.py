"""The loops of a VM function, and their ways out. A command is known by its number in the function."""

from n2t_cpu_emulator.vm.instructions import SHORTCUTS
from n2t_shared.codegen.ir import MEANINGS
from n2t_shared.codegen.loops import reachable
from n2t_shared.hack import WORD_MASK
from n2t_shared.vm.commands import BINARY, COMPARISONS, UNARY, Command, Function

JUMPS = ("goto", "if-goto")
_PRIVATE_SEGMENTS = ("constant", "local", "argument")


class Loops:
    def __init__(self, function: Function) -> None:
        self.commands = commands = function.commands
        labels = {c.name: number for number, c in enumerate(commands) if c.op == "label"}
        self.targets = {number: labels[c.name] for number, c in enumerate(commands) if c.op in JUMPS}
        ends = {head: jump for jump, head in self.targets.items() if head < jump}
        # Each from a label to the last jump back to it; the inner ones first.
        self.ranges = sorted((range(head, end + 1) for head, end in ends.items()), key=len)
        self.constant_tests = _constant_tests(commands)

    def successors(self, number: int) -> tuple[int, ...]:
        """A return leads to -1, which is outside every loop."""
        match self.commands[number].op, self.constant_tests.get(number):
            case "return", _:
                return (-1,)
            case ("goto", _) | ("if-goto", True):
                return (self.targets[number],)
            case "if-goto", None:
                return self.targets[number], number + 1
        return (number + 1,)

    def exit_tests(self, loop: range) -> list[int]:
        """Those with one side that leaves the loop, and cannot go round it again instead."""
        predecessors: dict[int, list[int]] = {number: [] for number in loop}
        for number in loop:
            for successor in self.successors(number):
                predecessors.setdefault(successor, []).append(number)
        outside = [number for number in predecessors if number not in loop]
        staying = set(reachable(predecessors, loop.start))
        leaving = set(reachable(predecessors, *outside)) - staying
        return [n for n in loop if n in staying and not leaving.isdisjoint(self.successors(n))]

    def first_test(self, loop: range) -> int | None:
        """The first that a pass comes to, of those that are not constant."""
        number = loop.start
        for _ in loop:
            if number not in loop:
                break
            number, *others = self.successors(last := number)
            if others:
                return last
        return None

    def condition(self, test: int) -> range:
        """The commands that work out a test, back to the last label or jump, and the test itself."""
        first = test
        while first and self.commands[first - 1].op not in ("label", *JUMPS):
            first -= 1
        return range(first, test + 1)

    def is_invariant(self, condition: range, loop: range) -> bool:
        """Whether it reads only constants, and locals and arguments that the loop never sets."""
        changed = {self.commands[number][1:3] for number in loop if self.commands[number].op == "pop"}
        return all(
            op not in ("push", "call") or (name in _PRIVATE_SEGMENTS and (name, index) not in changed)
            for op, name, index, _ in self.commands[condition.start : condition.stop]
        )


def _constant_tests(commands: list[Command]) -> dict[int, bool]:
    """Whether each `if-goto` jumps, of those that test only what constants give."""
    tests = {}
    stack: list[int | None] = []  # its top, since the last label

    def pop() -> int | None:
        return stack.pop() if stack else None

    for number, (op, name, operand, _) in enumerate(commands):
        if op == "push":
            stack.append(operand if name == "constant" else None)
        elif op in ("pop", "if-goto"):
            if (top := pop()) is not None and op == "if-goto":
                tests[number] = top != 0
        elif op in UNARY:
            stack.append(_computed("sub", 0 if op == "neg" else WORD_MASK, pop()))
        elif op in (*BINARY, *COMPARISONS) or (op == "call" and name in SHORTCUTS and operand == 2):
            y, x = pop(), pop()
            stack.append(_computed("lt", y, x) if op == "gt" else _computed(SHORTCUTS.get(name, op), x, y))
        else:
            stack.clear()
    return tests


def _computed(op: str, x: int | None, y: int | None) -> int | None:
    return None if x is None or y is None else MEANINGS[op](x, y) & WORD_MASK
