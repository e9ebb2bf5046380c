"""The bodies of built-in chips in Verilog, printed from the circuits that the simulator runs."""

from collections.abc import Iterator, Sequence

from n2t_hardware_simulator.builtin_chips import builtin_circuit
from n2t_hardware_simulator.engine.circuit import INPUT, READ, REGISTER
from n2t_hardware_simulator.engine.lanes import works_in_lanes
from n2t_hardware_simulator.hdl.chip import Chip
from n2t_hardware_simulator.views.verilog_syntax import (
    CLOCK,
    KEY,
    SCREEN_ADDRESS,
    SCREEN_WORD,
    literal,
    sized,
)
from n2t_shared.codegen.ir import FALSE, TRUE, Let, Value

_OPS = {
    "and": "{} & {}",
    "or": "{} | {}",
    "xor": "{} ^ {}",
    "add": "{} + {}",
    "sub": "{} - {}",
    "shr": "{} >> {}",
    "eq": "{{16{{{} == {}}}}}",
    "ne": "{{16{{{} != {}}}}}",
    "select": "|{} ? {} : {}",
}


def builtin_body(chip: Chip, program: Sequence[int]) -> list[str]:
    return list(_Body(chip).lines(program))


class _Body:
    def __init__(self, chip: Chip) -> None:
        self.chip = chip
        self.circuit = builtin_circuit(chip.name)
        self.width = 1 if works_in_lanes(self.circuit) else 16

    def lines(self, program: Sequence[int]) -> Iterator[str]:
        circuit = self.circuit
        for number in range(len(circuit.registers)):
            yield f"reg {sized(f'held{number}', self.width)} = 0;"
        if circuit.memories:
            yield "integer i;"
        for number, memory in enumerate(circuit.memories):
            size, words = memory.size, program if memory.name == "ROM32K" else ()
            yield f"reg [15:0] words{number} [0:{size - 1}];"
            yield f"initial for (i = {len(words)}; i < {size}; i = i + 1) words{number}[i] = 0;"
            yield from (
                f"initial words{number}[{at}] = {literal(word, 16)};" for at, word in enumerate(words)
            )
        for let in filter(None, circuit.definitions):
            yield f"wire {sized(f'n{let.node}', self.width)} = {self._expression(let)};"
        for (pin, width), value in zip(self.chip.outputs.items(), circuit.outputs, strict=True):
            yield f"assign {pin} = {self._low(value, width)};"
        for number, register in enumerate(circuit.registers):
            yield f"always @(posedge {CLOCK}) held{number} <= {self._word(register.next)};"
        for number, memory in enumerate(circuit.memories):
            if memory.load != FALSE:
                write = f"{self._element(number)} <= {self._word(memory.written)}"
                yield f"always @(posedge {CLOCK}) if ({self._low(memory.load, 1)}) {write};"
            if memory.name == "Screen":
                yield f"assign {SCREEN_WORD} = words{number}[{SCREEN_ADDRESS}];"

    def _expression(self, let: Let) -> str:
        _, op, operands = let
        if op == "xor" and operands[1] == TRUE:
            return f"~{self._word(operands[0])}"
        if op in _OPS:
            return _OPS[op].format(*map(self._word, operands))
        number = operands[0][1]
        if op == INPUT:
            pin, width = list(self.chip.inputs.items())[number]
            return pin if width == self.width else f"{{{literal(0, self.width - width)}, {pin}}}"
        return f"held{number}" if op == REGISTER else self._element(number) if op == READ else KEY

    def _element(self, number: int) -> str:
        memory = self.circuit.memories[number]
        return f"words{number}[{self._low(memory.address, memory.address_width)}]"

    def _word(self, value: Value) -> str:
        node, offset = value
        number = literal(offset, self.width)
        return number if not node else f"(n{node} + {number})" if offset else f"n{node}"

    def _low(self, value: Value, width: int) -> str:
        return self._word(value) + (f"[{width - 1}:0]" if width < self.width else "")
