"""Parses one .vm file, and checks all that can be checked without the others."""

import re

from n2t_shared.comments import code_lines
from n2t_shared.diagnostics import Report, SourceError, did_you_mean
from n2t_shared.hack import LARGEST_CONSTANT, TEMP_SIZE
from n2t_shared.source import Source, Span, decimal
from n2t_shared.vm.commands import BINARY, COMPARISONS, SEGMENTS, UNARY, Command, Function, VMFile

OPERANDS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys((*UNARY, *BINARY, *COMPARISONS, "return"), ()),
    **dict.fromkeys(("push", "pop"), ("a segment", "an index")),
    **dict.fromkeys(("label", "goto", "if-goto"), ("a label",)),
    "function": ("a name", "a count of locals"),
    "call": ("a function's name", "a count of arguments"),
}
SEGMENT_SIZES = {"pointer": 2, "temp": TEMP_SIZE}

type Fields = tuple[str, str, int]


def parse(source: Source, report: Report) -> VMFile:
    functions = [Function("", [])]
    parsed: dict[str, tuple[Fields, int, int]] = {}  # most lines of a program occur many times
    misspelt: set[str] = set()  # words of lines with errors: a label among them is not missed again
    for start, line in zip(source.line_starts, code_lines(source, report), strict=False):
        if line not in parsed:
            if not line.strip():
                continue
            try:
                parsed[line] = (
                    _fields(line, source, start),
                    len(line) - len(line.lstrip()),
                    len(line.rstrip()),
                )
            except SourceError as error:
                report.recover(error)
                misspelt.update(line.split())
                if line.split()[0] == "function":
                    functions.append(Function("", []))
                continue
        (op, name, number), first, last = parsed[line]
        if op == "function":
            functions.append(Function(name, []))
        functions[-1].commands.append(Command(op, name, number, Span(source, start + first, start + last)))
    for function in functions:
        _check_labels(function, misspelt, report)
    return VMFile(source, [function for function in functions if function.commands])


def _fields(line: str, source: Source, start: int) -> Fields:
    """command: op (name number?)?"""

    def word(index: int) -> Span:
        found = list(re.finditer(r"\S+", line))[index]
        return Span(source, start + found.start(), start + found.end())

    op, *operands = line.split()
    if op not in OPERANDS:
        raise SourceError(f"'{op}' is not a VM command", word(0), did_you_mean(op, OPERANDS))
    wanted = OPERANDS[op]
    if len(operands) < len(wanted):
        raise SourceError(f"'{op}' needs {' and '.join(wanted)}", word(0).through(word(-1)))
    if len(operands) > len(wanted):
        hint = f"it takes {' and '.join(wanted) or 'nothing'}; a comment starts with //"
        raise SourceError(f"too many words after '{op}'", word(len(wanted) + 1).through(word(-1)), hint)
    name, digits = [*operands, *("", "0")[len(operands) :]]
    if not name.isprintable() or "\ufffd" in name:
        raise SourceError("this name has a character that cannot be shown", word(1))
    if op in ("push", "pop") and name not in SEGMENTS:
        hint = did_you_mean(name, SEGMENTS) or f"the segments are {', '.join(SEGMENTS)}"
        raise SourceError(f"'{name}' is not a segment", word(1), hint)
    number = decimal(digits.lstrip("0") or "0", 5)
    if number is None or number > LARGEST_CONSTANT:
        negated = name == "constant" and digits.startswith("-")
        advice = "push the positive number, then use neg" if negated else None
        raise SourceError(f"'{digits}' is not a number from 0 to {LARGEST_CONSTANT}", word(2), advice)
    if op == "pop" and name == "constant":
        raise SourceError("a constant cannot be popped into", word(1), "to drop a value, use 'pop temp 0'")
    if op in ("push", "pop") and name in SEGMENT_SIZES and number >= SEGMENT_SIZES[name]:
        hint = f"its indexes run from 0 to {SEGMENT_SIZES[name] - 1}"
        raise SourceError(f"the {name} segment has no index {number}", word(2), hint)
    return op, name, number


def name_span(command: Command) -> Span:
    """The place of a command's label or function name."""
    source, start, _ = command.span
    first = source.text.index(command.name, start + len(command.op))
    return Span(source, first, first + len(command.name))


def _check_labels(function: Function, misspelt: set[str], report: Report) -> None:
    labels: dict[str, Command] = {}
    for command in function.commands:
        if command.op == "label" and (first := labels.setdefault(command.name, command)) is not command:
            hint = f"it is first defined on line {first.span.line}"
            report.error(f"label '{command.name}' is defined twice", name_span(command), hint)
    for command in function.commands:
        if command.op in ("goto", "if-goto") and command.name not in labels and command.name not in misspelt:
            advice = did_you_mean(command.name, labels) or "a jump can only reach labels of its own function"
            scope = function.name or "this code"
            report.error(f"{scope} has no label '{command.name}'", name_span(command), advice)
