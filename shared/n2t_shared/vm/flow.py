"""The calls that a program can make: none after `while (true)`, or after a call that never returns."""

from collections import defaultdict

from n2t_shared.vm.commands import Command, Function


def possible_calls(functions: dict[str, Function], start: str) -> set[Command]:
    found: set[Command] = set()
    labels = {
        (name, command.name): index
        for name, function in functions.items()
        for index, command in enumerate(function.commands)
        if command.op == "label"
    }
    returning: set[str] = set()
    resumed_by: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    seen: set[tuple[str, int]] = set()
    waiting = [(start, 0)]
    while waiting:
        name, index = place = waiting.pop()
        if place in seen or name not in functions or index == len(functions[name].commands):
            continue
        seen.add(place)
        command, following = functions[name].commands[index], (name, index + 1)
        if command.op == "return":
            returning.add(name)
            waiting += resumed_by.pop(name, [])
        elif command.op == "call":
            found.add(command)
            waiting.append((command.name, 0))
            comes_back = command.name in returning or command.name not in functions
            (waiting if comes_back else resumed_by[command.name]).append(following)
        elif command.op in ("goto", "if-goto"):
            condition = True if command.op == "goto" else _constant_before(functions[name].commands, index)
            if condition != 0:
                waiting.append((name, labels[name, command.name]))
            if not condition:
                waiting.append(following)
        else:
            waiting.append(following)
    return found


def _constant_before(commands: list[Command], index: int) -> int | None:
    """The top of the stack, if the commands just before spell a constant."""
    first = index - 1
    while commands[first].op in ("not", "neg"):
        first -= 1
    if commands[first][:2] != ("push", "constant"):
        return None
    value = commands[first].number
    for command in commands[first + 1 : index]:
        value = ~value if command.op == "not" else -value
    return value
