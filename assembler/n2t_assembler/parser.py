"""The first pass: assembly text to instructions and labels."""

import re
from typing import NamedTuple

from n2t_assembler.encoding import COMP_SPELLINGS, COMPS, DEST_SPELLINGS, DESTS, JUMPS, PREDEFINED, encode
from n2t_shared.comments import code_lines
from n2t_shared.diagnostics import Report, SourceError, did_you_mean
from n2t_shared.hack import LARGEST_CONSTANT
from n2t_shared.source import Source, Span

type Instruction = int | str  # a finished word, or the symbol of an A-instruction

_NOT_IN_SYMBOL = re.compile(r"[^\w.$:+\-!&|]")
_NUMBER = re.compile(r"[+-]?[0-9]+")


class Label(NamedTuple):
    address: int
    line: int


class Assembly(NamedTuple):
    source: Source
    instructions: list[Instruction]
    lines: list[int]  # the source line of each instruction
    labels: dict[str, Label]

    def span(self, line: int, text: str) -> Span:
        """The place of some text in a line, or else the whole line."""
        whole = self.source.line_span(line)
        found = whole.text.find(text)
        return whole if found < 0 else Span(self.source, whole.start + found, whole.start + found + len(text))


class _Mistake(Exception):
    """A fault at code[start:end] of a line whose white space has been dropped."""

    def __init__(self, message: str, start: int, end: int, hint: str | None = None) -> None:
        self.message, self.start, self.end, self.hint = message, start, end, hint


def parse(source: Source, report: Report) -> Assembly:
    assembly = Assembly(source, [], [], {})
    _, instructions, lines, _ = assembly
    parsed: dict[str, tuple[list[str], list[Instruction]]] = {}  # most lines of a program occur many times
    for line, text in enumerate(code_lines(source, report), 1):
        if text not in parsed:
            code = "".join(text.split())
            try:
                parsed[text] = _line(code)
            except _Mistake as mistake:
                error = _placed(mistake, source, line, text)
                if (meant := _with_semicolon(code)) is None:
                    report.recover(error)
                    continue
                hint = "the official assembler takes any mark there, but the book and the web IDE do not"
                report.warning("a ';' belongs before this jump", error.diagnostics[0].span, hint)
                parsed[text] = [], [meant]
        labels, found = parsed[text]
        for name in labels:
            _define(name, Label(len(instructions), line), assembly, report)
        for instruction in found:
            instructions.append(instruction)
            lines.append(line)
    return assembly


def _with_semicolon(code: str) -> int | None:
    """The instruction that `0,JMP` and the like stand for in the Java assembler."""
    comp, mark, jump = COMP_SPELLINGS.get(code[:-4], code[:-4]), code[-4:-3], code[-3:]
    is_jump = comp in COMPS and jump in JUMPS[1:] and mark != "=" and _NOT_IN_SYMBOL.match(mark)
    return encode("", comp, jump) if is_jump else None


def _placed(mistake: _Mistake, source: Source, line: int, text: str) -> SourceError:
    columns = [column for column, character in enumerate(text) if not character.isspace()]
    columns.append(columns[-1] + 1)
    first, last = columns[mistake.start], columns[max(mistake.start, mistake.end - 1)]
    start = source.line_starts[line - 1]
    return SourceError(mistake.message, Span(source, start + first, start + last + 1), mistake.hint)


def _define(name: str, label: Label, assembly: Assembly, report: Report) -> None:
    if name in PREDEFINED:
        hint = f"it stands for {PREDEFINED[name]}; give the label another name"
        report.error(f"'{name}' is a predefined symbol", assembly.span(label.line, name), hint)
    elif (first := assembly.labels.setdefault(name, label)) is not label:
        hint = f"it is first defined on line {first.line}"
        report.error(f"label '{name}' is defined twice", assembly.span(label.line, name), hint)


def _line(code: str) -> tuple[list[str], list[Instruction]]:
    """line: ('(' symbol ')')* ('@' address | computation ('[' address ']')?)?"""
    labels = []
    at = 0
    while code.startswith("(", at):
        close = code.find(")", at)
        if close < 0:
            raise _Mistake("this label has no closing ')'", len(code), len(code))
        if _NUMBER.fullmatch(code, at + 1, close):
            raise _Mistake("a label cannot be a number", at + 1, close, "start it with a letter")
        labels.append(_symbol(code, at + 1, close))
        at = close + 1
    if at == len(code):
        return labels, []
    if code[at] == "@":
        return labels, [_address(code, at + 1, len(code))]
    if code.endswith("]") and (bracket := code.find("[", at)) > at:
        return labels, [_address(code, bracket + 1, len(code) - 1), _computation(code, at, bracket)]
    return labels, [_computation(code, at, len(code))]


def _address(code: str, start: int, end: int) -> Instruction:
    """address: number | symbol"""
    text = code[start:end]
    if not _NUMBER.fullmatch(text):
        return _symbol(code, start, end)
    digits = text.lstrip("+-0") or "0"
    if text[0] == "-" and digits != "0":
        hint = f"load @{digits}, then negate it with A=-A or D=-A"
        raise _Mistake(f"an A-instruction cannot hold the negative number {text}", start, end, hint)
    if len(digits) > 5 or int(digits) > LARGEST_CONSTANT:
        hint = f"the largest is {LARGEST_CONSTANT}; for more, load the complement and use !A"
        raise _Mistake(f"{text} does not fit in an A-instruction", start, end, hint)
    return int(digits)


def _symbol(code: str, start: int, end: int) -> str:
    if start == end:
        raise _Mistake("a name or a number is missing here", start, end)
    if stray := _NOT_IN_SYMBOL.search(code, start, end):
        hint = "a symbol has letters, digits and _ . $ : only; a comment starts with //"
        raise _Mistake(f"'{stray[0]}' cannot be part of a symbol", stray.start(), stray.end(), hint)
    if code[start:end].isdigit():
        raise _Mistake("these are not the plain digits 0 to 9", start, end)
    return code[start:end]


def _computation(code: str, start: int, end: int) -> int:
    """computation: (dest '=')? comp (';' jump?)?"""
    head, _, jump = code[start:end].partition(";")
    dest, equals, comp = head.partition("=") if "=" in head else ("", "", head)
    comp_start = start + len(dest) + len(equals)
    comp_end = comp_start + len(comp)
    dest, comp = DEST_SPELLINGS.get(dest, dest), COMP_SPELLINGS.get(comp, comp)
    if equals and dest not in DESTS[1:]:
        alike = [name for name in DESTS[1:] if sorted(name) == sorted(dest.upper())]
        hint = f"write '{alike[0]}'" if alike else f"the destinations are {', '.join(DESTS[1:])}"
        claim = f"'{dest}' is not a destination" if dest else "a destination is missing before '='"
        raise _Mistake(claim, start, comp_start - 1, hint)
    if comp not in COMPS:
        claim = f"'{comp}' is not something the ALU computes" if comp else "a computation is missing here"
        raise _Mistake(claim, comp_start, comp_end, _comp_hint(comp, alone=not equals and not jump))
    if jump not in JUMPS:
        hint = did_you_mean(jump, JUMPS) or f"the jumps are {', '.join(JUMPS[1:])}; a comment starts with //"
        raise _Mistake(f"'{jump}' is not a jump", comp_end + 1, end, hint)
    return encode(dest, comp, jump)


def _comp_hint(comp: str, alone: bool) -> str:
    swapped = comp[::-1] if comp[1:2] == "+" else ""
    for spelling in (comp.upper(), swapped, comp.replace("~", "!")):
        if spelling in COMPS or spelling in COMP_SPELLINGS:
            return f"write '{spelling}'"
    if comp[-3:].upper() in JUMPS[1:]:
        return f"a jump follows a computation and a semicolon, as in '0;{comp[-3:].upper()}'"
    if alone and re.fullmatch(r"[\w.$]+:", comp):
        return f"a label is written ({comp[:-1]})"
    if re.fullmatch(r"[AM][-+&|][AM]", comp):
        return "one of the two operands must be D"
    if number := re.fullmatch(r"(?:[ADM][-+&|])?-?([0-9]+)", comp):
        return f"the only constants are 0, 1 and -1; load another with @{number[1]} and use A"
    if alone or "#" in comp:
        return "a line is @value, (LABEL) or dest=comp;jump, and a comment starts with //"
    return "it takes D, A or M, with at most one of + - & | ! ; load a symbol with @ first"
