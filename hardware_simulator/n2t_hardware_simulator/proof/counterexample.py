"""Shows the cycles in which a chip goes wrong, as a table and as a script."""

from collections.abc import Iterator, Sequence
from itertools import compress

from n2t_hardware_simulator.engine.circuit import CLOCK, KEY, Circuit
from n2t_hardware_simulator.hdl.chip import Chip
from n2t_hardware_simulator.proof.equivalence import Cycle
from n2t_hardware_simulator.proof.observation import script_name
from n2t_hardware_simulator.views.table import grid, shown_value
from n2t_shared.hack import signed


class Counterexample:
    def __init__(
        self, reference: Chip, circuits: Sequence[Circuit], cycles: Sequence[Cycle], observed: Sequence[str]
    ) -> None:
        self.inputs = reference.inputs
        self.pin_count = len(reference.outputs)
        self.cycles = cycles
        self.has_key = any(circuit.uses(KEY) for circuit in circuits)
        last = cycles[-1]
        words = [script_name(name, last.inputs[-1]) for name in observed]
        columns = [*reference.outputs.items(), *((word, 16) for word in words)]
        self.wrong = [name for name, _ in compress(columns, last.wrong)]
        # Every pin is shown, but only the observed words that are wrong.
        self.shown = {
            at: column for at, column in enumerate(columns) if at < self.pin_count or last.wrong[at]
        }
        uses_clock = any(circuit.uses(CLOCK) for circuit in circuits)
        self.ends_at_tick = last.after_tick and uses_clock and any(last.wrong[: self.pin_count])

    def table(self) -> Iterator[str]:
        rows = [["", *["key"] * self.has_key, *self.inputs, *(name for name, _ in self.shown.values())]]
        last = self.cycles[-1]
        for time, cycle in enumerate(self.cycles):
            label = f"time {time}" if len(self.cycles) > 1 else "actual"
            given = [
                *[str(cycle.key)] * self.has_key,
                *map(shown_value, cycle.inputs, self.inputs.values(), strict=False),
            ]
            # Earlier cycles looked at other addresses of a memory.
            outputs = [
                shown_value(cycle.actual[at], width) if at < self.pin_count or cycle is last else ""
                for at, (_, width) in self.shown.items()
            ]
            rows.append([label, *given, *outputs])
        expected = [
            shown_value(last.expected[at], width) if last.compared[at] else "*"
            for at, (_, width) in self.shown.items()
        ]
        yield from grid([*rows, ["expected", *[""] * len(given), *expected]])

    def script(self, name: str) -> Iterator[str]:
        needs_key = self.has_key and any(cycle.key for cycle in self.cycles)
        yield f"To see it in a script{', with that key down' * needs_key}:"
        columns = " ".join(
            f"{pin}%B1.{width}.1" for pin, width in (*self.inputs.items(), *self.shown.values())
        )
        yield f"load {name}.hdl, output-file {name}.out, output-list {columns};"
        for cycle in self.cycles:
            settings = [
                f"set {pin} {signed(word)}" for pin, word in zip(self.inputs, cycle.inputs, strict=False)
            ]
            ending = f"{'tick' if self.ends_at_tick else 'eval'}, output;"
            yield ", ".join([*settings, ending if cycle is self.cycles[-1] else "tick, tock;"])
