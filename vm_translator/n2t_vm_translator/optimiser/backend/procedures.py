"""Writes a procedure's instructions.

A call puts its arguments in the cells of the parameters, and the return address in D. The result comes in D.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import count, pairwise, zip_longest
from typing import NamedTuple

from n2t_shared.source import Span
from n2t_shared.vm.symbols import escaped
from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import LARGEST
from n2t_vm_translator.optimiser.analysis.calls import CallGraph
from n2t_vm_translator.optimiser.analysis.flow import Flow, flow_of
from n2t_vm_translator.optimiser.analysis.liveness import Liveness, Step
from n2t_vm_translator.optimiser.backend.carrying import with_ways_in
from n2t_vm_translator.optimiser.backend.code import CALL, Line
from n2t_vm_translator.optimiser.backend.expressions import NOTHING, SCRATCH, Code, Held, at, into, operand
from n2t_vm_translator.optimiser.backend.layout import layout
from n2t_vm_translator.optimiser.backend.statements import after_loading, assignment, branch_test
from n2t_vm_translator.supplied import delay_code

FETCH = "$fetch"
OPPOSITES = {"JLT": "JGE", "JGT": "JLE", "JEQ": "JNE", "JNE": "JEQ"}


class _Piece(NamedTuple):
    code: Code
    span: Span
    sets: str | None = None  # the cell that the piece sets without reading any
    if_unread: Code = ()  # all that is needed of it if nothing reads that cell
    passes: tuple[str, ...] = ()  # the cells that a callee reads


def label_of(procedure: ir.Procedure) -> str:
    return "$" + procedure.name.replace(" ", ".") if " " in procedure.name else escaped(procedure.name)


def procedure_lines(procedure: ir.Procedure, graph: CallGraph) -> list[Line]:
    heats = graph.heat[procedure.name]
    procedure, loads = with_ways_in(procedure)
    flow = flow_of(procedure)
    writer = _Writer(procedure, graph, loads)
    leaving: dict[int, Held] = {}
    pieces = {}
    for label in flow.order:
        sources = flow.predecessors[label]
        carried = frozenset(loads[source] for source in sources if source in loads)
        arriving = [leaving.get(source, carried) for source in sources]
        pieces[label], leaving[label] = writer.block(label, frozenset.intersection(*arriving or [NOTHING]))
    pieces = _without_unread_stores(flow, pieces)
    lines = [Line(f"({writer.name})")]
    order = layout(flow)
    for label, following in zip_longest(order, order[1:]):
        heat = heats.get(label, 0.0)
        lines.append(Line(f"({writer.name}${label})"))
        jumps = _Piece(writer.jumps(flow, label, following), procedure.blocks[label].exit.span)
        lines += [Line(text, piece.span, heat) for piece in (*pieces[label], jumps) for text in piece.code]
    return lines


class _Writer:
    def __init__(self, procedure: ir.Procedure, graph: CallGraph, loads: dict[int, str]) -> None:
        self.procedure = procedure
        self.graph = graph
        self.loads = loads
        self.name = label_of(procedure)
        self.numbers = count()
        self.pieces: list[_Piece] = []
        self.held = NOTHING

    def block(self, label: int, held: Held) -> tuple[list[_Piece], Held]:
        """All but its jumps, and what D then holds."""
        statements, exit = block = self.procedure.blocks[label]
        self.pieces, self.held = [], held
        if label == ir.ENTRY:
            self._receive(self.procedure.link, block.items[0].span)
        for statement in statements:
            self._statement(statement)
        if isinstance(exit, ir.Branch):
            self._load(branch_test(exit.condition)[0], exit.span)
        elif isinstance(exit, ir.Return):
            self._return(exit)
        elif label in self.loads:
            self._load(self.loads[label], exit.span)
        return self.pieces, self.held

    def jumps(self, flow: Flow, label: int, following: int | None) -> Code:
        def goto(target: int) -> Code:
            return () if target == following else (f"@{self.name}${target}", "0;JMP")

        statements, exit = self.procedure.blocks[label]
        if isinstance(exit, ir.Branch):
            jump = branch_test(exit.condition)[1]
            if exit.yes == following or (exit.no != following and flow.chance(label) < 0.5):
                return (f"@{self.name}${exit.no}", f"D;{OPPOSITES[jump]}", *goto(exit.yes))
            return (f"@{self.name}${exit.yes}", f"D;{jump}", *goto(exit.no))
        last = statements[-1] if statements else None
        if isinstance(exit, ir.Halt) and not (
            isinstance(last, ir.Call) and last.callee not in self.graph.returning
        ):
            return (f"({self.name}$halt.{label})", f"@{self.name}$halt.{label}", "0;JMP")
        return goto(exit.to) if isinstance(exit, ir.Jump) else ()

    def _statement(self, statement: ir.Statement) -> None:
        match statement:
            case ir.Assign(target, value, span):
                self._assign(target, value, span)
            case ir.Store(address, value, span):
                self._assign(ir.Load(address), value, span)
            case ir.Call():
                self._call(statement)
            case ir.Delay(milliseconds, span):
                self._load(milliseconds, span)
                self.pieces.append(_Piece(tuple(delay_code(f"{self.name}$delay.{next(self.numbers)}")), span))
                self.held = NOTHING
            case ir.Pause(cycles, span):
                again = f"{self.name}$pause.{next(self.numbers)}"
                code = (f"@{min(cycles // 2 - 1, LARGEST)}", "D=A", f"({again})", f"@{again}", "D=D-1;JGT")
                self.pieces.append(_Piece(code, span))
                self.held = NOTHING
            case ir.Fetch(target, span):
                self.pieces.append(_Piece((CALL + FETCH,), span))
                self._receive(target, span)

    def _assign(self, place: str | ir.Load, value: ir.Expression, span: Span) -> None:
        if place == value:
            return
        code, self.held = assignment(place, value, self.held)
        if isinstance(place, str) and not ir.is_global(place) and code[-2] == at(place):
            dest, _, comp = code[-1].partition("=")
            if "M" not in comp:
                if_unread = (f"D={comp}",) if "D" in dest else ()
                self.pieces += [_Piece(code[:-2], span), _Piece(code[-2:], span, place, if_unread)]
                return
        self.pieces.append(_Piece(code, span))

    def _load(self, value: ir.Expression, span: Span) -> None:
        self.pieces.append(_Piece(into("D", value, self.held, 0), span))
        self.held = after_loading(value, self.held)

    def _receive(self, target: str | None, span: Span) -> None:
        self.held = frozenset([target] if target else [])
        if target:
            self.pieces.append(_Piece((at(target), "M=D"), span, None if ir.is_global(target) else target))

    def _call(self, call: ir.Call) -> None:
        callee = self.graph.procedures[call.callee]
        for parameter, value in _in_safe_order(
            dict(zip(callee.parameters, call.operands, strict=True)), self.held
        ):
            self._assign(parameter, value, call.span)
        code: Code = (CALL + label_of(callee),) if callee.link else ("@" + label_of(callee), "0;JMP")
        if call.frame:
            back = _moving_stack("-", call.frame, keeps_d=call.target is not None)
            code = (*_moving_stack("+", call.frame, keeps_d=False), *code, *back)
        self.pieces.append(_Piece(code, call.span, passes=callee.parameters))
        self._receive(call.target, call.span)

    def _return(self, exit: ir.Return) -> None:
        if exit.value is not None:
            self._load(exit.value, exit.span)
        link = operand(exit.link)
        assert link, "the return address is in a cell, or in the first slot of the frame"
        self.pieces.append(_Piece((*link.into("A"), "0;JMP"), exit.span))


def _moving_stack(sign: str, words: int, *, keeps_d: bool) -> Code:
    by_steps = ("@SP", *[f"M=M{sign}1"] * words)
    at_once = (f"@{words}", "D=A", "@SP", "M=D+M" if sign == "+" else "M=M-D")
    return by_steps if keeps_d else min(by_steps, at_once, key=len)


def _in_safe_order(moves: dict[str, ir.Expression], held: Held) -> Iterator[tuple[str, ir.Expression]]:
    """No cell is set while another argument still has to read it."""
    moves = {cell: value for cell, value in moves.items() if cell != value}
    moves = dict(sorted(moves.items(), key=lambda move: held.isdisjoint(ir.nodes(move[1]))))
    put_aside: list[tuple[str, str]] = []
    while moves:
        readers = Counter(
            name for cell, value in moves.items() for name in ir.variables(value) if name != cell
        )
        if free := next((cell for cell in moves if not readers[cell]), None):
            yield free, moves.pop(free)
        else:
            cell = max(moves, key=lambda cell: len(ir.variables(moves[cell]) & moves.keys()))
            put_aside.append((cell, aside := f"{SCRATCH}argument{len(put_aside)}"))
            yield aside, moves.pop(cell)
    yield from reversed(put_aside)


def _without_unread_stores(flow: Flow, pieces: dict[int, list[_Piece]]) -> dict[int, list[_Piece]]:
    """A value that was only ever taken from D need not be stored."""
    steps = {label: [*map(_step, pieces[label])] for label in flow.order}
    leaving = Liveness(flow, steps).leaving
    kept: dict[int, list[_Piece]] = {}
    for label in flow.order:
        live, kept[label] = set(leaving[label]), []
        for piece, (cell, reads) in zip(pieces[label][::-1], steps[label][::-1], strict=True):
            kept[label].append(piece if cell is None or cell in live else _Piece(piece.if_unread, piece.span))
            live.discard(cell)
            live.update(reads)
        kept[label].reverse()
    return kept


def _step(piece: _Piece) -> Step:
    if piece.sets:
        return piece.sets, ()
    addresses = (first for first, second in pairwise(piece.code) if first[0] == "@" and "M" in second)
    return None, [*piece.passes, *("#" + address[1:] for address in addresses)]
