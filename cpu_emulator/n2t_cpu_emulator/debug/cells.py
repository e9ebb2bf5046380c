"""Words of RAM as the debugger's terms."""

from n2t_shared.debugger.terms import Cell, Number, Term, operation
from n2t_shared.hack import WORD_MASK


def cell(address: int) -> Cell:
    return Cell(Number(address))


def element(base: Term, index: int) -> Cell:
    return Cell(operation("add", base, Number(index & WORD_MASK)))
