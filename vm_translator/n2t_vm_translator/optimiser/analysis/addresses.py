"""Finds the addresses below the heap that a program is seen to read or write through a pointer.

The program is run on sets of values. A procedure is run once with unknown arguments, which shows the
parameters that matter, and again for each call that knows something of those. A static, or a field of all
the objects of a class, holds whatever is put in it anywhere; so the whole is repeated until those settle.
"""

from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from n2t_shared.source import Span
from n2t_shared.vm.commands import class_of
from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import split_constant
from n2t_vm_translator.optimiser.analysis.calls import CallGraph
from n2t_vm_translator.optimiser.analysis.intervals import ANY, Range
from n2t_vm_translator.optimiser.analysis.value_flow import State, ValueFlow
from n2t_vm_translator.optimiser.analysis.values import (
    UNKNOWN,
    UNSET,
    Values,
    exactly,
    is_bounded,
    is_low,
    merged,
    of_binary,
    of_unary,
)
from n2t_vm_translator.optimiser.ir import Op
from n2t_vm_translator.supplied import DIVIDE, MULTIPLY

OPERATORS = {MULTIPLY: Op.MUL, DIVIDE: Op.DIV}  # whoever wrote them: no code is made from this guess
MOST_CHANGES = 2  # of what a static holds; a counter would never settle
MOST_NESTED = 2  # recursive calls that are followed with exact arguments
MOST_DETAILED = 16  # runs of a procedure with all that is known of its arguments
MOST_RUNS = 20_000  # calls that make new constants at each level can double in number at each

type Place = tuple[type, Span]  # of a Call or a Halt


class Reach(NamedTuple):
    low_accesses: dict[Range, Span]
    places: set[Place]  # that the program may get to


def reach_of(procedures: ir.Procedures) -> Reach:
    runs = _Program(procedures).settled()
    accesses = [(found, call or span) for notes, call in runs for found, span in notes.accesses]
    accesses.sort(key=lambda access: access[0])
    return Reach(dict(accesses), {place for notes, _ in runs for place in notes.places})


class _Context(NamedTuple):
    procedure: str
    arguments: tuple[Values, ...] = ()  # none, if they are unknown


class _Notes:
    """What one block does."""

    def __init__(self) -> None:
        self.accesses: list[tuple[Range, Span]] = []
        self.assignments: list[tuple[str, Values]] = []  # to statics and fields
        self.calls: list[tuple[_Context, Span]] = []
        self.places: list[Place] = []
        self.needs: set[str] = set()
        self.result: Values | None = None


type _Runs = list[tuple[_Notes, Span | None]]  # each with the call that gave it its low addresses, if one did


class _Outcome(NamedTuple):
    """All that a caller learns."""

    result: Values | None  # None if it never returns
    needs: frozenset[str]  # the parameters that an address, a static or a field depends on
    reaches_low: bool = False


class _Summary(NamedTuple):
    outcome: _Outcome
    notes: list[_Notes]
    consulted: dict[_Context, _Outcome]


class _Program:
    def __init__(self, procedures: ir.Procedures) -> None:
        self.procedures = {name: _with_fields(procedure) for name, procedure in procedures.items()}
        graph = CallGraph(self.procedures)
        self.read = graph.gathered(lambda procedure: procedure.analysed(_globals_read))
        self.written = graph.gathered(_globals_set)
        self.shared: State = {}
        self.summaries: dict[_Context, _Summary] = {}
        self.earlier: dict[_Context, _Summary] = {}  # those that read no static that has changed since
        self.runs: Counter[str] = Counter()
        self.active: defaultdict[str, list[tuple[Values, ...]]] = defaultdict(list)

    def settled(self) -> _Runs:
        changes: Counter[str] = Counter()
        while True:
            self._run()
            runs = self._used()
            changed = {
                name: values
                for name, values in self._held(runs).items()
                if values != self.shared.get(name, UNKNOWN) and changes[name] < MOST_CHANGES
            }
            if not changed:
                return runs
            changes.update(changed.keys())
            self.shared |= changed
            self.earlier = {
                context: summary
                for context, summary in self.summaries.items()
                if self.procedures[context.procedure].analysed(_globals_read).isdisjoint(changed)
            }
            self.summaries, self.runs = {}, Counter()

    def _run(self) -> None:
        """Calls may nest deeper than Python's own, so the runs that wait for a callee are kept in a list."""
        waiting = [self._summarise(_Context(ir.START))]
        while waiting:
            if callee := next(waiting[-1], None):
                waiting.append(self._summarise(callee))
            else:
                waiting.pop()

    def _used(self) -> _Runs:
        """A run with unknown arguments counts only if some call knows no better."""
        runs: _Runs = []
        waiting: list[tuple[_Context, Span | None]] = [(_Context(ir.START), None)]
        seen = set()
        for context, cause in waiting:  # the list grows
            if context not in seen:
                seen.add(context)
                is_own = self.summaries[_Context(context.procedure)].outcome.reaches_low
                cause = cause if context.arguments and not is_own else None
                for notes in self.summaries[context].notes:
                    runs.append((notes, cause))
                    waiting += [(callee, cause or span) for callee, span in notes.calls]
        return runs

    def _summarise(self, context: _Context) -> Iterator[_Context]:
        name, arguments = context
        parameters = self.procedures[name].parameters
        self.summaries[context] = _Summary(_Outcome(UNKNOWN, frozenset(parameters)), [], {})  # for recursion
        self.active[name].append(arguments)
        summary = self.earlier.get(context)
        for callee, outcome in summary.consulted.items() if summary else ():
            if (yield from self.outcome(callee)) != outcome:
                summary = None
                break
        if not summary:
            unknown = [UNKNOWN._replace(parameters=frozenset([parameter])) for parameter in parameters]
            state = dict(zip(parameters, arguments or unknown, strict=True))
            summary = yield from _Run(self, self.procedures[name], state).summary()
        self.active[name].pop()
        self.summaries[context] = summary

    def outcome(self, context: _Context) -> Generator[_Context, None, _Outcome]:
        """Pauses, if need be, until `_run` has worked it out."""
        if context not in self.summaries:
            yield context
        return self.summaries[context].outcome

    def _held(self, runs: _Runs) -> State:
        assigned: defaultdict[str, set[Range]] = defaultdict(set)
        for name, values in (assignment for notes, _ in runs for assignment in notes.assignments):
            assigned[name] |= values.ranges
        held = {}
        for name in self.read[ir.START]:
            ranges = merged(Values(frozenset(assigned[name]))).ranges
            if not _is_field(name) and ranges == exactly(0).ranges:
                held[name] = exactly(0)
            elif not _is_field(name) and name not in self.written[ir.START]:  # 0, unless a script sets it
                held[name] = Values(exactly(0).ranges | {ANY})
            else:  # it may be read before it is set
                held[name] = Values(frozenset([ANY, *filter(is_bounded, ranges)]))
        return held

    def context(self, callee: str, arguments: list[Values]) -> _Context:
        known = tuple(Values(each.ranges) if _tells(each) else UNKNOWN for each in arguments)
        if _Context(callee, known) not in self.summaries:
            self.runs[callee] += 1
            known = tuple(map(_in_brief, known)) if self.runs[callee] > MOST_DETAILED else known
        if len(active := [*filter(None, self.active[callee])]) >= MOST_NESTED:
            known = tuple(new if new == old else UNKNOWN for new, old in zip(known, active[-1], strict=True))
        return _Context(callee, known if len(self.summaries) < MOST_RUNS else ())


class _Run:
    def __init__(self, program: _Program, procedure: ir.Procedure, arguments: State) -> None:
        self.program = program
        self.procedure = procedure
        self.flow = ValueFlow(procedure, arguments, program.shared, program.written)
        self.notes: dict[int, _Notes] = {}
        self.now = _Notes()
        self.consulted: dict[_Context, _Outcome] = {}
        first = procedure.blocks[ir.ENTRY].items[0]
        self.is_method = any(
            each[:2] == ("this", "argument0") for each in procedure.blocks[ir.ENTRY].statements
        )
        self.zeroing = first.span if isinstance(first, ir.Assign) and first.target == "local0" else None

    def summary(self) -> Generator[_Context, None, _Summary]:
        for label, state in self.flow.blocks():
            yield from self._block(label, state)
        notes = [each for label, each in self.notes.items() if label in self.flow.entering]
        results = [each.result for each in notes if each.result]
        callees = (self.consulted[callee] for each in notes for callee, _ in each.calls)
        reaches_low = any(each.accesses for each in notes) or any(each.reaches_low for each in callees)
        # Any argument may decide whether a low address is got to.
        needs = self.procedure.parameters if reaches_low else (name for each in notes for name in each.needs)
        outcome = _Outcome(merged(*results) if results else None, frozenset(needs), reaches_low)
        return _Summary(outcome, notes, self.consulted)

    def _block(self, label: int, state: State) -> Iterator[_Context]:
        self.notes[label] = self.now = _Notes()
        statements, exit = self.procedure.blocks[label]
        unseen: State = {}  # what a static holds between two steps of a sum reaches no other procedure
        for statement in statements:
            if isinstance(statement, ir.Call):
                self._share(unseen, self.program.read[statement.callee])
                if not (yield from self._call(statement, state)):
                    break
            else:
                self._statement(statement, state)
            if statement.target and ir.is_global(statement.target):
                unseen[statement.target] = state[statement.target]
        else:
            self._exit(exit, state)
            self.flow.leave(label, state)
        self._share(unseen, unseen)

    def _share(self, unseen: State, names: Iterable[str]) -> None:
        for name in unseen.keys() & names if unseen else ():
            self.now.assignments.append((name, values := unseen.pop(name)))
            self.now.needs |= values.parameters

    def _statement(self, statement: ir.Statement, state: State) -> None:
        span = statement.span
        if isinstance(statement, ir.Assign):
            target, values = statement.target, self._values(statement.value, state, span)
            if _is_field(target):
                self._access_field(target, state, span)
            elif target == "this":
                for field in [*filter(_is_field, state)]:
                    del state[field]
            state[target] = UNSET if span is self.zeroing else values
        elif isinstance(statement, ir.Store):
            self._values(statement.value, state, span)
            self._access(self._values(statement.address, state, span), span)
        elif isinstance(statement, ir.Delay):
            self._values(statement.milliseconds, state, span)

    def _exit(self, exit: ir.Exit, state: State) -> None:
        values = [self._values(operand, state, exit.span) for operand in exit.operands]
        if isinstance(exit, ir.Return):
            self.now.result = values[0]
        elif isinstance(exit, ir.Halt):
            self.now.places.append((ir.Halt, exit.span))

    def _call(self, call: ir.Call, state: State) -> Generator[_Context, None, bool]:
        """Whether it may return."""
        program = self.program
        arguments = [self._values(operand, state, call.span) for operand in call.operands]
        given = dict(zip(program.procedures[call.callee].parameters, arguments, strict=True))
        context = _Context(call.callee)
        self.consulted[context] = outcome = general = yield from program.outcome(context)
        passed_on = general.result.parameters if general.result else frozenset()
        operator = OPERATORS.get(call.callee) if len(arguments) == 2 else None
        if not operator:
            self.now.needs.update(*(given[name].parameters for name in general.needs))
            if any(_tells(given[name]) for name in general.needs | passed_on):
                context = program.context(call.callee, arguments)
                self.consulted[context] = outcome = yield from program.outcome(context)
        self.now.places.append((ir.Call, call.span))
        self.now.calls.append((context, call.span))
        for name in state.keys() & program.written[call.callee]:
            del state[name]
        if (result := outcome.result) and call.target:
            sources = frozenset().union(*(given[name].parameters for name in passed_on))
            state[call.target] = (
                of_binary(operator, *arguments) if operator else Values(result.ranges, sources)
            )
        return result is not None

    def _values(self, expression: ir.Expression, state: State, span: Span) -> Values:
        if isinstance(expression, str):
            if _is_field(expression):
                self._access_field(expression, state, span)
            return self.flow.value(state, expression)
        if isinstance(expression, int):
            return exactly(expression)
        if isinstance(expression, ir.Binary):
            op, left, right = expression
            return of_binary(op, self._values(left, state, span), self._values(right, state, span))
        if isinstance(expression, ir.Unary):
            return of_unary(expression.op, self._values(expression.operand, state, span))
        if isinstance(expression, ir.Load):
            self._access(self._values(expression.address, state, span), span)
        return UNKNOWN

    def _access(self, address: Values, span: Span) -> None:
        if address != UNKNOWN:
            self.now.needs |= address.parameters
            self.now.accesses += [(found, span) for found in address.ranges if is_low(found)]

    def _access_field(self, field: str, state: State, span: Span) -> None:
        """If a method's object may be a small number or anything else, it is from a list that holds both."""
        this = self.flow.value(state, "this")
        self.now.needs |= this.parameters
        if not (self.is_method and ANY in this.ranges):
            self._access(of_binary(Op.ADD, this, exactly(int(field.rpartition(".")[2]))), span)


@cache
def _tells(argument: Values) -> bool:
    return any(map(is_bounded, argument.ranges))


def _in_brief(argument: Values) -> Values:
    """Of several values, only the lowest address; but any other before 0, which may be a null."""
    if len(argument.ranges) == 1:
        return argument
    low = sorted(filter(is_low, argument.ranges), key=lambda found: (found == (0, 0), found))
    return Values(frozenset([ANY, *low[:1]]))


def _is_field(variable: str) -> bool:
    return "." in variable


def _with_fields(procedure: ir.Procedure) -> ir.Procedure:
    """Each field becomes a global, named `@Class.index`."""
    owner = class_of(procedure.name)

    def changed(statement: ir.Statement) -> ir.Statement:
        match statement:
            case ir.Store(address, value, span) if isinstance(field := _named(ir.Load(address), owner), str):
                statement = ir.Assign(field, value, span)
        return statement.mapped(lambda operand: _named(operand, owner))

    operands = (each for block in procedure.blocks.values() for item in block.items for each in item.operands)
    if not any("this" in ir.variables(operand) for operand in operands):
        return procedure
    return procedure.with_blocks(
        {
            label: ir.Block([*map(changed, statements)], exit.mapped(lambda operand: _named(operand, owner)))
            for label, (statements, exit) in procedure.blocks.items()
        }
    )


@cache
def _named(expression: ir.Expression, owner: str) -> ir.Expression:
    if isinstance(expression, ir.Load) and (parts := split_constant(expression.address))[0] == "this":
        return f"@{owner}.{parts[1]}"
    return ir.with_children(expression, lambda child: _named(child, owner))


def _globals_read(procedure: ir.Procedure) -> set[str]:
    operands = {each for block in procedure.blocks.values() for item in block.items for each in item.operands}
    return {name for each in operands for name in ir.variables(each) if ir.is_global(name)} - {ir.MEMORY}


def _globals_set(procedure: ir.Procedure) -> Iterator[str]:
    targets = {each.target for block in procedure.blocks.values() for each in block.statements}
    return (target for target in targets if target and ir.is_global(target))
