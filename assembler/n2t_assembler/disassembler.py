"""Machine code back to assembly that assembles to the same words."""

from itertools import pairwise

from n2t_assembler.encoding import decode, may_jump
from n2t_shared.diagnostics import Report
from n2t_shared.hack import LARGEST_CONSTANT
from n2t_shared.rom import Rom


def disassemble(rom: Rom, report: Report) -> str:
    words = rom.words
    jumps = {
        address
        for address, (word, following) in enumerate(pairwise(words))
        if word < len(words) and may_jump(following)
    }
    targets = {words[address] for address in jumps}
    lines = []
    for address, word in enumerate(words):
        if address in targets:
            lines.append(f"(L{address})\n")
        if word <= LARGEST_CONSTANT:
            lines.append(f"    @{'L' if address in jumps else ''}{word}\n")
        elif text := decode(word):
            lines.append(f"    {text}\n")
        else:
            hint = "a C-instruction starts with 111 and then one of the book's 28 computations"
            report.error("Hack assembly has no way to write this word", rom.place(address), hint)
    report.stop_on_errors()
    return "".join(lines)
