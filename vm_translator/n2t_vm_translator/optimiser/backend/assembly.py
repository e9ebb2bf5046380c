"""Joins the procedures into a program, and writes it out."""

from itertools import count

from n2t_shared.vm.symbols import escaped
from n2t_vm_translator.listing import Listing
from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.analysis.calls import CallGraph
from n2t_vm_translator.optimiser.backend.code import CALL, Line, Sections
from n2t_vm_translator.optimiser.backend.expressions import SCRATCH, at
from n2t_vm_translator.optimiser.backend.peephole import peephole
from n2t_vm_translator.optimiser.backend.procedures import procedure_lines


def instructions(procedures: ir.Procedures, first_free: int) -> tuple[Sections, int]:
    """The scratch cells follow the variables, and the stack follows them. Also returns where it starts."""
    graph = CallGraph(procedures)
    scratch: dict[str, str] = {}

    def placed(line: Line) -> Line:
        if line.text.startswith(SCRATCH):
            return line._replace(text=scratch.setdefault(line.text, f"@{first_free + len(scratch)}"))
        return line

    sections = {}
    for name, procedure in procedures.items():
        lines = [*map(placed, procedure_lines(procedure, graph))]
        sections[name] = peephole(lines, {*_cells_read(procedure), *scratch.values()})
    stack = first_free + len(scratch)
    if any(map(graph.is_recursive, procedures)):
        sections[ir.START][:0] = map(Line, (f"@{stack}", "D=A", "@SP", "M=D"))
    return sections, stack


def _cells_read(procedure: ir.Procedure) -> set[str]:
    operands = (each for block in procedure.blocks.values() for item in block.items for each in item.operands)
    return {at(name) for operand in operands for name in ir.variables(operand) - {ir.MEMORY}}


def as_listing(sections: Sections) -> Listing:
    listing = Listing()
    numbers = count()
    for name, lines in sections.items():
        listing.part = name
        listing.comment("")
        place = None
        for text, span, _ in lines:
            if span and span is not place:
                place = span
                listing.comment(f"{escaped(span.source.stem)}.vm:{span.line}")
            if text.startswith(CALL):
                back = f"$back.{next(numbers)}"
                listing.add([f"@{back}", "D=A", "@" + text.removeprefix(CALL), "0;JMP", f"({back})"], span)
            else:
                listing.add([text], span)
    return listing
