"""Orders a chip's nets along the flow of data, and finds the loops that no clock breaks."""

from collections.abc import Iterator

from n2t_hardware_simulator.hdl.chip import Chip, Connection, Net
from n2t_shared.diagnostics import Report
from n2t_shared.display import MOST_DIAGNOSTICS

MOST_STEPS_SHOWN = 20


def put_in_order(chip: Chip, report: Report) -> None:
    """Fill in the chip's `order` and `follows`."""
    followed: dict[Net, frozenset[str]] = {}  # the chip's inputs, for each net that is done
    looped: set[Net] = set()
    for number, part in enumerate(chip.parts):
        for pin in part.outputs:
            if (net := Net(number, pin)) not in followed:
                _visit(chip, net, followed, looped, report)
    chip.order = list(followed)
    chip.follows = dict.fromkeys(chip.outputs, frozenset())
    for (number, pin), inputs in followed.items():
        for connection in chip.parts[number].outputs[pin]:
            if connection.wire in chip.outputs:
                chip.follows[connection.wire] |= inputs


def _visit(
    chip: Chip, start: Net, followed: dict[Net, frozenset[str]], looped: set[Net], report: Report
) -> None:
    """Depth first, against the flow, with a stack of its own: a chain of parts may be any length."""
    path: dict[Net, Connection | None] = {start: None}  # each net, and the connection that it feeds
    stack: list[tuple[Net, Iterator[Connection]]] = [(start, chip.sources(start))]
    while stack:
        net, sources = stack[-1]
        for source in sources:
            driver = chip.drivers.get(source.wire)
            if driver is None or driver in followed:
                continue
            if driver not in path:
                path[driver] = source
                stack.append((driver, chip.sources(driver)))
                break
            # One tangle gets one message.
            if looped.isdisjoint((net, driver)) and report.error_count <= MOST_DIAGNOSTICS:
                looped.update(_report_loop(chip, driver, source, path, report))
        else:
            inputs: frozenset[str] = frozenset()
            for source in chip.sources(net):
                if source.wire in chip.inputs:
                    inputs |= {source.wire}
                elif source.wire in chip.drivers:
                    inputs |= followed.get(chip.drivers[source.wire], inputs)
            followed[net] = inputs
            stack.pop()
            path.popitem()


def _report_loop(
    chip: Chip, last: Net, closing: Connection, path: dict[Net, Connection | None], report: Report
) -> list[Net]:
    steps, entry = [], closing
    for net, leaving in reversed(path.items()):
        leaving = closing if net == last or leaving is None else leaving
        steps.append((entry, net, leaving))
        entry = leaving
        if net == last:
            break
    notes = []
    for entry, (number, pin), leaving in steps[:MOST_STEPS_SHOWN]:
        part = chip.parts[number]
        through = f"{part.chip.name}.{entry.pin} -> {part.chip.name}.{pin}"
        notes.append(f"line {part.span.line}: {entry.wire} -> {through} -> {leaving.wire}")
    if len(steps) > MOST_STEPS_SHOWN:
        notes.append(f"and through {len(steps) - MOST_STEPS_SHOWN:,} more parts, back to {closing.wire}")
    hint = "feedback must pass through a clocked part, such as a DFF or a Register"
    report.error(f"the wiring loops: '{closing.wire}' depends on itself", closing.span, hint, notes)
    return [net for _, net, _ in steps]
