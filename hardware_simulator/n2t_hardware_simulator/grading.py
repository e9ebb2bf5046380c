"""Finds the chip that a teacher's script is to test for one student."""

import os

from n2t_hardware_simulator.builtin_chips import PRIMITIVES
from n2t_hardware_simulator.workbench import Workbench
from n2t_shared.batch.grading import Grading
from n2t_shared.diagnostics import Report
from n2t_shared.files import files_in
from n2t_shared.simulation.simulator import NothingToGrade
from n2t_shared.source import stem_of

# The chips of projects 1, 2, 3 and 5.
PROJECTS = [
    "Not And Or Xor Mux DMux Not16 And16 Or16 Mux16 Or8Way Mux4Way16 Mux8Way16 DMux4Way DMux8Way",
    "HalfAdder FullAdder Add16 Inc16 ALU",
    "Bit Register PC RAM8 RAM64 RAM512 RAM4K RAM16K",
    "Memory CPU Computer",
]


def solution(path: str, grading: Grading, workbench: Workbench, report: Report) -> str:
    name = stem_of(path)
    if name in PRIMITIVES or name in workbench.builtin:
        raise NothingToGrade(f"it tests the built-in {name}")
    folder = os.path.dirname(grading.take(path))
    found = os.path.join(folder, os.path.basename(path))  # letter case counts, and loading says so
    workbench.library(folder).require_parts(found, report)
    project = _chips_of_project(path)
    family = workbench.chip(found, None, report).family()
    grading.built_ins += sorted(chip.name for chip in family if chip.is_builtin and chip.name in project)
    return found


def _chips_of_project(path: str) -> set[str]:
    """Those that the book sets together with this chip; for a teacher's own, those that have a script."""
    for chips in map(str.split, PROJECTS):
        if stem_of(path) in chips:
            return set(chips)
    return {stem_of(script) for script in files_in(os.path.dirname(path), ".tst")} - set(PRIMITIVES)
