"""The chips and circuits of one command, so that its scripts share the work of reading and proving them."""

import os
from collections.abc import Collection, Iterable

from n2t_hardware_simulator.engine.circuit import Circuit
from n2t_hardware_simulator.engine.elaborate import Elaborator
from n2t_hardware_simulator.hdl.chip import Chip
from n2t_hardware_simulator.hdl.library import Library
from n2t_shared.diagnostics import Report, SourceError
from n2t_shared.files import files_below
from n2t_shared.source import Span, stem_of

LARGEST_UNPROVED = 6000  # parts at any depth: up to here, loading the solver costs more than it saves


class Workbench:
    def __init__(self, builtin: Collection[str] = (), parts: Iterable[str] = ()) -> None:
        self.builtin = builtin
        self.searched = _chips_in(parts)
        self.libraries: dict[str, Library] = {}
        self.elaborators: dict[tuple[bool, frozenset[str]], Elaborator] = {}

    def library(self, folder: str) -> Library:
        if folder not in self.libraries:
            self.libraries[folder] = Library(folder, self.builtin, self.searched)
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


def _chips_in(folders: Iterable[str]) -> dict[str, str]:
    """The file of each chip in and below these folders. Of several with one name, the first counts."""
    chips: dict[str, str] = {}
    for folder in folders:
        if not os.path.isdir(folder):
            raise SourceError(f"--parts: there is no folder {folder}")
        paths = [path for path in files_below(folder) if path.endswith(".hdl")]
        if not paths:
            raise SourceError(f"--parts: there is no .hdl file in {folder}")
        for path in paths:
            chips.setdefault(stem_of(path), path)
    return chips
