"""--trace: a line of fields between tabs after each eval, tick and tock."""

from n2t_hardware_simulator.views.recording import RecordingSimulator
from n2t_shared.display import printable
from n2t_shared.hack import signed


class TracingSimulator(RecordingSimulator):
    def _record(self) -> None:
        step = self._step()
        values = zip(self.recording.signals, step.values, strict=True)
        fields = (printable(f"{signal.label}={signed(value)}") for signal, value in values)
        print("\t".join([step.label, *fields]))
