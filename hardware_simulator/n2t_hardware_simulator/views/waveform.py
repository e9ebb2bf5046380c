"""--vcd and --timing: a recording as a value change dump, and as a diagram in the terminal."""

from collections.abc import Iterator, Sequence
from io import StringIO
from itertools import compress, groupby
from operator import ne
from shutil import get_terminal_size

from n2t_hardware_simulator.views.recording import Recording
from n2t_shared.hack import signed

MOST_STEPS_DRAWN = 200  # the last: where a script that fails has failed
HIGH, LOW = "\N{MACRON}", "_"


def value_change_dump(recording: Recording) -> str:
    """Each eval, tick and tock takes one unit of time."""
    from vcd import VCDWriter

    text, top = StringIO(), recording.chip_name
    with VCDWriter(text, timescale="1 ns", date="", version="HardwareSimulator") as writer:
        clock = writer.register_var((top, "clock"), "tick", "wire", 1)
        time = writer.register_var((top, "clock"), "time", "integer", 32)
        variables = [clock, time]
        for name, width, is_state, _ in recording.signals:
            scope = (top, "state") if is_state else (top,)
            variables.append(writer.register_var(scope, name, "wire", width))
        before = [-1] * len(variables)
        for moment, step in enumerate(recording.steps):
            values = [int(step.ticked), step.time, *step.values]
            for variable, value in compress(
                zip(variables, values, strict=True), map(ne, values, before, strict=True)
            ):
                writer.change(variable, moment, value)
            before = values
        writer.flush(len(recording.steps))
    return text.getvalue()


def timing_diagram(recording: Recording) -> Iterator[str]:
    steps = recording.steps[-MOST_STEPS_DRAWN:]
    if len(steps) < len(recording.steps):
        yield f"The last {len(steps)} of {len(recording.steps):,} steps; --vcd saves them all."
    rows = [
        (signal.label, signal.width, [step.values[number] for step in steps])
        for number, signal in enumerate(recording.signals)
    ]
    if recording.is_clocked:
        rows.insert(0, ("(clock)", 1, [int(step.ticked) for step in steps]))
    first = len(recording.steps) - len(steps)
    times = [step.label if recording.is_clocked else str(number) for number, step in enumerate(steps, first)]
    numbers = (str(signed(value)) for _, width, values in rows if width > 1 for value in values)
    step_width = 1 + max(2, *map(len, times), *map(len, numbers))
    margin = max(len(name) for name in ("time", *(name for name, _, _ in rows)))
    across = max(1, (get_terminal_size((120, 24)).columns - margin - 1) // step_width)
    for start in range(0, len(steps), across):
        heading = "".join(time.ljust(step_width) for time in times[start : start + across])
        yield f"{'time' if recording.is_clocked else 'step':>{margin}} {heading.rstrip()}"
        for name, width, values in rows:
            draw = _line if width == 1 else _bus
            yield f"{name:>{margin}} {draw(values[start : start + across], step_width)}".rstrip()
        yield ""


def _line(values: Sequence[int], step_width: int) -> str:
    levels = "".join((HIGH if value else LOW) * step_width for value in values)
    return levels.replace(LOW + HIGH, LOW + "/").replace(HIGH + LOW, HIGH + "\\")


def _bus(values: Sequence[int], step_width: int) -> str:
    return "".join(f"|{signed(value)}".ljust(step_width * len(list(run))) for value, run in groupby(values))
