"""The chips and circuits of one command, so that its scripts share the work of reading and proving them."""

import os
from collections.abc import Collection

from n2t_hardware_simulator.engine.circuit import Circuit
from n2t_hardware_simulator.engine.elaborate import Elaborator
from n2t_hardware_simulator.hdl.chip import Chip
from n2t_hardware_simulator.hdl.library import Library
from n2t_shared.diagnostics import Report
from n2t_shared.source import Span

LARGEST_UNPROVED = 6000  # parts at any depth: up to here, loading the solver costs more than it saves


class Workbench:
    def __init__(self, builtin: Collection[str] = ()) -> None:
        self.builtin = builtin
        self.libraries: dict[str, Library] = {}
        self.elaborators: dict[tuple[bool, frozenset[str]], Elaborator] = {}

    def library(self, folder: str) -> Library:
        if folder not in self.libraries:
            self.libraries[folder] = Library(folder, self.builtin)
        return self.libraries[folder]

    def chip(self, path: str, span: Span | None, report: Report) -> Chip:
        return self.library(os.path.dirname(path)).load(path, span, report)

    def elaborator(self, proving: bool, exposed: Collection[str] = ()) -> Elaborator:
        return self.elaborators.setdefault((proving, frozenset(exposed)), Elaborator(proving, exposed))

    def circuit_to_run(self, chip: Chip, exposed: Collection[str]) -> Circuit:
        """`exposed` names the chips whose words a script may read or set."""
        family = chip.family()
        has_program = any(member.name == "ROM32K" for member in family)
        exposes_own = any(member.name in (*exposed, "Screen") and not member.is_builtin for member in family)
        elaborator = self.elaborator(has_program or exposes_own or chip.size > LARGEST_UNPROVED, exposed)
        return elaborator.as_part(chip) if chip.name in exposed else elaborator.as_wired(chip)
