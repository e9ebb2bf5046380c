"""--trace: a line of fields between tabs after each eval, tick and tock."""

from functools import lru_cache
from itertools import starmap

from n2t_hardware_simulator.views.recording import RecordingSimulator, Signal
from n2t_shared.display import printable
from n2t_shared.hack import signed


class TracingSimulator(RecordingSimulator):
    def _record(self) -> None:
        step = self._step()
        values = zip(self.recording.signals, step.values, strict=True)
        print("\t".join([step.label, *starmap(_field, values)]))


@lru_cache(1 << 16)
def _field(signal: Signal, value: int) -> str:
    return printable(f"{signal.label}={signed(value)}")
