"""Puts a procedure's code in the place of a call to it."""

from collections import Counter, defaultdict
from collections.abc import Callable

from n2t_shared.source import Span
from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.analysis.calls import HOT, CallGraph
from n2t_vm_translator.optimiser.analysis.flow import flow_of
from n2t_vm_translator.optimiser.analysis.liveness import liveness_of
from n2t_vm_translator.optimiser.analysis.sizes import call_overhead, procedure_size
from n2t_vm_translator.optimiser.passes.signatures import drop_uncalled

LARGEST_COPY = 160  # words
ENTRY_AND_RETURN_CYCLES = 5
MOST_CARRIED = 64  # variables; the time of every analysis grows with their number

type Choice = Callable[[ir.Call], bool]


def inline_small(procedures: ir.Procedures) -> ir.Procedures:
    """Inline what is no longer than the call."""
    graph = CallGraph(procedures)
    sizes = {
        name: procedure_size(procedures[name]) for name in graph.returning if not graph.is_recursive(name)
    }

    def is_small(call: ir.Call) -> bool:
        return call.callee in sizes and sizes[call.callee] < call_overhead(call)

    return {name: _inlined(each, procedures, is_small, at_call=True) for name, each in procedures.items()}


def inline_single_calls(procedures: ir.Procedures, kept: frozenset[str]) -> ir.Procedures:
    """Inline what is called from one place only."""
    procedures = drop_uncalled(procedures, kept)
    counts = Counter(call.callee for procedure in procedures.values() for call in procedure.calls)
    single = {name for name, count in counts.items() if count == 1} - kept
    single -= _crowded(procedures, single)
    return {
        name: _inlined(procedure, procedures, lambda call: call.callee in single)
        for name, procedure in procedures.items()
        if name not in single
    }


def _crowded(procedures: ir.Procedures, single: set[str]) -> set[str]:
    """Where to cut a chain of inlined calls: each adds to the variables that all the code inside carries."""
    crowded = set()
    waiting = [(name, 0) for name in procedures if name not in single]
    for name, around in waiting:  # the list grows
        procedure = procedures[name]
        for label in flow_of(procedure).order:
            for call, live in liveness_of(procedure).backwards(label):
                if isinstance(call, ir.Call) and call.callee in single:
                    carried = around + len(live)
                    if carried > MOST_CARRIED:
                        crowded.add(call.callee)
                        carried = 0
                    waiting.append((call.callee, carried))
    return crowded


def inline_hot(procedures: ir.Procedures, budget: int) -> ir.Procedures:
    """Spend some words of ROM on the calls where a word is likely to save the most cycles."""
    graph = CallGraph(procedures)
    sizes = {name: procedure_size(procedures[name]) for name in graph.returning}
    offers = []
    for name, heat in graph.heat.items():
        for label in (label for label, runs in heat.items() if runs >= HOT):
            for call in procedures[name].blocks[label].statements:
                if not isinstance(call, ir.Call) or sizes.get(call.callee, LARGEST_COPY) >= LARGEST_COPY:
                    continue
                if name == call.callee or not graph.is_recursive(call.callee):
                    growth = max(sizes[call.callee] - call_overhead(call), 1)
                    saving = heat[label] * (call_overhead(call) + ENTRY_AND_RETURN_CYCLES)
                    offers.append((saving / growth**2, growth, name, call))
    chosen: defaultdict[str, set[int]] = defaultdict(set)
    for _, growth, name, call in sorted(offers, key=lambda offer: -offer[0]):
        if growth <= budget:
            budget -= growth
            chosen[name].add(id(call))  # equal calls may stand in several places
    return procedures | {
        name: _inlined(procedures[name], procedures, _among(calls)) for name, calls in chosen.items()
    }


def _among(calls: set[int]) -> Choice:
    return lambda call: id(call) in calls


def _inlined(
    caller: ir.Procedure, procedures: ir.Procedures, is_chosen: Choice, at_call: bool = False
) -> ir.Procedure:
    """With `at_call`, the source map gives the call's line for the copy: it says more than Memory.poke's."""
    blocks: ir.Blocks = {}
    waiting = list(caller.blocks.items())
    for label, block in waiting:  # the list grows by the blocks that are copied in
        statements: list[ir.Statement] = []
        for statement in block.statements:
            if isinstance(statement, ir.Call) and is_chosen(statement):
                entry, after = caller.new_label(), caller.new_label()
                copy = _copy(procedures[statement.callee], caller, statement, entry, after).items()
                waiting += [(new, _placed(each, statement.span) if at_call else each) for new, each in copy]
                blocks[label] = ir.Block(statements, ir.Jump(entry, statement.span))
                label, statements = after, []
            else:
                statements.append(statement)
        blocks[label] = ir.Block(statements, block.exit)
    return caller.with_blocks(blocks)


def _placed(block: ir.Block, span: Span) -> ir.Block:
    return ir.Block([each._replace(span=span) for each in block.statements], block.exit._replace(span=span))


def _copy(callee: ir.Procedure, caller: ir.Procedure, call: ir.Call, entry: int, after: int) -> ir.Blocks:
    names: defaultdict[str, str] = defaultdict(caller.new_variable)
    labels = defaultdict(caller.new_label, {ir.ENTRY: entry})
    copy = callee.with_variables(lambda name: name if ir.is_global(name) else names[name])
    blocks = {}
    for label, (statements, exit) in copy.blocks.items():
        if label == ir.ENTRY:
            passed = zip(copy.parameters, call.operands, strict=True)
            statements = [
                *(ir.Assign(parameter, value, call.span) for parameter, value in passed),
                *statements,
            ]
        if isinstance(exit, ir.Return):
            if call.target and exit.value is not None:
                statements = [*statements, ir.Assign(call.target, exit.value, exit.span)]
            blocks[labels[label]] = ir.Block(statements, ir.Jump(after, exit.span))
        else:
            blocks[labels[label]] = ir.Block(statements, ir.redirected(exit, labels.__getitem__))
    return blocks
