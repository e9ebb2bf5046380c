"""--prove: holds chips against the book, or against another chip, and tells what came of it."""

import os
import sys
from collections.abc import Sequence

from n2t_hardware_simulator.builtin_chips import BUILTINS, builtin_chip
from n2t_hardware_simulator.causes import likely_causes, unproved_part
from n2t_hardware_simulator.engine.circuit import Circuit
from n2t_hardware_simulator.hdl.chip import Chip, declared
from n2t_hardware_simulator.proof.contracts import CONTRACTS, Contract
from n2t_hardware_simulator.proof.counterexample import Counterexample
from n2t_hardware_simulator.proof.equivalence import FIRST_CYCLES, MOST_CYCLES, Comparer, Verdict
from n2t_hardware_simulator.proof.observation import (
    keyboard_cause,
    missing_parts,
    observable_names,
    with_observed,
)
from n2t_hardware_simulator.proof.replacement import DEVICES, rewired
from n2t_hardware_simulator.proof.trials import counterexample_by_trial, reached_registers
from n2t_hardware_simulator.workbench import Workbench
from n2t_shared.diagnostics import InputError, Report, SourceError, counted
from n2t_shared.display import show, show_diagnostics
from n2t_shared.files import files_below, has_extension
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
    names = observable_names(reference)
    elaborator = workbench.elaborator(proving=True, exposed=set(names).difference(DEVICES))
    circuits = [rewired(elaborator.as_part(chip), chip, reference), elaborator.as_part(reference)]
    names = [name for name in names if name in circuits[1].state_names]
    observed = [name for name in names if name in circuits[0].state_names]
    missing = dict(missing_parts(chip, circuits, names))
    most_cycles = FIRST_CYCLES if missing else MOST_CYCLES  # a missing part settles it
    verdict = _verdict([with_observed(circuit, observed) for circuit in circuits], contract, most_cycles)
    report.extend(missing.values())
    if verdict.counterexample:
        example = Counterexample(reference, circuits, verdict.counterexample, observed)
        wrong, lines = example.wrong, [*example.table(), *example.script(chip.name)]
        message = f" {path} differs from {target}, at {', '.join(wrong)}\n"
        show([("wrong:", "bold red"), (message, ""), *((f"{line}\n", "") for line in lines)], sys.stdout)
        report.extend([*keyboard_cause(chip, circuits), *likely_causes(chip, wrong, elaborator)])
    elif missing:
        message = f" {path} differs from {target}, at {', '.join(missing)}\n"
        show([("wrong:", "bold red"), (message, "")], sys.stdout)
    elif not verdict.proved or observed != names:
        unseen = [name for name in names if name not in observed]
        shortfall = _shortfall(verdict, target, unseen)
        show([("not proved:", "bold yellow"), (f" {path}: {shortfall}\n", "")], sys.stdout)
        report.extend(unproved_part(chip, elaborator))
    else:
        scope = "all sequences of inputs" if chip.is_clocked or reference.is_clocked else _all_inputs(chip)
        proviso = contract.proviso and f" ({contract.proviso})"
        message = f" {path} behaves as {target}, for {scope}{proviso}\n"
        show([("proved:", "bold green"), (message, "")], sys.stdout)
        return True
    return False


def _verdict(circuits: Sequence[Circuit], contract: Contract, most_cycles: int) -> Verdict:
    circuit, reference = circuits
    comparer = Comparer(circuit, reference, contract, reached_registers(circuits, contract))
    verdict = comparer.verdict(most_cycles)
    if verdict.proved or verdict.counterexample:
        return verdict
    return verdict._replace(counterexample=counterexample_by_trial(circuits, contract))


def _all_inputs(chip: Chip) -> str:
    bits = sum(chip.inputs.values())
    return f"all 2^{bits} inputs" if bits > 16 else f"all {counted(1 << bits, 'input')}"


def _shortfall(verdict: Verdict, target: str, unseen: Sequence[str]) -> str:
    if unseen:
        return f"its own {unseen[0]} is not proved to be the book's, so its words cannot be compared"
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
