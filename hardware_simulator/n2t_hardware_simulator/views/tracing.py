"""--trace: a line of fields between tabs after each eval, tick and tock."""

from n2t_hardware_simulator.views.recording import RecordingSimulator
from n2t_shared.display import printable
from n2t_shared.hack import signed


class TracingSimulator(RecordingSimulator):
    def _record(self) -> None:
        super()._record()
        time, ticked, values = self.recording.steps.pop()
        self.steps_left += 1
        names = (signal.name + "[]" * signal.is_state for signal in self.recording.signals)
        fields = (printable(f"{name}={signed(value)}") for name, value in zip(names, values, strict=True))
        print(f"{time}{'+' * ticked}", *fields, sep="\t")
