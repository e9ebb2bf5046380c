"""Compiles the debugger's stops into a program, so that they are watched at full speed."""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from n2t_cpu_emulator.engine.engine import Engine
from n2t_cpu_emulator.engine.instruction_set import Flow, InstructionSet
from n2t_cpu_emulator.engine.machine import Trap, Tuning
from n2t_cpu_emulator.engine.path import CELL_COUNT, WATCH, Path
from n2t_cpu_emulator.engine.watch import Condition, Watched, WatchedShape
from n2t_shared.codegen.arithmetic import constant, plus
from n2t_shared.codegen.ir import FALSE, Value
from n2t_shared.debugger.stops import Change, MachineStop, Paused, Write
from n2t_shared.debugger.terms import ALWAYS, ZERO, At, Cell, Named, Operation, Term, lower, operation
from n2t_shared.hack import KBD
from n2t_shared.simulation.simulator import Status

# Two cells are free for a term to name. Then each stop has one: a value expected, or 1 + the address written.
FIRST_FREE, FIRST_SLOT = CELL_COUNT, CELL_COUNT + 2
PC = "PC"

type Cells = tuple[tuple[str, int], ...]  # what the other names in a term stand for


class Probe(NamedTuple):
    """A stop as a condition, which holds before the first instruction after it."""

    stop: MachineStop
    slot: int
    cells: Cells

    def at(self, pc: int) -> Probe:
        """With all that the pc decides folded away."""
        stop = self.stop
        return self if isinstance(stop, Write) else self._replace(stop=type(stop)(_at(stop.term, pc)))

    def lower(self, path: Path, pc: Value) -> Value:
        def read(leaf: Cell | Named) -> Value:
            if isinstance(leaf, Cell):
                return _load_safely(path, lower(leaf.address, path, read))
            return pc if leaf.name == PC else path.cell(dict(self.cells)[leaf.name])

        if isinstance(self.stop, Write):
            return path.compare("ne", path.cell(self.slot), FALSE)
        word = lower(self.stop.term, path, read)
        return path.compare("ne", word, path.cell(self.slot) if isinstance(self.stop, Change) else FALSE)


class Probed(Watched):
    def __init__(self, program: InstructionSet[Any], stops: Sequence[MachineStop], cells: Cells) -> None:
        self.probes = tuple(Probe(stop, slot, cells) for slot, stop in enumerate(stops, FIRST_SLOT))
        super().__init__(program, self.probes)
        self.cell_count = FIRST_SLOT + len(stops)
        self.places = [pcs for stop in stops if not isinstance(stop, Write) for pcs in _places(stop.term)]
        self.folded: dict[tuple[bool, ...], tuple[Probe, ...]] = {}

    def conditions_at(self, pc: int) -> tuple[Condition, ...]:
        is_at = tuple([pc in pcs for pcs in self.places])
        if is_at not in self.folded:
            self.folded[is_at] = tuple(probe.at(pc) for probe in self.probes)
        return self.folded[is_at]

    def lower(self, path: Path, shape: WatchedShape, pc: Value, operand: Value) -> Flow:
        noting = _NotingPath(path)
        flow = super().lower(cast(Path, noting), shape, pc, operand)
        for stop, slot, _ in self.probes:
            if isinstance(stop, Write):
                for address in noting.written:
                    _note_write(path, address, stop.addresses, slot)
        return flow


def _load_safely(path: Path, address: Value) -> Value:
    """A bad pointer in a condition reads RAM[0]: only the program's own accesses may fault."""
    safe = path.node_of(path.select(path.compare("below", address, constant(KBD + 1)), address, FALSE))
    if safe[0]:
        path.ranges.setdefault(safe[0], (0, KBD))
    return path.load(safe)


def _places(term: Term) -> list[frozenset[int]]:
    if isinstance(term, Operation):
        return _places(term.left) + _places(term.right)
    return [term.pcs] if isinstance(term, At) else []


def _at(term: Term, pc: int) -> Term:
    match term:
        case At(pcs):
            return ALWAYS if pc in pcs else ZERO
        case Operation(op, left, right):
            return operation(op, _at(left, pc), _at(right, pc))
    return term


def _note_write(path: Path, address: Value, watched: range, slot: int) -> None:
    low, high = path.bounds(address)
    if low < watched.stop and watched.start <= high:
        is_watched = path.compare("below", plus(address, -watched.start), constant(len(watched)))
        path.set_cell(slot, path.select(is_watched, plus(address, 1), path.cell(slot)))


class _NotingPath:
    """Stands in for a path while one instruction is lowered, and sees even a store that folds away."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.written: list[Value] = []

    def __getattr__(self, name: str) -> object:
        return getattr(self.path, name)

    def store(self, address: Value, value: Value) -> None:
        self.written.append(address)
        self.path.store(address, value)

    def set_cell(self, number: int, value: Value) -> None:
        self.store((0, number), value)


class ProbedEngine(Engine):
    def __init__(
        self, program: InstructionSet[Any], stops: Sequence[MachineStop], cells: Cells, tuning: Tuning
    ) -> None:
        super().__init__(Probed(program, stops, cells), tuning)

    def advance(self, cycles: int, stop_at_key_read: bool, stop_when_idle: bool) -> Status:
        try:
            return super().advance(cycles, stop_at_key_read, stop_when_idle)
        except Trap as trap:
            if trap.reason == WATCH:
                raise Paused from None
            raise


def copy_state(source: Engine, target: Engine) -> None:
    """If the two are alike already, the target keeps what it has learnt about idling."""
    if (snapshot := source.snapshot()) != target.snapshot():
        target.restore(snapshot)
        target.disturb()
