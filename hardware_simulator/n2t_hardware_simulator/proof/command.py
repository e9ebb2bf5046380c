"""--prove: holds chips against the book, or against another chip, and tells what came of it."""

import os
import sys
from collections.abc import Iterator, Sequence
from itertools import compress

from n2t_hardware_simulator.builtin_chips import BUILTINS, builtin_chip
from n2t_hardware_simulator.causes import likely_causes, unproved_part
from n2t_hardware_simulator.engine.circuit import CLOCK, KEY, Circuit
from n2t_hardware_simulator.hdl.chip import Chip, declared
from n2t_hardware_simulator.proof.contracts import CONTRACTS, Contract
from n2t_hardware_simulator.proof.equivalence import Comparer, Cycle, Verdict
from n2t_hardware_simulator.proof.replacement import rewired
from n2t_hardware_simulator.proof.trials import counterexample_by_trial, reached_registers
from n2t_hardware_simulator.views.table import grid, shown_value
from n2t_hardware_simulator.workbench import Workbench
from n2t_shared.diagnostics import InputError, Report, SourceError, counted
from n2t_shared.display import show, show_diagnostics
from n2t_shared.files import files_below, has_extension
from n2t_shared.hack import signed
from n2t_shared.source import stem_of


def prove(paths: Sequence[str], against: str | None, workbench: Workbench) -> bool:
    """True if every chip is proved. A folder stands for the book's chips in and below it."""
    files = [file for path in paths for file in _chip_files(path)]
    proved = 0
    for file in files:
        report = Report()
        try:
            proved += _prove_one(file, against, workbench, report)
        except InputError as error:
            report.extend(error.diagnostics)
        sys.stdout.flush()
        show_diagnostics(report.diagnostics)
    if len(files) > 1:
        show([(f"{proved} of {counted(len(files), 'chip')} proved\n", "bold")], sys.stdout)
    return proved == len(files)


def _chip_files(path: str) -> list[str]:
    if not os.path.isdir(path):
        if not has_extension(path, ".hdl"):
            raise SourceError(f"{path} is not an .hdl file or a folder")
        return [path]
    order = list(BUILTINS)  # the book's, so that a wrong part is told of before the chips built from it
    files = [file for file in files_below(path) if has_extension(file, ".hdl") and stem_of(file) in BUILTINS]
    if not files:
        raise SourceError(f"there is none of the book's chips in {path}")
    return sorted(files, key=lambda file: (os.path.dirname(file), order.index(stem_of(file))))


def _prove_one(path: str, against: str | None, workbench: Workbench, report: Report) -> bool:
    chip = workbench.chip(path, None, report)
    if against:
        reference, target = workbench.chip(against, None, report), against
    elif chip.name in BUILTINS:
        reference, target = builtin_chip(chip.name), f"the book's {chip.name}"
    else:
        hint = "name a chip to compare it with: --against Other.hdl; or prove its parts: --prove FOLDER"
        raise SourceError(f"there is no specification of a chip {chip.name} to prove it against", hint=hint)
    _require_same_pins(chip, reference, target)
    contract = Contract() if against else CONTRACTS.get(chip.name, Contract())
    elaborator = workbench.elaborator(proving=True)
    circuits = rewired(elaborator.as_part(chip), chip, reference), elaborator.as_part(reference)
    verdict = Comparer(*circuits, contract, reached_registers(circuits, contract)).verdict()
    if not verdict.proved and not verdict.counterexample:
        verdict = verdict._replace(counterexample=counterexample_by_trial(circuits, contract))
    if verdict.proved:
        scope = "all sequences of inputs" if chip.is_clocked or reference.is_clocked else _all_inputs(chip)
        proviso = contract.proviso and f" ({contract.proviso})"
        message = f" {path} behaves as {target}, for {scope}{proviso}\n"
        show([("proved:", "bold green"), (message, "")], sys.stdout)
    elif verdict.counterexample:
        wrong = list(compress(reference.outputs, verdict.counterexample[-1].wrong))
        lines = _counterexample_lines(reference, circuits, verdict.counterexample, chip.name)
        message = f" {path} differs from {target}, at {', '.join(wrong)}\n"
        show([("wrong:", "bold red"), (message, ""), *((f"{line}\n", "") for line in lines)], sys.stdout)
        report.extend(likely_causes(chip, wrong, elaborator))
    else:
        show([("not proved:", "bold yellow"), (f" {path}: {_shortfall(verdict, target)}\n", "")], sys.stdout)
        report.extend(unproved_part(chip, elaborator))
    return verdict.proved


def _all_inputs(chip: Chip) -> str:
    bits = sum(chip.inputs.values())
    return f"all 2^{bits} inputs" if bits > 16 else f"all {counted(1 << bits, 'input')}"


def _shortfall(verdict: Verdict, target: str) -> str:
    if not verdict.cycles_checked:
        return f"it is too large or too hard to compare with {target}"
    cycles = counted(verdict.cycles_checked, "cycle")
    return f"only a bounded check was possible: it behaves as {target} in every run of up to {cycles}"


def _require_same_pins(chip: Chip, reference: Chip, target: str) -> None:
    if not chip.has_pins_of(reference):
        inputs, outputs = (
            ", ".join(declared(*pin) for pin in pins.items())
            for pins in (reference.inputs, reference.outputs)
        )
        claim = f"chip {chip.name} does not have the pins of {target}"
        raise SourceError(claim, chip.span, f"those are IN {inputs}; OUT {outputs};")
    if not chip.outputs:
        raise SourceError(f"chip {chip.name} has no outputs to compare", chip.span, "prove its parts instead")


def _counterexample_lines(
    chip: Chip, circuits: Sequence[Circuit], cycles: Sequence[Cycle], name: str
) -> Iterator[str]:
    has_key = any(circuit.uses(KEY) for circuit in circuits)
    rows = [["", *["key"] * has_key, *chip.inputs, *chip.outputs]]
    for time, cycle in enumerate(cycles):
        given = [*[str(cycle.key)] * has_key, *map(shown_value, cycle.inputs, chip.inputs.values())]
        label = f"time {time}" if len(cycles) > 1 else "actual"
        rows.append([label, *given, *map(shown_value, cycle.actual, chip.outputs.values())])
    last = cycles[-1]
    expected = map(shown_value, last.expected, chip.outputs.values())
    expected_cells = [
        text if compared else "*" for text, compared in zip(expected, last.compared, strict=True)
    ]
    rows.append(["expected", *[""] * len(given), *expected_cells])
    yield from grid(rows)
    yield "To see it in a script" + (
        ", with that key down:" if has_key and any(c.key for c in cycles) else ":"
    )
    columns = " ".join(f"{pin}%B1.{width}.1" for pin, width in (chip.inputs | chip.outputs).items())
    yield f"load {name}.hdl, output-file {name}.out, output-list {columns};"
    ticked = last.after_tick and any(circuit.uses(CLOCK) for circuit in circuits)
    for cycle in cycles:
        settings = [f"set {pin} {signed(word)}" for pin, word in zip(chip.inputs, cycle.inputs, strict=True)]
        ending = "tick, tock;" if cycle is not last else f"{'tick' if ticked else 'eval'}, output;"
        yield ", ".join([*settings, ending])
