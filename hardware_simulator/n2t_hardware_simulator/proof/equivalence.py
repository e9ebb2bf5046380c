"""Compares two circuits that have the same pins, over all sequences of inputs."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from n2t_hardware_simulator.engine.circuit import Circuit, Instance
from n2t_hardware_simulator.engine.lanes import Piece, gather
from n2t_hardware_simulator.proof.contracts import Contract
from n2t_hardware_simulator.proof.solver import Undecided, example, is_never
from n2t_hardware_simulator.proof.symbolic import State, Unknowns
from n2t_shared.codegen.ir import FALSE, TRUE, Value

CONFLICTS = 300_000  # for one question
MOST_CYCLES = 24  # of a bounded check
FIRST_CYCLES = 2  # are searched before any induction, as most faults show by then
MOST_UNROLLED = 12_000  # operations, in all the cycles of a bounded check
MOST_REFINING = 150_000  # operations, in all the rounds of matching the two circuits' flip-flops
MOST_TRIED = 2_000_000  # operations, in the random run that comes before those rounds
QUIET_CYCLES = 32  # after so many that tell no more flip-flops apart, that run ends


class _StateBit(NamedTuple):
    side: int  # which of the two circuits
    register: int
    bit: int


_ALWAYS_ZERO = _StateBit(-1, 0, 0)


class Cycle(NamedTuple):
    inputs: list[int]
    key: int
    after_tick: bool  # the outputs are those between tick and tock
    actual: list[int]
    expected: list[int]
    compared: list[int]

    @property
    def wrong(self) -> list[bool]:
        outputs = zip(self.actual, self.expected, self.compared, strict=True)
        return [bool(compared) and actual != expected for actual, expected, compared in outputs]


class Verdict(NamedTuple):
    proved: bool
    cycles_checked: int = 0
    counterexample: Sequence[Cycle] = ()


class _UnknownCycle(NamedTuple):
    """A Cycle, before the solver has found its numbers."""

    inputs: list[Value]
    key: Value
    after_tick: Value
    actual: list[Value]
    expected: list[Value]
    compared: list[Value]

    def values(self) -> list[Value]:
        return [*self.inputs, self.key, self.after_tick, *self.actual, *self.expected, *self.compared]

    def solved(self, found: Mapping[Value, int]) -> Cycle:
        inputs, *outputs = (
            [found[value] for value in values]
            for values in (self.inputs, self.actual, self.expected, self.compared)
        )
        return Cycle(inputs, found[self.key], bool(found[self.after_tick]), *outputs)


class _Frame(NamedTuple):
    """One cycle of both circuits."""

    allowed: Value  # this cycle's inputs and all before
    wrong: Value
    cycles: list[_UnknownCycle]  # this one and all before
    ticks: list[Instance]


class Comparer:
    def __init__(
        self, circuit: Circuit, reference: Circuit, contract: Contract, reached: Iterator[list[list[int]]]
    ) -> None:
        """`reached` gives words that the two circuits' registers can hold together."""
        self.reached = reached
        self.circuits = (circuit, reference)
        self.contract = contract
        self.size = circuit.size + reference.size
        self.logic = Unknowns()

    def verdict(self, most_cycles: int) -> Verdict:
        """A search from the start goes ever deeper, and induction over as many cycles follows it."""
        if any(circuit.callees for circuit in self.circuits):
            return Verdict(False)
        depth = min(most_cycles, MOST_UNROLLED // self.size)
        is_clocked = any(circuit.registers or circuit.memories for circuit in self.circuits)
        checked, inductions = 0, self._inductions()
        try:
            for frame in islice(self._frames(self._starts()), depth if is_clocked else 1):
                if cycles := self._counterexample(frame):
                    return Verdict(False, checked, cycles)
                checked += 1
                if not is_clocked or (checked >= min(depth, FIRST_CYCLES) and next(inductions)):
                    return Verdict(True)
        except Undecided:
            pass
        return Verdict(False, checked)

    def _inductions(self) -> Iterator[bool]:
        """Whether the two must agree after agreeing for no cycles, for one, for two..."""
        agreed = TRUE
        for frame in self._frames(self._reachable_states()):
            yield self._cannot_differ(self._both(agreed, self._both(frame.allowed, frame.wrong)))
            agreed = self.logic.select(frame.wrong, FALSE, agreed)

    def _cannot_differ(self, fault: Value) -> bool:
        return is_never(self.logic, fault, CONFLICTS)

    def _counterexample(self, frame: _Frame) -> list[Cycle]:
        shown = [value for cycle in frame.cycles for value in cycle.values()]
        fault = self._both(frame.allowed, frame.wrong)
        found = example(self.logic, fault, CONFLICTS, shown)
        keys = [cycle.key for cycle in frame.cycles]
        if found and any(found[key] for key in keys):  # a script cannot press one
            with suppress(Undecided):
                keyless = self.logic.select(self.logic.any_of(keys), FALSE, fault)
                found = example(self.logic, keyless, CONFLICTS, shown) or found
        return [] if found is None else [cycle.solved(found) for cycle in frame.cycles]

    def _both(self, first: Value, second: Value) -> Value:
        return self.logic.select(first, second, FALSE)

    def _frames(self, states: list[State]) -> Iterator[_Frame]:
        logic, widths = self.logic, self.circuits[0].output_widths
        allowed, cycles = TRUE, list[_UnknownCycle]()
        while True:
            inputs = logic.unknowns(self.circuits[0].input_widths)
            key, after_tick = logic.unknown(), logic.unknown(1)
            clock = logic.invert(logic.spread(after_tick))
            actual, expected = (
                list(map(logic.low, state.given(inputs, key, clock).outputs(), widths, strict=False))
                for state in states
            )
            compared = list(self.contract.compared(expected))
            wrong = logic.any_of(
                map(self._both, compared, map(logic.differs, actual, expected, strict=False), strict=False)
            )
            allowed = self._both(allowed, self.contract.allowed(logic, inputs))
            cycles = [*cycles, _UnknownCycle(inputs, key, after_tick, actual, expected, compared)]
            ticks = [state.given(inputs, key) for state in states]
            yield _Frame(allowed, wrong, cycles, ticks)
            states = list(map(State.after, states, ticks, strict=True))

    def _starts(self) -> list[State]:
        """All zeros, except that the two share a ROM, which may hold any program."""
        return [
            State.at_start(circuit, self.logic)._replace(
                contents={
                    number: 0 for number, memory in enumerate(circuit.memories) if memory.name == "ROM32K"
                }
            )
            for circuit in self.circuits
        ]

    def _reachable_states(self) -> list[State]:
        """Unknown states, as narrow as can be proved to include all that the two can reach together."""
        memories = [circuit.memories for circuit in self.circuits]
        orders = [sorted(range(len(own)), key=lambda number: own[number].address_width) for own in memories]
        pairs = [
            (first, second)
            for first, second in zip(*orders, strict=False)
            if memories[0][first].address_width == memories[1][second].address_width
            and (memories[0][first].name == "ROM32K") == (memories[1][second].name == "ROM32K")
        ]
        states = self._with_matched_bits(pairs)
        if pairs and not self._write_alike(states, pairs):
            return self._with_matched_bits([])
        return states

    def _write_alike(self, states: list[State], pairs: list[tuple[int, int]]) -> bool:
        frame, logic = next(self._frames(states)), self.logic
        ours, theirs = map(State.after, states, frame.ticks, strict=True)
        faults = []
        for first, second in pairs:
            address = logic.unknown(self.circuits[0].memories[first].address_width)
            faults.append(logic.differs(ours.word(first, address), theirs.word(second, address)))
        return self._cannot_differ(self._both(frame.allowed, logic.any_of(faults)))

    def _with_matched_bits(self, pairs: list[tuple[int, int]]) -> list[State]:
        """All flip-flops start equal. Split each class that a cycle can split, until none can be."""
        logic = self.logic
        bits = [
            _StateBit(side, number, bit)
            for side, circuit in enumerate(self.circuits)
            for number, register in enumerate(circuit.registers)
            for bit in range(register.width)
        ]
        classes = self._classes_by_trial(bits)
        for _ in range(MOST_REFINING // (self.size + len(bits))):
            states = self._tied(classes, pairs)
            frame = next(self._frames(states))
            words = [list(tick.next_registers()) for tick in frame.ticks]
            following = {at: logic.low(logic.shift(words[at.side][at.register], at.bit), 1) for at in bits}
            following[_ALWAYS_ZERO] = FALSE
            split = logic.any_of(logic.differs(following[c[0]], following[bit]) for c in classes for bit in c)
            found = example(logic, self._both(frame.allowed, split), CONFLICTS, list(following.values()))
            if found is None:
                return states
            classes = _split(classes, {bit: found[value] for bit, value in following.items()})
        return self._tied([[bit] for bit in bits], pairs)

    def _classes_by_trial(self, bits: list[_StateBit]) -> list[list[_StateBit]]:
        """Most flip-flops soon differ in any run. The solver would take a round for each."""
        classes, last_split = [[_ALWAYS_ZERO, *bits]], 0
        for cycle, words in enumerate(self.reached if bits else ()):
            values = {at: words[at.side][at.register] >> at.bit & 1 for at in bits}
            if len(halves := _split(classes, values | {_ALWAYS_ZERO: 0})) > len(classes):
                classes, last_split = halves, cycle
            if cycle - last_split > QUIET_CYCLES or cycle * (self.size + len(bits)) > MOST_TRIED:
                break
        return classes

    def _tied(self, classes: list[list[_StateBit]], pairs: list[tuple[int, int]]) -> list[State]:
        pieces: dict[tuple[int, int], list[Piece]] = {}
        for members in classes:
            value = FALSE if members[0] == _ALWAYS_ZERO else self.logic.unknown()
            for side, number, bit in members:
                pieces.setdefault((side, number), []).append(Piece(value, 0, 1, bit))
        ours = {number: number for number in range(len(self.circuits[0].memories))}
        theirs = {number: len(ours) + number for number in range(len(self.circuits[1].memories))}
        theirs |= {second: first for first, second in pairs}
        states = []
        for side, (circuit, contents) in enumerate(zip(self.circuits, (ours, theirs), strict=True)):
            widths = [register.width for register in circuit.registers]
            registers = [
                gather(self.logic, pieces[side, number], width) for number, width in enumerate(widths)
            ]
            states.append(State(circuit, self.logic, registers, contents))
        return states


def _split(classes: list[list[_StateBit]], values: Mapping[_StateBit, int]) -> list[list[_StateBit]]:
    halves = ([bit for bit in members if values[bit] == value] for members in classes for value in (0, 1))
    return [half for half in halves if half]
