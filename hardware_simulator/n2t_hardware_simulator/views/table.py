"""--table: a chip's truth table, drawn as the course's compare files are."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import product, starmap

from n2t_hardware_simulator.hdl.chip import bit_mask
from n2t_hardware_simulator.simulator import HardwareSimulator
from n2t_shared.diagnostics import SourceError, did_you_mean
from n2t_shared.hack import signed
from n2t_shared.simulation.simulator import Word

MOST_VARIED_BITS = 16


def truth_table(
    simulator: HardwareSimulator, varied: Sequence[str], more_columns: Sequence[str]
) -> list[str]:
    """A row for each value of the varied inputs. The others keep the values that they have."""
    chip = simulator.chip
    for pin in varied:
        if pin not in chip.inputs:
            raise SourceError(f"chip {chip.name} has no input '{pin}'", hint=did_you_mean(pin, chip.inputs))
    varied = list(dict.fromkeys(varied))
    if (bits := sum(chip.inputs[pin] for pin in varied)) > MOST_VARIED_BITS:
        claim = f"the table would have 2^{bits} rows, and the most is 2^{MOST_VARIED_BITS}"
        hint = "give values with --set NAME=VALUE, name the inputs to run through with --vary, or use --prove"
        raise SourceError(claim, hint=hint)
    names = list(dict.fromkeys([*chip.inputs, *chip.outputs, *more_columns]))
    columns = [simulator.variable(Word(name, None)) for name in names]
    readers = [(column.get, cache(partial(shown_value, width=column.width))) for column in columns]
    machine, cells = simulator.machine, [simulator.variables.pins[pin].cell for pin in varied]
    rows = [names]
    for values in product(*(range(1 << chip.inputs[pin]) for pin in varied)):
        for cell, value in zip(cells, values, strict=True):
            machine.cells[cell] = value
        machine.evaluate()
        rows.append([shown(get()) for get, shown in readers])
    return list(grid(rows))


def shown_value(value: int | str, width: int) -> str:
    """The bits, and for a whole word its number too."""
    if isinstance(value, str):
        return value
    bits = f"{value & bit_mask(width):0{width}b}"
    return f"{bits} {signed(value):6}" if width == 16 else bits


def grid(rows: Sequence[Sequence[str]], align: str = "^") -> Iterator[str]:
    """`align` has a format character for each column; its last serves all the rest."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    cells = (f"{{:{align[min(number, len(align) - 1)]}{width}}}" for number, width in enumerate(widths))
    return starmap(f"| {' | '.join(cells)} |".format, rows)
