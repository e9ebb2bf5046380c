"""The last look at neighbouring instructions: A is not loaded with what it holds, or nearly holds."""

from n2t_vm_translator.optimiser.backend.code import CALL, Line, dest_of, needs_d

STEPS = {"A=A+1": 1, "A=A-1": -1}
POINTS = {"A=M": 0, "A=M+1": 1, "A=M-1": -1}
COPIES = {"M": ("A=M", "D=M"), "D": ("A=D", "M=D"), "MD": ("A=M", "A=D")}  # of what a dest has just received


def peephole(lines: list[Line], cells: set[str]) -> list[Line]:
    """`cells` are the A-instructions of variables: no store through a pointer changes one."""
    used = {line.text[1:] for line in lines if line.text[0] == "@"}
    lines = [lines[0], *(line for line in lines[1:] if line.text[0] != "(" or line.text[1:-1] in used)]
    d_is_needed = needs_d([line.text for line in lines])
    kept: list[Line] = []
    constant: str | None = None  # the A-instruction whose value A holds
    pointer: tuple[str, int] | None = None  # or the cell that A was loaded from, and the steps taken since
    index = 0
    while index < len(lines):
        line, text = lines[index], lines[index].text
        index += 1
        if text[0] == "@":
            length, offset = _pointing(lines, index, d_is_needed)
            if length and pointer and pointer[0] == text and abs(steps := offset - pointer[1]) <= length:
                kept += [line._replace(text="A=A+1" if steps > 0 else "A=A-1")] * abs(steps)
            else:
                kept += lines[index - (text != constant) : index + length]
            constant = None if length else text
            pointer = (text, offset) if length and text in cells else None
            index += length
            continue
        if text[0] == "(" or text.startswith(CALL) or "A" in dest_of(text):
            constant = pointer = None
        kept.append(line)
    return _merged(kept)


def _pointing(lines: list[Line], start: int, d_is_needed: list[bool]) -> tuple[int, int]:
    """How many instructions follow the pointer in M, and to what offset."""
    match [line.text for line in lines[start : start + 3]]:
        case ["D=M", offset, "A=D+A"] if offset[1:].isdigit() and not d_is_needed[start + 3]:
            return 3, int(offset[1:])
        case [first, *_] if first not in POINTS:
            return 0, 0
    end = start + 1
    while lines[end].text in STEPS:
        end += 1
    return end - start, POINTS[lines[start].text] + sum(STEPS[line.text] for line in lines[start + 1 : end])


def _merged(lines: list[Line]) -> list[Line]:
    """A value that is stored and at once fetched again goes to both places."""
    kept = lines[:1]
    for line in lines[1:]:
        dest, _, comp = kept[-1].text.partition("=")
        if line.text in COPIES.get(dest, ()):
            both = "".join(register for register in "AMD" if register in dest + line.text[0])
            kept[-1] = kept[-1]._replace(text=f"{both}={comp}")
        else:
            kept.append(line)
    return kept
