"""Runs a circuit on unknowns instead of numbers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from n2t_hardware_simulator.engine.circuit import (
    CLOCK,
    INPUT,
    READ,
    REGISTER,
    Circuit,
    Instance,
    Logic,
    Memory,
)
from n2t_shared.codegen.ir import FALSE, Value


class Unknowns(Logic):
    def unknown(self, width: int = 16) -> Value:
        return self.low(self.leaf(INPUT, len(self.definitions)), width)

    def unknowns(self, widths: Iterable[int]) -> list[Value]:
        return [self.unknown(width) for width in widths]

    def any_differ(self, left: Sequence[Value], right: Sequence[Value], widths: Iterable[int]) -> Value:
        return self.any_of(map(self.differs, left, right, widths, strict=False))


class State(NamedTuple):
    circuit: Circuit
    logic: Unknowns
    registers: Sequence[Value]
    contents: Mapping[int, int]  # for a memory that began with unknown words, a number that names those
    writes: tuple[list[Memory], ...] = ()  # those of each cycle since

    @classmethod
    def at_start(cls, circuit: Circuit, logic: Unknowns) -> State:
        return cls(circuit, logic, [FALSE] * len(circuit.registers), {})

    @classmethod
    def arbitrary(cls, circuit: Circuit, logic: Unknowns) -> State:
        registers = logic.unknowns(register.width for register in circuit.registers)
        return cls(circuit, logic, registers, {number: number for number in range(len(circuit.memories))})

    def given(self, inputs: Sequence[Value], key: Value = FALSE, clock: Value = FALSE) -> Instance:
        def surroundings(op: str, number: int, *address: Value) -> Value:
            if op == READ:
                return self.word(number, *address)
            if op in (INPUT, REGISTER):
                return (inputs if op == INPUT else self.registers)[number]
            return clock if op == CLOCK else key

        return Instance(self.circuit, self.logic, surroundings)

    def after(self, cycle: Instance) -> State:
        return self._replace(registers=list(cycle.next_registers()), writes=(*self.writes, cycle.memories()))

    def word(self, memory: int, address: Value) -> Value:
        first = self.logic.leaf(READ, self.contents[memory], address) if memory in self.contents else FALSE
        return self.overwritten(memory, address, first)

    def overwritten(self, memory: int, address: Value, word: Value) -> Value:
        """What has become of the word that an address began with."""
        logic = self.logic
        for write in (cycle[memory] for cycle in self.writes):
            hit = logic.bitwise("and", write.load, logic.compare("eq", address, write.address))
            word = logic.select(hit, write.written, word)
        return word
