"""Runs two circuits on random inputs, which is far quicker than asking the solver, but proves nothing."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from n2t_hardware_simulator.engine.circuit import Circuit, Logic
from n2t_hardware_simulator.engine.machine import Machine
from n2t_hardware_simulator.hdl.chip import bit_mask
from n2t_hardware_simulator.proof.contracts import Contract
from n2t_hardware_simulator.proof.equivalence import Cycle

RUNS = 24
CYCLES = 12  # in each run
RESTLESS_BITS = 3  # of a bus narrower than a word, so that an address comes up again


def counterexample_by_trial(circuits: Sequence[Circuit], contract: Contract) -> list[Cycle]:
    machines, rng = [Machine(circuit) for circuit in circuits], Random(0)
    for _ in range(RUNS):
        run = _allowed(contract, _random_inputs(rng, circuits[0].input_widths))
        if cycles := _until_wrong(machines, contract, run):
            for left_out in reversed(range(len(cycles) - 1)):
                shorter = [cycle.inputs for number, cycle in enumerate(cycles) if number != left_out]
                cycles = _until_wrong(machines, contract, shorter) or cycles
            return cycles
    return []


def reached_registers(circuits: Sequence[Circuit], contract: Contract) -> Iterator[list[list[int]]]:
    """The words in each circuit's registers, after each cycle of one endless run."""
    machines, rng = [Machine(circuit) for circuit in circuits], Random(0)
    while True:
        for inputs in _allowed(contract, [list(map(rng.getrandbits, circuits[0].input_widths))]):
            for machine in machines:
                _cycle(machine, inputs)
            yield [
                each.cells[each.layout.registers :][: len(each.circuit.registers)].tolist()
                for each in machines
            ]


def _allowed(contract: Contract, run: Iterable[list[int]]) -> list[list[int]]:
    return [inputs for inputs in run if contract.allowed(Logic(), [(0, word) for word in inputs])[1]]


def _random_inputs(rng: Random, widths: Sequence[int]) -> Iterator[list[int]]:
    bases = [rng.getrandbits(width) for width in widths]
    masks = [
        bit_mask(RESTLESS_BITS, rng.randint(0, width - RESTLESS_BITS)) if RESTLESS_BITS < width < 16 else -1
        for width in widths
    ]
    for _ in range(CYCLES):
        yield [base ^ rng.getrandbits(n) & mask for base, n, mask in zip(bases, widths, masks, strict=True)]


def _until_wrong(machines: Sequence[Machine], contract: Contract, run: Sequence[list[int]]) -> list[Cycle]:
    """The cycles up to the first difference; none if there is none."""
    for machine in machines:
        machine.remember(bytes(len(machine.remembered())))
    cycles = []
    for inputs in run:
        actual, expected = (_cycle(machine, inputs) for machine in machines)
        compared = [word for _, word in contract.compared([(0, word) for word in expected])]
        cycles.append(cycle := Cycle(inputs, 0, True, actual, expected, compared))
        if any(cycle.wrong):
            return cycles
    return []


def _cycle(machine: Machine, inputs: list[int]) -> list[int]:
    for cell, word in enumerate(inputs, machine.layout.inputs):
        machine.cells[cell] = word
    machine.tick()
    outputs = machine.outputs()
    machine.tock()
    return outputs
