"""Lets the copies of a large clocked part share one piece of code, which is called for each.

A RAM that no proof can turn into an array would otherwise be copied out to its last flip-flop.
"""

from n2t_hardware_simulator.engine.circuit import (
    CLOCK,
    KEY,
    READ,
    REGISTER,
    CalledPart,
    Circuit,
    Memory,
    Register,
)
from n2t_hardware_simulator.hdl.chip import Chip
from n2t_shared.codegen.ir import FALSE

LARGEST_COPIED = 12_000  # operations of a chip's parts together; the solver could not take a larger chip
SMALLEST_CALLED = 1000  # operations of one part


def can_be_called(circuit: Circuit) -> bool:
    """It has one output, and all its state is registers that nothing outside can name."""
    return (
        circuit.size >= SMALLEST_CALLED
        and len(circuit.outputs) == 1
        and circuit.state_names == {""}
        and not (circuit.memories or circuit.uses(CLOCK) or circuit.uses(KEY))
    )


def caller_of(chip: Chip, circuit: Circuit) -> Circuit:
    """A small circuit that stands for the chip's. A tick latches its inputs, for the call at the tock."""
    caller = Circuit(circuit.input_widths, circuit.output_widths)
    inputs = dict(zip(chip.inputs, caller.inputs, strict=True))
    caller.registers = [Register("", chip.inputs[pin], word) for pin, word in inputs.items()]
    part = CalledPart(circuit, [caller.leaf(REGISTER, number) for number in range(len(inputs))])
    address_width = (len(circuit.registers) - 1).bit_length()
    caller.memories = [Memory("", address_width, FALSE, FALSE, FALSE, eager_bits=0, called=part)]
    [followed] = chip.follows.values()
    caller.outputs = [
        caller.leaf(READ, 0, *(word if pin in followed else FALSE for pin, word in inputs.items()))
    ]
    return caller
