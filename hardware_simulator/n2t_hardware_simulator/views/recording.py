"""A simulator that keeps every pin's value after each eval, tick and tock."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from n2t_hardware_simulator.hdl.chip import bit_mask
from n2t_hardware_simulator.simulator import HardwareSimulator
from n2t_shared.simulation.simulator import Status, Word
from n2t_shared.source import Span

MOST_VALUES = 5_000_000  # steps times signals


class Signal(NamedTuple):
    name: str
    width: int
    is_state: bool  # a part's word, as in PC[], and not a pin
    cell: int

    @property
    def label(self) -> str:
        return f"{self.name}[]" if self.is_state else self.name


class Step(NamedTuple):
    time: int
    ticked: bool
    values: list[int]

    @property
    def label(self) -> str:
        return f"{self.time}+" if self.ticked else str(self.time)


class Recording(NamedTuple):
    chip_name: str
    is_clocked: bool
    signals: list[Signal]
    steps: list[Step]


class RecordingSimulator(HardwareSimulator):
    recordings: ClassVar[list[Recording]]  # one for each load

    def load(self, path: str, span: Span | None) -> None:
        super().load(path, span)
        chip = self.chip
        pins, states = self.variables.pins.items(), self.variables.states.items()
        signals = [Signal(name, pin.width, False, pin.cell) for name, pin in pins]
        signals += [Signal(name, 16, True, cells[0]) for name, cells in states if len(cells) == 1]
        self.masks = [(signal.cell, bit_mask(signal.width)) for signal in signals]
        self.recording = Recording(chip.name, chip.is_clocked, signals, [])
        self.recordings.append(self.recording)
        self.steps_left = MOST_VALUES // max(len(signals), 10)
        self._record()

    def action(self, words: Sequence[Word]) -> Callable[[], object] | None:
        action = super().action(words)
        return partial(self._recorded, action) if action else None

    def advance(self, cycles: int, *, stop_at_key_read: bool = False, stop_when_idle: bool = False) -> Status:
        if stop_at_key_read:
            return "key read"
        while cycles and self.steps_left:
            for edge in (self.machine.tick, self.machine.tock):
                self._recorded(edge)
            cycles -= 1
        return super().advance(cycles, stop_when_idle=stop_when_idle) if cycles else "running"

    def advance_while(self, left: Word, op: str, right: Word, cycles: int) -> None:
        if not self.steps_left:
            super().advance_while(left, op, right, cycles)

    def _recorded(self, action: Callable[[], object]) -> None:
        action()
        self._record()

    def _step(self) -> Step:
        machine, cells = self.machine, self.machine.cells
        return Step(machine.time, machine.ticked, [cells[cell] & mask for cell, mask in self.masks])

    def _record(self) -> None:
        if not self.steps_left:
            return
        steps = self.recording.steps
        steps.append(self._step())
        self.steps_left -= 1
        if not self.steps_left:
            self.context.report.warning(f"the waveform holds only the first {len(steps):,} steps")
