"""The chips of one folder: finds each one's file or built-in, and checks it once."""

import os
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from n2t_hardware_simulator.builtin_chips import BUILTINS, PRIMITIVES, WEB_IDE_ONLY, builtin_chip
from n2t_hardware_simulator.hdl.chip import Chip, declared
from n2t_hardware_simulator.hdl.nodes import Bus, Definition, Name, PartStatement
from n2t_hardware_simulator.hdl.parser import parse
from n2t_hardware_simulator.hdl.wiring import wire_up
from n2t_shared.diagnostics import Diagnostic, Report, SourceError, as_diagnostics, did_you_mean
from n2t_shared.source import Span, read_source, stem_of

MOST_PARTS = 100_000_000  # at any depth; the whole computer, down to Nand and DFF, has about 3 million


class _File(NamedTuple):
    chip: Chip | None
    diagnostics: list[Diagnostic]
    uses: list[str]  # the chips that have files
    builtin: Name | None  # the word after BUILTIN, if it has that for a body


class _OpenFile(NamedTuple):
    """It is read, and is checked when its parts have been."""

    definition: Definition | None
    report: Report
    waiting: list[str]


class Library:
    def __init__(self, folder: str, builtin: Collection[str], searched: Mapping[str, str]) -> None:
        """`builtin` names the chips to take from us. `searched` has the files of parts from elsewhere."""
        for name in builtin:
            if name not in BUILTINS:
                raise SourceError(
                    f"--builtin: there is no built-in {name}", hint=did_you_mean(name, BUILTINS)
                )
        names = sorted(os.listdir(folder or os.curdir)) if os.path.isdir(folder or os.curdir) else []
        files = [name for name in names if name.lower().endswith(".hdl")]
        # Names are matched here, not by the file system, so that letter case counts on every system.
        self.own = {name[:-4] for name in files if name.endswith(".hdl")} - set(builtin)
        self.spellings = {name[:-4].lower(): name for name in files}
        self.paths = {name: path for name, path in searched.items() if name not in builtin}
        self.paths |= {name: os.path.join(folder, f"{name}.hdl") for name in self.own}
        self.part_spellings = {name.lower(): path for name, path in searched.items()} | self.spellings
        self.builtin = builtin
        self.files: dict[str, _File] = {}

    def load(self, path: str, span: Span | None, report: Report) -> Chip:
        """The chip under test, never a built-in by mistake. Raises InputError for any fault below it."""
        name = stem_of(path)
        if name not in self.own:
            self._require_primitive(name, path, span)
            return builtin_chip(name)
        self._check_with_parts(name)
        for file in self._below(name):
            report.extend(file.diagnostics)
            # A warning is given once, however many scripts load the file.
            file.diagnostics[:] = [fault for fault in file.diagnostics if fault.severity == "error"]
        report.stop_on_errors()
        chip, _, _, builtin = self.files[name]
        assert chip, "a file with no chip has an error"
        if builtin:
            report.warning(f"this tests the built-in {builtin.text}, not a chip made of parts", builtin.span)
        if chip.size > MOST_PARTS:
            raise SourceError(
                f"chip {name} has over {MOST_PARTS:,} parts, counting parts of parts", chip.span
            )
        return chip

    def require_parts(self, path: str, report: Report) -> None:
        """For grading: a chip that says BUILTIN, or is built from one that does, is no solution."""
        if (name := stem_of(path)) in self.own:
            self._check_with_parts(name)
            for file in self._below(name):
                if file.builtin and file.builtin.text not in PRIMITIVES:
                    report.error("a solution is built from parts, not with BUILTIN", file.builtin.span)
            report.stop_on_errors()

    def _require_primitive(self, name: str, path: str, span: Span | None) -> None:
        if name in self.builtin:
            return
        if other := self.spellings.get(name.lower()):
            advice = f"letter case counts: the file and the CHIP in it must both be called {name}"
            raise SourceError(f"there is no {path}, only {other}", span, advice)
        if name not in PRIMITIVES:
            hint = f"write it; --builtin {name} would test the built-in chip" if name in BUILTINS else None
            raise SourceError(f"{path} does not exist", span, hint or did_you_mean(name, self.own))

    def _below(self, name: str) -> Iterator[_File]:
        names, seen = [name], {name}
        for name in names:
            yield (file := self.files[name])
            names += [used for used in file.uses if used not in seen]
            seen.update(file.uses)

    def _check_with_parts(self, top: str) -> None:
        """Parts first, with a stack of its own: chips may nest to any depth."""
        open_files: dict[str, _OpenFile] = {}
        while top not in self.files:
            name = next(reversed(open_files), top)
            if name not in open_files:
                open_files[name] = self._read(name)
            definition, report, waiting = open_files[name]
            if not waiting:
                self.files[name] = self._checked(definition, report, open_files)
                del open_files[name]
            elif (used := waiting.pop()) not in self.files and used not in open_files:
                open_files[used] = self._read(used)

    def _read(self, name: str) -> _OpenFile:
        report = Report()
        try:
            definition = parse(read_source(self.paths[name]), report)
        except OSError as error:
            report.extend(as_diagnostics(error))
            definition = None
        if definition and definition.name.text != name:
            claim = f"this chip is called {definition.name.text}, but its file is {name}.hdl"
            report.error(claim, definition.name.span, "a chip and its file have one name")
        return _OpenFile(definition, report, self._uses(definition)[::-1])

    def _uses(self, definition: Definition | None) -> list[str]:
        names = dict.fromkeys(part.name.text for part in definition.parts) if definition else ()
        return [name for name in names if name in self.paths]

    def _checked(self, definition: Definition | None, report: Report, open_files: Collection[str]) -> _File:
        chip, uses = None, self._uses(definition)
        if definition and definition.builtin:
            chip = _wrapped_builtin(definition, definition.builtin, report)
        elif definition:
            first_uses = {part.name.text: part.name for part in reversed(definition.parts)}
            chips = {text: self._part_chip(name, report, open_files) for text, name in first_uses.items()}
            chip = wire_up(definition, [chips[part.name.text] for part in definition.parts], report)
        report.diagnostics.sort(key=lambda diagnostic: diagnostic.span.start if diagnostic.span else 0)
        return _File(chip, report.diagnostics, uses, definition.builtin if definition else None)

    def _part_chip(self, part: Name, report: Report, open_files: Collection[str]) -> Chip | None:
        name, span = part
        if name in open_files:
            chain = list(open_files)
            circle = [chain[-1], *chain[chain.index(name) :]]
            claim = f"chip {circle[0]} is built from itself: {' -> '.join(circle)}"
            report.error(claim, span, "build each chip from simpler ones")
            return None
        if name in self.paths:
            return self.files[name].chip
        other = None if name in self.builtin else self.part_spellings.get(name.lower())
        if name not in BUILTINS:
            near, write = did_you_mean(name, [*self.paths, *BUILTINS]), f"write {name}.hdl in this folder"
            hint = f"{near} If not, {write}" if near else write
            report.error(f"there is no chip {name}", span, hint)
            return None
        if other:
            report.warning(
                f"this is the built-in {name}, not {other}", span, f"rename that file to {name}.hdl"
            )
        elif name in WEB_IDE_ONLY and name not in self.builtin:
            claim = f"there is no {name}.hdl, so this is the built-in {name}, which the Java tools lack"
            report.warning(claim, span)
        return builtin_chip(name)


def _wrapped_builtin(definition: Definition, target: Name, report: Report) -> Chip | None:
    """`BUILTIN X;` stands for one part, whose pins are bound by their position and may be narrower."""
    if target.text not in BUILTINS:
        report.error(f"there is no built-in {target.text}", target.span, did_you_mean(target.text, BUILTINS))
        return None
    pins = [*definition.inputs, *definition.outputs]
    for name in filter(BUILTINS.__contains__, (target.text, f"{target.text}16")):
        chip = builtin_chip(name)
        if (len(chip.inputs), len(chip.outputs)) != (len(definition.inputs), len(definition.outputs)):
            continue
        pairs = list(zip(chip.pins, pins, strict=True))
        if all(pin.width <= chip.pins[own] for own, pin in pairs):
            connections = [
                (Bus(own, (0, pin.width - 1), pin.span), Bus(pin.name, None, pin.span)) for own, pin in pairs
            ]
            return wire_up(definition._replace(parts=[PartStatement(target, connections)]), [chip], report)
    listed = ", ".join(declared(*pin) for pin in builtin_chip(target.text).pins.items())
    report.error(f"these pins do not fit the built-in {target.text}", target.span, f"its pins are {listed}")
    return None
