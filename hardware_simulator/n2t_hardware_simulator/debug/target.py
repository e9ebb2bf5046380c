"""A chip, as the debugger sees it. Its frames are the parts that the user has gone into."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import lru_cache, partial
from itertools import islice

from n2t_hardware_simulator.debug.guard import GuardedTiers
from n2t_hardware_simulator.debug.inside import Inside, evaluated, part_of, pins_of
from n2t_hardware_simulator.engine.circuit import CLOCK
from n2t_hardware_simulator.hdl.chip import Chip, Part, bit_mask
from n2t_hardware_simulator.simulator import HardwareSimulator
from n2t_shared.debugger.stops import Arrival, Change, MachineStop
from n2t_shared.debugger.target import Frame, Location, Pane, Restore, Scope, Stride, Target
from n2t_shared.debugger.terms import ALWAYS, Named, Value, evaluate, leaves
from n2t_shared.diagnostics import InputError, SourceError, did_you_mean
from n2t_shared.hack import signed
from n2t_shared.simulation.simulator import Variable, Word
from n2t_shared.source import Source

KEPT_GUARDS = 4  # each has compiled code for one set of stops
LARGEST_PLAIN_STATE = 1 << 18  # bytes; a checkpoint of more is compressed
SHOWN_WORDS = 64  # of a memory
_REPLACED = "is proved to act as the built-in chip, which runs in its place"


class ChipTarget(Target):
    moves_per_cycle = 2
    has_calls = False

    def __init__(self, simulator: HardwareSimulator) -> None:
        super().__init__(simulator)
        self.hardware = simulator
        self.entered: tuple[Chip | None, tuple[int, ...]] = (None, ())  # a top chip, and a way down its parts
        self._guarded = lru_cache(KEPT_GUARDS)(GuardedTiers)

    def save(self) -> Restore:
        hardware, machine = self.hardware, self.hardware.machine
        attributes, latches = vars(hardware).copy(), (dict(machine.latched), dict(machine.latched_addresses))
        clock = machine.time, machine.ticked, machine.program_length
        registers, pins = machine.latched_registers.tobytes(), machine.cells[: machine.layout.spare].tobytes()
        state = machine.remembered()
        state = zlib.compress(state, int(len(state) > LARGEST_PLAIN_STATE))

        def restore() -> None:
            vars(hardware).update(attributes)
            machine.time, machine.ticked, machine.program_length = clock
            machine.latched, machine.latched_addresses = map(copy, latches)
            machine.latched_registers = _words(registers)
            machine.cells[: machine.layout.spare] = _words(pins)
            machine.remember(zlib.decompress(state))

        return restore

    def can_compile(self, stop: MachineStop) -> bool:
        """Compiled code looks once a cycle, so a term may not mix state (new at a tick) with pins."""
        machine = self.hardware.machine
        if not isinstance(stop, Change) or machine.circuit.uses(CLOCK):
            return False
        names = [leaf.name if isinstance(leaf, Named) else "" for leaf in leaves(stop.term)]
        try:
            cells = [self.hardware.variables.probe(Word(name, None)).cell for name in names]
        except InputError:
            return False
        return len({cell >= machine.layout.registers for cell in cells}) <= 1

    @contextmanager
    def watching(self, stops: Sequence[MachineStop], is_first: bool) -> Iterator[None]:
        terms = tuple(stop.term for stop in stops if isinstance(stop, Change) and not is_first)
        if not terms or self.phase:
            yield
            return
        hardware, machine = self.hardware, self.hardware.machine
        plain, guarded = machine.tiers, self._guarded(hardware.variables, terms)
        guarded.cells[: guarded.first_expected] = plain.cells
        for cell, term in enumerate(terms, guarded.first_expected):
            guarded.cells[cell] = evaluate(term, self)
        machine.tiers, hardware.stepped_cycles = guarded, 0
        try:
            yield
        finally:
            plain.cells[:] = guarded.cells[: guarded.first_expected]
            machine.tiers = plain
            del hardware.stepped_cycles
            machine.evaluate()

    @property
    def phase(self) -> int:
        return int(self.hardware.machine.ticked)

    def part_of_cycle(self) -> Callable[[], object]:
        machine = self.hardware.machine
        return machine.tock if machine.ticked else machine.tick

    def path(self, frame: int) -> tuple[int, ...]:
        top, numbers = self.entered
        return numbers[: len(numbers) - frame] if top is self.hardware.chip else ()

    def inside(self, path: Sequence[int]) -> Inside:
        hardware = self.hardware
        inside = evaluated(hardware.chip, hardware.machine)
        for number in path:
            inside = part_of(inside, number, hardware.machine, hardware.workbench)
        return inside

    def enter(self, part: str, frame: int) -> None:
        path = self.path(frame)
        inside = self.inside(path)
        names = [each.chip.name for each in inside.chip.parts]
        if inside.is_replaced:
            raise SourceError(
                f"{inside.chip.name} {_REPLACED}", hint=f"debug {inside.chip.name}.hdl on its own"
            )
        if not names:
            raise SourceError(f"{inside.chip.name} has no parts")
        numbers = {str(number + 1): number for number in range(len(names))}
        if part not in numbers and part not in names:
            hint = did_you_mean(part, names) or "'show parts' lists them"
            raise SourceError(f"{inside.chip.name} has no part '{part}'", hint=hint)
        if names.count(part) > 1:
            choices = ", ".join(text for text, number in numbers.items() if names[number] == part)
            raise SourceError(f"{inside.chip.name} has several of those", hint=f"give a number: {choices}")
        self.entered = self.hardware.chip, (*path, numbers[part] if part in numbers else names.index(part))

    def scope(self, frame: int) -> Scope:
        return _PartScope(self, path) if (path := self.path(frame)) else _TopScope(self)

    @property
    def levels(self) -> list[str]:
        return ["clock"]

    def frames(self, level: str) -> list[Frame]:
        chip, frames = self.hardware.chip, []
        for number in self.path(0):
            frames.append(Frame(chip.name, chip.parts[number].span))
            chip = chip.parts[number].chip
        return [Frame(chip.name, chip.span), *reversed(frames)]

    def goal(self, stride: Stride, level: str, frame: int, backwards: bool) -> MachineStop | None:
        if stride == "finish":
            raise SourceError("a chip has no calls to finish", hint="'up' leaves a part")
        return Arrival(ALWAYS) if stride == "next" else None

    def sources(self) -> list[Source]:
        return [chip.span.source for chip in self.hardware.chip.family() if chip.span]

    def at_line(self, source: Source, line: int) -> Location:
        return self.at_name("", "", 0)

    def at_name(self, name: str, level: str, frame: int) -> Location:
        hint = "stop on a value, as in 'break if out = 1' or 'watch out', or at a line of the script"
        raise SourceError("all of a chip works at once, so it has no place to stop at", hint=hint)

    def place_names(self, frame: int) -> Iterable[str]:
        return (part.chip.name for part in self.inside(self.path(frame)).chip.parts)

    def panes(self, level: str, frame: int) -> list[Pane]:
        hardware, path = self.hardware, self.path(frame)
        inside, actual = self.inside(path), pins_of(hardware.chip, hardware.machine)
        chip, pins = inside.chip, inside.pins if path else actual
        title = f"Pins of {chip.name}"
        if actual != self.inside(()).pins:
            title += ", after an eval" if path else ", before an eval"

        def rows(names: Iterable[str], mark: str = "") -> list[tuple[str, str]]:
            return [(name + mark, str(signed(pins[name]))) for name in names if name in pins]

        parts = [(str(number), _summary(part)) for number, part in enumerate(chip.parts, 1)]
        return [
            Pane("pins", title, [*rows(chip.inputs), *rows(chip.outputs, "→")], is_grid=True),
            Pane("internal", "Internal pins", rows(chip.internals), is_grid=True),
            Pane("state", "State", [*self._state(inside, is_top=not path)], is_grid=True),
            Pane("parts", "Parts", [("", f"It {_REPLACED}.")] if inside.is_replaced else parts),
        ]

    def _state(self, inside: Inside, is_top: bool) -> Iterator[tuple[str, str]]:
        """As a script reads it: after a tick, the new state. Of a memory, the words that are not 0."""
        machine = self.hardware.machine
        for name, cells in self.hardware.variables.states.items() if is_top else ():
            if len(cells) == 1:
                yield f"{name}[]", str(signed(machine.peek(cells[0])))
            elif name not in ("ROM32K", "Screen"):
                words = (
                    (at - cells.start, machine.peek(at))
                    for at in cells
                    if machine.cells[at] or at in machine.latched
                )
                yield from ((f"{name}[{at}]", str(signed(word))) for at, word in islice(words, SHOWN_WORDS))


class _TopScope(Scope):
    def __init__(self, target: ChipTarget) -> None:
        super().__init__(target)
        self.variables = target.hardware.variables

    def names(self) -> Iterable[str]:
        return [*self.variables.pins, *self.variables.states, "time"]


class _PartScope(Scope):
    def __init__(self, target: ChipTarget, path: tuple[int, ...]) -> None:
        super().__init__(target)
        self.inside, self.path = partial(target.inside, path), path

    def find(self, name: str) -> Value:
        inside = self.inside()
        match = re.fullmatch(r"(.+)\[([0-9]+)\]", name)
        pin, low = (match[1], int(match[2])) if match else (name, 0)
        if pin not in inside.pins:
            hint = did_you_mean(pin, inside.pins) or "'up' goes back to the chip around it"
            raise SourceError(f"this {inside.chip.name} shows no pin '{pin}'", hint=hint)
        if low >= inside.chip.pins[pin]:
            raise SourceError(f"'{pin}' has no bit {low}")
        width = 1 if match else inside.chip.pins[pin]
        variable = Variable(lambda: self.inside().pins[pin] >> low & bit_mask(width), None, width)
        return Value(Named(f"{self.path} {name}", variable), width=width)

    def names(self) -> Iterable[str]:
        return self.inside().pins


def _summary(part: Part) -> str:
    return " ".join([part.chip.name, *(f"{c.pin}={c.wire}" for c in part.targets)])


def _words(data: bytes) -> memoryview:
    return memoryview(bytearray(data)).cast("H")
