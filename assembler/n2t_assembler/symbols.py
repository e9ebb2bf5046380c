"""The second pass: gives each symbol its address."""

from typing import NamedTuple

from n2t_assembler.encoding import PREDEFINED, may_jump
from n2t_assembler.parser import Assembly
from n2t_shared.diagnostics import Report, counted, did_you_mean
from n2t_shared.hack import LARGEST_CONSTANT, ROM_SIZE, SCREEN, STATIC

MOST_SUGGESTIONS = 20  # each searches all labels


class MachineCode(NamedTuple):
    words: list[int]
    variables: dict[str, int]
    labels: dict[str, int]
    origin: int


class Surroundings(NamedTuple):
    """Where a part of a program goes, and what the other parts have defined."""

    origin: int = 0
    addresses: dict[str, int] | None = None
    first_variable: int = STATIC


ALONE = Surroundings()


def resolve(assembly: Assembly, report: Report, surroundings: Surroundings = ALONE) -> MachineCode:
    origin, given, first_variable = surroundings
    labels = {name: origin + label.address for name, label in assembly.labels.items()}
    addresses = (given or {}) | PREDEFINED | labels
    variables: dict[str, int] = {}
    first_uses: dict[str, int] = {}
    words: list[int] = []
    for instruction in assembly.instructions:
        if isinstance(instruction, str):
            if instruction not in addresses:
                addresses[instruction] = variables[instruction] = first_variable + len(variables)
                first_uses[instruction] = assembly.lines[len(words)]
            instruction = addresses[instruction]
        words.append(instruction)
    _check_size(assembly, origin, addresses, report)
    if not report.error_count:  # a label on a faulty line would look like a variable
        _check_variables(assembly, words, first_uses, report)
    return MachineCode(words, variables, labels, origin)


def _check_size(assembly: Assembly, origin: int, addresses: dict[str, int], report: Report) -> None:
    size = len(assembly.instructions)
    if size > (room := ROM_SIZE - origin):
        claim = f"the program has {size:,} instructions, {size - room:,} more than ROM holds"
        claim += f" from address {origin}" if origin else ""
        hint = "if it is made from VM code, VMTranslator -O or -Os makes it smaller"
        report.error(claim, assembly.source.line_span(assembly.lines[room]), hint, _largest_parts(assembly))
    elif max(addresses.values()) > LARGEST_CONSTANT:
        for name, line in zip(assembly.instructions, assembly.lines, strict=True):
            if isinstance(name, str) and addresses[name] > LARGEST_CONSTANT:
                report.error(
                    f"'{name}' is at {addresses[name]}, past the last address", assembly.span(line, name)
                )


def _largest_parts(assembly: Assembly) -> list[str]:
    """Sizes by label; by function, where the labels are a VM translator's."""
    labels = {name: label for name, label in assembly.labels.items() if "." in name and "$" not in name}
    starts = [(label.address, name) for name, label in (labels or assembly.labels).items()]
    bounds = [(0, "the start"), *starts, (len(assembly.instructions), "")]
    sizes = [(bounds[index + 1][0] - start, name) for index, (start, name) in enumerate(bounds[:-1])]
    return [f"{counted(size, 'word')} from {name}" for size, name in sorted(sizes, reverse=True)[:5] if size]


def _check_variables(
    assembly: Assembly, words: list[int], first_uses: dict[str, int], report: Report
) -> None:
    """Any misspelt symbol becomes a variable, so look for variables that were not meant."""
    if not first_uses:
        return
    jumped_to = {
        name: line
        for name, line, following in zip(assembly.instructions, assembly.lines, words[1:], strict=False)
        if name in first_uses and may_jump(following)
    }
    known = {name.lower(): name for name in (*PREDEFINED, *assembly.labels)}
    for index, (name, line) in enumerate(first_uses.items()):
        twin = known.get(name.lower())
        if name in jumped_to:
            near = did_you_mean(name, assembly.labels) if len(report.diagnostics) < MOST_SUGGESTIONS else None
            claim = f"this jumps to '{name}', which is a variable, not a label"
            report.warning(claim, assembly.span(jumped_to[name], name), near or f"define it with ({name})")
        elif twin and (twin in assembly.labels or twin[0] == "R"):  # `screen` and `this` are usual variables
            claim = f"'{name}' is a new variable, since symbols are case-sensitive"
            report.warning(claim, assembly.span(line, name), f"did you mean '{twin}'?")
        elif name[0].isdigit() or name[0] == "-" or "+" in name:
            hint = "an A-instruction takes one decimal number or one symbol, and computes nothing"
            report.warning(f"'{name}' is a new variable, not a value", assembly.span(line, name), hint)
        elif STATIC + index == SCREEN:
            report.warning(
                f"variables from '{name}' on lie in the screen's memory", assembly.span(line, name)
            )
